// Lists the edits of a page, and makes them.
#include "jobs/rules/storage/edits/edits.hpp"

#include <fmt/format.h>

#include <array>

#include "codec/confluence/address.hpp"
#include "codec/confluence/confluence.hpp"
#include "codec/confluence/macro.hpp"
#include "codec/confluence/vocabulary.hpp"
#include "codec/confluence/words.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

// The middle word gives way to another. False if there is none.
bool change_middle_word(std::string& text, std::string_view within) {
  std::vector<std::string_view> words;
  for_each_word(within, [&](std::string_view word) {
    if (!is_space(word.front())) words.push_back(word);
  });
  if (words.empty()) return false;
  const std::string_view word = words[words.size() / 2];
  text.replace(word.data() - text.data(), word.size(), word == "changed" ? "altered" : "changed");
  return true;
}

const XmlNode* first_plain_text(const XmlNode& node) {
  if (node.type == XmlType::Comment || (node.is_text() && !trim(node.inner).empty() && !node.inner.contains('&')))
    return &node;
  for (const XmlNode& child : node.children()) {
    if (const XmlNode* found = first_plain_text(child)) return found;
  }
  return nullptr;
}

bool change_word_in_xml(std::string& source) {
  const auto xml = Xml::parse(source);
  const XmlNode* text = xml ? first_plain_text(xml->root()) : nullptr;
  return text != nullptr && change_middle_word(source, text->inner);
}

bool change_word(Node& node) {
  if (is_raw_block(node) || node.kind == Kind::HtmlBlock) return change_word_in_xml(node.text);
  if (node.kind == Kind::Text || node.kind == Kind::Code || node.kind == Kind::CodeBlock)
    return change_middle_word(node.text, node.text);
  if (info(node.kind).content != Content::Inlines) return false;
  if (node.children.empty() && !is_inline(node.kind)) append_text(node.children, "typed");
  return std::ranges::any_of(node.children, change_word);
}

std::string changed_value(std::string_view name, std::string_view value) {
  if (name == "checked") return value == "true" ? "false" : "true";
  if (name == "align") return value == "left" ? "right" : "left";
  if (name == "level") return value == "2" ? "3" : "2";
  if (name == "start" || name.ends_with("span")) return value == "7" ? "8" : "7";
  if (auto address = parse_address(value)) {
    address->target += 'x';
    return to_url(*address);
  }
  std::string changed(value);
  if (!name.ends_with(":xml") && name != "source") return changed + 'x';
  return change_word_in_xml(changed) || !changed.starts_with('<') ? changed : changed + "typed";
}

std::vector<std::string> attributes_of(const Node& node) {
  std::vector<std::string> names;
  if (node.kind == Kind::Emoji || (node.kind == Kind::Container && node.text.starts_with(kCalloutPrefix)))
    names.emplace_back();
  if (node.kind == Kind::CodeBlock) {
    if (is_raw_block(node)) return names;
    names.emplace_back("info;language");
    for (const Attribute& parameter : call_of(node).parameters) {
      if (parameter.name != "language") names.push_back("info;" + parameter.name);
    }
    return names;
  }
  for (const auto& [name, value] : node.attributes) {
    if (!(node.kind == Kind::List && name == "loose") && !(node.kind == Kind::Link && name == "bare"))
      names.push_back(name);
  }
  const auto address =
      node.kind == Kind::Link || node.kind == Kind::Image ? parse_address(node.attributes.get("url")) : std::nullopt;
  for (const auto& [key, value] : address.value_or(Address()).parameters) names.push_back("url;" + key);
  if (node.kind == Kind::Image) names.emplace_back("url;alt");
  return names;
}

void change_attribute(Node& node, std::string_view name) {
  const std::string part(name.substr(name.find(';') + 1));
  if (name.empty()) {
    node.text = node.kind == Kind::Emoji     ? node.text + 'x'
                : node.text == "callout-tip" ? "callout-note"
                                             : "callout-tip";
  } else if (name == "url;alt") {
    append_text(node.children, "x");
  } else if (name.starts_with("url;")) {
    Address address = *parse_address(node.attributes.get("url"));
    address.parameters[part] = changed_value(part, address.parameters[part]);
    node.attributes.set("url", to_url(address));
  } else if (name.starts_with("info;")) {
    Call call = call_of(node);
    call.parameters.set(part, changed_value(part, call.parameters.get(part)));
    node.attributes = as_code_block(std::move(call)).attributes;
  } else {
    node.attributes.set(name, changed_value(name, node.attributes.get(name)));
  }
}

