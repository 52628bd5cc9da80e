#include "codec/markdown/syntax/layout.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/front_matter.hpp"
#include "codec/markdown/syntax/html_blocks.hpp"
#include "codec/markdown/syntax/labels.hpp"
#include "codec/markdown/syntax/lines.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

// cmark-gfm counts no further.
constexpr std::size_t kLongestFence = 255;

std::string fence_of(char mark, std::string_view code) {
  std::size_t length = 3;
  if (code.contains(mark)) {
    for_each_line(code, [&](std::string_view line) {
      line = trim(line);
      length = std::max(length, std::min(line.find_first_not_of(mark), line.size()) + 1);
    });
  }
  std::string fence(length <= kLongestFence ? length : 0, mark);
  return fence;
}

// With `raw_only`, breaks and newlines in text do not count: they have a spelling that fits on one line.
bool spans_lines(const Node& node, bool raw_only) {
  const bool raw = node.kind == Kind::Html || node.kind == Kind::Math;
  if (node.kind == Kind::Break && !raw_only) return true;
  if ((raw || (node.kind == Kind::Text && !raw_only)) && node.text.contains('\n')) return true;
  return std::ranges::any_of(node.children, [&](const Node& child) { return spans_lines(child, raw_only); });
}

bool is_spellable_table(const Node& table) {
  const auto aligns = [](const Node& row) {
    return std::ranges::any_of(row.children, [](const Node& cell) { return cell.attributes.has("align"); });
  };
  return !table.children.empty() && std::ranges::none_of(table.children, &std::vector<Node>::empty, &Node::children) &&
         std::none_of(table.children.begin() + 1, table.children.end(), aligns);
}

Form element_form(const Node& element) {
  if (!are_spellable(element.attributes)) return Form::Carrier;
  if (element.text == kCallout) return Form::Native;
  if (!is_block_tag(element.text)) return Form::Carrier;
  return spell_as_html_line(element) ? Form::HtmlLine : Form::TagLines;
}

Form html_form(const Node& html, bool last) {
  const HtmlEnd end = html_block_end(html.text);
  if (end == HtmlEnd::Unspellable || (end == HtmlEnd::ParentsEnd && !last)) return Form::Carrier;
  return is_tag_lines(html.text) ? Form::TagLines : Form::Native;
}

// These start like a paragraph, so a paragraph above would take them in.
bool starts_as_text(const Node& block, Form form) {
  return form == Form::Lines || (form == Form::Native && (block.kind == Kind::Definition || block.kind == Kind::Table));
}

// The one line of text that is not a table row.
bool starts_with_lone_pipe(const Node& block) {
  if (block.kind == Kind::Table || block.children.empty() || block.children[0].kind != Kind::Text) return false;
  const std::string_view text = block.children[0].text;
  return block.children.size() == 1 ? text == "|" || (text.starts_with("|\n") && text.size() > 2)
                                    : text.starts_with("|\n");
}

bool interrupts_paragraph(const Node& block, Form form) {
  if (form != Form::Native) return form != Form::Lines;
  switch (block.kind) {
    case Kind::Definition: return false;
    case Kind::HtmlBlock: return html_block_kind(std::string_view(block.text).substr(block.text.find('<'))) != 7;
    case Kind::List: {
      const Node& item = block.children[0];
      const bool bare_marker = !item.attributes.has("checked") && (item.children.empty() || starts_below_marker(item));
      return !bare_marker && (!block.attributes.has("start") || block.attributes.get("start") == "1");
    }
    default: return true;
  }
}

Position position_in(const Node& parent, std::size_t index) {
  return {.last = index + 1 == parent.children.size(),
          .after_task_box = index == 0 && parent.attributes.has("checked"),
          .after_definition = follows_definition(parent.children, index),
          .in_item = parent.kind == Kind::Item};
}

