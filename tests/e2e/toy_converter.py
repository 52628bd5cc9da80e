"""A Confluence converter for pages of plain paragraphs. FAULT in the environment plants one fault in it."""

import difflib
import os
import re

FAULT = os.environ.get("FAULT", "")
# Spelling these letters otherwise makes its Markdown differ from markproof's.
KLM = os.environ.get("SPELLING") or "klm"
PARAGRAPH = re.compile(r"(<p[^>]*>)(.*?)</p>")


def storage_to_markdown(storage):
    if FAULT == "throw" and "klm" in storage:
        raise ValueError("planted")
    return "".join(text.replace("klm", KLM) + "\n\n" for _, text in PARAGRAPH.findall(storage))


def tags_for(texts, old):
    """Gives each text the tag of its own old paragraph, or else of the most like one that is left."""
    tags = {}
    left = dict(enumerate(old))
    for least in (1, 0.5, 0):
        for at, text in enumerate(texts):
            for key, (tag, old_text) in list(left.items()):
                if at not in tags and difflib.SequenceMatcher(None, text, old_text).ratio() >= least:
                    tags[at] = tag
                    del left[key]
    return [tags.get(at, "<p>") for at in range(len(texts))]


def markdown_to_storage(markdown, base):
    if FAULT == "ignore-edits" and base is not None:
        return base
    texts = [block.strip().replace(KLM, "klm") for block in markdown.split("\n\n") if block.strip()]
    old = PARAGRAPH.findall(base or "")
    tags = tags_for(texts, old)
    if FAULT == "by-position":
        tags = [tag for tag, _ in old] + ["<p>"] * len(texts)
    if FAULT == "double-id":
        tags = [tags[texts.index(text)] for text in texts]
    if FAULT == "move-id":
        tags.reverse()
    blocks = [f"{tag}{text}</p>" for tag, text in zip(tags, texts, strict=False)]
    page = "".join(blocks[:-1] if FAULT == "lose-block" else blocks)
    if FAULT == "lose-text":
        page = page.replace("hij", "h")
    return page + {"add-block": "<hr />", "html": "<hr>"}.get(FAULT, "")
