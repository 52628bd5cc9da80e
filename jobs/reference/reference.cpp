#include "jobs/reference/reference.hpp"

#include <cmark-gfm-core-extensions.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "codec/document/node.hpp"
#include "codec/markdown/cmark/unfinished_tree.hpp"
#include "codec/stock/stock_parser.hpp"

namespace markproof::reference {

namespace {

// Positions in kMarkTags. The marks after these have no Markdown spelling.
enum Mark : std::uint8_t { kEmphasis, kStrong, kStruck, kCode, kNoMark = 8 };
constexpr std::array<std::string_view, kNoMark> kMarkTags{"em", "strong", "del", "code", "u", "sub", "sup", "mark"};
using Marks = std::array<int, kNoMark>;

constexpr std::array<std::string_view, 4> kVerbatimTags{"<pre", "<script", "<style", "<textarea"};

std::string_view literal_of(cmark_node* node) { return cmark_node_get_literal(node); }

bool is_block(cmark_node* node) { return (cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK; }

bool is_break_tag(std::string_view tag) {
  if (ascii_lower(tag.substr(0, 3)) != "<br") return false;
  const std::string_view rest = trim(tag.substr(3));
  return rest == ">" || rest == "/>";
}

// The mark that a tag with no attributes opens or closes.
Mark mark_of_tag(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  tag.remove_suffix(1);
  if (tag.size() == 1 && tag != "u")
    return tag == "i" ? kEmphasis : tag == "b" ? kStrong : tag == "s" ? kStruck : kNoMark;
  return static_cast<Mark>(std::ranges::find(kMarkTags, tag) - kMarkTags.begin());
}

std::string_view plain_text_of_tag(std::string_view tag) {
  if (is_break_tag(tag)) return " ";
  return mark_of_tag(tag) == kNoMark ? tag : "";
}

class Renderer {
 public:
  // False if the tree nests too deep.
  bool render(cmark_node* root) {
    out_.reserve(128);
    children(root);
    return !too_deep_;
  }
  std::string take() && { return std::move(out_); }

 private:
  void children(cmark_node* parent) {
    too_deep_ = too_deep_ || depth_ > kMaxDepth;
    if (too_deep_) return;
    ++depth_;

    for (cmark_node* child = cmark_node_first_child(parent); child != nullptr; child = cmark_node_next(child)) {
      if (cmark_node_get_type(child) == CMARK_NODE_HTML_INLINE) {
        inline_html(child);
      } else if (is_block(child)) {
        block(child);
      } else {
        inline_node(child);
      }
    }
    if (is_block(parent)) end_tags();
    --depth_;
  }

  // A tag that its block does not close goes on into the following ones, which no Markdown spelling does.
  void end_tags() {
    for (std::size_t mark = 0; mark < kNoMark; ++mark) {
      for (; tagged_[mark] > 0; --tagged_[mark], --marks_[mark]) edge(fmt::format("<{} unclosed>", kMarkTags[mark]));
    }
  }

  void block(cmark_node* node) {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_PARAGRAPH: return is_tight(node) ? loose_text(node) : element("p", "", node);
      case CMARK_NODE_HEADING: return element(fmt::format("h{}", cmark_node_get_heading_level(node)), "", node);
      case CMARK_NODE_BLOCK_QUOTE: return element("blockquote", "", node);
      case CMARK_NODE_THEMATIC_BREAK: return edge("<hr>");
      case CMARK_NODE_LIST:
        if (cmark_node_get_list_type(node) == CMARK_BULLET_LIST) return element("ul", "", node);
        return element("ol", fmt::format(R"( start="{}")", cmark_node_get_list_start(node)), node);
      case CMARK_NODE_ITEM:
        if (stock::type_name(node) != "tasklist") return element("li", "", node);
        return element("li", cmark_gfm_extensions_get_tasklist_item_checked(node) ? " done" : " to-do", node);
      case CMARK_NODE_CODE_BLOCK:
        edge("<pre" + attribute("info", cmark_node_get_fence_info(node)) + ">");
        out_ += escape_markup(literal_of(node));
        return edge("</pre>");
      case CMARK_NODE_HTML_BLOCK: return html_block(trim(literal_of(node)));
      case CMARK_NODE_FOOTNOTE_DEFINITION: return element("footnote", "", node);
      default: return table_part(node);
    }
  }

  void table_part(cmark_node* node) {
    const std::string_view type = stock::type_name(node);
    if (type != "table") return element(type == "table_cell" ? "td" : "tr", "", node);
    const std::uint8_t* first = cmark_gfm_extensions_get_table_alignments(node);
    const std::string alignments(first, first + cmark_gfm_extensions_get_table_columns(node));
    element("table", attribute("align", replace_all(alignments, {"\0", 1}, "-")), node);
  }

  static bool is_tight(cmark_node* paragraph) {
    cmark_node* list = cmark_node_parent(cmark_node_parent(paragraph));
    return cmark_node_get_list_tight(list) != 0;
  }

  void loose_text(cmark_node* paragraph) {
    children(paragraph);
    edge("");
  }

  void html_block(std::string_view html) {
    if (is_break_tag(html)) return edge("<br>");
    const std::string lower = ascii_lower(html);
    const bool keeps_spaces =
        std::ranges::any_of(kVerbatimTags, [&](std::string_view tag) { return lower.contains(tag); });
    edge("");
    for (const char c : html) {
      if (keeps_spaces || !is_space(c)) {
        out_ += c;
      } else if (out_.back() != ' ') {
        out_ += ' ';
      }
    }
    out_ += ' ';
  }

  void inline_node(cmark_node* node) {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_TEXT: return text(literal_of(node));
      case CMARK_NODE_SOFTBREAK: return text(" ");
      case CMARK_NODE_LINEBREAK: return edge("<br>");
      case CMARK_NODE_EMPH: return marked(kEmphasis, node);
      case CMARK_NODE_STRONG: return marked(kStrong, node);
      case CMARK_NODE_CODE: return marked(kCode, node);
      case CMARK_NODE_LINK: return link(node);
      case CMARK_NODE_IMAGE: return image(node);
      case CMARK_NODE_FOOTNOTE_REFERENCE: return atom(fmt::format("<note {}>", literal_of(node)));
      default: return marked(kStruck, node);
    }
  }

