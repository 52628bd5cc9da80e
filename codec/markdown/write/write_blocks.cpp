#include "codec/markdown/write/writer.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/front_matter.hpp"
#include "codec/markdown/syntax/html_blocks.hpp"
#include "codec/markdown/syntax/table_row.hpp"
#include "codec/markdown/syntax/tags.hpp"
#include "codec/markdown/write/line_writer.hpp"

namespace markproof::markdown {

namespace {

constexpr std::size_t kLargestItemNumber = 999'999'999;

std::size_t number_in(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// What the parent of a run of blocks asks of them.
struct Frame {
  Position position;
  enum class Spacing : std::uint8_t { Usual, Tight, Loose } spacing = Spacing::Usual;
  const Node* element = nullptr;  // the element or container that they are directly in
  bool in_callout = false;        // elements aside
  bool close_quote = false;       // Joint::CloseQuote follows the last one
  bool other_marker = false;      // the first one, if a list, must not take the usual bullet
};

// What its siblings ask of one block.
struct Placement {
  Position position;
  Form form = Form::Native;
  bool after_definition = false;
  bool close_quote = false;
  bool other_marker = false;
  bool before_indented_html = false;
  bool in_callout = false;
};

// Raw tags that came from a parse do not pair up. In a document made by other means they might.
class RawTagGuard {
 public:
  explicit RawTagGuard(const Node* parent)
      : in_element_(parent != nullptr && parent->kind == Kind::Element && parent->text != kCallout) {
    if (in_element_) open_ = parent->text;
  }

  bool allows(const Node& html) {
    const Tag tag = *read_block_tag(html.text);
    if (tag.closing) return tag.name != open_;
    if (!in_element_) open_ = tag.name;
    return !in_element_;
  }

 private:
  bool in_element_;
  std::string_view open_;
};

class BlockWriter {
 public:
  explicit BlockWriter(DefinedLabels& labels) : labels_(labels) {}

  std::string take() { return out_.take(); }

  void write_run(std::span<const Node> blocks, const Frame& frame) {
    if (blocks.empty()) return;
    RawTagGuard guard(frame.element);
    const auto place = [&](std::size_t index) {
      const Node& block = blocks[index];
      const Position position{frame.position.first_in_document && index == 0,
                              frame.position.last && index + 1 == blocks.size(),
                              frame.position.after_task_box && index == 0, follows_definition(blocks, index),
                              frame.spacing != Frame::Spacing::Usual};
      const Form form = form_of(block, position);
      const bool would_pair =
          block.kind == Kind::HtmlBlock &&
          (form == Form::TagLines ? !guard.allows(block)
                                  : frame.in_callout && trim(line_at(block.text, 0).text) == "</callout>");
      return Placement{.position = position, .form = would_pair ? Form::Carrier : form, .in_callout = frame.in_callout};
    };
    Placement here = place(0);
    here.other_marker = frame.other_marker;
    if (is_html_element(frame) && here.form != Form::TagLines) out_.blank_line();
    for (std::size_t index = 0; index + 1 < blocks.size(); ++index) {
      const Node& block = blocks[index];
      const Node& following = blocks[index + 1];
      Placement next = place(index + 1);
      Joint joint = choose_joint(block, here.form, following, next.form, frame);
      // A table takes its header from a paragraph before the definitions at the paragraph's start are read.
      if (block.kind == Kind::Definition && index + 2 < blocks.size() && blocks[index + 2].kind == Kind::Table &&
          frame.spacing == Frame::Spacing::Tight && !starts_with_tag(following)) {
        joint = Joint::BlankLine;
      }
      here.close_quote = joint == Joint::CloseQuote;
      here.before_indented_html = following.kind == Kind::HtmlBlock && following.text.starts_with(' ');
      next.after_definition = block.kind == Kind::Definition && joint == Joint::Newline;
      // Two lists in a row stay apart by their markers.
      next.other_marker = block.kind == Kind::List && !here.other_marker &&
                          block.attributes.has("start") == following.attributes.has("start");
      write_block(block, here);
      if (joint == Joint::BlankLine) out_.blank_line();
      here = next;
    }
    here.close_quote = frame.close_quote;
    write_block(blocks.back(), here);
    if (frame.element != nullptr && !frame.position.last && needs_blank_before_closer(blocks.back(), here.form, frame))
      out_.blank_line();
  }

 private:
  static bool is_html_element(const Frame& frame) {
    return frame.element != nullptr && frame.element->kind == Kind::Element && frame.element->text != kCallout;
  }

  static bool needs_blank_before_closer(const Node& last, Form form, const Frame& frame) {
    if (is_html_element(frame)) return form != Form::TagLines;
    if (frame.element->kind == Kind::Container) return last.kind != Kind::Container || form != Form::Native;
    return joint_between(last, form, *frame.element, Form::Native) != Joint::Newline;
  }

  Joint choose_joint(const Node& first, Form first_form, const Node& second, Form second_form, const Frame& frame) {
    if (frame.spacing == Frame::Spacing::Tight) return joint_between(first, first_form, second, second_form);
    if (first.kind == Kind::Definition && first_form == Form::Native && starts_with_tag(second)) return Joint::Newline;
    if (frame.spacing == Frame::Spacing::Loose || first_form != second_form) return Joint::BlankLine;
    const bool both = first.kind == second.kind && first_form == Form::Native;
    const bool listed =
        both && (first.kind == Kind::Definition || (first.kind == Kind::Container && frame.element != nullptr));
    const bool tags = first_form == Form::TagLines &&
                      (is_html_element(frame) || first.kind == Kind::HtmlBlock || second.kind == Kind::HtmlBlock);
    return listed || tags ? Joint::Newline : Joint::BlankLine;
  }

  void write_block(const Node& block, const Placement& at) {
    switch (at.form) {
      case Form::Lines: return write_lines(block, at);
      case Form::HtmlLine: return out_.line(*spell_as_html_line(block));
      case Form::Carrier: return out_.line(open_carrier(block) + close_tag("div"));
      default: break;
    }
    switch (block.kind) {
      case Kind::FrontMatter: return out_.lines(*spell_front_matter(block));
      case Kind::Heading: return write_heading(block);
      case Kind::ThematicBreak:
        // Dashes could be front matter, an underline or bullets.
        return out_.line(out_.is_nested() ? "___" : at.position.first_in_document ? "***" : "---");
      case Kind::Quote: return write_quote(block, at);
      case Kind::List: return write_list(block, at);
      case Kind::CodeBlock:
      case Kind::MathBlock: return write_fenced(block);
      case Kind::Table: return write_table(block);
      case Kind::Definition: return write_definition(block, at);
      case Kind::FootnoteDefinition: return write_footnote(block, at);
      case Kind::Container: return write_container(block, at);
      case Kind::Element: return write_element(block, at);
      default: return out_.lines(block.text);
    }
  }

  void write_lines(const Node& leaf, const Placement& at) {
    write_inlines(leaf,
                  {.after_definition = at.after_definition,
                   .after_task_box = at.position.after_task_box,
                   .in_open_task = at.position.after_task_box && box_is_empty_},
                  labels_, text_);
    out_.lines(text_);
    if (leaf.kind == Kind::Heading) out_.line(leaf.attributes.get("level") == "1" ? "===" : "---");
  }

  void write_heading(const Node& heading) {
    write_inlines(heading, {.leaf = Leaf::Heading}, labels_, text_);
    const std::size_t level = std::clamp<std::size_t>(number_in(heading.attributes.get("level")), 1, 6);
    text_.insert(0, std::string_view("###### ").substr(6 - level, level + (text_.empty() ? 0 : 1)));
    out_.line(text_);
  }

  void write_quote(const Node& quote, const Placement& at) {
    out_.nest("> ", "> ", false, [&] {
      write_run(quote.children, {.position = {.last = true}});
      if (at.close_quote) out_.blank_line();
    });
  }

  void write_list(const Node& list, const Placement& at) {
    const bool ordered = list.attributes.has("start");
    const bool loose = list.attributes.has("loose");
    std::size_t number = number_in(list.attributes.get("start"));
    for (const Node& item : list.children) {
      const bool last = &item == &list.children.back();
      std::string marker = ordered ? std::to_string(std::min(number++, kLargestItemNumber)) : "";
      marker += ordered ? (at.other_marker ? ") " : ". ") : (at.other_marker ? "* " : "- ");
      // A wide marker keeps indented HTML below the list out of its last item.
      if (last && at.before_indented_html) marker.resize(std::max<std::size_t>(marker.size(), 4), ' ');
      write_item(item, marker,
                 {.position = {.last = true, .after_task_box = item.attributes.has("checked")},
                  .spacing = loose ? Frame::Spacing::Loose : Frame::Spacing::Tight,
                  .close_quote = last && at.close_quote,
                  // `- - -` would be a rule.
                  .other_marker = marker[0] == '-'});
      if (loose && !last) out_.blank_line();
    }
  }

  void write_item(const Node& item, std::string marker, Frame frame) {
    const bool task = frame.position.after_task_box;
    const bool below = starts_below_marker(item);
    const std::string indent(below && !task ? marker.find(' ') + 1 : marker.size(), ' ');
    box_is_empty_ = item.attributes.get("checked") != "true";
    if (task) marker += box_is_empty_ ? "[ ] " : "[x] ";
    frame.other_marker =
        frame.other_marker && !task && !item.children.empty() && !item.children[0].attributes.has("start");
    out_.nest(marker, indent, false, [&] {
      if (below) out_.blank_line();
      if (task && needs_task_shield(item)) out_.line(kTaskShield);
      write_run(item.children, frame);
    });
  }

  void write_footnote(const Node& footnote, const Placement& at) {
    // In a quote, cmark-gfm ends a footnote at an empty line that lacks its indent.
    out_.nest("[^" + std::string(footnote.attributes.get("label")) + "]: ", "    ", out_.in_quote(), [&] {
      if (starts_below_marker(footnote)) out_.blank_line();
      write_run(footnote.children, {.position = {.last = true}, .close_quote = at.close_quote});
    });
  }

  void write_fenced(const Node& block) {
    const std::string fence = fence_for(block);
    const std::string_view info = block.attributes.get("info");
    text_ = fence;
    if (info.starts_with('~')) text_ += ' ';
    append_info_string(text_, info);
    out_.line(text_);
    if (!block.text.empty() || block.attributes.has("blank")) out_.lines(block.text);
    out_.line(fence);
  }

  void write_table(const Node& table) {
    std::string line;
    for (const Node& row : table.children) {
      line = "|";
      for (const Node& cell : row.children) {
        write_inlines(cell, {.leaf = Leaf::Cell}, labels_, text_);
        if (text_.contains('|')) text_ = replace_all(text_, "|", "\\|");
        line.append(" ").append(text_).append(" |");
      }
      const bool header = &row == table.children.data();
      // Under a paragraph, a header of dashes would be the delimiter row.
      if (header && delimiter_row_columns(line) > 0) line.insert(2, "\\");
      out_.line(line);
      if (!header) continue;
      line = "|";
      for (const Node& cell : row.children) {
        const std::string_view align = cell.attributes.get("align");
        line += align.empty() ? " --- |" : align == "left" ? " :-- |" : align == "right" ? " --: |" : " :-: |";
      }
      out_.line(line);
    }
  }

  void write_definition(const Node& definition, const Placement& at) {
    text_ = spell_label(definition.attributes.get("label"));
    // No footnote can open after a task box, so the label needs no space to set it apart from one.
    if (at.position.after_task_box && text_[1] == ' ') text_.erase(1, 1);
    text_ += ": ";
    append_target(text_, definition.attributes.get("url"), definition.attributes.get("title"));
    out_.line(text_);
  }

  // Raw HTML with no end of its own would take in a closing line. At the end of a document none is needed.
  [[nodiscard]] bool stays_open(const Node& parent, Position position) const {
    const bool has_closer = parent.kind == Kind::Container || (parent.kind == Kind::Element && parent.text == kCallout);
    if (!position.last || out_.is_nested() || !has_closer || parent.children.empty()) return false;
    const Node& last = parent.children.back();
    if (last.kind == Kind::HtmlBlock) return html_block_end(last.text) == HtmlEnd::ParentsEnd;
    return form_of(last, position) == Form::Native && stays_open(last, position);
  }

  void write_container(const Node& container, const Placement& at) {
    const bool open = stays_open(container, at.position);
    const std::string fence(3 + containers_++, ':');
    out_.line(fence + spell_container_head(container));
    write_run(container.children, {.position = {.last = open}, .element = &container});
    if (!open) out_.line(fence);
    --containers_;
  }

  void write_element(const Node& element, const Placement& at) {
    out_.line(open_tag(element.text, element.attributes));
    const bool open = stays_open(element, at.position);
    write_run(
        element.children,
        {.position = {.last = open}, .element = &element, .in_callout = at.in_callout || element.text == kCallout});
    if (!open) out_.line(close_tag(element.text));
  }

  DefinedLabels& labels_;
  LineWriter out_;
  std::string text_;  // one leaf or line, kept for its memory
  std::size_t containers_ = 0;
  bool box_is_empty_ = false;  // of the latest item
};

}  // namespace

std::string write_blocks(std::span<const Node> blocks, Position position, DefinedLabels& labels) {
  BlockWriter writer(labels);
  writer.write_run(blocks, {.position = position});
  return writer.take();
}

}  // namespace markproof::markdown