// A paragraph at the end of a list, quote or footnote would take the next line of text as a lazy continuation.
Joint joint_before_text(const Node& block, Form form) {
  if (form == Form::Carrier) return Joint::Newline;
  if (block.kind == Kind::Definition || (block.kind == Kind::Paragraph && form == Form::Lines)) return Joint::BlankLine;
  const bool nests = block.kind == Kind::List || block.kind == Kind::Item || block.kind == Kind::Quote ||
                     block.kind == Kind::FootnoteDefinition;
  if (!nests || block.children.empty()) return Joint::Newline;
  const Node& last = block.children.back();
  const Joint joint = joint_before_text(
      last, last.kind == Kind::Item ? Form::Native : form_of(last, position_in(block, block.children.size() - 1)));
  return block.kind == Kind::Quote && joint != Joint::Newline ? Joint::CloseQuote : joint;
}

bool ends_with_rule(const Node& block) {
  const bool descends = block.kind == Kind::List || block.kind == Kind::Item ||
                        (block.kind == Kind::FootnoteDefinition && has_spellable_label(block));
  return descends && !block.children.empty() ? ends_with_rule(block.children.back())
                                             : block.kind == Kind::ThematicBreak;
}

// Whether an element has a blank line in it, as it must around anything but other elements.
bool holds_blank_line(const Node& block) {
  // A raw opening tag is written in a carrier there.
  const auto is_opening_tag = [](const Node& child) {
    return child.kind == Kind::HtmlBlock && !child.text.starts_with("</");
  };
  if (block.kind != Kind::Element || form_of(block, {}) != Form::TagLines) return false;
  return std::ranges::any_of(block.children, [&](const Node& child) {
    return holds_blank_line(child) || form_of(child, {}) != Form::TagLines || is_opening_tag(child);
  });
}

// Whether the item has a blank line that makes a list loose: one that it needs, or with `spaced`, one that it has room
// for. As in cmark-gfm, those after a definition or a rule do not count, nor those before the definitions that end a
// list.
bool loosens(const Node& item, bool last_item, bool spaced) {
  const std::vector<Node>& blocks = item.children;
  std::size_t end = blocks.size();
  while (last_item && end > 0 && blocks[end - 1].kind == Kind::Definition && follows_definition(blocks, end)) --end;
  for (std::size_t index = 1; index < end; ++index) {
    const Node& first = blocks[index - 1];
    const Node& second = blocks[index];
    if (follows_definition(blocks, index) || ends_with_rule(first)) continue;
    const bool sheltered = follows_definition(blocks, index - 1) && starts_with_tag(first);
    if (sheltered && second.kind == Kind::Table) return true;
    if (spaced || joint_between(first, form_of(first, position_in(item, index - 1)), second,
                                form_of(second, position_in(item, index))) == Joint::BlankLine) {
      return true;
    }
  }
  return (spaced && !last_item && !ends_with_rule(item)) || std::ranges::any_of(blocks, holds_blank_line);
}

bool any_loosens(std::span<const Node> items, bool spaced, bool more_follow) {
  return std::ranges::any_of(
      items, [&](const Node& item) { return loosens(item, !more_follow && &item == &items.back(), spaced); });
}

bool any_has_paragraph(std::span<const Node> items) {
  return std::ranges::any_of(
      items, [](const Node& item) { return std::ranges::count(item.children, Kind::Paragraph, &Node::kind) > 0; });
}

}  // namespace

std::string fence_for(const Node& block) {
  if (block.text.contains('\r')) return "";
  if (block.kind == Kind::MathBlock) {
    bool closes = false;
    for_each_line(block.text, [&](std::string_view line) { closes = closes || trim(line).ends_with("$$"); });
    return closes ? "" : "$$";
  }
  const std::string_view info = block.attributes.get("info");
  const bool padded = !info.empty() && (kTrimmed.has(info.front()) || kTrimmed.has(info.back()));
  if (padded || (block.attributes.has("blank") && !block.text.empty())) return "";
  const std::string backticks = info.contains('`') ? "" : fence_of('`', block.text);
  return backticks.empty() ? fence_of('~', block.text) : backticks;
}

bool follows_definition(std::span<const Node> blocks, std::size_t index) {
  return index > 0 && blocks[index - 1].kind == Kind::Definition && has_spellable_label(blocks[index - 1]);
}

