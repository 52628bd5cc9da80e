// view_of_html: gumbo parses the HTML, and its tree is walked into a ViewBuilder.
#include <gumbo.h>

#include <algorithm>
#include <array>
#include <memory_resource>

#include "base/text.hpp"
#include "jobs/reference/html_elements.hpp"
#include "jobs/reference/view_builder.hpp"

namespace markproof::reference {

namespace {

// gumbo would turn every control character into U+FFFD. Their pictures, from U+2400 on, keep them apart.
std::string input_for_gumbo(std::string_view html) {
  std::string input;
  input.reserve(html.size() + kEndOfInput.size());
  for (const char c : html.substr(0, html.find_last_not_of('\n') + 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' && (c == '\v' || !is_space(c))) {
      append_utf8(input, U'\u2400' + byte);
    } else {
      input += c;
    }
  }
  // gumbo aborts on some CDATA sections in SVG. In other letters one is a comment everywhere, as it is outside SVG.
  if (input.contains("<![CDATA[")) input = replace_all(input, "<![CDATA[", "<![cdata[");
  return input.append(kEndOfInput);
}

// gumbo's time grows with the square of the depth, so the depth is estimated first.
bool opens_too_many(std::string_view html) {
  constexpr std::array kNeedNoEndTag{GUMBO_TAG_BR, GUMBO_TAG_HR, GUMBO_TAG_IMG, GUMBO_TAG_INPUT, GUMBO_TAG_P,
                                     GUMBO_TAG_LI, GUMBO_TAG_TR, GUMBO_TAG_TD,  GUMBO_TAG_TH};
  if (html.size() < kMaxOpenElements) return false;
  std::size_t open = 0;
  for (auto at = html.find('<'); at != std::string_view::npos; at = html.find('<', at + 1)) {
    const bool closes = html.substr(at).starts_with("</");
    const std::string_view rest = html.substr(at + (closes ? 2 : 1));
    const auto length = static_cast<unsigned>(std::ranges::find_if_not(rest, is_alnum) - rest.begin());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the length goes with it.
    if (length == 0 || std::ranges::count(kNeedNoEndTag, gumbo_tagn_enum(rest.data(), length)) > 0) continue;
    if (closes && open > 0) --open;
    if (!closes && ++open > kMaxOpenElements) return true;
  }
  return false;
}

class TreeWalk {
 public:
  explicit TreeWalk(const Choices& choices) : choices_(choices) {}

  View view_under(const GumboNode& root) && {
    path_.push_back({&root, {.role = Element::Role::Wrapper}});
    while (!path_.empty()) {
      Level& level = path_.back();
      const GumboVector& children = level.node->v.element.children;
      if (level.next < children.length) {
        enter(*static_cast<const GumboNode*>(children.data[level.next++]));
      } else {
        leave(level);
        path_.pop_back();
      }
    }
    return std::move(builder_).take();
  }

 private:
  struct Level {
    const GumboNode* node;
    Element element;
    unsigned next = 0;  // child
  };

  void enter(const GumboNode& node) {
    if (node.type == GUMBO_NODE_COMMENT) return builder_.comment(before_end_of_input(node.v.text.text));
    if (node.type != GUMBO_NODE_ELEMENT && node.type != GUMBO_NODE_TEMPLATE)
      return builder_.text(before_end_of_input(node.v.text.text));
    Element element = element_of(node, choices_);
    using enum Element::Role;
    switch (element.role) {
      case Nothing: return;
      case Leaf: return builder_.leaf(element.name + element.attributes);
      case OpenBox:
      case TickedBox: return box(element.role == TickedBox);
      case Mark: builder_.change_mark(mark_of(element), 1); break;
      case Wrapper: unwrap(element); break;
      case Verbatim: builder_.begin_verbatim(); [[fallthrough]];
      case Holder: builder_.open(element.name + element.attributes);
    }
    path_.push_back({&node, std::move(element)});
  }

  void leave(const Level& level) {
    const Element& element = level.element;
    if (element.role == Element::Role::Mark) return builder_.change_mark(mark_of(element), -1);
    if (element.role == Element::Role::Wrapper) {
      if (is_block_tag(element.name)) builder_.text(" ");
      return;
    }
    if (element.role == Element::Role::Verbatim) builder_.end_verbatim();
    builder_.close(element.name);
    // The parser opens an unclosed <a> again for the newline after each block.
    if ((level.node->parse_flags & GUMBO_INSERTION_RECONSTRUCTED_FORMATTING_ELEMENT) != 0) builder_.drop_if_empty();
  }

  void unwrap(const Element& element) {
    if (element.name == "br" || is_block_tag(element.name)) builder_.text(" ");
    if (!element.info.empty()) builder_.leaf(fmt::format(R"(info text="{}")", escape_markup(element.info)));
  }

  void box(bool ticked) {
    if (!builder_.make_task(ticked)) builder_.leaf(ticked ? "input done" : "input to-do");
  }

  static std::size_t mark_of(const Element& element) {
    return std::ranges::find(kMarkTags, element.name) - kMarkTags.begin();
  }

  const Choices& choices_;
  ViewBuilder builder_;
  std::vector<Level> path_;
};

}  // namespace

std::optional<View> view_of_html(std::string_view html, const Choices& choices) {
  if (opens_too_many(html)) return std::nullopt;
  const std::string input = input_for_gumbo(html);
  // The tree goes with its memory. gumbo's own way to free it recurses.
  std::pmr::monotonic_buffer_resource memory(std::size_t{8} << 10);
  GumboOptions options = kGumboDefaultOptions;
  options.userdata = &memory;
  options.allocator = [](void* from, std::size_t size) {
    return static_cast<std::pmr::monotonic_buffer_resource*>(from)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};
  options.max_errors = 0;
  options.fragment_context = GUMBO_TAG_DIV;
  return TreeWalk(choices).view_under(*gumbo_parse_with_options(&options, input.data(), input.size())->root);
}

}  // namespace markproof::reference
