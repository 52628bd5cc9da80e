#include "codec/markdown/cmark/scanners.hpp"

#include <utf8proc.h>

#include <array>

#include "base/text.hpp"
#include "codec/markdown/cmark/internals.hpp"

namespace markproof::markdown {

namespace {

template <typename Writer>
std::string written_by(const Writer& writer, std::string_view text) {
  cmark_strbuf buffer = CMARK_BUF_INIT(cmark_get_default_mem_allocator());
  writer(&buffer, bytes(text), length_of(text));
  std::string written(view(buffer));
  cmark_strbuf_free(&buffer);
  return written;
}

// These scanners start after the `<`.
bool scans_whole(bufsize_t (*scanner)(const unsigned char*), const std::string& text) {
  return text.size() > 1 && text[0] == '<' && scanner(bytes(text) + 1) + 1 == length_of(text);
}

}  // namespace

bool append_entity(std::string& out, std::string_view name) {
  const std::string characters = written_by(houdini_unescape_ent, name);
  out += characters;
  return !characters.empty();
}

std::string unescaped(std::string_view text) {
  const auto unescape = [](cmark_strbuf* out, const unsigned char* data, bufsize_t size) {
    houdini_unescape_html_f(out, data, size);
    cmark_strbuf_unescape(out);
  };
  return written_by(unescape, text);
}

std::string fold_case(std::string_view text) { return written_by(cmark_utf8proc_case_fold, text); }

char32_t first_code_point(std::string_view text) {
  std::int32_t code_point = 0;
  cmark_utf8proc_iterate(bytes(text), length_of(text), &code_point);
  return static_cast<char32_t>(code_point);
}

bool is_punctuation_or_symbol(char32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_SO;
}

CharClass class_of(std::string_view text) {
  const auto code_point = static_cast<std::int32_t>(first_code_point(text));
  if (is_space(text[0]) || cmark_utf8proc_is_space(code_point) != 0) return CharClass::Space;
  return cmark_utf8proc_is_punctuation(code_point) != 0 ? CharClass::Punctuation : CharClass::Letter;
}

bool is_url_autolink(const std::string& text) { return scans_whole(_scan_autolink_uri, text); }
bool is_email_autolink(const std::string& text) { return scans_whole(_scan_autolink_email, text); }

// The library also takes a label with an open bracket. Nothing can refer to that, and other parsers leave it as text.
std::size_t footnote_opener_length(std::string_view line) {
  const auto length = static_cast<std::size_t>(_scan_footnote_definition(bytes(line)));
  for (std::size_t at = 1; at < length; at += line[at] == '\\' ? 2 : 1) {
    if (line[at] == '[') return 0;
  }
  return length;
}

std::string_view markup_terminator(std::string_view text) {
  if (text.starts_with("<?")) return "?>";
  if (text.starts_with("<!--")) return "-->";
  if (text.starts_with("<![CDATA[")) return "]]>";
  return text.starts_with("<!") && text.size() > 2 && is_alpha(text[2]) ? ">" : "";
}

bool is_inline_html(const std::string& text) {
  return text.starts_with('<') && autolink_or_html_length(text) == text.size() && !is_url_autolink(text) &&
         !is_email_autolink(text);
}

std::size_t autolink_or_html_length(std::string_view text) {
  for (const auto scanner : {_scan_autolink_uri, _scan_autolink_email}) {
    if (const bufsize_t length = scanner(bytes(text) + 1)) return length + 1;
  }
  if (const std::string_view terminator = markup_terminator(text); !terminator.empty()) {
    const std::size_t end = text.find(terminator, 2);
    return end == std::string_view::npos ? 0 : end + terminator.size();
  }
  const bufsize_t length = text.starts_with("<!") ? 0 : _scan_html_tag(bytes(text) + 1);
  return length > 0 ? length + 1 : 0;
}

int interrupting_html_kind(std::string_view line) {
  if (!line.starts_with('<')) return 0;
  if (line[1] == '!' && markup_terminator(line) == ">") return 4;
  // A tag on which the versions differ is scanned as one that they all treat as it should be treated.
  constexpr auto kStandIns = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"textarea", "pre"}, {"search", "div"}, {"source", "span"}});
  const std::size_t start = line[1] == '/' ? 2 : 1;
  for (const auto& [name, stand_in] : kStandIns) {
    if ((line[start] | 0x20) != name[0] || ascii_lower(line.substr(start, name.size())) != name) continue;
    const std::string tag = concat({line.substr(0, start), stand_in, line.substr(start + name.size(), 2)});
    return _scan_html_block_start(bytes(tag));
  }
  return _scan_html_block_start(bytes(line));
}

int html_block_kind(std::string_view text) {
  if (!text.starts_with('<')) return 0;
  std::string line(text.substr(0, text.find('\n')));
  line += '\n';
  const int kind = interrupting_html_kind(line);
  return kind != 0 ? kind : _scan_html_block_start_7(bytes(line));
}

bool ends_html_block(int kind, std::string_view line) {
  constexpr std::array kScanners{_scan_html_block_end_1, _scan_html_block_end_2, _scan_html_block_end_3,
                                 _scan_html_block_end_4, _scan_html_block_end_5};
  if (kind == 1 && line.contains("</") && ascii_lower(line).contains("</textarea>")) return true;
  return kScanners.at(static_cast<std::size_t>(kind) - 1)(bytes(line)) != 0;
}

}  // namespace markproof::markdown
