// Writes the edited text of a block over its old source. Tokens that are still there are copied, and the hidden tags
// between them, such as the anchors of comments, go along.
#include "base/text.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/write/fragments.hpp"
#include "codec/confluence/write/tokens.hpp"

namespace markproof::confluence {

namespace {

// Keeps tags nested when an edit has moved visible ones across hidden ones: a hidden element ends early or late.
class Nesting {
 public:
  explicit Nesting(std::string& out) : out_(out) {}

  void open(std::string_view head, std::string tail, const XmlNode* hidden = nullptr) {
    out_ += head;
    open_.push_back({std::move(tail), hidden});
  }

  void close_hidden(const XmlNode* element) {
    const auto found =
        std::find_if(open_.rbegin(), open_.rend(), [&](const Entry& entry) { return entry.hidden == element; });
    if (found != open_.rend()) found->due = true;
    close_due();
  }

  void close_visible() {
    while (!open_.empty() && open_.back().hidden != nullptr) pop();
    if (!open_.empty()) pop();
    close_due();
  }

 private:
  struct Entry {
    std::string tail;
    const XmlNode* hidden = nullptr;
    bool due = false;
  };

  void pop() {
    out_ += open_.back().tail;
    open_.pop_back();
  }

  void close_due() {
    while (!open_.empty() && open_.back().due) pop();
  }

  std::string& out_;
  std::vector<Entry> open_;
};

class Respeller {
 public:
  Respeller(Tokens& before, Tokens after, const Trace& trace, const char* start, bool whole_line, bool exact)
      : before_(before), after_(std::move(after)), whole_line_(whole_line), exact_(exact), at_(start) {
    std::vector<const char*> anchors;
    for (const Mark& mark : trace) {
      if (mark.type < Mark::Type::HiddenOpen) continue;
      hidden_.push_back(mark);
      if (mark.element->name == kCommentMarker) anchors.push_back(mark.source.begin());
    }
    pairs_ = pair_tokens(before, after_, anchors);
  }

  std::string run() && {
    const std::vector<bool> kept = kept_gaps();
    const bool keeps_edges = exact_ && whole_line_ && before_.size() > 1 && after_.size() > 1;
    if (keeps_edges && !kept.front()) out_.append(at_, std::find_if_not(at_, before_.front().source.begin(), is_space));
    const std::size_t new_end = line_end(after_);
    const std::size_t old_end = line_end(before_);
    for (std::size_t at = 0; at < after_.size(); ++at) {
      const std::size_t place = pairs_.place[at];
      if (kept[at]) {
        copy_to(before_[place].source.begin());
      } else if (place != kUnpaired) {
        const bool at_edge = keeps_edges && at >= new_end && place >= old_end && after_[at].gap.empty();
        renew_gap(at_edge ? space_before(before_[place]) : after_[at].gap, before_[place].source.begin());
      } else {
        // What is inserted after an anchor's last word is no part of the anchor.
        if (next_ < before_.size()) close_hidden_before(before_[next_].source.begin());
        out_ += after_[at].gap;
      }
      write_token(at);
    }
    nesting_.close_visible();
    return std::move(out_);
  }

 private:
  // Where the tokens start that only close the line. Whitespace among them does not show, and an edit leaves it alone.
  static std::size_t line_end(const Tokens& tokens) {
    std::size_t end = tokens.size() - 1;
    while (end > 0 && tokens[end - 1].type == Token::Type::Close) --end;
    return end;
  }

  [[nodiscard]] std::string_view space_before(const Token& old) const {
    const char* begin = old.source.begin();
    while (begin > at_ && is_space(*(begin - 1))) --begin;
    return {begin, old.source.begin()};
  }

  // Whether the token and the one before it have the places of two neighbours.
  [[nodiscard]] bool follows(std::size_t at) const {
    const std::size_t place = pairs_.place[at];
    if (place == kUnpaired || at == 0 || place == 0) return at == 0 && place == 0;
    return pairs_.place[at - 1] == place - 1;
  }

  // Reading moves whitespace across tags, so the gaps on both sides of a tag keep their bytes together or not at all.
  [[nodiscard]] std::vector<bool> kept_gaps() const {
    std::vector<bool> kept(after_.size());
    bool all = exact_;
    for (std::size_t begin = 0, at = 0; at < after_.size(); ++at) {
      all = all && follows(at) && before_[pairs_.place[at]].gap == after_[at].gap;
      if (is_tag(after_[at])) continue;
      for (; begin <= at; ++begin) kept[begin] = all;
      all = exact_;
    }
    return kept;
  }

