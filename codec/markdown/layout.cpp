#include "codec/markdown/layout.hpp"

#include <algorithm>

#include "codec/markdown/atoms.hpp"
#include "codec/markdown/fences.hpp"
#include "codec/markdown/front_matter.hpp"
#include "codec/markdown/html_blocks.hpp"
#include "codec/markdown/labels.hpp"
#include "codec/markdown/tags.hpp"

namespace markproof::markdown {

namespace {

bool spans_lines(const Node& node) {
  if (node.kind == Kind::Break) return true;
  if (node.text.contains('\n') && node.kind != Kind::Code) return true;
  return std::ranges::any_of(node.children, spans_lines);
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

bool interrupts_paragraph(const Node& block, Form form) {
  if (form == Form::HtmlLine) return block.kind != Kind::Paragraph || block.children.empty();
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
          .after_task_box = index == 0 && parent.attributes.has("checked")};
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

bool needs_blank_line(const Node& item) {
  for (std::size_t index = 1; index < item.children.size(); ++index) {
    const Node& first = item.children[index - 1];
    const Node& second = item.children[index];
    // A table takes its header from a paragraph before the paragraph's definitions are read, so they would stay text.
    if (index > 1 && second.kind == Kind::Table && first.kind == Kind::Paragraph &&
        item.children[index - 2].kind == Kind::Definition)
      return true;
    if (joint_between(first, form_of(first, position_in(item, index - 1)), second,
                      form_of(second, position_in(item, index))) == Joint::BlankLine) {
      return true;
    }
  }
  return false;
}

}  // namespace

Form form_of(const Node& block, Position position) {
  const auto native_if = [](bool spellable) { return spellable ? Form::Native : Form::Carrier; };
  switch (block.kind) {
    case Kind::Paragraph:
      if (block.children.empty()) return Form::HtmlLine;
      return !position.after_task_box && spell_as_html_line(block) ? Form::HtmlLine : Form::Lines;
    case Kind::Heading: {
      const std::string_view level = block.attributes.get("level");
      const bool underlined = (level == "1" || level == "2") && spans_lines(block);
      return underlined && block.children.back().kind != Kind::Break ? Form::Lines : Form::Native;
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
    case Kind::Table: return blank_if(text_follows);
    case Kind::HtmlBlock: return blank_if(html_block_end(first.text) == HtmlEnd::BlankLine);
    default:
      if (first.kind == Kind::Quote && second.kind == Kind::Quote) return Joint::BlankLine;
      return text_follows ? joint_before_text(first, first_form) : Joint::Newline;
  }
}

bool is_loose(const Node& list, bool spaced) {
  if (list.children.empty() || (list.children.size() == 1 && list.children[0].children.size() < 2)) return false;
  if (!spaced && std::ranges::none_of(list.children, needs_blank_line)) return false;
  return std::ranges::any_of(list.children, [](const Node& item) {
    return std::ranges::count(item.children, Kind::Paragraph, &Node::kind) > 0;
  });
}

bool starts_below_marker(const Node& item) {
  if (item.children.empty()) return false;
  const Node& first = item.children[0];
  if (item.attributes.has("checked")) return !starts_as_text(first, form_of(first, position_in(item, 0)));
  // On the marker's line its indent would count as the item's.
  return first.kind == Kind::HtmlBlock && first.text.starts_with(' ');
}

}  // namespace markproof::markdown
