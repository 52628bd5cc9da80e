#include "jobs/reference/reading.hpp"

#include <md4c-html.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"
#include "jobs/reference/source/corrections.hpp"
#include "jobs/reference/source/extensions.hpp"
#include "jobs/reference/source/layout.hpp"
#include "jobs/reference/source/parsers.hpp"

namespace markproof::reference {

namespace {

// With no byte order mark or NUL, and with LF after every line.
std::string plain_source(std::string_view source) {
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  std::string text(source);
  if (text.contains('\r')) text = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  if (text.contains('\0')) text = replace_all(text, {"\0", 1}, "\uFFFD");
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

void escape_raw_html(cmark_node* root) {
  for (cmark_node* node : nodes_under(root)) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type != CMARK_NODE_HTML_BLOCK && type != CMARK_NODE_HTML_INLINE) continue;
    cmark_node_set_literal(node, escape_markup(cmark_node_get_literal(node)).c_str());
  }
}

// The schools differ on whether a blank line in a footnote spaces out the list around it. This takes no side.
void loosen_lists_with_footnotes(cmark_node* root, std::string_view text) {
  std::vector<int> footnotes;  // their lines, counted from 1
  for (int number = 1; const SourceLine& line : source_lines(text)) {
    if (line.footnote != std::string_view::npos && line.footnote > line.begin) footnotes.push_back(number);
    ++number;
  }
  for (cmark_node* node : nodes_under(root)) {
    const auto first = std::ranges::lower_bound(footnotes, cmark_node_get_start_line(node));
    if (first != footnotes.end() && *first <= cmark_node_get_end_line(node)) cmark_node_set_list_tight(node, 0);
  }
}

std::string html_by_cmark(std::string_view text, Dialect dialect, Reader reader) {
  const stock::Tree tree =
      parse_by_cmark(text, reader == Reader::CmarkGfmAsRemark ? dialect.without({Feature::Tasks}) : dialect);
  if (reader == Reader::CmarkGfmAsRemark && dialect.has(Feature::Footnotes) && text.contains("[^")) {
    loosen_lists_with_footnotes(tree.get(), text);
  }
  if (reader == Reader::CmarkGfmWithoutHtml) escape_raw_html(tree.get());
  const std::unique_ptr<char, decltype(&std::free)> html(
      cmark_render_html(tree.get(), CMARK_OPT_UNSAFE | CMARK_OPT_FULL_INFO_STRING, nullptr), &std::free);
  return html.get();
}

std::string html_by_md4c(std::string_view text, Dialect dialect) {
  // Since 0.31 a form feed is no whitespace in most places. cmark-gfm still takes it for one, and md4c is shown another
  // control character instead, so the two part wherever that matters.
  const std::string input = concat({kMd4cLeadIn, replace_all(text, "\f", "\x1C")});
  std::string html;
  const auto append = [](const char* more, MD_SIZE size, void* to) {
    static_cast<std::string*>(to)->append(more, size);
  };
  md_html(input.data(), static_cast<MD_SIZE>(input.size()), append, &html, md4c_flags(dialect), 0);
  return text.contains('\f') ? replace_all(html, "\x1C", "\f") : html;
}

}  // namespace

std::string html_of_markdown(std::string_view source, Dialect dialect, Reader reader) {
  const bool md4c = reader == Reader::Md4c;
  const School school = md4c || reader == Reader::CmarkGfmAsRemark ? School::Remark : School::GitHub;
  std::string text = plain_source(source);
  const std::string front_matter = dialect.has(Feature::FrontMatter) ? take_front_matter(text, school) : "";

  StandIns edited(std::move(text));
  add_extension_blocks(edited, dialect, school);
  edited.commit();
  // GitHub's school needs it only for escaped pipes, and for the steps that ask md4c where cells end.
  if (school == School::Remark || edited.text().find_first_of("\\${<") != std::string::npos) {
    set_tables_apart(edited, dialect, school);
    edited.commit();
  }
  add_extension_inlines(edited, dialect, school);
  if (dialect.has(Feature::Html)) correct_html(edited);
  if (reader != Reader::CmarkGfmOnGitHub) correct_symbols(edited, school);
  follow_school(edited, dialect, school);
  md4c ? correct_md4c(edited, dialect) : correct_cmark(edited, dialect);
  edited.commit();

  std::string html =
      edited.restore(md4c ? html_by_md4c(edited.text(), dialect) : html_by_cmark(edited.text(), dialect, reader));
  return front_matter.empty() ? html : front_matter + html;
}

std::optional<View> view_of_markdown(std::string_view source, Dialect dialect, Reader reader, const Choices& choices) {
  return view_of_html(html_of_markdown(source, dialect, reader), choices);
}

}  // namespace markproof::reference
