// R4: the edits that are tried on a page's Markdown, and what must hold of the storage that comes back.
//
//   const EditablePage page = TRY(EditablePage::open(storage));
//   for (const Edit& edit : page.edits()) {
//     const std::string result = TRY(to_storage(page.markdown(edit), storage, Mode::Preserving));
//     if (const std::string fault = page.check(edit, result); !fault.empty()) report(describe(edit), fault);
//   }
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

enum class EditKind : std::uint8_t { Insert, Delete, Duplicate, Swap, ChangeWord, ChangeAttribute };

struct Edit {
  EditKind kind = EditKind::Insert;
  std::vector<std::uint32_t> path;  // child indexes from the document down; an insertion goes before that place
  std::string attribute;            // for ChangeAttribute; "" is the node's name, "url;width" a part of its address
};

// "delete /2/0", "change url;width of /1/0"
std::string describe(const Edit& edit);

class EditablePage {
 public:
  static Result<EditablePage> open(std::string_view storage);

  // At each block: insert before it, delete, duplicate, swap with the next, change a word. At each node: change each
  // attribute that the Markdown shows. In document order.
  [[nodiscard]] std::vector<Edit> edits() const;

  // The page's Markdown after the edit.
  [[nodiscard]] std::string markdown(const Edit& edit) const;

  // Empty if `result`, which a converter made of markdown(edit) and the page, passes; otherwise the first fault.
  // It must be well-formed, export as the edited document, keep the bytes of untouched blocks, and keep each id on
  // its own node, once.
  [[nodiscard]] std::string check(const Edit& edit, std::string_view result) const;

 private:
  [[nodiscard]] Node edited(const Edit& edit) const;

  std::string storage_;
  Node document_;
};

}  // namespace markproof::confluence
