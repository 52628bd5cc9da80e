// A view of cmark-gfm's tree, in the dialect's terms.
#pragma once

#include <cstdint>
#include <string_view>

#include "codec/document/node.hpp"

struct cmark_node;

namespace markproof::markdown {

// What a node stands for, where its kind does not say.
enum class Role : std::uint8_t {
  None,
  Opener,  // a Container that is only its `:::name` or `<callout>` line
  Closer,  // likewise, its last line
  OpenTask,
  DoneTask,
  UnclosedFence,  // a code or math block that the end of the text closed
  BareLink,
  Atom,  // Code that holds the source of inline math, an emoji or a macro
};

class CmarkNode {
 public:
  CmarkNode(const cmark_node* node = nullptr) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const CmarkNode&) const = default;

  [[nodiscard]] CmarkNode first_child() const;
  [[nodiscard]] CmarkNode last_child() const;
  [[nodiscard]] CmarkNode previous() const;
  [[nodiscard]] CmarkNode next() const;

  // A soft break is Text. A FootnoteReference is only the "^label" of one, and may lack its brackets.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] Role role() const;
  // The literal text, or the label. For a paragraph, heading or table, its source lines.
  [[nodiscard]] std::string_view text() const;
  // Sets those that the library knows: level, start, info, url and title.
  void copy_attributes(Attributes& attributes) const;

  [[nodiscard]] std::size_t line() const;
  [[nodiscard]] bool opens_on(std::size_t line) const;
  [[nodiscard]] bool last_line_is_blank() const;

 private:
  const cmark_node* node_;
};

}  // namespace markproof::markdown
