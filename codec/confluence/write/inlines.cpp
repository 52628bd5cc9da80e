// Writes inlines from their values.
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/raw.hpp"
#include "codec/confluence/write/fragments.hpp"

namespace markproof::confluence {

namespace {

void write_raw_inline(std::string& out, const Node& macro, Prior prior) {
  const std::string_view shown = macro.attributes.get("source");
  const std::string source =
      prior.element != nullptr ? reveal(prior.element->source, shown, RawPlace::Inline) : std::string(shown);
  // A block right inside a <p> would be read as one; inside a plain span it stays in the line.
  const auto xml = Xml::parse(source);
  const bool solid = xml && xml->only_element() != nullptr && flow_of(*xml->only_element()) == Flow::Solid;
  out += solid ? "<span>" + source + "</span>" : source;
}

const XmlNode* link_body_of(const XmlNode* link) {
  if (link == nullptr || link->name == "a") return link;
  return link->child("ac:link-body");
}

}  // namespace

void write_inline(std::string& out, const Node& node, Prior prior) {
  if (node.kind == Kind::Macro && node.text == kRawMacro) return write_raw_inline(out, node, prior);
  if (node.kind == Kind::Html) {
    out += is_plain_comment(node.text) ? node.text : xml_text(node.text);
    return;
  }
  const XmlNode* body = node.kind == Kind::Link ? link_body_of(prior.element) : nullptr;
  const bool filled = node.kind == Kind::Code || (node.kind != Kind::Image && !node.children.empty()) ||
                      (body != nullptr && body->inner.contains(kCommentMarker));
  const Tags tags = tags_of(node, prior, filled);
  out += tags.head;
  if (node.kind == Kind::Code || node.kind == Kind::Math) {
    append_xml_text(out, node.text);
  } else if (takes_cdata(tags.tail)) {
    out += xml_cdata(node.children.front().text);
  } else if (body != nullptr && filled) {
    out += respell(node.children, body->inner, false, prior.exact);
  } else if (filled) {
    write_inlines(out, node.children);
  }
  out += tags.tail;
}

void write_inlines(std::string& out, std::span<const Node> inlines) {
  for (const Node& node : inlines) {
    if (node.kind == Kind::Text) {
      append_xml_text(out, node.text);
    } else {
      write_inline(out, node, {});
    }
  }
}

}  // namespace markproof::confluence