  void inline_html(cmark_node* node) {
    const std::string_view tag = literal_of(node);
    if (is_break_tag(tag)) return edge("<br>");
    const Mark mark = mark_of_tag(tag);
    const int change = tag.starts_with("</") ? -1 : 1;
    if (mark == kNoMark || tagged_[mark] + change < 0) return atom(tag);
    tagged_[mark] += change;
    marks_[mark] += change;
  }

  void marked(Mark mark, cmark_node* node) {
    ++marks_[mark];
    mark == kCode ? text(literal_of(node)) : children(node);
    --marks_[mark];
  }

  // A description shows as plain text, whatever its markup.
  void image(cmark_node* node) {
    atom(opening_tag("img", node));
    cmark_iter* walk = cmark_iter_new(node);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
      cmark_node* inner = cmark_iter_get_node(walk);
      switch (cmark_node_get_type(inner)) {
        case CMARK_NODE_TEXT:
        case CMARK_NODE_CODE: text(literal_of(inner)); break;
        case CMARK_NODE_HTML_INLINE: text(plain_text_of_tag(literal_of(inner))); break;
        case CMARK_NODE_SOFTBREAK:
        case CMARK_NODE_LINEBREAK: text(" "); break;
        default: break;
      }
    }
    cmark_iter_free(walk);
    out_ += "</img>";
  }

  // Its tags stand outside all marks, so a link in bold is a link to bold text.
  void link(cmark_node* node) {
    const Marks around = std::exchange(marks_, {});
    atom(opening_tag("a", node));
    marks_ = around;
    children(node);
    show({});
    out_ += "</a>";
  }

  static std::string opening_tag(std::string_view tag, cmark_node* link) {
    return fmt::format("<{}{}{}>", tag, attribute("href", cmark_node_get_url(link)),
                       attribute("title", cmark_node_get_title(link)));
  }

