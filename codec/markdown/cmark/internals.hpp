// cmark-gfm's internal headers, and its string types as views. Only sources under this folder include it.
#pragma once

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm/houdini.h>
#include <cmark-gfm/inlines.h>
#include <cmark-gfm/node.h>
#include <cmark-gfm/parser.h>
#include <cmark-gfm/scanners.h>
#include <cmark-gfm/syntax_extension.h>
#include <cmark-gfm/utf8.h>

#include <string_view>

namespace markproof::markdown {

inline std::string_view view(const unsigned char* data, bufsize_t length) {
  return {reinterpret_cast<const char*>(data), static_cast<std::size_t>(length)};
}
inline std::string_view view(const cmark_chunk& chunk) { return view(chunk.data, chunk.len); }
inline std::string_view view(const cmark_strbuf& buffer) { return view(buffer.ptr, buffer.size); }
inline const unsigned char* bytes(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
inline bufsize_t length_of(std::string_view text) { return static_cast<bufsize_t>(text.size()); }
inline cmark_chunk chunk_of(std::string_view text) {
  return {const_cast<unsigned char*>(bytes(text)), length_of(text), 0};
}
inline void append(cmark_strbuf& buffer, std::string_view text) {
  cmark_strbuf_put(&buffer, bytes(text), length_of(text));
}

}  // namespace markproof::markdown
