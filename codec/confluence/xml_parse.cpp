// pugixml gives the tree, but no end offsets, and it accepts several kinds of ill-formed XML. So its tree is walked
// with a cursor in the source, which yields each node's bytes and checks what pugixml does not.
#include <algorithm>
#include <pugixml.hpp>

#include "codec/confluence/xml.hpp"
#include "codec/support/text.hpp"

namespace markproof::confluence {

namespace {

constexpr unsigned kParseOptions = pugi::parse_fragment | pugi::parse_cdata | pugi::parse_comments | pugi::parse_pi |
                                   pugi::parse_declaration | pugi::parse_doctype | pugi::parse_ws_pcdata;
constexpr std::size_t kNone = std::string_view::npos;

std::unexpected<Error> ill_formed(std::string_view source, std::size_t offset, std::string_view cause) {
  const Place place = place_of(source, offset);
  return fail("line {}, column {}: {}", place.line, place.column, cause);
}

struct Census : pugi::xml_tree_walker {
  std::size_t nodes = 1;
  std::size_t attributes = 0;

  bool for_each(pugi::xml_node& node) override {
    ++nodes;
    for (auto attribute = node.first_attribute(); attribute; attribute = attribute.next_attribute()) ++attributes;
    return true;
  }
};

// The length of the byte order mark and the XML declaration, either of which may be absent.
std::size_t prolog_length(std::string_view source) {
  const std::size_t mark = source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  const std::string_view rest = source.substr(mark);
  if (rest.size() < 6 || !rest.starts_with("<?xml") || !is_space(rest[5])) return mark;
  const std::size_t end = rest.find("?>");
  return end == kNone ? mark : mark + end + 2;
}

// pugixml stops at the name in an end tag that does not match, or at the end of the input.
std::string_view end_tag_name(std::string_view source, std::size_t offset) {
  const std::string_view rest = source.substr(offset);
  return source.substr(0, offset).ends_with("</") ? rest.substr(0, rest.find_first_of("> \t\r\n<")) : "";
}

}  // namespace

class XmlBuilder {
 public:
  explicit XmlBuilder(std::string_view source) : source_(source), at_(prolog_length(source)) {}

  Result<Xml> build() && {
    // The comment keeps pugixml from taking a leading U+FEFF for a byte order mark.
    constexpr std::string_view kGuard = "<!---->";
    std::string buffer;
    buffer.reserve(kGuard.size() + source_.size() + 1);
    buffer.append(kGuard).append(source_.substr(at_)).push_back('\0');
    pugi::xml_document document;
    const auto parsed = document.load_buffer_inplace(buffer.data(), buffer.size(), kParseOptions, pugi::encoding_utf8);
    if (!parsed) {
      const std::size_t offset = std::min(at_ + parsed.offset - kGuard.size(), source_.size());
      if (parsed.status == pugi::status_end_element_mismatch) {
        const std::string_view name = end_tag_name(source_, offset);
        if (name.empty()) return ill_formed(source_, source_.size(), "an element is not closed at the end");
        return ill_formed(source_, offset, fmt::format("</{}> does not close the element that is open here", name));
      }
      return ill_formed(source_, offset, fmt::format("ill-formed XML ({})", ascii_lower(parsed.description())));
    }
    Census census;
    document.traverse(census);
    xml_.nodes_.reserve(census.nodes);
    xml_.attributes_.reserve(census.attributes);
    XmlNode& root = xml_.nodes_.emplace_back();
    root.source = source_;
    TRY(add_children(root, document.first_child().next_sibling(), 1));
    if (at_ != source_.size()) return fault(at_, "a < that starts no tag; write &lt;");
    return std::move(xml_);
  }

 private:
  [[nodiscard]] std::unexpected<Error> fault(std::size_t offset, std::string_view cause) const {
    return ill_formed(source_, offset, cause);
  }
  [[nodiscard]] std::size_t offset_of(std::string_view part) const { return part.data() - source_.data(); }

  Result<> add_children(XmlNode& parent, pugi::xml_node first, std::size_t depth) {
    const std::size_t begin = at_;
    for (auto node = first; node; node = node.next_sibling()) ++parent.child_count;
    const std::size_t slot = xml_.nodes_.size();
    xml_.nodes_.resize(slot + parent.child_count);
    XmlNode* child = xml_.nodes_.data() + slot;
    parent.first_child = child;
    for (auto node = first; node; node = node.next_sibling(), ++child) {
      const std::size_t start = at_;
      TRY(add_node(*child, node, depth));
      child->source = source_.substr(start, at_ - start);
    }
    parent.inner = source_.substr(begin, at_ - begin);
    return {};
  }

