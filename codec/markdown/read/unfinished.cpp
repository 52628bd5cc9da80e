#include "codec/markdown/read/unfinished.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/bare_links.hpp"
#include "codec/markdown/syntax/front_matter.hpp"
#include "codec/markdown/syntax/lines.hpp"

namespace markproof::markdown {

namespace {

constexpr std::size_t kNotFound = std::string_view::npos;
// Text after a `[` that could be a label is held back no longer than this.
constexpr std::size_t kLongestHeldLabel = 100;
constexpr std::size_t kMostUnclosedRuns = 8;

// `rest` starts with a bracket, at the start of a line's text.
bool may_define_or_tick(std::string_view rest) {
  const std::size_t end = rest.substr(0, kLongestHeldLabel).find(']');
  if (end == kNotFound) return rest.size() < kLongestHeldLabel;
  if (end + 1 == rest.size()) return true;
  return rest[end + 1] == ':' && (rest[1] != '^' || is_blank(rest.substr(end + 2)));
}

// The start of the line that has only characters of block syntax, and numbers that could be an item's.
std::string_view leading_markers(std::string_view line) {
  for (std::string_view rest = line;;) {
    rest = without_leading(rest, " \t>-+*_=#`~:|$");
    const std::string_view after = without_leading(rest, "0123456789");
    if (after.empty()) return line;
    const bool numbered =
        after.size() < rest.size() && CharSet(".)").has(after[0]) && (after.size() == 1 || is_space(after[1]));
    if (!numbered) return line.substr(0, line.size() - rest.size());
    rest = after.substr(1);
  }
}

bool is_undecided_line(std::string_view line) {
  const std::string_view markers = leading_markers(line);
  const std::string_view rest = line.substr(markers.size());
  if (rest.empty()) return true;
  // The opening line of a code block or container, unless a backtick makes it a code span.
  if (markers.contains(":::") || (markers.contains("```") && !rest.contains('`'))) return true;
  if (rest[0] == '<')
    return !rest.contains('>') && (rest.size() == 1 || is_alpha(rest[1]) || CharSet("/!?").has(rest[1]));
  return rest[0] == '[' && may_define_or_tick(rest);
}

std::size_t find_unescaped(std::string_view text, char wanted, std::size_t at) {
  while (at < text.size() && text[at] != wanted) at += text[at] == '\\' ? 2 : 1;
  return at < text.size() ? at : kNotFound;
}

// How long the `(url "title")` is that the text starts with: 0 if it is none, and nothing if the text ends too soon.
std::optional<std::size_t> target_length(std::string_view text) {
  constexpr int kMostParentheses = 32;
  std::size_t at = 1;
  const auto reaches_end = [&] {
    return at >= text.size() || (at += span_of(text.substr(at), " \t\n").size()) == text.size();
  };
  const auto skip_past = [&](char closer) { at = std::min(find_unescaped(text, closer, at + 1), text.size()) + 1; };
  if (reaches_end()) return std::nullopt;
  if (text[at] == '<') {
    skip_past('>');
  } else {
    for (int open = 0; at < text.size() && !kTrimmed.has(text[at]) && (text[at] != ')' || open-- > 0); ++at) {
      if (text[at] == '(' && ++open > kMostParentheses) return 0;
      if (text[at] == '\\' && at + 1 < text.size() && !kTrimmed.has(text[at + 1])) ++at;
    }
  }
  if (reaches_end()) return std::nullopt;
  if (CharSet("\"'(").has(text[at])) skip_past(text[at] == '(' ? ')' : text[at]);
  if (reaches_end()) return std::nullopt;
  return text[at] == ')' ? at + 1 : 0;
}

// Whether more text could make a tag, a comment or an autolink of the text, which starts with `<` and is none yet.
bool may_become_tag(std::string_view text) {
  if (!markup_terminator(text).empty()) return true;
  if (span_until(text.substr(1), " \t\n<>").size() == text.size() - 1) return true;
  if (text.find('<', 1) != kNotFound) return false;
  return std::ranges::any_of(std::array{">", "a>", "\">", "'>"},
                             [&](const char* end) { return is_inline_html(concat({text, end})); });
}

// Walks a leaf from left to right as the parser will, up to the first piece of syntax that runs to the end.
class LeafCloser {
 public:
  LeafCloser(std::string_view text, bool in_word, bool in_paragraph)
      : text_(text),
        in_word_(in_word),
        pipes_from_(in_paragraph ? text.rfind('\n') + 1 : kNotFound),
        end_(text.size()) {}

