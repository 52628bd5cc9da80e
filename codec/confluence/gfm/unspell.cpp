// Reads the spelling of blocks.
#include <algorithm>

#include "base/text.hpp"
#include "codec/confluence/gfm/cells.hpp"
#include "codec/confluence/gfm/damage.hpp"
#include "codec/confluence/gfm/formatters.hpp"
#include "codec/confluence/gfm/gfm.hpp"
#include "codec/confluence/gfm/record.hpp"
#include "codec/confluence/gfm/unspelling.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

// The marked tag that is all of the paragraph, or null.
const Node* lone_tag_in(const Node& block) {
  const bool alone = block.kind == Kind::Paragraph && block.children.size() == 1;
  return alone && block.children.front().attributes.has(kTagMark) ? &block.children.front() : nullptr;
}

void become(Node& block, Node other) {
  block.kind = other.kind;
  block.text = std::move(other.text);
  block.attributes = std::move(other.attributes);
}

// The containers of mdd and of version 0.1.0. A name that is not like one of ours is another dialect's.
Result<> check_container(const Node& block) {
  const std::string_view name = block.text;
  if (name.starts_with(kCalloutPrefix)) {
    const std::string_view macro = name.substr(kCalloutPrefix.size());
    return is_callout_name(macro) || macro == "expand" ? Result<>() : fail(":::{} is no kind of callout", name);
  }
  if (name == kMacroContainer) return block.attributes.has("name") ? Result<>() : fail(":::{} has no name", name);
  if (is_layout_name(name) || name == kFigure)
    return check_keys({block.text, block.attributes}, {"layout_type", "local-id", "ac:local-id"});
  const bool is_like_ours = name.starts_with("confluence-") || name.starts_with("layout-");
  return is_like_ours && name != kAdfExtension && name != kAdfNode ? fail(":::{} is no kind of container", name)
                                                                   : Result<>();
}

class BlockUnspeller {
 public:
  explicit BlockUnspeller(Publishing& publishing) : unspelling_{publishing} {}

  Result<> unspell_children(Node& parent) {
    if (info(parent.kind).content == Content::Inlines) return unspell_inlines(parent.children, unspelling_);
    std::erase_if(parent.children, [&](const Node& block) {
      return block.kind == Kind::HtmlBlock && (trim(block.text).starts_with(kRecordStart) ||
                                               (unspelling_.publishing.recorded && is_formatter_comment(block.text)));
    });
    for (Node& block : parent.children) TRY(unspell_block(block));
    return {};
  }

 private:
  Result<> unspell_block(Node& block) {
    if (block.kind == Kind::Element && block.attributes.has(kTagMark)) return unspell_division(block);
    if (block.kind == Kind::HtmlBlock && block.text == kSpacer)
      block = {Kind::Paragraph, "", {}, {{Kind::Text, "\u00A0"}}};
    if (block.kind == Kind::CodeBlock) return publish_language(block);
    if (block.kind == Kind::Container && !check_container(block))
      return at_line(unspelling_.others.peek(":" + block.text), check_container(block));
    if (is_element(block, "details")) TRY(unspell_details(block));
    if (block.kind == Kind::Quote && !alert_name(block).empty()) TRY(unspell_alert(block));
    if (block.kind == Kind::Table) TRY(at_line(block.origin ? block.origin->line : 0, unspell_pipe_table(block)));
    if (is_task(block)) TRY(drop_filler(block.children));
    if (block.kind == Kind::Definition) return check_definition(block);
    return unspell_children(block);
  }

  // An empty tag fills the line of a task that has no text.
  Result<> drop_filler(std::vector<Node>& blocks) {
    const Node* tag = blocks.empty() ? nullptr : lone_tag_in(blocks.front());
    if (tag == nullptr || !tag->children.empty() || tag->attributes.get(kTagMark) != marks::kLiteral) return {};
    std::uint32_t line = 0;
    TRY(unspelling_.enter(*tag, line));
    blocks.erase(blocks.begin());
    return {};
  }

  Result<> check_definition(Node& definition) {
    std::vector<Node> link{{Kind::Link, "", definition.attributes}};
    TRY(unspell_inlines(link, unspelling_));
    definition.attributes = std::move(link.front().attributes);
    return {};
  }

  Result<> publish_language(Node& code) {
    std::string info(code.attributes.get("info"));
    const std::string word = info.substr(0, info.find_first_of(" \t"));
    if (word.starts_with("confluence-") && !(word == kMacroContainer ? is_understood_info(info) : info == kRawInfo))
      return refuse_at(unspelling_.others.peek(info), fmt::format("the code fence's {} is damaged", json_quote(info)));
    if (info.ends_with(kKeepLanguage)) {
      info.resize(info.size() - kKeepLanguage.size());
    } else if (!word.empty() && !word.contains("=\"") &&
               !is_one_of(word, {kRawInfo, kOldRawMark, kMacroContainer, "noformat"}) &&
               !unspelling_.publishing.base.languages.contains(word)) {
      const std::string_view language = confluence_language(word);
      if (language.empty()) {
        unspelling_.publishing.raise(
            EventKind::Rewritten, unspelling_.others.next(word),
            fmt::format("Confluence has no language {0}, so the code gets none; write ```{0}{1} if your site has it",
                        word, kKeepLanguage));
      }
      // What follows a word that goes must not take its place.
      info.replace(0, language.empty() && !is_understood_info(info) ? info.size() : word.size(), language);
    }
    trim(info).empty() ? code.attributes.erase("info") : code.attributes.set("info", trim(info));
    return {};
  }

