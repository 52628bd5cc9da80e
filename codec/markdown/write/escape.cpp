#include "codec/markdown/write/escape.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/bare_links.hpp"
#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

namespace {

// One character of a run of text, in its place.
struct Spot {
  std::string_view written;  // the leaf up to the character
  std::string_view rest;     // the run after it
  bool first;                // in its run
  const Surroundings& around;

  [[nodiscard]] char before() const { return written.empty() ? '\n' : written.back(); }
  [[nodiscard]] char after() const { return rest.empty() ? around.next : rest[0]; }
  [[nodiscard]] bool starts_line() const { return before() == '\n'; }
  [[nodiscard]] bool may_open_block() const { return starts_line() && around.leaf == Leaf::Lines; }
  [[nodiscard]] bool ends_leaf() const { return rest.empty() && around.next == '\0'; }
  [[nodiscard]] bool before_space() const { return is_space(after()) || ends_leaf(); }
};

bool looks_like_entity(std::string_view rest) {
  const std::string_view name = rest.substr(0, rest.substr(0, 34).find(';'));
  return name.size() < rest.size() && !name.empty() &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '#'; });
}

bool follows_number(const Spot& spot) {
  const std::size_t digits = spot.written.size() - without_trailing(spot.written, "0123456789").size();
  return digits > 0 && (digits == spot.written.size() || spot.written[spot.written.size() - digits - 1] == '\n');
}

bool follows_url_scheme(std::string_view written) {
  const std::string ending = ascii_lower(written.substr(written.size() - std::min<std::size_t>(written.size(), 3)));
  return ending == "ttp" || ending == "tps" || ending == "ftp";
}

// A line that holds only a tag would start an HTML block.
bool ends_lone_tag(const Spot& spot) {
  return spot.written[0] == '<' && !spot.around.after_task_box && !spot.around.after_definition &&
         spot.written.find('\n') == std::string_view::npos && html_block_kind(spot.written) == 7;
}

enum class Escape : std::uint8_t { Backslash, Entity, Shield };

struct Hazard {
  std::string_view characters;
  Escape escape;
  bool (*applies)(const Spot&);
};

