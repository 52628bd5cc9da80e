// Reads the text of a block.
#include "base/text.hpp"
#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/fragments.hpp"
#include "codec/confluence/read/raw.hpp"

namespace markproof::confluence {

namespace {

void set_unless_empty(Attributes& attributes, std::string_view name, std::string_view value) {
  if (!value.empty()) attributes.set(name, value);
}

std::optional<Node> read_html_image(const XmlNode& image) {
  if (image.has_content()) return std::nullopt;
  Address address{"image-url", image.get("src")};
  for (const std::string_view size : {"width", "height"}) {
    if (image.find(size) != nullptr) address.parameters.emplace(size, image.get(size));
  }
  return make_image(address, image.get("alt"), image.get("title"));
}

// The address of a link or an image, whose other children must be decoration and at most one of `bodies`.
std::optional<Address> read_target(const XmlNode& host, std::initializer_list<std::string_view> bodies) {
  std::optional<Address> address;
  bool has_body = false;
  for (const XmlNode& child : host.children()) {
    if (is_decoration(child) || (is_one_of(child.name, bodies) && !std::exchange(has_body, true))) continue;
    if (address) return std::nullopt;
    address = read_resource(child);
    if (!address) return std::nullopt;
  }
  if (!address) address = Address{"anchor"};
  read_host_attributes(host, *address);
  return address;
}

bool is_hidden_wrapper(const XmlNode& element) {
  if (element.name == kCommentMarker) return true;
  return element.name == "span" && std::ranges::all_of(element.attributes, [](const XmlAttribute& attribute) {
           return !shows_attribute("span", attribute.name) ||
                  (attribute.name == "class" && attribute.raw == "placeholder-inline-tasks");
         });
}

bool touches_word(const std::vector<Node>& inlines, std::size_t at) {
  const auto is_text = [&](std::size_t index) { return index < inlines.size() && inlines[index].kind == Kind::Text; };
  return (at > 0 && is_text(at - 1) && is_alnum(inlines[at - 1].text.back())) ||
         (is_text(at + 1) && is_alnum(inlines[at + 1].text.front()));
}

// Some nodes take a longer form where Markdown would misread the short one: an emoji that touches a word, a comment
// that starts a line, and code that looks like mdd's raw storage.
void finish_inlines(std::vector<Node>& inlines, bool whole_line) {
  normalise_inlines(inlines, whole_line);
  for (std::size_t at = 0; at < inlines.size(); ++at) {
    Node& node = inlines[at];
    if (node.kind == Kind::Emoji && touches_word(inlines, at)) {
      node = as_emoticon_macro(node);
    } else if (node.kind == Kind::Html && (at == 0 ? whole_line : inlines[at - 1].kind == Kind::Break)) {
      node = {Kind::Macro, std::string(kRawMacro), {{"source", node.text}}};
    } else if (at + 1 < inlines.size() && is_old_raw_inline(node, inlines[at + 1])) {
      node = {Kind::Span, "tt", {}, {{Kind::Text, node.text}}};
    }
  }
}

class InlineReader {
 public:
  InlineReader(Fallbacks& fallbacks, Trace* trace) : fallbacks_(fallbacks), trace_(trace) {}

  void read_all(XmlNodes nodes, std::vector<Node>& out) {
    for (const XmlNode& node : nodes) {
      if (node.is_text()) {
        mark(Mark::Type::Text, node.source, node);
        add_text(node, out);
      } else if (is_hidden_wrapper(node)) {
        mark(Mark::Type::HiddenOpen, node.before(node), node);
        read_all(node.children(), out);
        mark(Mark::Type::HiddenClose, node.after(node), node);
      } else if (const Kind kind = mark_kind(node.name); kind != Kind::Text) {
        read_marked(node, kind, out);
      } else {
        mark(Mark::Type::Leaf, node.source, node);
        std::optional<Node> leaf = read_leaf(node);
        out.push_back(leaf ? *std::move(leaf) : read_raw(node));
      }
    }
  }

 private:
  void mark(Mark::Type type, std::string_view source, const XmlNode& element) {
    if (trace_ != nullptr) trace_->push_back({type, source, &element});
  }

  static void add_text(const XmlNode& text, std::vector<Node>& out) {
    if (text.type == XmlType::CData) return append_text(out, text.text());
    if (out.empty() || out.back().kind != Kind::Text) out.emplace_back().kind = Kind::Text;
    append_decoded(out.back().text, text.inner);
  }

  void read_marked(const XmlNode& element, Kind kind, std::vector<Node>& out) {
    const std::size_t opened = trace_ != nullptr ? trace_->size() : 0;
    mark(Mark::Type::Open, element.before(element), element);
    Node node{kind};
    read_all(element.children(), node.children);
    if (kind == Kind::Code ? node.children.empty() : kind != Kind::Span && is_blank(node.children)) {
      if (trace_ != nullptr) (*trace_)[opened].type = Mark::Type::Void;
      mark(Mark::Type::Void, element.after(element), element);
      if (!node.children.empty()) append_text(out, node.children.front().text);
      return;
    }
    mark(Mark::Type::Close, element.after(element), element);
    finish_inlines(node.children, false);
    if (kind == Kind::Span) {
      node.text = element.name;
      node.attributes = shown_attributes(element);
    } else if (kind == Kind::Code && node.children.size() == 1 && node.children.front().kind == Kind::Text) {
      node.text = std::move(node.children.front().text);
      node.children.clear();
    } else if (kind == Kind::Code) {
      // A code span cannot hold markup.
      node.kind = Kind::Span;
      node.text = "tt";
    }
    out.push_back(std::move(node));
  }