Form form_of(const Node& block, Position position) {
  const auto native_if = [](bool spellable) { return spellable ? Form::Native : Form::Carrier; };
  switch (block.kind) {
    case Kind::Paragraph:
      if (block.children.empty()) return Form::HtmlLine;
      return !position.after_task_box && !position.after_definition && spell_as_html_line(block) ? Form::HtmlLine
                                                                                                 : Form::Lines;
    case Kind::Heading: {
      const std::string_view level = block.attributes.get("level");
      // In an item an underlined heading may need a blank line above it, which would make the list loose.
      const bool underlined = (level == "1" || level == "2") && spans_lines(block, position.in_item);
      // It would also take a task's box for text.
      return underlined && !position.after_task_box && block.children.back().kind != Kind::Break ? Form::Lines
                                                                                                 : Form::Native;
    }
    case Kind::ThematicBreak:
    case Kind::Quote: return Form::Native;
    case Kind::FrontMatter: return native_if(position.first_in_document && spell_front_matter(block));
    case Kind::List: return native_if(!block.children.empty());
    case Kind::CodeBlock:
    case Kind::MathBlock: return native_if(!fence_for(block).empty());
    case Kind::Table: return native_if(is_spellable_table(block));
    case Kind::Definition:
    case Kind::FootnoteDefinition: return native_if(has_spellable_label(block));
    case Kind::Container: return native_if(is_spellable_container(block));
    case Kind::Element: return element_form(block);
    case Kind::HtmlBlock: return html_form(block, position.last);
    default: return Form::Carrier;
  }
}

Joint joint_between(const Node& first, Form first_form, const Node& second, Form second_form) {
  const auto blank_if = [](bool needed) { return needed ? Joint::BlankLine : Joint::Newline; };
  if (first_form == Form::TagLines) return blank_if(second_form != Form::TagLines);
  if (first_form == Form::HtmlLine || first_form == Form::Carrier) return Joint::BlankLine;
  const bool text_follows = starts_as_text(second, second_form);
  switch (first.kind) {
    case Kind::Paragraph: return blank_if(!interrupts_paragraph(second, second_form));
    case Kind::Definition:
      return blank_if(text_follows ? second.kind == Kind::Table : !interrupts_paragraph(second, second_form));
    case Kind::Table: return blank_if(text_follows && !starts_with_lone_pipe(second));
    case Kind::HtmlBlock: return blank_if(html_block_end(first.text) == HtmlEnd::BlankLine);
    default:
      if (first.kind == Kind::Quote && second.kind == Kind::Quote) return Joint::BlankLine;
      return text_follows ? joint_before_text(first, first_form) : Joint::Newline;
  }
}

bool is_loose(const Node& list, bool spaced) {
  return any_loosens(list.children, spaced, false) && any_has_paragraph(list.children);
}

Looseness Looseness::of(std::span<const Node> items, bool spaced, bool more_follow) {
  return {spaced, any_loosens(items, false, more_follow), any_loosens(items, true, more_follow),
          any_has_paragraph(items)};
}

Looseness& Looseness::operator|=(const Looseness& other) {
  spaced |= other.spaced;
  needs_blank_line |= other.needs_blank_line;
  has_room |= other.has_room;
  has_paragraph |= other.has_paragraph;
  return *this;
}

bool starts_with_tag(const Node& block) {
  if (block.children.empty() || (block.children[0].kind != Kind::Html && block.children[0].kind != Kind::Break))
    return false;
  return form_of(block, {.after_definition = true}) == Form::Lines;
}

bool needs_task_shield(const Node& item) {
  if (!item.attributes.has("checked")) return false;
  const auto first = std::ranges::find_if(
      item.children, [](const Node& block) { return block.kind != Kind::HtmlBlock || block.text != kTaskShield; });
  return first != item.children.end() && first->kind == Kind::List &&
         !interrupts_paragraph(*first, form_of(*first, {}));
}

bool starts_below_marker(const Node& item) {
  if (item.children.empty()) return false;
  const Node& first = item.children[0];
  if (item.attributes.has("checked")) return !starts_as_text(first, form_of(first, position_in(item, 0)));
  // On the marker's line its indent would count as the item's.
  return first.kind == Kind::HtmlBlock && first.text.starts_with(' ');
}

}  // namespace markproof::markdown