// Each row names the syntax that its characters would otherwise be.
constexpr Escape kBackslash = Escape::Backslash;
constexpr auto kHazards = std::to_array<Hazard>({
    // code, emphasis, a link
    {"`*[", kBackslash, [](const Spot& s) { return !s.around.starts_alert || !s.written.empty(); }},
    // an escape or a hard break
    {"\\", kBackslash, [](const Spot& s) { return (!is_alnum(s.after()) && (s.after() & 0x80) == 0) || wide_space_length(s.rest) > 0; }},
    // emphasis, which `_` cannot make inside a word
    {"_", kBackslash, [](const Spot& s) { return !is_alnum(s.before()) || !is_alnum(s.after()); }},
    // strikethrough; and beside a delimiter, cmark-gfm looks through it
    {"~", kBackslash, [](const Spot& s) { return s.around.several_tildes || s.first || s.rest.empty(); }},
    // math
    {"$", kBackslash, [](const Spot& s) { return s.around.several_dollars && !is_alnum(s.before()); }},
    // a tag or an autolink
    {"<", kBackslash, [](const Spot& s) { return !s.before_space(); }},
    // an entity
    {"&", kBackslash, [](const Spot& s) { return looks_like_entity(s.rest); }},
    // the end of a link's text
    {"]", kBackslash, [](const Spot& s) { return s.around.in_brackets; }},
    // a ticked box, which cmark-gfm finds anywhere on a task's first line
    {"]", kBackslash,
     [](const Spot& s) { return s.around.in_open_task && (s.written.ends_with("[x") || s.written.ends_with("[X")); }},
    // an image
    {"!", kBackslash, [](const Spot& s) { return s.rest.empty() && s.around.next == '['; }},
    // a footnote
    {"^", kBackslash, [](const Spot& s) { return s.first && s.before() == '['; }},
    // an inline link or a definition
    {"(:", kBackslash, [](const Spot& s) { return s.first && s.around.after_reference; }},
    // the title of the definition above
    {"(\"'", kBackslash, [](const Spot& s) { return s.around.after_definition && s.written.empty(); }},
    // a macro
    {"{", kBackslash, [](const Spot& s) { return s.rest.starts_with("{confluence"); }},
    // an emoji
    {":", kBackslash,
     [](const Spot& s) { return !is_alnum(s.before()) && (is_alnum(s.after()) || s.after() == '+' || s.after() == '-'); }},
    // a URL's scheme, in place of the emoji before it
    {"/", kBackslash, [](const Spot& s) { return s.first && s.before() == ':' && s.after() == '/'; }},
    // a bare URL
    {":", kBackslash,
     [](const Spot& s) { return s.rest.starts_with("//") && !s.around.in_link && follows_url_scheme(s.written); }},
    {".", kBackslash, [](const Spot& s) { return s.written.ends_with("www") && !s.around.in_link; }},
    // a bare email address
    {"@", Escape::Shield,
     [](const Spot& s) {
       return !s.first && !s.around.in_brackets && !s.around.bare_email && needs_email_shield(s.before(), s.rest);
     }},
    {"@", kBackslash, [](const Spot& s) { return s.written.ends_with(kEmailShield); }},
    {"@", kBackslash,
     [](const Spot& s) {
       return !s.first && !is_space(s.before()) && !s.before_space() && !s.around.in_brackets && !s.around.bare_email;
     }},
    // a quote, list, rule, underline, delimiter row, container or front matter
    {">-+=:", kBackslash, [](const Spot& s) { return s.may_open_block(); }},
    {"|", kBackslash, [](const Spot& s) { return s.may_open_block() && s.after() != '\n' && !s.ends_leaf(); }},
    // a heading, or the closing sequence of one
    {"#", kBackslash, [](const Spot& s) { return s.may_open_block() && (s.before_space() || s.after() == '#'); }},
    {"#", kBackslash,
     [](const Spot& s) {
       return s.around.leaf == Leaf::Heading && s.ends_leaf() && (is_space(s.before()) || s.before() == '#');
     }},
    // an ordered list
    {".)", kBackslash,
     [](const Spot& s) { return is_digit(s.before()) && s.before_space() && s.around.leaf == Leaf::Lines && follows_number(s); }},
    // whitespace at either end of a line is trimmed
    {" \t", Escape::Entity, [](const Spot& s) { return s.starts_line() || s.after() == '\n' || s.ends_leaf(); }},
    // the end of the block
    {"\n", Escape::Entity,
     [](const Spot& s) { return s.around.leaf != Leaf::Lines || s.starts_line() || s.ends_leaf() || ends_lone_tag(s); }},
    // a line ending, or whitespace that is trimmed
    {"\r\f", Escape::Entity, [](const Spot&) { return true; }},
    // likewise; but some readers refuse this one's entity, so that is kept for the ends
    {"\v", Escape::Entity, [](const Spot& s) { return s.first || s.rest.empty() || s.starts_line() || s.after() == '\n'; }},
});

// For each character, the rows that name it, as bits.
constexpr auto kRowsOf = [] {
  static_assert(kHazards.size() <= 32);
  std::array<std::uint32_t, 256> rows{};
  for (std::size_t row = 0; row < kHazards.size(); ++row) {
    for (const char c : kHazards[row].characters) rows[static_cast<unsigned char>(c)] |= 1U << row;
  }
  return rows;
}();

const Hazard* hazard_at(char c, const Spot& spot) {
  for (std::uint32_t rows = kRowsOf[static_cast<unsigned char>(c)]; rows != 0; rows &= rows - 1) {
    const Hazard& hazard = kHazards[static_cast<std::size_t>(std::countr_zero(rows))];
    if (hazard.applies(spot)) return &hazard;
  }
  return nullptr;
}