  // The hidden tags that are still to come and start before `end`.
  [[nodiscard]] std::span<const Mark> hidden_before(const char* end) const {
    const auto rest = std::span(hidden_).subspan(next_hidden_);
    return {rest.begin(), std::ranges::find_if(rest, [&](const Mark& mark) { return mark.source.begin() >= end; })};
  }

  void open_hidden(const XmlNode& element) {
    if (exact_) return nesting_.open(element.before(element), std::string(element.after(element)), &element);
    const Tags tags{start_tag(element.name, {}, {&element}) + ">", fmt::format("</{}>", element.name)};
    const bool says_nothing = element.name == "span" && tags.head == "<span>";
    if (!says_nothing) nesting_.open(tags.head, tags.tail, &element);
  }

  void close_hidden_before(const char* end) {
    const std::span<const Mark> marks = hidden_before(end);
    for (const Mark& mark : marks.subspan(std::min(marks.size(), std::max(closed_, next_hidden_) - next_hidden_))) {
      if (mark.type == Mark::Type::HiddenClose) nesting_.close_hidden(mark.element);
    }
    closed_ = std::max(closed_, next_hidden_ + marks.size());
  }

  // An empty tag ends where it starts, so its end is taken along with it.
  void pass(std::span<const Mark> marks, const char* end) {
    next_hidden_ += marks.size();
    at_ = end;
    for (; next_hidden_ < hidden_.size() && hidden_[next_hidden_].source.empty(); ++next_hidden_) {
      nesting_.close_hidden(hidden_[next_hidden_].element);
    }
  }

  void copy_text(std::string_view raw) {
    if (exact_) {
      out_ += raw;
    } else {
      append_xml_text(out_, XmlNode{.type = XmlType::Text, .inner = raw}.text());
    }
  }

  void copy_to(const char* end) {
    const std::span<const Mark> marks = hidden_before(end);
    for (const Mark& mark : marks) {
      copy_text({std::exchange(at_, mark.source.end()), mark.source.begin()});
      if (mark.type == Mark::Type::HiddenOpen) open_hidden(*mark.element);
      if (mark.type == Mark::Type::HiddenClose) nesting_.close_hidden(mark.element);
      if (mark.type == Mark::Type::Void && exact_) out_ += mark.source;
    }
    copy_text({at_, end});
    pass(marks, end);
  }

  [[nodiscard]] bool holds_token(const XmlNode& element) const {
    const auto token = std::ranges::upper_bound(before_, element.source.begin(), {},
                                                [](const Token& old) { return old.source.end(); });
    return token != before_.end() && token->source.begin() < element.source.end();
  }

  // Skips the source up to `end`. A wrapper that lies wholly in there goes, unless it never held a token.
  void renew_gap(std::string_view gap, const char* end) {
    const std::span<const Mark> marks = hidden_before(end);
    const auto ends_earlier_wrapper = [&](const Mark& mark) {
      return mark.type == Mark::Type::HiddenClose && mark.element->source.begin() < at_;
    };
    const auto middle = std::find_if(marks.rbegin(), marks.rend(), ends_earlier_wrapper).base();
    replay({marks.begin(), middle}, end);
    out_ += gap;
    replay({middle, marks.end()}, end);
    pass(marks, end);
  }

  void replay(std::span<const Mark> marks, const char* end) {
    for (const Mark& mark : marks) {
      if (mark.type == Mark::Type::HiddenClose) nesting_.close_hidden(mark.element);
      if (mark.type != Mark::Type::HiddenOpen) continue;
      const bool within = mark.element->source.end() <= end;
      if (!within || (mark.element->name == kCommentMarker && !holds_token(*mark.element))) open_hidden(*mark.element);
    }
  }

  void write_word(const Token& word, const Token* former) {
    if (former != nullptr && former->word == word.word) return copy_to(former->source.end());
    const std::span<const Mark> marks =
        former != nullptr ? hidden_before(former->source.end()) : std::span<const Mark>();
    for (const Mark& mark : marks) {
      if (mark.type == Mark::Type::HiddenOpen) open_hidden(*mark.element);
    }
    append_xml_text(out_, word.word);
    if (former == nullptr) return;
    close_hidden_before(former->source.end());
    pass(marks, former->source.end());
  }

  void write_open(const Token& token, const Token* former) {
    const Node& node = *token.node;
    const bool filled = node.kind == Kind::Code || !node.children.empty();
    const XmlNode* element = former != nullptr ? former->element : nullptr;
    const bool same = element != nullptr && exact_ && former->node->attributes == node.attributes &&
                      (node.kind == Kind::Code || former->node->text == node.text);
    if (same && !(filled && element->after(*element).empty())) {
      return nesting_.open(element->before(*element), std::string(element->after(*element)));
    }
    Tags tags = tags_of(node, {element, exact_}, filled);
    nesting_.open(tags.head, std::move(tags.tail));
  }

