// R4: the edits that are tried on a page, and what must hold of the storage that comes back.
//
// An edit is made on the page's XML. The codec exports the edited page, which gives the Markdown that a person would
// have typed in that codec's own spelling, and pushes it onto the page as it was. So the right result is known
// beforehand, and nothing here reads or writes Markdown.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/rules/storage/page/page.hpp"

namespace markproof::storage {

enum class EditKind : std::uint8_t { Insert, Delete, Duplicate, Swap, ChangeWord, ChangeAttribute };

struct Edit {
  EditKind kind = EditKind::Insert;
  std::vector<std::uint32_t> path;  // indexes of blocks from the page down; an insertion goes before that place
  // For the last two kinds: the bytes of the page that change, what they become, and the attribute's name.
  std::string_view place;
  std::string replacement;
  std::string attribute;
};

// "delete /2/0", "change ac:width of /1/0"
std::string describe(const Edit& edit);

// At each block: insert before it, delete, duplicate, swap with the next, change a word, and change each attribute
// and parameter that bears on its content. In the page's order.
std::vector<Edit> edits_of(const Page& page);

// The page's XML after the edit. A copy has no ids.
std::string edited(const Page& page, const Edit& edit);

// The block whose children the edit's path ends among.
const Block& parent_of(const Page& page, const Edit& edit);

// The other edits that give the same content: nobody can tell which of two equal neighbours was deleted or copied.
std::vector<Edit> equivalents(const Page& page, const Edit& edit);

// Empty if `result` passes; otherwise its first fault. It must be well-formed, have the content of the edited page,
// and keep each id on its own block, once. In preserving mode, untouched blocks must also keep their bytes.
std::string judge_edit(const Page& page, const Edit& edit, std::string_view result, Mode mode);

}  // namespace markproof::storage
