#include "jobs/reference/source/corrections.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "jobs/reference/source/layout.hpp"

namespace markproof::reference {

namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

template <typename Visit>
void for_each_place(std::string_view text, std::string_view wanted, const Visit& visit) {
  for (auto at = text.find(wanted); at != kNowhere; at = text.find(wanted, at + 1)) visit(at);
}

bool is_delimiter(char c) { return c == '*' || c == '_' || c == '~'; }

// Whether the text starts with this part of a tag, in any case, and the tag's name ends there.
bool starts_tag(std::string_view text, std::string_view start) {
  if (text.size() <= start.size() || ascii_lower(text.substr(0, start.size())) != start) return false;
  return is_space(text[start.size()]) || text[start.size()] == '>' || text[start.size()] == '/';
}

// The old rule allowed no `--` in a comment and no `-` at its end. Returns where the search for its end stopped.
std::size_t correct_comment(StandIns& source, std::size_t begin) {
  const std::string_view text = source.text();
  std::size_t end = begin + 2;
  for (; end < text.size() && !text.substr(end).starts_with("-->"); ++end) {
    if (text.substr(end).starts_with("\n\n")) return end;
  }
  if (end == text.size()) return end;
  if (end < begin + 4) source.add_disguise(begin, end + 3, "<!--", "-->");
  // Dashes that start a line may be a rule or part of a table, and stay as they are.
  bool starts_line = false;
  for (std::size_t at = begin + 4; at < end; ++at) {
    starts_line = text[at] == '\n' || (starts_line && std::string_view(" \t>|:-").contains(text[at]));
    if (text[at] == '-' && text[at + 1] == '-' && !starts_line) source.add_gap(at + 1);
  }
  return end;
}

// The old rule wanted capitals, and a space after them. `<!a@b.cd>` is an address.
void correct_declaration(StandIns& source, std::size_t begin) {
  const std::string_view text = source.text();
  const std::size_t name_end = std::min(text.find_first_of(" \t\n<>@", begin + 2), text.size() - 1);
  // What stands before the run of a destination's characters that leads up to it.
  const std::string_view above = text.substr(0, text.substr(0, begin).find_last_of(" \t\n()<") + 1);
  const bool is_destination = above.ends_with("](") || above.ends_with("]: ");
  if (text[name_end] != '@' && !is_destination && !is_escaped(text, begin))
    source.add_disguise(begin, begin + 2, "<!X ");
}

// <textarea> now starts a block as <script> does, <search> as <div> does, and <source> as any unknown tag does.
void correct_block_tags(StandIns& source) {
  const std::string_view text = source.text();
  for (const SourceLine& line : source_lines(text)) {
    const std::string_view content = text.substr(line.content);
    const auto disguise = [&](std::string_view start, std::string_view as) {
      if (starts_tag(content, start)) source.add_disguise(line.content, line.content + start.size(), as);
    };
    disguise("<textarea", "<script ");
    disguise("<search", "<div ");
    disguise("</search", "</div ");
    disguise("<source", "<");
    disguise("</source", "</");
  }
}

// A reference to a footnote that the text does not define is plain text. cmark-gfm drops or garbles what is in such
// brackets, and reads freed memory if their `^` is an entity.
void correct_footnotes(StandIns& source) {
  const std::string_view text = source.text();
  std::set<std::string> defined;
  constexpr std::size_t kLongestLabel = 1000;
  const auto key_of = [](std::string_view rest) {
    std::string key = ascii_lower(rest.substr(0, footnote_label_length(rest)));
    std::erase_if(key, [](char c) { return (c & 0x80) != 0; });  // cmark-gfm folds the case of these
    return key;
  };
  for_each_place(text, "[^", [&](std::size_t at) {
    const std::size_t length = footnote_label_length(text.substr(at));
    if (length > 0 && text[at + length] == ':') defined.insert(key_of(text.substr(at)));
  });
  for_each_place(text, "[", [&](std::size_t at) {
    const std::string_view rest = text.substr(at + 1);
    // A link's label matches without its leading blanks, so `[ ^a]` needs the gap that `[^a]` gets.
    const std::size_t blanks = rest.find_first_not_of(" \t");
    if (blanks > 0 && rest[blanks] == '^') {
      const std::string label = concat({"[", rest.substr(blanks, kLongestLabel)});
      if (!defined.contains(key_of(label))) source.add_gap(at + 1 + blanks);
      return;
    }
    if (!rest.starts_with('^') && !rest.starts_with("\\^") && !rest.starts_with('&')) return;
    if (!defined.contains(key_of(text.substr(at)))) return source.add_gap(at + 1);
    // It takes `![^1]` for an image that failed, and loses the `!`.
    if (at > 0 && text[at - 1] == '!' && text[at + footnote_label_length(text.substr(at))] != '(') source.add_gap(at);
  });
}

bool has_boxes(std::string_view text, Dialect dialect) {
  return dialect.has(Feature::Tasks) && (text.contains("[ ]") || text.contains("[x]") || text.contains("[X]"));
}

std::string html_of_box(std::string_view box) {
  return box[1] == ' ' ? R"(<input type="checkbox">)" : R"(<input type="checkbox" checked>)";
}

// cmark-gfm finds a task only if its marker is the first on the line, and any other box may tick it or make one.
void correct_cmark_tasks(StandIns& source) {
  const std::string_view text = source.text();
  for (const SourceLine& line : source_lines(text)) {
    const bool is_task = line.after_item_marker && starts_with_box(text.substr(line.content));
    const std::string_view markers = trim(text.substr(line.begin, line.content - line.begin));
    const bool is_missed = is_task && markers.find_first_of("> \t") != kNowhere;
    // It takes a box and a space, with nothing after them, for an empty task.
    if (is_missed && line.end == line.content + 3 && text[line.end] != '\n') {
      source.add_block(line.content, line.end, html_of_box(line.content_in(text)));
    } else if (is_missed) {
      source.add_box(line.content, html_of_box(line.content_in(text)));
    }
    for (std::size_t at = line.content + (is_task ? 3 : 0); at + 2 < line.end; ++at) {
      if (text[at] == '[' && text[at + 2] == ']' && std::string_view(" xX").contains(text[at + 1]))
        source.add_gap(at + 1);
    }
  }
}

// As the GFM specification has it, a box is the start of an item's first paragraph.
void add_boxes(StandIns& source) {
  const std::string_view text = source.text();
  bool below_bare_marker = false;
  for (const SourceLine& line : source_lines(text)) {
    const bool starts_item = line.after_item_marker || below_bare_marker;
    if (starts_item && starts_with_box(text.substr(line.content))) {
      source.add_box(line.content, html_of_box(line.content_in(text)));
      // md4c would keep a tab here, and the item would seem to go on.
      if (line.end == line.content + 3) source.replace(line.end, text.find('\n', line.end), "");
    }
    below_bare_marker = line.after_item_marker && line.content == line.end;
  }
}

// The specification leaves open whether `<a:&lt;>` holds an entity. Parsers in C decode it, and those in JavaScript do
// not.
void keep_entities_in_autolinks(StandIns& source) {
  const std::string_view text = source.text();
  for_each_place(text, "<", [&](std::size_t at) {
    const std::size_t end = text.find_first_of(" \t\n<>", at + 1);
    const std::string_view before = text.substr(0, at);
    const bool is_destination = before.ends_with("](") || before.ends_with("]: ");
    if (text[end] != '>' || is_destination || is_escaped(text, at)) return;
    const std::string_view address = text.substr(at, end - at);
    if (!address.contains(':') || !is_alpha(address[1])) return;
    for_each_place(address, "&", [&](std::size_t within) { source.add_gap(at + within + 1); });
  });
}

// cmark-gfm has no switch for raw HTML.
void switch_off_html(StandIns& source, Dialect dialect) {
  const Layout layout(source.text(), dialect);
  for_each_place(source.text(), "<", [&](std::size_t at) {
    if (layout.prose_at(at) != nullptr) source.add_gap(at + 1);
  });
}

}  // namespace