  Result<> add_node(XmlNode& out, pugi::xml_node node, std::size_t depth) {
    switch (node.type()) {
      case pugi::node_element: return add_element(out, node, depth);
      case pugi::node_pcdata:
        take_delimited(out, XmlType::Text, 0, "<");
        if (const std::size_t end = out.inner.find("]]>"); end != kNone) {
          return fault(offset_of(out.inner) + end, "]]> outside a CDATA section; write ]]&gt;");
        }
        return check_references(out.inner);
      case pugi::node_cdata: take_delimited(out, XmlType::CData, 9, "]]>"); return {};
      case pugi::node_comment:
        take_delimited(out, XmlType::Comment, 4, "-->");
        if (const std::size_t dashes = source_.find("--", offset_of(out.inner)); dashes + 3 < at_) {
          return fault(dashes, "-- inside a comment");
        }
        return {};
      case pugi::node_pi:
        if (!is_xml_name(node.name())) return fault(at_, "a processing instruction without a valid name");
        take_delimited(out, XmlType::Instruction, 2, "?>");
        return {};
      case pugi::node_doctype: return fault(at_, "a DOCTYPE is no part of storage format, and is never read");
      default: return fault(at_, "an XML declaration that is not at the very start");
    }
  }

  void take_delimited(XmlNode& out, XmlType type, std::size_t opener, std::string_view closer) {
    const std::size_t begin = at_ + opener;
    out.type = type;
    out.inner = source_.substr(begin, source_.find(closer, begin) - begin);
    at_ = begin + out.inner.size() + (type == XmlType::Text ? 0 : closer.size());
  }

  Result<> add_element(XmlNode& out, pugi::xml_node node, std::size_t depth) {
    if (depth > kMaxXmlDepth) return fault(at_, fmt::format("elements nest deeper than the limit of {}", kMaxXmlDepth));
    ++at_;
    out.name = TRY(take_name(node.name()));
    const std::size_t first = xml_.attributes_.size();
    for (auto attribute = node.first_attribute(); attribute; attribute = attribute.next_attribute()) {
      TRY(add_attribute(attribute.name()));
    }
    out.attributes = std::span(xml_.attributes_).subspan(first);
    TRY(check_distinct(out.attributes));
    TRY(finish_tag());
    if (source_[at_ - 2] == '/') {
      out.inner = source_.substr(at_, 0);
      return {};
    }
    TRY(add_children(out, node.first_child(), depth + 1));
    return finish_tag();
  }

  Result<> finish_tag() {
    const std::size_t end = source_.find('>', at_);
    if (end == kNone) return fault(source_.size(), "a tag is not closed at the end");
    at_ = end + 1;
    return {};
  }

  Result<std::string_view> take_name(std::string_view parsed) {
    if (!is_xml_name(parsed)) return fault(at_, fmt::format("{} is not a valid name", json_quote(parsed)));
    at_ += parsed.size();
    return source_.substr(at_ - parsed.size(), parsed.size());
  }

  Result<> add_attribute(std::string_view parsed_name) {
    const std::size_t begin = at_;
    while (is_space(source_[at_])) ++at_;
    XmlAttribute attribute{.name = TRY(take_name(parsed_name))};
    while (source_[at_] != '"' && source_[at_] != '\'') ++at_;
    const std::size_t end = source_.find(source_[at_], at_ + 1);
    attribute.raw = source_.substr(at_ + 1, end - at_ - 1);
    if (const std::size_t angle = attribute.raw.find('<'); angle != kNone) {
      return fault(at_ + 1 + angle, "a < in an attribute's value; write &lt;");
    }
    at_ = end + 1;
    attribute.source = source_.substr(begin, at_ - begin);
    xml_.attributes_.push_back(attribute);
    return check_references(attribute.raw);
  }

  Result<> check_distinct(std::span<const XmlAttribute> attributes) {
    if (attributes.size() < 2) return {};
    if (attributes.size() > kMaxAttributes) {
      return fault(offset_of(attributes[kMaxAttributes].name),
                   fmt::format("an element has more attributes than the limit of {}", kMaxAttributes));
    }
    for (std::size_t index = 1; index < attributes.size(); ++index) {
      const std::string_view name = attributes[index].name;
      if (std::ranges::count(attributes.first(index), name, &XmlAttribute::name) > 0) {
        return fault(offset_of(name), fmt::format("the attribute {} is given twice", name));
      }
    }
    return {};
  }

  Result<> check_references(std::string_view raw) {
    for (std::size_t at = raw.find('&'); at != kNone; at = raw.find('&', at + 1)) {
      scratch_.clear();
      if (decode_reference(raw.substr(at), scratch_) > 0) continue;
      std::size_t end = at + 1;
      while (end < raw.size() && end < at + 40 && (is_alnum(raw[end]) || raw[end] == '#')) ++end;
      const std::size_t offset = offset_of(raw) + at;
      if (end == at + 1 || raw.substr(end, 1) != ";") return fault(offset, "an & that starts no entity; write &amp;");
      const std::string_view cause = raw[at + 1] == '#' ? "is not a character that XML allows" : "is an unknown entity";
      return fault(offset, fmt::format("{} {}", raw.substr(at, end + 1 - at), cause));
    }
    return {};
  }

  std::string_view source_;
  std::size_t at_;
  Xml xml_;
  std::string scratch_;
};

Result<Xml> Xml::parse(std::string_view source) {
  TRY(check_utf8(source));
  if (const std::size_t at = find_forbidden_character(source); at != kNone) {
    return ill_formed(source, at, fmt::format("XML cannot hold the character {}", character_name(source.substr(at))));
  }
  return XmlBuilder(source).build();
}

}  // namespace markproof::confluence