  // Other forms of <details> are left to lowering, as any HTML is.
  Result<> unspell_details(Node& block) {
    const auto is_parameter = [](const Attribute& attribute) { return attribute.name.starts_with("data-"); };
    const bool has_html = !block.children.empty() && block.children.front().kind == Kind::HtmlBlock &&
                          block.children.front().text.starts_with("<summary");
    const Result<Xml> xml = Xml::parse(has_html ? std::string_view(block.children.front().text) : "");
    const XmlNode* summary =
        xml && xml->only_element() != nullptr && xml->only_element()->holds_only_text() ? xml->only_element() : nullptr;
    const bool has_other =
        (has_html && summary == nullptr) || (!block.children.empty() && is_element(block.children.front(), "summary"));
    const std::uint32_t line = unspelling_.others.next("<details");
    if (std::ranges::none_of(block.attributes, is_parameter) && (has_other || !block.attributes.empty())) return {};
    if (has_other) return refuse_at(line, "the summary of an expand macro is plain text on one line");
    Call call{"expand", TRY(at_line(line, call_in_tag(block))).parameters};
    if (summary != nullptr) {
      TRY(at_line(line, put_label(call, "title", {{Kind::Text, summary->text()}})));
      block.children.erase(block.children.begin());
    }
    become(block, as_container(std::move(call)));
    return {};
  }

  // An alert with neither a title nor parameters is left to lowering.
  Result<> unspell_alert(Node& quote) {
    const Node* tag = quote.children.size() > 1 ? lone_tag_in(quote.children[1]) : nullptr;
    if (tag == nullptr || tag->text != "b") return {};
    std::uint32_t line = 0;
    Call mark = TRY(unspelling_.enter(*tag, line));
    TRY(at_line(line, put_label(mark, "title", tag->children)));
    const bool is_plain = mark.name == marks::kTitle || mark.name == marks::kCallout;
    if (is_plain) mark.name = alert_name(quote);
    Node callout = mark.name == marks::kAdf ? Node{Kind::Container, std::string(kAdfExtension), mark.parameters}
                                            : as_container(mark);
    const std::string marker = ascii_lower(trim(plain_text(quote.children.front().children)));
    if (marker.find(']') + 1 != marker.size())
      return refuse_at(line, "the title of an alert must follow its marker at once");
    if (!is_plain && marker != ascii_lower(concat({"[!", alert_for(callout), "]"})))
      return refuse_at(line, "this tag says what kind of panel the alert is; delete it to make the alert another kind");
    quote.children.erase(quote.children.begin(), quote.children.begin() + 2);
    become(quote, std::move(callout));
    return {};
  }

  Result<> unspell_division(Node& block) {
    std::uint32_t line = 0;
    Call mark = TRY(unspelling_.enter(block, line));
    if (mark.name == kFigure || is_layout_name(mark.name)) {
      TRY(at_line(line, check_keys(mark, {mark.name == "layout-section" ? "type" : "", kLooseKey})));
      unspelling_.publishing.loose_layout |= mark.parameters.has(kLooseKey);
      become(block, {Kind::Container, mark.name});
      if (mark.parameters.has("type")) block.attributes.set("layout_type", mark.parameters.get("type"));
      return unspell_children(block);
    }
    const bool is_adf = mark.name == marks::kAdf || mark.name == marks::kAdfNode;
    const bool is_code = mark.name == marks::kCodeOptions;
    if (!is_adf && !is_code) mark = TRY(at_line(line, as_macro(std::move(mark))));
    TRY(take_shown_text(block.children, mark, std::string(is_adf ? mark.parameters.get("type") : mark.name), line));
    TRY(unspell_children(block));
    if (is_code) return at_line(line, add_code_options(block, mark.parameters));
    become(block, is_adf ? Node{Kind::Container, std::string(mark.name == marks::kAdf ? kAdfExtension : kAdfNode),
                                mark.parameters}
                         : as_container(mark));
    return {};
  }

  // Takes out what is no part of the body: the title, or the name that stands in for an empty macro.
  Result<> take_shown_text(std::vector<Node>& blocks, Call& call, std::string_view name, std::uint32_t line) {
    if (blocks.size() == 1 && blocks.front().kind == Kind::HtmlBlock && !blocks.front().text.contains('<')) {
      if (blocks.front().text != concat({"[", name, "]"}))
        return refuse_at(
            line,
            fmt::format(
                "text on the line of a macro's tags can only be its name, [{}]; a body needs blank lines around it",
                name));
      blocks.clear();
    }
    const Node* tag = blocks.empty() ? nullptr : lone_tag_in(blocks.front());
    if (tag == nullptr || tag->attributes.get(kTagMark) != marks::kTitle) return {};
    const Call mark = TRY(unspelling_.enter(*tag, line));
    TRY(at_line(line, check_keys(mark, {})));
    TRY(at_line(line, put_label(call, label_key(call.name), tag->children)));
    blocks.erase(blocks.begin());
    return {};
  }

  static Result<> add_code_options(Node& block, const Attributes& options) {
    if (block.children.size() != 1 || block.children.front().kind != Kind::CodeBlock ||
        is_raw_block(block.children.front()))
      return fail("{} holds a title and one code fence, and nothing else", marks::kCodeOptions);
    Call call = call_of(block.children.front());
    for (const auto& [key, value] : options) call.parameters.set(key, value);
    std::string text = std::move(block.children.front().text);
    block.children.clear();
    become(block, as_code_block(std::move(call)));
    block.text = std::move(text);
    return {};
  }

  Unspelling unspelling_;
};

}  // namespace

Result<> unspell(Node& document, Publishing& publishing) {
  TRY(check_for_damage(document, publishing.source));
  return BlockUnspeller(publishing).unspell_children(document);
}

}  // namespace markproof::confluence