void correct_html(StandIns& source) {
  const std::string_view text = source.text();
  std::size_t comment_end = 0;
  bool has_changed_tag = false;
  for_each_place(text, "<", [&](std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<!--") && at >= comment_end) comment_end = correct_comment(source, at);
    if (rest.starts_with("<!") && rest.size() > 2 && is_alpha(rest[2])) correct_declaration(source, at);
    if (starts_tag(rest, "</textarea") && rest[10] == '>') source.add_disguise(at, at + 11, "</script>");
    for (const std::string_view start : {"<textarea", "<search", "</search", "<source", "</source"}) {
      has_changed_tag = has_changed_tag || starts_tag(rest, start);
    }
  });
  if (has_changed_tag) correct_block_tags(source);
}

void correct_symbols(StandIns& source, School school) {
  const std::string_view text = source.text();
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0xC0) continue;
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                         static_cast<utf8proc_ssize_t>(text.size() - at), &code);
    if (length <= 0 || (school == School::Remark && code >= kFirstAstral)) continue;
    const std::size_t end = at + static_cast<std::size_t>(length);
    const char kind = utf8proc_category_string(code)[0];
    if (kind != 'S' && kind != 'P') continue;
    if (at > 0 && is_delimiter(text[at - 1])) source.add_gap(at);
    if (end < text.size() && is_delimiter(text[end])) source.add_gap(end);
  }
}

