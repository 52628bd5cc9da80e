#include "codec/confluence/xml/xml.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"

namespace markproof::confluence {

namespace {

constexpr bool is_xml_character(char32_t c) {
  return c == '\t' || c == '\n' || c == '\r' || (c >= 0x20 && c <= 0xD7FF) || (c >= 0xE000 && c <= 0xFFFD) ||
         (c >= 0x10000 && c <= 0x10FFFF);
}

// NameStartChar and NameChar of XML 1.0, section 2.3.
bool is_name_character(char32_t c, bool first) {
  using Range = std::pair<char32_t, char32_t>;
  constexpr std::array<Range, 12> kStart{{{0xC0, 0xD6},
                                          {0xD8, 0xF6},
                                          {0xF8, 0x2FF},
                                          {0x370, 0x37D},
                                          {0x37F, 0x1FFF},
                                          {0x200C, 0x200D},
                                          {0x2070, 0x218F},
                                          {0x2C00, 0x2FEF},
                                          {0x3001, 0xD7FF},
                                          {0xF900, 0xFDCF},
                                          {0xFDF0, 0xFFFD},
                                          {0x10000, 0xEFFFF}}};
  constexpr std::array<Range, 5> kLater{{{'-', '.'}, {'0', '9'}, {0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}}};
  const auto holds = [c](const Range& range) { return c >= range.first && c <= range.second; };
  return c == '_' || (!first && std::ranges::any_of(kLater, holds)) || std::ranges::any_of(kStart, holds);
}

// Whether none of eight bytes is below a space or is 0xEF, the first byte of U+FFFE and U+FFFF.
bool are_ordinary(const char* bytes) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  const auto has_below = [](std::uint64_t word, std::uint64_t limit) {
    return (word - kEach * limit) & ~word & (kEach * 0x80);
  };
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return (has_below(word, 0x20) | has_below(word ^ (kEach * 0xEF), 1)) == 0;
}

bool decode_number(std::string_view digits, std::string& out) {
  const bool hex = digits.starts_with('x');
  std::uint32_t number = 0;
  const auto [stop, error] = std::from_chars(digits.begin() + (hex ? 1 : 0), digits.end(), number, hex ? 16 : 10);
  if (error != std::errc() || stop != digits.end() || !is_xml_character(number)) return false;
  append_utf8(out, number);
  return true;
}

// `name` ends with its semicolon. cmark-gfm has the table of HTML's entities.
bool decode_name(std::string_view name, std::string& out) {
  constexpr std::array<std::pair<std::string_view, char>, 4> kCommon{
      {{"amp;", '&'}, {"lt;", '<'}, {"gt;", '>'}, {"quot;", '"'}}};
  for (const auto& [common, character] : kCommon) {
    if (name == common) {
      out += character;
      return true;
    }
  }
  return markdown::append_entity(out, name);
}

void append_escaped_xml(std::string& out, std::string_view text, bool in_attribute) {
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string_view entity;
    switch (text[at]) {
      case '&': entity = "&amp;"; break;
      case '<': entity = "&lt;"; break;
      case '>': entity = "&gt;"; break;
      case '\r': entity = "&#13;"; break;
      case '"': entity = in_attribute ? "&quot;" : ""; break;
      case '\n': entity = in_attribute ? "&#10;" : ""; break;
      case '\t': entity = in_attribute ? "&#9;" : ""; break;
      default: continue;
    }
    if (entity.empty()) continue;
    out.append(text, done, at - done).append(entity);
    done = at + 1;
  }
  out.append(text, done);
}

}  // namespace

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t code_point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? code_point : 0;
}

std::string XmlAttribute::value() const {
  if (std::ranges::none_of(raw, [](unsigned char c) { return c == '&' || c < ' '; })) return std::string(raw);
  std::string out;
  std::string spaced = with_newlines(raw);
  std::ranges::replace_if(spaced, is_space, ' ');
  append_decoded(out, spaced);
  return out;
}

bool XmlNode::is_blank() const { return type == XmlType::Text && std::ranges::all_of(inner, is_space); }

bool XmlNode::has_content() const { return !std::ranges::all_of(children(), &XmlNode::is_blank); }