  static std::string attribute(std::string_view name, std::string_view value) {
    return value.empty() ? "" : fmt::format(R"( {}="{}")", name, escape_markup(value));
  }

  void element(std::string_view tag, std::string_view attributes, cmark_node* node) {
    edge("<");
    out_.append(tag).append(attributes) += '>';
    children(node);
    edge("</");
    out_.append(tag) += '>';
  }

  void text(std::string_view characters) {
    for (const char c : characters) {
      if (marks_[kCode] == 0 && (c == ' ' || c == '\n' || c == '\t' || c == '\r')) {
        space_ = !at_edge_;
      } else {
        atom(c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string_view(&c, 1));
      }
    }
  }

  // Something visible, which takes the marks in force and ends any whitespace before it.
  void atom(std::string_view html) {
    if (shown_ != marks_) show({});
    if (space_) out_ += ' ';
    show(marks_);
    out_ += html;
    space_ = at_edge_ = false;
  }

  // The edge of a line, next to which whitespace is dropped.
  void edge(std::string_view html) {
    show({});
    out_ += html;
    space_ = false;
    at_edge_ = true;
  }

  void show(const Marks& marks) {
    if (shown_ == marks) return;
    for (std::size_t mark = kNoMark; mark-- > 0;) {
      for (int n = 0; n < shown_[mark]; ++n) out_.append("</").append(kMarkTags[mark]) += '>';
    }
    for (std::size_t mark = 0; mark < kNoMark; ++mark) {
      for (int n = 0; n < marks[mark]; ++n) out_.append("<").append(kMarkTags[mark]) += '>';
    }
    shown_ = marks;
  }

  std::string out_;
  Marks marks_{};   // in force
  Marks tagged_{};  // those of them that tags opened
  Marks shown_{};   // open in the output
  bool space_ = false;
  bool at_edge_ = true;

  std::size_t depth_ = 0;
  bool too_deep_ = false;
};

// A table that splits its header off a paragraph also takes the backslashes off that paragraph's pipes, as if it were a
// cell. The table still holds the lines as they were. Such a paragraph is the only one with no position.
void restore_text_above_tables(cmark_node* root) {
  cmark_iter* walk = cmark_iter_new(root);
  while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
    cmark_node* above = cmark_iter_get_node(walk);
    cmark_node* table = cmark_node_next(above);
    if (cmark_node_get_type(above) != CMARK_NODE_PARAGRAPH || cmark_node_get_start_line(above) != 0 || table == nullptr)
      continue;
    const std::string_view lines = trim(cmark_node_get_string_content(table));
    cmark_node_set_string_content(above, std::string(lines.substr(0, lines.rfind('\n'))).c_str());
  }
  cmark_iter_free(walk);
}

stock::Tree parse_corrected(std::string_view source) {
  const stock::Parser parser = stock::new_parser();
  cmark_parser_feed(parser.get(), source.data(), source.size());
  if (source.contains("\\|")) {
    if (!source.ends_with('\n')) cmark_parser_feed(parser.get(), "\n", 1);
    restore_text_above_tables(markdown::unfinished_tree(parser.get()));
  }
  return {cmark_parser_finish(parser.get()), &cmark_node_free};
}

}  // namespace

std::optional<std::string> render_meaning(std::string_view source) {
  if (stock::is_unsafe(source)) return std::nullopt;
  // cmark-gfm skips the mark too, but then misses a task on the first line.
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  Renderer renderer;
  if (!renderer.render(parse_corrected(source).get())) return std::nullopt;
  return std::move(renderer).take();
}

bool is_rendered_tag(std::string_view name) {
  constexpr std::array<std::string_view, 21> kTags{"p",          "h1", "h2", "h3",  "h4",    "h5",  "h6",
                                                   "blockquote", "hr", "ul", "ol",  "li",    "pre", "footnote",
                                                   "note",       "br", "a",  "img", "table", "tr",  "td"};
  return std::ranges::count(kTags, name) + std::ranges::count(kMarkTags, name) > 0;
}

}  // namespace markproof::reference
