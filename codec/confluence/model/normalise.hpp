// The passes that leave one value where Markdown or storage has several that mean the same. They raise no events.
// The reader and `lower` both run them, so an export and an edit of it are compared on equal terms.
#pragma once

#include <vector>

#include "codec/document/node.hpp"

namespace markproof::confluence {

// Runs the passes on one list of siblings, whose own children have been through them. They move and drop only
// whitespace. `whole_line` says that the list is all the text of a block.
void normalise_inlines(std::vector<Node>& inlines, bool whole_line);

// The text of inlines or blocks, without markup.
std::string plain_text(const std::vector<Node>& nodes);
// The text with one space for each run of whitespace, and none at its ends; and with none at all.
std::string one_line(std::string_view text);
std::string without_spaces(std::string text);
// Whether the inlines are whitespace at most.
bool is_blank(const std::vector<Node>& inlines);

// Sets each list as tight as Markdown allows, and lets a link that shows its own URL stand bare.
void normalise_layout(Node& document);

// Whether a quote opens with `[!NOTE]` or the like; if so, the name of the macro that it stands for.
std::string_view alert_name(const Node& quote);

}  // namespace markproof::confluence