  UnfinishedLeaf close(std::string& undecided) {
    while (at_ < end_) {
      const std::size_t length = step(text_.substr(at_));
      at_ += std::max<std::size_t>(length, 1);
      if (length > 0) whole_until_ = at_;
    }
    hide_open_brackets();
    // A run of delimiters may grow, and what follows it decides whether it opens or closes.
    while ((in_word_ || end_ < text_.size()) && closed_.empty() && end_ > whole_until_ &&
           CharSet("*_~").has(text_[end_ - 1]))
      --end_;

    UnfinishedLeaf leaf;
    std::ranges::sort(undecided_, {}, &Undecided::at);
    std::size_t done = 0;
    for (const auto [at, shown] : undecided_) {
      if (at >= end_) break;
      undecided += text_[at];
      if (shown) continue;
      leaf.text.append(text_.substr(done, at - done)).append(kHiddenCharacter);
      done = at + 1;
    }
    leaf.text.append(text_.substr(done, end_ - done));
    const bool word_ended = !in_word_ || has_any(text_.substr(end_), kTrimmed);
    leaf.last_word = word_ended ? kNotFound : leaf.text.find_last_of(" \t\n") + 1;
    leaf.text += closed_;
    undecided += text_.substr(end_);
    return leaf;
  }

 private:
  struct Bracket {
    std::size_t at;
    bool image;
  };
  struct Undecided {
    std::size_t at;
    bool shown = false;
  };

  // Returns the length of the whole piece of syntax that starts here, or 0.
  std::size_t step(std::string_view rest) {
    switch (rest[0]) {
      case '\\': return 2;
      case '`': return code_span(rest);
      case '<': return tag(rest);
      case '$': return math(rest);
      case '{': return macro(rest);
      case '&':
        if (in_word_ && std::ranges::all_of(rest.substr(1), [](char c) { return is_alnum(c) || c == '#'; })) stop();
        return 0;
      case '[': brackets_.push_back({at_, at_ > whole_until_ && text_[at_ - 1] == '!'}); return 0;
      case ']': return brackets_.empty() ? 0 : close_bracket(rest.substr(1));
      case '|':
        if (at_ >= pipes_from_) undecided_.push_back({at_});
        return 0;
      case 'w':
      case ':': {
        if (!brackets_.empty() || !may_start_bare_url(rest)) return 0;
        const std::string_view url = match_bare_url(text_, at_);
        return url.empty() ? span_until(rest, " \t\n`<[$|").size() : url.end() - rest.begin();
      }
      default: return 0;
    }
  }

  // Shows nothing from here on but `closed`.
  std::size_t stop(std::string closed = "") {
    end_ = at_;
    closed_ = std::move(closed);
    return 0;
  }

  std::size_t code_span(std::string_view rest) {
    const std::string_view fence = span_of(rest, "`");
    // Each search in vain reads the rest of the text.
    if (fence.size() > 2 && ++long_runs_unclosed_ > kMostUnclosedRuns) return stop();
    for (std::size_t at = fence.size(); (at = rest.find('`', at)) != kNotFound;) {
      const std::size_t run = span_of(rest.substr(at), "`").size();
      at += run;
      if (run != fence.size()) continue;
      if (run > 2) --long_runs_unclosed_;
      return at;
    }
    // A longer run is more often a fence that is being talked about.
    if (fence.size() > 2) {
      for (std::size_t at = 0; at < fence.size(); ++at) undecided_.push_back({at_ + at});
      return fence.size();
    }
    const std::string_view code = without_trailing(rest.substr(fence.size()), "` \t\n");
    return stop(code.empty() ? "" : concat({fence, code, code.starts_with(' ') ? " " : "", fence}));
  }

