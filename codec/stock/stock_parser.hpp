// cmark-gfm as it comes, with its table, strikethrough, autolink and task list extensions and footnotes.
#pragma once

#include <cmark-gfm.h>

#include <cstdint>
#include <string_view>

namespace markproof::stock {

inline constexpr int kOptions = CMARK_OPT_FOOTNOTES | CMARK_OPT_UNSAFE;

// Whether the source has `[` and then `^` spelled as an entity, on which cmark-gfm reads freed memory.
bool is_unsafe(std::string_view source);

// Leaving out the extensions that a source cannot trigger gives the same tree, a third sooner on a short one.
// `Corrected` does that, and also keeps the backslashes that the library takes off pipes in the text above a table.
enum class Passes : std::uint8_t { All, Needed, Corrected };

// The source must not be unsafe. The tree belongs to the caller.
cmark_node* parse(std::string_view source, cmark_mem* memory, Passes passes = Passes::All);

// A node's type. cmark-gfm's own function has no name for footnotes.
std::string_view type_name(cmark_node* node);

// How many levels the tree has below its root.
std::size_t depth_of(cmark_node* root);

}  // namespace markproof::stock
