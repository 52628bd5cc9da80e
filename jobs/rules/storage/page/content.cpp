// The content of a block, without its spelling.
#include <utility>

#include "base/text.hpp"
#include "jobs/rules/storage/page/page.hpp"

namespace markproof::storage {

namespace {

// One name for the tags that give the same mark, or "" for a tag that gives none.
std::string_view mark_name(std::string_view tag) {
  if (is_any(tag, {"strong", "b"})) return "strong";
  if (is_any(tag, {"em", "i"})) return "em";
  if (is_any(tag, {"code", "tt"})) return "code";
  if (is_any(tag, {"s", "del", "strike"})) return "s";
  return is_any(tag, {"u", "sub", "sup"}) ? tag : "";
}

// An empty target points at nothing. A parameter may hold several users or pages.
void add_setting(const std::string& name, const std::string& value, Attributes& settings) {
  if (value.empty()) return;
  const std::string* earlier = settings.find(name);
  settings.set(name, earlier != nullptr ? concat({*earlier, "\n", value}) : value);
}

// What the element points at and what it is set to, from its attributes and from its parts that are no text.
void add_settings(const XmlNode& element, const std::string& prefix, Attributes& settings) {
  for (const XmlAttribute& attribute : element.attributes) {
    const std::string_view name = attribute.name;
    const bool is_target = is_any(name, {"href", "src", "ac:anchor", "datetime"}) ||
                           (name.starts_with("ri:") && !is_id(attribute) && name != "ri:version-at-save");
    if (is_target || (is_any(name, {"start", "colspan", "rowspan"}) && attribute.raw != "1"))
      add_setting(concat({prefix, name == "src" ? "ri:value" : name}), attribute.value(), settings);
  }
  if (is_macro(element.name)) settings.set(prefix + "macro", element.get("ac:name"));
  for (const XmlNode& part : element.children()) {
    if (is_any(part.name, {"ac:parameter", "ac:default-parameter", "ac:adf-attribute"})) {
      if (is_id(part) || is_any(part.get("ac:name"), {"local-id", "breakoutMode", "breakoutWidth"})) continue;
      std::string name = part.get("ac:name") + part.get("key");
      if (name.empty() && element.get("ac:name") == "code") name = "language";
      name = concat({prefix, "parameter ", name});
      settings.set(name, trim(part.text()));
      add_settings(part, name + " ", settings);
    } else if (part.name == "ac:task-status") {
      settings.set("status", trim(part.text()));
    } else if (part.name.starts_with("ri:") || (part.is_element() && !prefix.empty()) ||
               element.name == "ac:adf-extension") {
      const bool is_nested = element.name.starts_with("ri:");
      if (!is_unseen(part)) add_settings(part, is_nested ? prefix + "of " : prefix, settings);
    }
  }
}

Node element_node(const XmlNode& element, Attributes settings = {}) {
  add_settings(element, "", settings);
  const std::string_view tag = is_macro(element.name) ? "macro" : element.name == "img" ? "ac:image" : element.name;
  return {Kind::Element, std::string(tag), std::move(settings)};
}

// Collects a line of text as runs of equal marks. A space is written when something visible follows it, onto the run
// before it: so it is the same whichever side of a tag it stood on, and there is none at the ends of a line.
class InlineContent {
 public:
  std::vector<Node> read(XmlNodes nodes) && {
    add(nodes, {});
    return std::move(runs_);
  }

 private:
  void add(XmlNodes nodes, const Attributes& marks) {
    for (const XmlNode& node : nodes) {
      if (node.is_text()) add_text(node.text(), marks);
      if (node.is_element() && !is_unseen(node) &&
          !is_any(node.name, {"ac:parameter", "ac:adf-mark", "ac:adf-fragment-mark"}))
        add_element(node, marks);
    }
  }

  void add_element(const XmlNode& element, Attributes marks) {
    const std::string_view tag = element.name;
    // Within a line, a block only parts words.
    const bool parts_words = display_of(element) == Display::Block && !is_macro(tag) && tag != "ac:image";
    if (parts_words) {
      has_space_ = true;
    } else if (!mark_name(tag).empty()) {
      marks.set(mark_name(tag), "true");
    } else if (tag == "a" || (tag == "ac:link" && !trim(element.text()).empty())) {
      add_settings(element, "", marks);
    } else if (tag == "br") {
      runs_.push_back({Kind::Break});
    } else if (tag == "time" ||
               !(is_mark(tag) || is_body(tag) || tag.starts_with("ri:") || tag.ends_with("link-body") ||
                 is_any(tag, {"font", "col", "ac:adf-node", kCommentAnchor}))) {
      write_space();
      runs_.push_back(element_node(element, marks));
    }
    // Whitespace among the parts of a macro, link or image is no text.
    const bool has_parts = is_macro(tag) || tag.starts_with("ri:") ||
                           is_any(tag, {"ac:link", "ac:image", "ac:adf-extension", "ac:adf-node"});
    for (const XmlNode& child : element.children()) {
      if (!has_parts || !child.is_blank()) add({&child, 1}, marks);
    }
    has_space_ = has_space_ || parts_words;
  }

  void add_text(std::string_view text, const Attributes& marks) {
    for (bool in_run = false; const char c : text) {
      if (is_space(c)) {
        has_space_ = true;
        continue;
      }
      write_space();
      if (!in_run && (runs_.empty() || runs_.back().kind != Kind::Text || runs_.back().attributes != marks))
        runs_.push_back({Kind::Text, "", marks});
      in_run = true;
      runs_.back().text += c;
    }
  }

  void write_space() {
    if (!std::exchange(has_space_, false) || runs_.empty() || runs_.back().kind == Kind::Break) return;
    append_text(runs_, " ");
  }

  std::vector<Node> runs_;
  bool has_space_ = false;
};

void append_code(const XmlNode& node, std::string& code) {
  if (node.name == "br") code += '\n';
  if (node.is_text()) node.append_text(code);
  for (const XmlNode& child : node.children()) append_code(child, code);
}

Node code_node(const XmlNode& element, const XmlNode& body) {
  Node code = element_node(element);
  if (code.attributes.get("macro") == "code") code.attributes.erase("macro");
  if (const XmlNode* inner = body.child("code"); inner != nullptr && inner->get("class").starts_with("language-"))
    code.attributes.set("parameter language", inner->get("class").substr(std::size("language")));
  std::string text;
  append_code(body, text);
  return {Kind::CodeBlock, text.substr(0, text.find_last_not_of('\n') + 1), std::move(code.attributes)};
}

}  // namespace

Node content_of(const Block& block) {
  const XmlNode& element = block.nodes.front();
  if (block.is_container) {
    Node container = block.tag.empty() ? Node() : element_node(element);
    for (const Block& child : block.shown_children()) container.children.push_back(content_of(child));
    return container;
  }
  if (block.tag == "hr") return {Kind::ThematicBreak};
  if (block.tag == "pre") return code_node(element, element);
  if (const XmlNode* body = element.child("ac:plain-text-body"); body != nullptr && !block.tag.empty())
    return code_node(element, *body);
  if (block.tag == "p") return {Kind::Paragraph, "", {}, InlineContent().read(element.children())};
  if (!is_heading(block.tag)) return {Kind::Paragraph, "", {}, InlineContent().read(block.nodes)};
  return {Kind::Heading, "", {{"level", std::string(block.tag.substr(1))}}, InlineContent().read(element.children())};
}

}  // namespace markproof::storage
