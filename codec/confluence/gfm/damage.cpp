#include "codec/confluence/gfm/damage.hpp"

#include <algorithm>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "codec/confluence/gfm/marked_tags.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/markdown/stream.hpp"

namespace markproof::confluence {

namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t occurrences(std::string_view text, std::initializer_list<std::string_view> parts) {
  std::size_t count = 0;
  for (const std::string_view part : parts) {
    for (std::size_t at = 0; (at = text.find(part, at)) != kNowhere; at += part.size()) ++count;
  }
  return count;
}

std::string_view source_line(std::string_view source, std::size_t line) {
  for (; line > 1; --line) source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
  return source.substr(0, source.find('\n'));
}

Result<> check_closed(std::string_view source) {
  if (!source.contains(":::") && !source.contains("``confluence-") && !source.contains("~confluence-")) return {};
  for (const markdown::Diagnostic& open :
       TRY(markdown::Slice::parse(source, markdown::Strictness::Strict)).diagnostics()) {
    const std::string_view line = trim(source_line(source, open.line));
    if (line.contains(":::") || line.contains("confluence-"))
      return fail("line {}: {} is never closed", open.line, json_quote(clipped(line, 60)));
  }
  return {};
}

// The tree does not say which text was escaped. So text may look like syntax as often as the source escapes it.
class DamageFinder {
 public:
  explicit DamageFinder(std::string_view source)
      : source_(source),
        lines_(source),
        escaped_macros_(
            occurrences(source, {"\\{{confluence:", "\\{{confluence\\:", "\\{{confluence-raw", "{\\{confluence"})),
        escaped_fences_(occurrences(source, {"\\:::", ":\\::", "::\\:"})) {}

  Result<> check(const Node& parent) {
    if (parent.attributes.has(kTagMark)) lines_.next(kTagMark);
    if (parent.kind == Kind::Image || (parent.kind == Kind::Span && parent.attributes.has(kTagMark) &&
                                       !is_one_of(parent.attributes.get(kTagMark), {"td", "th"})))
      return {};
    std::vector<std::uint32_t> open_details;
    bool starts_line = parent.kind == Kind::Paragraph;
    for (const Node& node : parent.children) {
      if (node.kind == Kind::Text) TRY(check_text(node.text, starts_line));
      if (node.kind == Kind::Html || node.kind == Kind::HtmlBlock) TRY(check_html(node.text, open_details));
      if (is_element(node, "details")) lines_.next("<details");
      starts_line = node.kind == Kind::Break && parent.kind != Kind::Cell;
      TRY(check(node));
    }
    return open_details.empty() ? Result<>() : refuse_at(open_details.back(), "<details> is never closed");
  }

 private:
  Result<> check_html(std::string_view html, std::vector<std::uint32_t>& open_details) {
    if (html.contains(kTagMark)) {
      return refuse_at(lines_.peek(kTagMark),
                       "this tag is damaged or never closed. Its attributes need double quotes and single spaces, and "
                       "a block's tag a line of its own and a blank line after it");
    }
    if (html.starts_with("<!--")) return {};
    if (html.contains("<details data-"))
      return refuse_at(lines_.peek("<details data-"),
                       "<details> with parameters needs a line of its own, a blank line after it, and its end tag");
    for (std::size_t opened = occurrences(html, {"<details"}); opened > 0; --opened)
      open_details.push_back(lines_.next("<details"));
    open_details.resize(open_details.size() - std::min(open_details.size(), occurrences(html, {"</details"})));
    return {};
  }

  Result<> check_text(std::string_view text, bool starts_line) {
    if (text.contains("-confluence") && text.contains(kTagMark) && source_.contains(concat({kTagMark, "="})))
      return refuse_at(lines_.peek(kTagMark), "this tag is damaged, and would become text");
    for (std::size_t at = 0; (at = text.find("{{confluence", at)) != kNowhere; ++at) {
      if (text.substr(at).starts_with("{{confluence:") || text.substr(at).starts_with("{{confluence-raw"))
        TRY(excuse(text.substr(at), escaped_macros_, "a macro"));
    }
    for (std::size_t at = 0; (at = text.find(":::", at)) != kNowhere;) {
      const std::size_t end = std::min(text.find_first_not_of(':', at), text.size());
      const std::string_view rest = text.substr(end);
      const bool named =
          rest.starts_with(kCalloutPrefix) || rest.starts_with("confluence-") || rest.starts_with("layout");
      if (named || (at == 0 ? starts_line : text[at - 1] == '\n'))
        TRY(excuse(text.substr(at), escaped_fences_, "the fence of a container"));
      at = end;
    }
    return {};
  }

  // The longest start of the text that the source has tells best where it is.
  Result<> excuse(std::string_view text, std::size_t& escapes, std::string_view what) const {
    if (escapes > 0) {
      --escapes;
      return {};
    }
    constexpr std::size_t kLongest = 80;
    std::size_t length = std::min(text.size(), kLongest);
    while (length > 0 && !source_.contains(text.substr(0, length))) --length;
    // A source that has not even its start has spelled it with entities.
    if (length < 3) {
      escapes = kNowhere;
      return {};
    }
    return refuse_at(
        LineFinder(source_).peek(text.substr(0, length)),
        fmt::format(
            "{} looks like {}, but is damaged or out of place. If it is meant as text, put a backslash before it",
            json_quote(clipped(text.substr(0, text.find('\n')), kLongest)), what));
  }

  std::string_view source_;
  LineFinder lines_;
  std::size_t escaped_macros_;
  std::size_t escaped_fences_;
};

}  // namespace

Result<> check_for_damage(const Node& document, std::string_view source) {
  // Most pages have none of the syntax. A document with no source may have any.
  if (source.empty() || source.contains(":::") || source.contains("{{") || source.contains("<details") ||
      source.contains(kTagMark))
    TRY(DamageFinder(source).check(document));
  return check_closed(source);
}

std::uint32_t find_conflict_marker(std::string_view source, std::string_view shown) {
  for (const std::string_view marker : {"<<<<<<< ", ">>>>>>> "}) {
    std::size_t excused = occurrences(shown, {marker});
    for (std::size_t at = 0; (at = source.find(marker, at)) != kNowhere; ++at) {
      if (at > 0 && source[at - 1] != '\n') continue;
      if (excused-- == 0) return static_cast<std::uint32_t>(place_of(source, at).line);
    }
  }
  return 0;
}

}  // namespace markproof::confluence
