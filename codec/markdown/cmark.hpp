// cmark-gfm, driven one phase at a time: blocks line by line, then inlines leaf by leaf.
//
// Its public API drops link definitions, hides which links were references and has no way to bound its slow paths. So
// the linker routes four of its internal calls through this file, and two more for speed (`--wrap` in
// codec/CMakeLists.txt). Outside a Session they pass straight through, and the library behaves as it does anywhere.
#pragma once

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm/inlines.h>
#include <cmark-gfm/node.h>
#include <cmark-gfm/parser.h>
#include <cmark-gfm/scanners.h>
#include <cmark-gfm/syntax_extension.h>
#include <cmark-gfm/utf8.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "codec/markdown/arena.hpp"
#include "codec/markdown/labels.hpp"

namespace markproof::markdown {

// What a cmark node stands for, where its type does not say.
enum class Role : std::uint8_t {
  None,
  Definition,  // content: the label. as.link: url and title
  Opener,      // content: a `:::name` or `<callout>` line. user_data: the opener that it is nested in
  Closer,
  MathBlock,
  Table,  // content: the header, the delimiter row and the body rows
  OpenTask,
  DoneTask,
  BareLink,
  Atom,           // as.literal: the source of inline math, an emoji or a macro
  FootnoteLabel,  // as.literal: "^label"
};

// Footnotes are resolved here and not by cmark-gfm, which leaves this field free.
inline Role role_of(const cmark_node* node) { return static_cast<Role>(node->footnote.def_count); }
inline void set_role(cmark_node* node, Role role) { node->footnote.def_count = static_cast<int>(role); }

inline std::string_view view(const unsigned char* data, bufsize_t length) {
  return {reinterpret_cast<const char*>(data), static_cast<std::size_t>(length)};
}
inline std::string_view view(const cmark_chunk& chunk) { return view(chunk.data, chunk.len); }
inline std::string_view view(const cmark_strbuf& buffer) { return view(buffer.ptr, buffer.size); }
inline const unsigned char* bytes(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
inline cmark_chunk chunk_of(std::string_view text) {
  return {const_cast<unsigned char*>(bytes(text)), static_cast<bufsize_t>(text.size()), 0};
}
inline void append(cmark_strbuf& buffer, std::string_view text) {
  cmark_strbuf_put(&buffer, bytes(text), static_cast<bufsize_t>(text.size()));
}

// A link whose url is this byte, which no parsed url can hold, is a reference; its title is the label.
inline constexpr std::string_view kReferenceUrl = "\xFF";

// One use of the parser. cmark-gfm keeps global tables, so sessions take turns.
class Session {
 public:
  // `known` holds the labels that are defined outside the text. If `asked` is set, it gets each label looked up.
  Session(const KnownLabels* known, std::vector<std::string>* asked);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // For cmark-gfm's callbacks, which carry no context.
  static Session& active();

  [[nodiscard]] cmark_parser* parser() const { return parser_; }
  [[nodiscard]] Arena& arena() const;
  [[nodiscard]] cmark_node* new_node(cmark_node_type type, Role role) const;

  void define(std::string key) { defined_.insert(std::move(key)); }
  bool is_defined(std::string_view label, LabelKind kind);
  // False if no label is defined, and nobody wants to know which were looked up.
  [[nodiscard]] bool may_find_labels() const { return !defined_.empty() || known_ != nullptr || asked_ != nullptr; }
  // Puts a definition in the tree, before the paragraph that cmark-gfm is taking it from.
  void keep_definition(cmark_chunk& label, cmark_chunk& url, cmark_chunk& title);

  // Some inline syntax makes cmark-gfm scan the same text again and again. Each leaf gets an allowance for that.
  void allow(std::size_t steps) { allowance_ = static_cast<std::int64_t>(steps); }
  bool spend(std::size_t steps) { return (allowance_ -= static_cast<std::int64_t>(steps)) >= 0; }
  [[nodiscard]] bool overspent() const { return allowance_ < 0; }

 private:
  std::lock_guard<std::mutex> turn_;
  cmark_parser* parser_;
  const KnownLabels* known_;
  std::vector<std::string>* asked_;
  Labels defined_;
  std::int64_t allowance_ = 0;
};

// Whether the text, which ends with a newline, starts with a link definition.
bool starts_with_definition(const std::string& text);

}  // namespace markproof::markdown
