// Lowers the text of a block.
#include "base/text.hpp"
#include "codec/confluence/lower/html.hpp"
#include "codec/confluence/lower/lowering.hpp"
#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/fragments.hpp"
#include "codec/confluence/write/fragments.hpp"
#include "codec/markdown/syntax/labels.hpp"

namespace markproof::confluence {

namespace {

// How mdd spells inline XML.
constexpr std::string_view kEncodedPrefix = "confluence-raw:";

std::string decode_base64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  unsigned held = 0;
  unsigned bits = 0;
  for (const char c : text.substr(0, text.find('='))) {
    held = (held << 6U) | (kDigits.find(c == '-' ? '+' : c == '_' ? '/' : c) & 63U);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(held >> bits);
  }
  return bytes;
}

void resolve_reference(Node& node, const Lowering& lowering) {
  const auto found = lowering.definitions.find(markdown::label_key(node));
  node.kind = node.kind == Kind::LinkReference ? Kind::Link : Kind::Image;
  node.attributes = found != lowering.definitions.end() ? found->second : Attributes();
  node.attributes.erase("label");
}

Node footnote_link(const Node& reference) {
  Node link = make_link(to_url({"anchor", footnote_anchor(reference)}), "");
  append_text(link.children, reference.attributes.get("label"));
  return {Kind::Span, "sup", {}, {std::move(link)}};
}

void lower_link(Node& link) {
  std::string url(link.attributes.get("url"));
  if (auto address = parse_address(url)) {
    address->parameters.erase("alt");
    url = to_url(*address);
  }
  link.attributes = make_link(url, link.attributes.get("title")).attributes;
}

// mdd repeats some of an image's parameters as its title: "width=40 align=center".
bool repeats_parameters(std::string_view title, std::string_view url) {
  const std::string_view first = title.substr(0, title.find(' '));
  return first.contains('=') && url.contains(fmt::format(";{}", first));
}

void lower_image(Node& image, const Lowering& lowering) {
  const std::string url(image.attributes.get("url"));
  const std::string_view title = image.attributes.get("title");
  Address address = parse_address(url).value_or(Address{"image-url", url});
  address.parameters.erase("alt");
  if (std::ranges::count(image.children, Kind::Text, &Node::kind) != std::ssize(image.children)) {
    lowering.raise(EventKind::Rewritten, "the description of an image becomes plain text");
  }
  image = make_image(address, plain_text(image.children), repeats_parameters(title, url) ? "" : title);
}

Result<> lower_macro(Node& macro, const Lowering& lowering) {
  if (macro.text.starts_with(kEncodedPrefix)) {
    macro = {
        Kind::Macro, std::string(kRawMacro), {{"source", decode_base64(macro.text.substr(kEncodedPrefix.size()))}}};
  }
  if (macro.text == kRawMacro) {
    const auto xml = Xml::parse(macro.attributes.get("source"));
    if (!xml) return lowering.refuse("in the XML of an inline macro, " + xml.error().message);
  } else if (macro.text != kEmoticon && macro.text != kPlaceholder) {
    macro = as_inline_macro(TRY(lowering.canonical_call(macro)));
  }
  return {};
}

Result<> lower_inline(Node& node, Lowering& lowering) {
  TRY(lowering.check_characters(node));
  if (node.kind == Kind::Text) return {};
  if (node.kind == Kind::LinkReference || node.kind == Kind::ImageReference) {
    resolve_reference(node, lowering);
    TRY(lowering.check_characters(node));
  }
  if (!node.children.empty()) TRY(lower_inlines(node.children, false, lowering));
  switch (node.kind) {
    case Kind::Link: lower_link(node); break;
    case Kind::Image: lower_image(node, lowering); break;
    case Kind::Macro: return lower_macro(node, lowering);
    case Kind::FootnoteReference: node = footnote_link(node); break;
    case Kind::Math:
      lowering.raise(EventKind::Math, "math becomes code");
      node = {Kind::Code, std::move(node.text)};
      break;
    case Kind::Span:
      if (const Kind kind = mark_kind(node.text); is_emphasis(kind) && node.attributes.empty())
        node = {kind, "", {}, std::move(node.children)};
      break;
    default: break;
  }
  return {};
}

// What stands for any XML at all means what that XML is read as.
bool is_free_form(const Node& node) {
  switch (node.kind) {
    case Kind::Html:
    case Kind::Emoji: return true;
    case Kind::Code: return node.text.empty();
    case Kind::Macro: return is_one_of(node.text, {kRawMacro, kEmoticon, kPlaceholder});
    case Kind::Span:
      return mark_kind(node.text) != Kind::Span || (node.text == "span" && !node.attributes.has("style")) ||
             !std::ranges::all_of(node.attributes,
                                  [&](const Attribute& given) { return shows_attribute(node.text, given.name); });
    default: return false;
  }
}

Result<> reread_inlines(std::vector<Node>& inlines, bool whole_line, const Lowering& lowering) {
  HtmlTidier tidier(inlines);
  for (const Node& node : inlines) {
    std::string xml;
    if (node.kind != Kind::Html) write_inlines(xml, {&node, 1});
    node.kind == Kind::Html ? tidier.add_html(node.text) : tidier.add_xml(xml);
  }
  // The empty span keeps a leading U+FEFF from being taken for a byte order mark.
  const std::string source = "<span/>" + tidier.finish();
  const auto xml = Xml::parse(source);
  if (!xml) return lowering.refuse("in inline HTML, " + xml.error().message);
  Events met;
  Fallbacks fallbacks(source, &met);
  std::vector<Node> read = read_inlines(xml->root().children(), whole_line, fallbacks);
  if (value_digest(read) == value_digest(inlines)) return {};
  lowering.raise(EventKind::Html, "inline HTML or XML is rewritten as Confluence holds it");
  lowering.raise_all(met);
  inlines = std::move(read);
  return {};
}

}  // namespace