void follow_school(StandIns& source, Dialect dialect, School school) {
  const std::string_view text = source.text();
  if (has_boxes(text, dialect)) school == School::GitHub ? correct_cmark_tasks(source) : add_boxes(source);
  if (school == School::GitHub) return;
  keep_entities_in_autolinks(source);
  // cmark-gfm links `a\@b.cd`.
  for_each_place(text, "\\@", [&](std::size_t at) { source.add_gap(at + 2); });
  // cmark-gfm looks past tildes for the neighbours of `*` and `_`.
  for_each_place(text, "~", [&](std::size_t at) {
    if (at > 0 && (text[at - 1] == '*' || text[at - 1] == '_')) source.add_gap(at);
    if (text[at + 1] == '*' || text[at + 1] == '_') source.add_gap(at + 1);
  });
}

void correct_cmark(StandIns& source, Dialect dialect) {
  const std::string_view text = source.text();
  for_each_place(text, "&", [&](std::size_t at) {
    // In an address, a title or an info string it decodes entities before escapes. It also allows too many digits.
    const std::size_t longest = std::string_view("&#1234567;").size();
    const bool too_long = text[at + 1] == '#' && !text.substr(at, longest).contains(';');
    if (too_long || is_escaped(text, at)) source.add_gap(at + 1);
  });
  if (!dialect.has(Feature::Html) && text.contains('<')) switch_off_html(source, dialect);
  if (dialect.has(Feature::Footnotes) && text.contains('[')) correct_footnotes(source);
}

void correct_md4c(StandIns& source, Dialect dialect) {
  const std::string_view text = source.text();
  if (dialect.has(Feature::Strikethrough) && text.find('~') != text.rfind('~')) escape_idle_tildes(source, dialect);
  if (text.contains('`') && (text.contains(" \n") || text.contains("\t\n"))) {
    const Layout layout(source.text(), dialect);
    for (const std::size_t at : layout.newlines_after_blanks_in_code()) source.add_gap(at);
  }
  if (!dialect.has(Feature::Footnotes)) return;
  for_each_place(text, "[^", [&](std::size_t at) {
    const std::size_t length = footnote_label_length(text.substr(at));
    if (length > 0 && text[at + length] == ':') source.add_gap(at + length);
  });
}

}  // namespace markproof::reference