  void write_token(std::size_t at) {
    const Token& token = after_[at];
    const std::size_t place = pairs_.place[at];
    const Token* former = pairs_.identity[at] != kUnpaired ? &before_[pairs_.identity[at]] : nullptr;
    if (token.type == Token::Type::Word) {
      write_word(token, former);
    } else if (token.type == Token::Type::Open) {
      write_open(token, former);
    } else if (token.type == Token::Type::Close) {
      nesting_.close_visible();
    } else if (token.type == Token::Type::Leaf && former != nullptr && exact_ && former->key == token.key) {
      out_ += former->source;
    } else if (token.type == Token::Type::Leaf) {
      write_inline(out_, *token.node, {former != nullptr ? former->element : nullptr, exact_});
    }
    if (place == kUnpaired) return;
    at_ = before_[place].source.end();
    next_ = place + 1;
  }

  const Tokens& before_;
  Tokens after_;
  bool whole_line_;
  bool exact_;
  std::vector<Mark> hidden_;
  TokenPairs pairs_;
  const char* at_;               // how much of the source has been copied or skipped
  std::size_t next_ = 0;         // the first old token after that
  std::size_t next_hidden_ = 0;  // and the first hidden tag
  std::size_t closed_ = 0;       // the first hidden tag that close_hidden_before has not seen
  std::string out_;
  Nesting nesting_{out_};
};

bool reads_as(std::string_view written, const std::vector<Node>& inlines, bool whole_line) {
  const auto xml = Xml::parse(written);
  Fallbacks silent;
  return xml && xml->root().inner.size() == written.size() && !(whole_line && holds_blocks(xml->root().children())) &&
         value_digest(read_inlines(xml->root().children(), whole_line, silent)) == value_digest(inlines);
}

// The next tag that may hold something hidden: one of Confluence's, or one with an attribute. Empty at the end.
std::string_view take_telling_tag(std::string_view& xml) {
  for (std::size_t begin = 0; (begin = xml.find('<')) != std::string_view::npos;) {
    xml.remove_prefix(begin + 1);
    const std::string_view tag = xml.substr(0, xml.find('<'));
    const std::string_view start = tag.substr(0, tag.find('>'));
    // After an attribute, a > may be part of its value.
    if (start.contains('=')) return tag.substr(0, tag.rfind('>'));
    if (start.contains(':')) return start;
  }
  return {};
}

// Whether the source may have markup that the canonical spelling of the inlines lacks.
bool hides_markup(std::string_view source, std::string_view canonical) {
  for (std::string_view tag; !(tag = take_telling_tag(source)).empty();) {
    if (tag != take_telling_tag(canonical)) return true;
  }
  return false;
}

// The source with its CDATA sections as plain text; or "" if it has none.
std::string without_cdata(std::string_view source, const Trace& trace) {
  std::string out;
  const char* done = source.begin();
  for (const Mark& mark : trace) {
    if (mark.element->type != XmlType::CData) continue;
    out.append(std::exchange(done, mark.source.end()), mark.source.begin()).append(xml_text(mark.element->text()));
  }
  return done == source.begin() ? "" : out.append(done, source.end());
}

std::optional<std::string> respell_over(const std::vector<Node>& inlines, std::string_view source, bool whole_line,
                                        bool exact) {
  const auto xml = Xml::parse(source);
  if (!xml) return std::nullopt;
  Trace trace;
  Fallbacks silent;
  const std::vector<Node> former = read_inlines(xml->root().children(), whole_line, silent, &trace);
  if (const std::string plain = without_cdata(source, trace); !plain.empty())
    return respell_over(inlines, plain, whole_line, exact);
  Tokens before = tokens_of(former);
  if (!locate_tokens(before, trace, source)) return std::nullopt;

  // The edit wins over the spelling: a result that does not read as the edit is not used.
  for (bool keep = exact;; keep = false) {
    std::string written =
        Respeller(before, tokens_of(inlines), trace, xml->root().inner.begin(), whole_line, keep).run();
    if (reads_as(written, inlines, whole_line)) return written;
    if (!keep) return std::nullopt;
  }
}

}  // namespace

std::string respell(const std::vector<Node>& inlines, std::string_view source, bool whole_line, bool exact) {
  std::string fresh;
  write_inlines(fresh, inlines);
  if (!exact && !hides_markup(source, fresh)) return fresh;
  return respell_over(inlines, source, whole_line, exact).value_or(std::move(fresh));
}

}  // namespace markproof::confluence