  std::optional<Node> read_leaf(const XmlNode& element) {
    const std::string_view tag = element.name;
    if (tag == "br" && element.child_count == 0) return Node{Kind::Break};
    if (tag == "a") return read_html_link(element);
    if (tag == "ac:link") return read_link(element);
    if (tag == "ac:image") return read_image(element);
    if (tag == "img") return read_html_image(element);
    if (tag == "ac:emoticon" && !element.has_content()) return read_emoticon(element);
    if (tag == "ac:placeholder" && element.holds_only_text()) {
      return Node{Kind::Macro, std::string(kPlaceholder), {{"content", element.text()}}};
    }
    if (is_macro_tag(tag) && flow_of(element) != Flow::Solid) {
      if (auto call = read_call(element, kMacroSyntax)) return as_inline_macro(*std::move(call));
    }
    if (is_plain_comment(element.source)) return Node{Kind::Html, std::string(element.source)};
    return std::nullopt;
  }

  std::optional<Node> read_html_link(const XmlNode& element) {
    Node link = make_link(element.get("href"), element.get("title"));
    const bool is_target =
        element.find("href") == nullptr && (element.find("name") != nullptr || element.find("id") != nullptr);
    if (is_target || parse_address(link.attributes.get("url"))) return std::nullopt;
    link.children = read_inlines(element.children(), false, fallbacks_);
    return link;
  }

  std::optional<Node> read_link(const XmlNode& element) {
    const auto address = read_target(element, {"ac:link-body", "ac:plain-text-link-body"});
    if (!address) return std::nullopt;
    Node link = make_link(to_url(*address), element.get("ac:tooltip"));
    for (const std::string_view slot : {"ac:link-body", "ac:plain-text-link-body"}) {
      if (const XmlNode* body = element.child(slot)) link.children = read_inlines(body->children(), false, fallbacks_);
    }
    return link;
  }

  Node read_raw(const XmlNode& node) {
    fallbacks_.raise(EventKind::RawInline, node);
    return {Kind::Macro, std::string(kRawMacro), {{"source", conceal(node, RawPlace::Inline)}}};
  }

  Fallbacks& fallbacks_;
  Trace* trace_;
};

}  // namespace

void Fallbacks::raise(EventKind kind, const XmlNode& node) {
  if (events_ == nullptr) return;
  if (node.source.begin() > counted_) {
    line_ += static_cast<std::uint32_t>(std::count(counted_, node.source.begin(), '\n'));
    counted_ = node.source.begin();
  }
  const std::string what = node.is_element()               ? fmt::format("<{}>", node.name)
                           : node.type == XmlType::Comment ? "a comment"
                                                           : "a processing instruction";
  events_->push_back({kind, line_, what + " is kept as raw XML"});
}

std::vector<Node> read_inlines(XmlNodes nodes, bool whole_line, Fallbacks& fallbacks, Trace* trace) {
  std::vector<Node> inlines;
  inlines.reserve(nodes.size());
  InlineReader(fallbacks, trace).read_all(nodes, inlines);
  finish_inlines(inlines, whole_line);
  return inlines;
}

Node make_image(const Address& address, std::string_view description, std::string_view title) {
  Node image{Kind::Image};
  const bool plain = address.scheme == "image-url" && address.parameters.empty() && !parse_address(address.target);
  image.attributes.set("url", plain ? address.target : to_url(address));
  set_unless_empty(image.attributes, "title", title);
  append_text(image.children, description);
  normalise_inlines(image.children, false);
  return image;
}

Node make_link(std::string_view url, std::string_view title) {
  Node link{Kind::Link};
  link.attributes.set("url", url);
  set_unless_empty(link.attributes, "title", title);
  return link;
}

std::optional<Node> read_image(const XmlNode& image, bool captioned) {
  const auto address = captioned ? read_target(image, {"ac:caption"}) : read_target(image, {});
  if (!address) return std::nullopt;
  return make_image(*address, image.get("ac:alt"), image.get("ac:title"));
}

Attributes shown_attributes(const XmlNode& element) {
  Attributes attributes;
  for (const XmlAttribute& attribute : element.attributes) {
    if (!shows_attribute(element.name, attribute.name)) continue;
    const bool is_default = attribute.name.ends_with("span") && attribute.raw == "1" && element.name.starts_with('t');
    if (!is_default)
      attributes.set(attribute.name == "ac:type" && element.name.starts_with("ac:") ? "layout_type" : attribute.name,
                     attribute.value());
  }
  if (element.name == "td" || element.name == "th")
    set_unless_empty(attributes, "align", alignment_of(element.get("style")));
  return attributes;
}

Node read_emoticon(const XmlNode& emoticon) {
  Node node{Kind::Macro, std::string(kEmoticon), {{"name", emoticon.get("ac:name")}}};
  if (node.attributes.get("name") != kAnyEmoji) return node;
  const std::string shortname = emoticon.get("ac:emoji-shortname");
  const std::string fallback = emoticon.get("ac:emoji-fallback");
  set_unless_empty(node.attributes, "emoji-shortname", shortname);
  if (fallback != shortname) set_unless_empty(node.attributes, "emoji-fallback", fallback);
  const bool coded = shortname.size() > 2 && shortname.front() == ':' && shortname.back() == ':';
  if (!coded || node.attributes.has("emoji-fallback")) return node;
  const std::string code = shortname.substr(1, shortname.size() - 2);
  const bool spellable =
      code.front() != '_' && is_alnum(code.back()) && is_plain_name("x" + replace_all(code, "+", ""));
  return spellable ? Node{Kind::Emoji, code} : node;
}

Node as_emoticon_macro(const Node& node) {
  if (node.kind != Kind::Emoji) return node;
  return {Kind::Macro,
          std::string(kEmoticon),
          {{"name", std::string(kAnyEmoji)}, {"emoji-shortname", ":" + node.text + ":"}}};
}

}  // namespace markproof::confluence