void append_code_point(std::string& out, char32_t c) {
  out += c == U'\u00A0' ? "&nbsp;" : c == U'\uFEFF' ? "&#xFEFF;" : "&#" + std::to_string(c) + ";";
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

// In targets and info strings cmark-gfm reads entities first and backslashes second, so `\&` would not help.
void append_string(std::string& out, std::string_view text, std::string_view backslashed) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view plain = span_until(text.substr(at), "&\\\t\n\r\f<>()\"");
    out += plain;
    at += plain.size();
    if (at == text.size()) break;
    const char c = text[at];
    const bool last = at + 1 == text.size();
    if (c == '&' && looks_like_entity(text.substr(at + 1))) {
      out += "&amp;";
    } else if (c == '\t' || c == '\n' || c == '\r' || c == '\f' || (c == '\\' && last)) {
      append_code_point(out, c);
    } else {
      if (backslashed.contains(c) || (c == '\\' && !is_alnum(text[at + 1]))) out += '\\';
      out += c;
    }
  }
}

bool has_plain_parentheses(std::string_view url) {
  if (!url.contains('(')) return !url.contains(')');
  int depth = 0;
  for (const char c : url) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth < 0 || depth > 3) return false;
  }
  return depth == 0;
}

}  // namespace

std::size_t wide_space_length(std::string_view text) {
  if (text.empty() || (text[0] & 0x80) == 0) return 0;
  const char32_t c = first_code_point(text);
  const bool space = class_of(text) == CharClass::Space || c == U'\u2028' || c == U'\u2029' || c == U'\uFEFF';
  return !space ? 0 : c == U'\u00A0' ? 2 : 3;
}

void append_escaped_text(std::string& out, std::string_view text, const Surroundings& around) {
  // Readers in JavaScript trim wide spaces off a leaf, and any reader takes a byte order mark off a file.
  const std::string_view first = out.empty() ? text.substr(0, wide_space_length(text)) : "";
  std::string_view last = around.next == '\0' ? last_character(text.substr(first.size())) : "";
  last = last.substr(0, wide_space_length(last));
  if (!first.empty()) append_code_point(out, first_code_point(first));
  const std::size_t end = text.size() - last.size();
  std::size_t done = first.size();
  for (std::size_t at = done; at < end; ++at) {
    const char c = text[at];
    if (kRowsOf[static_cast<unsigned char>(c)] == 0) continue;
    // The commonest case by far: a space between words.
    if (c == ' ' && at > 0 && at + 1 < text.size() && text[at - 1] != '\n' && text[at + 1] != '\n') continue;
    out.append(text.data() + done, at - done);
    done = at;
    const Hazard* hazard = hazard_at(c, {out, text.substr(at + 1), at == 0, around});
    if (hazard == nullptr) continue;
    if (hazard->escape == Escape::Backslash) {
      out += '\\';
    } else if (hazard->escape == Escape::Shield) {
      out += kEmailShield;
    } else {
      append_code_point(out, c);
      ++done;
    }
  }
  out.append(text.data() + done, end - done);
  if (!last.empty()) append_code_point(out, first_code_point(last));
}

void append_target(std::string& out, std::string_view url, std::string_view title) {
  // Readers disagree on the entities of control characters, but not on the characters between angle brackets.
  if (url.empty() || url.contains(' ') || std::ranges::any_of(url, is_control)) {
    std::string inside;
    append_string(inside, url, "<>");
    // Spaces at the ends would be trimmed.
    if (inside.starts_with(' ')) inside.replace(0, 1, "&#32;");
    if (inside.ends_with(' ')) inside.replace(inside.size() - 1, 1, "&#32;");
    out.append("<").append(inside) += '>';
  } else {
    if (url[0] == '<') out += '\\';
    append_string(out, url, has_plain_parentheses(url) ? "" : "()");
  }
  if (title.empty()) return;
  out += " \"";
  append_string(out, title, "\"");
  out += '"';
}

void append_info_string(std::string& out, std::string_view info) { append_string(out, info, ""); }

}  // namespace markproof::markdown
