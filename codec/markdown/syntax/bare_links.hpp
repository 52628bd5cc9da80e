// Links that stand in the text without brackets: URLs, `www.` names and email addresses.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

struct EmailMatch {
  std::size_t begin;
  std::size_t end;
  std::string url;
};

// The address around the `@` at `at`, by GFM's rules. cmark-gfm's own pass cannot tell an escaped `@` from a plain one.
std::optional<EmailMatch> match_email(std::string_view text, std::size_t at);

// GFM links no address with this before its `@`, as it does one with a backslash there. The reader drops it.
inline constexpr std::string_view kEmailShield = "<!-- -->";
// Whether an `@` between these needs that. `is_source`: they may have escapes.
bool needs_email_shield(char before, std::string_view after, bool is_source = false);

// The URL that has its `www.` or `://` at `at`, by GFM's rules; or "". cmark-gfm's own differ between its versions.
inline bool may_start_bare_url(std::string_view rest) { return rest.starts_with("www.") || rest.starts_with("://"); }
std::string_view match_bare_url(std::string_view text, std::size_t at);

// Whether the link at `index` among a leaf's inlines would read back if written bare. A bare URL runs on to the next
// space and takes escapes with it, so it needs plain neighbours. `in_paragraph`: newlines are written as such.
bool can_stand_bare(std::span<const Node> inlines, std::size_t index, bool in_paragraph);

bool is_bare_email(const Node& link);

// Takes `bare` off each link in the leaf that cannot stand bare where it is.
void settle_bare_links(Node& leaf);

}  // namespace markproof::markdown