void Lowering::raise(EventKind kind, std::string message) const {
  if (events != nullptr) events->push_back({kind, line, std::move(message)});
}

void Lowering::raise_all(const Events& fallbacks) const {
  for (const Event& event : fallbacks) raise(event.kind, event.message);
}

std::unexpected<Error> Lowering::refuse(std::string_view cause) const {
  return line > 0 ? fail("line {}: {}", line, cause) : fail("{}", cause);
}

Result<> Lowering::check_characters(const Node& node) const {
  const auto check = [&](std::string_view text) -> Result<> {
    const std::size_t at = find_forbidden_character(text);
    if (at == std::string_view::npos) return {};
    return refuse(fmt::format("storage cannot hold the character {}", character_name(text.substr(at))));
  };
  for (const Attribute& attribute : node.attributes) TRY(check(attribute.value));
  return check(node.text);
}

Result<Call> Lowering::canonical_call(const Node& node, const CallSyntax& syntax) const {
  Call call = call_of(node);
  auto parameters = canonical_parameters(call.parameters, syntax);
  if (!parameters) return refuse(parameters.error().message);
  call.parameters = *std::move(parameters);
  return call;
}

Result<> lower_inlines(std::vector<Node>& inlines, bool whole_line, Lowering& lowering) {
  for (std::size_t at = 0; at < inlines.size(); ++at) {
    if (at + 1 < inlines.size() && is_old_raw_inline(inlines[at], inlines[at + 1])) {
      inlines[at] = {Kind::Macro, std::string(kRawMacro), {{"source", std::move(inlines[at].text)}}};
      inlines[at + 1].text.erase(0, kOldRawMark.size());
    }
    TRY(lower_inline(inlines[at], lowering));
  }
  normalise_inlines(inlines, whole_line);
  if (std::ranges::none_of(inlines, is_free_form)) return {};
  return reread_inlines(inlines, whole_line, lowering);
}

std::string footnote_anchor(const Node& footnote) {
  return "footnote-" + ascii_lower(footnote.attributes.get("label"));
}

}  // namespace markproof::confluence