  std::size_t tag(std::string_view rest) {
    const std::size_t length = autolink_or_html_length(rest);
    const bool alone = rest.size() == 1 && !in_word_;
    return length == 0 && !alone && may_become_tag(rest) ? stop() : length;
  }

  std::size_t macro(std::string_view rest) {
    constexpr std::string_view kStart = "{{confluence";
    if (const std::size_t length = atom_length(rest, ' ')) return length;
    const bool begun = rest.starts_with(kStart) ? !rest.contains('\n') : in_word_ && kStart.starts_with(rest);
    return begun ? stop() : 0;
  }

  // A dollar is more often a price or a variable than math, so its text stays text until it is closed.
  std::size_t math(std::string_view rest) {
    const char before = at_ > 0 ? text_[at_ - 1] : ' ';
    if (const std::size_t length = atom_length(rest, before); length > 0 || is_alnum(before)) return length;
    const std::string_view fence = rest.substr(0, rest.starts_with("$$") ? 2 : 1);
    const std::string_view formula =
        without_trailing(rest.substr(fence.size()), fence.size() == 2 ? CharSet("$\\ \t\n") : CharSet("\\ \t\n"));
    if (formula.empty()) return in_word_ || fence.size() == 2 ? stop() : 0;
    if (find_unescaped(formula, '$', 0) != kNotFound || (fence.size() == 1 && is_space(formula[0]))) return 0;
    const bool price = fence.size() == 1 && is_digit(formula[0]);
    if (price && in_word_ && !has_any(rest, kTrimmed)) return stop();
    std::string closed = concat({fence, formula, fence});
    if (fence.size() == 2 && atom_length(closed, ' ') == closed.size()) return stop(std::move(closed));
    undecided_.push_back({at_, price});
    return 0;
  }

  std::size_t close_bracket(std::string_view after) {
    const std::optional<std::size_t> target = after.starts_with('(') ? target_length(after) : 0;
    const bool in_label =
        after.starts_with('[') && after.size() < kLongestHeldLabel &&
        span_until(after.substr(1), "[]").size() + (in_word_ && after.ends_with(']') ? 2 : 1) == after.size();
    if (!target || in_label || (after.empty() && in_word_)) return stop();
    brackets_.pop_back();
    return *target > 0 ? *target + 1 : 0;
  }

  // The text of a link shows, but not that of an image or a footnote's label.
  void hide_open_brackets() {
    for (const auto [at, image] : brackets_) {
      const bool footnote = text_.substr(at).starts_with("[^") && !has_any(text_.substr(at), kTrimmed);
      if (image || footnote) {
        at_ = image ? at - 1 : at;
        whole_until_ = at_ > 1 && text_[at_ - 2] == '\\' ? at_ : 0;
        stop();
        return;
      }
      undecided_.push_back({at});
    }
  }

  std::string_view text_;
  bool in_word_;
  std::size_t pipes_from_;
  std::size_t end_;  // of what is shown
  std::size_t at_ = 0;
  std::size_t whole_until_ = 0;  // the end of the last whole piece of syntax
  std::size_t long_runs_unclosed_ = 0;
  std::string closed_;
  std::vector<Bracket> brackets_;  // the open ones
  std::vector<Undecided> undecided_;
};

}  // namespace

std::string_view without_undecided_line(std::string_view source) {
  std::size_t start = source.size();
  while (start > 0 && source[start - 1] != '\n' && source[start - 1] != '\r') --start;
  return is_undecided_line(source.substr(start)) ? source.substr(0, start) : source;
}

bool is_unfinished_front_matter(std::string_view source) {
  if (!may_have_front_matter(source) || read_front_matter(source).decided || read_front_matter(source).node)
    return false;
  const bool toml = source.starts_with('+');
  for (Line line = line_at(source, line_at(source, 0).next); line.complete; line = line_at(source, line.next)) {
    const bool continues = line.text.empty() || CharSet(" \t#-[]").has(line.text[0]);
    if (!continues && !line.text.contains(toml ? '=' : ':')) return false;
  }
  return true;
}

UnfinishedLeaf close_unfinished(std::string_view text, bool in_word, bool in_paragraph, std::string& undecided) {
  return LeafCloser(text, in_word, in_paragraph).close(undecided);
}

}  // namespace markproof::markdown