// A block that belongs beside the parent's children.
Node new_child_of(const Node& parent) {
  const Node text{Kind::Text, "An inserted block"};
  Node paragraph{Kind::Paragraph, "", {}, {text}};
  if (parent.kind == Kind::List) return {Kind::Item, "", parent.children.front().attributes, {paragraph}};
  if (parent.kind == Kind::Table)
    return {Kind::Row, "", {}, std::vector(parent.children.front().children.size(), Node{Kind::Cell, "", {}, {text}})};
  Node cell{Kind::Element, "td", {}, {paragraph}};
  if (is_element(parent, "table")) return {Kind::Element, "tr", {}, {cell}};
  return is_element(parent, "tr") ? cell : paragraph;
}

void edit_children(Node& parent, EditKind kind, std::ptrdiff_t index) {
  std::vector<Node>& children = parent.children;
  const Node header = parent.kind == Kind::Table ? children.front() : Node();
  if (kind == EditKind::Insert) children.insert(children.begin() + index, new_child_of(parent));
  if (kind == EditKind::Delete) children.erase(children.begin() + index);
  if (kind == EditKind::Swap) std::swap(children[index], children[index + 1]);
  if (kind == EditKind::Duplicate) {
    Node copy = children[index];
    for_each_node(copy, [](Node& node) { node.origin = nullptr; });
    children.insert(children.begin() + index + 1, std::move(copy));
  }
  // A table's alignments stay in its first row.
  for (std::size_t column = 0; column < header.children.size(); ++column) {
    for (Node& row : children)
      row.children[column].attributes = &row == &children.front() ? header.children[column].attributes : Attributes();
  }
}

class EditLister {
 public:
  std::vector<Edit> list(const Node& document) && {
    visit(document);
    edits_.push_back({EditKind::Insert, {static_cast<std::uint32_t>(document.children.size())}});
    return std::move(edits_);
  }

 private:
  void add_block_edits(const Node& parent, std::size_t index) {
    // A caption has one place, and a list or table lives only as long as it has an item or a row.
    const bool caption = is_element(parent.children[index], "caption");
    if (parent.children.size() > 1 || info(parent.kind).content == Content::Blocks)
      edits_.push_back({EditKind::Delete, path_});
    if (caption) return;
    edits_.push_back({EditKind::Insert, path_});
    edits_.push_back({EditKind::Duplicate, path_});
    if (index + 1 < parent.children.size()) edits_.push_back({EditKind::Swap, path_});
  }

  void visit(const Node& parent) {
    for (std::uint32_t index = 0; index < parent.children.size(); ++index) {
      const Node& node = parent.children[index];
      path_.push_back(index);
      if (!is_inline(node.kind) && node.kind != Kind::Cell) add_block_edits(parent, index);
      const Content content = info(node.kind).content;
      if (!is_inline(node.kind) && (content == Content::Inlines || content == Content::None)) {
        if (Node copy = node; change_word(copy)) edits_.push_back({EditKind::ChangeWord, path_});
      }
      for (std::string& name : attributes_of(node))
        edits_.push_back({EditKind::ChangeAttribute, path_, std::move(name)});
      visit(node);
      path_.pop_back();
    }
  }

  std::vector<Edit> edits_;
  std::vector<std::uint32_t> path_;
};

}  // namespace

std::string describe(const Edit& edit) {
  constexpr std::array<std::string_view, 5> kVerbs{"insert at", "delete", "duplicate", "swap with the next",
                                                   "change a word of"};
  const std::string path = fmt::format("/{}", fmt::join(edit.path, "/"));
  if (edit.kind != EditKind::ChangeAttribute)
    return fmt::format("{} {}", kVerbs.at(static_cast<std::size_t>(edit.kind)), path);
  return fmt::format("change {} of {}", edit.attribute.empty() ? "the name" : edit.attribute, path);
}

Result<EditablePage> EditablePage::open(std::string_view storage) {
  EditablePage page;
  page.document_ = TRY(read(storage));
  page.storage_ = storage;
  return page;
}

std::vector<Edit> EditablePage::edits() const { return EditLister().list(document_); }

Node EditablePage::edited(const Edit& edit) const {
  Node document = document_;
  Node* parent = &document;
  for (const std::uint32_t index : std::span(edit.path).first(edit.path.size() - 1))
    parent = &parent->children.at(index);
  if (edit.kind == EditKind::ChangeWord) {
    change_word(parent->children.at(edit.path.back()));
  } else if (edit.kind == EditKind::ChangeAttribute) {
    change_attribute(parent->children.at(edit.path.back()), edit.attribute);
  } else {
    edit_children(*parent, edit.kind, edit.path.back());
  }
  markdown::settle(document);
  return document;
}

std::string EditablePage::markdown(const Edit& edit) const { return markdown::write(edited(edit)); }

}  // namespace markproof::confluence
