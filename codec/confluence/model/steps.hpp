// The four steps between storage and the document model.
#pragma once

#include "base/result.hpp"
#include "codec/confluence/model/events.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// The page as Markdown shows it, settled. All else (ids, widths, comment anchors, spelling) is in the origins of its
// blocks. The document is the same in both modes; they differ in how it is written.
// Ill-formed XML is an error with its line and column.
Result<Node> read(std::string_view storage, Events* events = nullptr);

// The same document without origins, which is quicker where it will not be written as storage.
Result<Node> read_value(std::string_view storage, Events* events = nullptr);

// Turns any document into one that storage can hold, so that read(write(lowered)) == lowered. What `read` returns is
// left as it is. Events and errors have lines if the document was read from Markdown in preserving mode. An
// export is known by its record, and is read as `read_markdown` would, which finds more kinds of damage.
Result<Node> lower(Node document, Events* events = nullptr);

// Gives each block of a lowered document the origin of the block of `base` that it was exported from, found by
// content. The document's value does not change.
Node reattach(Node edited, Node base, Changes* changes = nullptr);

// Writes a document that was read or lowered. Both modes keep what origins hide, such as ids. Preserving mode also
// keeps the bytes of all that has not changed; normalising mode writes one canonical spelling.
std::string write(const Node& document, Mode mode = Mode::Normalising);

}  // namespace markproof::confluence