const XmlAttribute* XmlNode::find(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &XmlAttribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

std::string XmlNode::get(std::string_view attribute) const {
  const XmlAttribute* found = find(attribute);
  return found != nullptr ? found->value() : std::string();
}

const XmlNode* XmlNode::child(std::string_view element) const {
  for (const XmlNode& node : children()) {
    if (node.is_element() && node.name == element) return &node;
  }
  return nullptr;
}

bool XmlNode::holds_only_text() const { return std::ranges::all_of(children(), &XmlNode::is_text); }

std::string XmlNode::text() const {
  std::string out;
  append_text(out);
  return out;
}

void XmlNode::append_text(std::string& out) const {
  if (type == XmlType::Text) append_decoded(out, inner);
  if (type == XmlType::CData) out += with_newlines(inner);
  for (const XmlNode& child : children()) child.append_text(out);
}

const XmlNode* Xml::only_element() const {
  const XmlNode& all = root();
  const bool alone = all.child_count == 1 && all.inner.size() == all.source.size();
  return alone && all.first_child->is_element() ? all.first_child : nullptr;
}

std::string_view source_of(XmlNodes nodes) {
  return nodes.empty() ? std::string_view() : std::string_view(nodes.front().source.begin(), nodes.back().source.end());
}

std::size_t decode_reference(std::string_view text, std::string& out) {
  std::size_t end = text.substr(1, 1) == "#" ? 2 : 1;
  while (end < text.size() && is_alnum(text[end])) ++end;
  if (end == 1 || text.substr(end, 1) != ";") return 0;
  const bool known =
      text[1] == '#' ? decode_number(text.substr(2, end - 2), out) : decode_name(text.substr(1, end), out);
  return known ? end + 1 : 0;
}

void append_decoded(std::string& out, std::string_view raw) {
  if (raw.contains('\r')) return append_decoded(out, with_newlines(raw));
  for (std::size_t at = 0; (at = raw.find('&')) != std::string_view::npos;) {
    out.append(raw, 0, at);
    const std::size_t length = decode_reference(raw.substr(at), out);
    if (length == 0) out += '&';
    raw.remove_prefix(at + std::max<std::size_t>(length, 1));
  }
  out += raw;
}

std::string with_newlines(std::string_view text) {
  if (!text.contains('\r')) return std::string(text);
  std::string out = replace_all(text, "\r\n", "\n");
  std::ranges::replace(out, '\r', '\n');
  return out;
}

void append_xml_text(std::string& out, std::string_view text) { append_escaped_xml(out, text, false); }

std::string xml_text(std::string_view text) {
  std::string out;
  append_xml_text(out, text);
  return out;
}

void append_xml_attribute(std::string& out, std::string_view name, std::string_view value) {
  out.append(" ").append(name).append("=\"");
  append_escaped_xml(out, value, true);
  out += '"';
}

std::string xml_cdata(std::string_view text) {
  return "<![CDATA[" + replace_all(text, "]]>", "]]]]><![CDATA[>") + "]]>";
}

std::string canonical_xml(const XmlNode& node) {
  if (node.is_text()) return xml_text(node.text());
  if (!node.is_element()) return with_newlines(node.source);
  std::vector<XmlAttribute> attributes(node.attributes.begin(), node.attributes.end());
  std::ranges::sort(attributes, {}, &XmlAttribute::name);
  std::string out = concat({"<", node.name});
  for (const XmlAttribute& attribute : attributes) append_xml_attribute(out, attribute.name, attribute.value());
  if (node.child_count == 0) return out + " />";
  out += '>';
  const bool only_markup =
      std::ranges::none_of(node.children(), [](const XmlNode& c) { return c.is_text() && !c.is_blank(); });
  for (const XmlNode& child : node.children()) {
    if (!(child.is_blank() && only_markup && node.has_content())) out += canonical_xml(child);
  }
  return concat({out, "</", node.name, ">"});
}

bool is_xml_name(std::string_view name) {
  if (name.empty()) return false;
  for (bool first = true; !name.empty(); first = false) {
    if (is_alpha(name.front()) || name.front() == ':' || (!first && (name.front() == '-' || is_digit(name.front())))) {
      name.remove_prefix(1);
    } else if (!is_name_character(take_character(name), first)) {
      return false;
    }
  }
  return true;
}

std::size_t find_forbidden_character(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    while (at + 8 < text.size() && are_ordinary(text.data() + at)) at += 8;
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 0x20 && !is_xml_character(byte)) return at;
    if (byte == 0xEF && (text.substr(at + 1, 2) == "\xBF\xBE" || text.substr(at + 1, 2) == "\xBF\xBF")) return at;
  }
  return std::string_view::npos;
}

std::string character_name(std::string_view text) {
  return fmt::format("U+{:04X}", static_cast<std::uint32_t>(take_character(text)));
}

}  // namespace markproof::confluence
