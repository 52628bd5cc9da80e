// pugixml gives the tree, but no end offsets, and it accepts several kinds of ill-formed XML. So its tree is walked
// with a cursor in the source, which yields each node's bytes and checks what pugixml does not.
#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "codec/confluence/xml/xml.hpp"

namespace markproof::confluence {

namespace {

constexpr unsigned kParseOptions = pugi::parse_fragment | pugi::parse_cdata | pugi::parse_comments | pugi::parse_pi |
                                   pugi::parse_declaration | pugi::parse_doctype | pugi::parse_ws_pcdata;
constexpr std::size_t kNone = std::string_view::npos;

std::unexpected<Error> ill_formed(std::string_view source, std::size_t offset, std::string_view cause,
                                  bool past_limit = false) {
  const Place place = place_of(source, offset);
  return std::unexpected(Error{fmt::format("line {}, column {}: {}", place.line, place.column, cause), past_limit});
}

// What a byte is to a name that pugixml has accepted. Lower case, `-` and `:` need no further check.
enum NameByte : std::uint8_t { kUsual = 0, kUnusual = 1, kEndsName = 2 };
constexpr auto kNameBytes = [] {
  std::array<NameByte, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) {
    const bool usual = (c >= 'a' && c <= 'z') || c == '-' || c == ':';
    table[c] = c <= ' ' || c == '/' || c == '>' || c == '=' ? kEndsName : usual ? kUsual : kUnusual;
  }
  return table;
}();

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
    std::pmr::string buffer(&passing_);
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
    constexpr std::size_t kUsualGrowth = 3;
    xml_.memory_ =
        std::make_unique<std::pmr::monotonic_buffer_resource>(4 * sizeof(XmlNode) + kUsualGrowth * source_.size());
    XmlNode& root = *allocate<XmlNode>(1);
    xml_.root_ = &root;
    root.source = source_;
    TRY(add_children(root, document.first_child().next_sibling(), 1));
    if (at_ != source_.size()) return fault(at_, "a < that starts no tag; write &lt;");
    return std::move(xml_);
  }

 private:
  // Where some text next stands. It is asked at rising offsets, so the source is searched once in all.
  class Lookout {
   public:
    Lookout(std::string_view source, std::string_view wanted)
        : source_(source), wanted_(wanted), next_(source.find(wanted)) {}

    std::size_t next_from(std::size_t offset) {
      if (next_ < offset) next_ = source_.find(wanted_, offset);
      return next_;
    }

   private:
    std::string_view source_;
    std::string_view wanted_;
    std::size_t next_;
  };

  [[nodiscard]] std::unexpected<Error> fault(std::size_t offset, std::string_view cause) const {
    return ill_formed(source_, offset, cause);
  }
  [[nodiscard]] std::size_t offset_of(std::string_view part) const { return part.data() - source_.data(); }

  template <typename T>
  T* allocate(std::size_t count) {
    T* items = static_cast<T*>(xml_.memory_->allocate(count * sizeof(T), alignof(T)));
    std::uninitialized_default_construct_n(items, count);
    return items;
  }

  Result<> add_children(XmlNode& parent, pugi::xml_node first, std::size_t depth) {
    const std::size_t begin = at_;
    const std::size_t held = siblings_.size();
    for (auto node = first; !node.empty(); node = node.next_sibling()) siblings_.push_back(node);
    parent.child_count = siblings_.size() - held;
    auto* children = parent.child_count > 0 ? allocate<XmlNode>(parent.child_count) : nullptr;
    parent.first_child = children;
    for (std::size_t index = 0; index < parent.child_count; ++index) {
      const std::size_t start = at_;
      TRY(add_node(children[index], siblings_[held + index], depth));
      children[index].source = source_.substr(start, at_ - start);
    }
    siblings_.resize(held);
    parent.inner = source_.substr(begin, at_ - begin);
    return {};
  }

  Result<> add_node(XmlNode& out, pugi::xml_node node, std::size_t depth) {
    switch (node.type()) {
      case pugi::node_element: return add_element(out, node, depth);
      case pugi::node_pcdata:
        take_delimited(out, XmlType::Text, 0, "<");
        if (const std::size_t end = cdata_ends_.next_from(offset_of(out.inner)); end < at_) {
          return fault(end, "]]> outside a CDATA section; write ]]&gt;");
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
    if (depth > kMaxXmlDepth)
      return ill_formed(source_, at_, fmt::format("elements nest deeper than the limit of {}", kMaxXmlDepth), true);
    ++at_;
    out.name = TRY(take_name());
    attributes_.clear();
    for (std::size_t begin = at_; skip_to_attribute(); begin = at_) TRY(add_attribute(begin));
    if (!attributes_.empty()) {
      TRY(check_distinct(attributes_));
      auto* kept = allocate<XmlAttribute>(attributes_.size());
      out.attributes = {kept, std::ranges::copy(attributes_, kept).out};
    }
    TRY(finish_tag());
    if (source_[at_ - 2] == '/') {
      out.inner = source_.substr(at_, 0);
      return {};
    }
    TRY(add_children(out, node.first_child(), depth + 1));
    at_ += std::string_view("</").size() + out.name.size();
    return finish_tag();
  }

  Result<> finish_tag() {
    while (at_ < source_.size() && source_[at_] != '>') ++at_;
    if (at_ >= source_.size()) return fault(source_.size(), "a tag is not closed at the end");
    ++at_;
    return {};
  }

  Result<std::string_view> take_name() {
    std::size_t end = at_;
    unsigned seen = kUsual;
    for (NameByte byte{};
         end < source_.size() && (byte = kNameBytes[static_cast<unsigned char>(source_[end])]) != kEndsName; ++end) {
      seen |= byte;
    }
    const std::string_view name = source_.substr(at_, end - at_);
    if (seen != kUsual && !is_xml_name(name))
      return fault(at_, fmt::format("{} is not a valid name", json_quote(name)));
    at_ = end;
    return name;
  }

  bool skip_to_attribute() {
    while (at_ < source_.size() && is_space(source_[at_])) ++at_;
    return at_ < source_.size() && source_[at_] != '/' && source_[at_] != '>';
  }

  // `begin` is where the whitespace before it starts.
  Result<> add_attribute(std::size_t begin) {
    XmlAttribute attribute{.name = TRY(take_name())};
    while (at_ < source_.size() && source_[at_] != '"' && source_[at_] != '\'') ++at_;
    const std::size_t end = at_ < source_.size() ? source_.find(source_[at_], at_ + 1) : kNone;
    if (end == kNone) return fault(source_.size(), "a tag is not closed at the end");
    attribute.raw = source_.substr(at_ + 1, end - at_ - 1);
    if (const std::size_t angle = angles_.next_from(at_); angle < end) {
      return fault(angle, "a < in an attribute's value; write &lt;");
    }
    at_ = end + 1;
    attribute.source = source_.substr(begin, at_ - begin);
    attributes_.push_back(attribute);
    return check_references(attribute.raw);
  }

  Result<> check_distinct(std::span<const XmlAttribute> attributes) {
    if (attributes.size() < 2) return {};
    if (attributes.size() > kMaxAttributes) {
      return ill_formed(source_, offset_of(attributes[kMaxAttributes].name),
                        fmt::format("an element has more attributes than the limit of {}", kMaxAttributes), true);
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
    if (ampersands_.next_from(offset_of(raw)) >= offset_of(raw) + raw.size()) return {};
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
  Lookout angles_{source_, "<"};
  Lookout ampersands_{source_, "&"};
  Lookout cdata_ends_{source_, "]]>"};
  Xml xml_;
  // Most parses are of a few tags, and need no more room than this for what they throw away.
  std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource passing_{room_.data(), room_.size()};
  std::pmr::vector<pugi::xml_node> siblings_{&passing_};  // the children of each element that is being built
  std::pmr::vector<XmlAttribute> attributes_{&passing_};  // of the last element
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
