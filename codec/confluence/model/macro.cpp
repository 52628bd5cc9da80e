#include "codec/confluence/model/macro.hpp"

#include <charconv>

#include "base/text.hpp"
#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

// A key is the name itself or, after an underscore, the name with `.XX` for each byte that a key cannot hold.
std::string key_of(std::string_view name) {
  if (is_plain_key(name) && !name.starts_with('_') && !name.contains(':') && name != "data-markproof")
    return std::string(name);
  std::string key = "_";
  for (const char c : name) {
    key +=
        is_alnum(c) || c == '_' || c == '-' ? std::string(1, c) : fmt::format(".{:02X}", static_cast<unsigned char>(c));
  }
  return key;
}

std::string name_of_key(std::string_view key) {
  if (!key.starts_with('_')) return std::string(key);
  std::string name;
  for (std::size_t at = 1; at < key.size(); ++at) {
    unsigned byte = 0;
    const char* digits = key.data() + at + 1;
    const bool escaped =
        key[at] == '.' && at + 2 < key.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    name += escaped ? static_cast<char>(byte) : key[at];
    at += escaped ? 2 : 0;
  }
  return name;
}

const XmlNode* only_child(const XmlNode& element) {
  const XmlNode* only = nullptr;
  for (const XmlNode& child : element.children()) {
    if (child.is_blank()) continue;
    if (only != nullptr) return nullptr;
    only = &child;
  }
  return only;
}

// The suffix and the value of a parameter that holds markup.
Attribute read_markup(const XmlNode& parameter) {
  if (const XmlNode* only = only_child(parameter); only != nullptr) {
    if (const auto address = read_resource(*only)) return {":resource", to_url(*address)};
    const XmlNode* linked = only->name == "ac:link" ? only_child(*only) : nullptr;
    if (auto address = linked != nullptr ? read_resource(*linked) : std::nullopt) {
      read_host_attributes(*only, *address);
      return {":link", to_url(*address)};
    }
  }
  return {":xml", with_newlines(parameter.inner)};
}

std::string link_xml(const Address& address) {
  std::string out = "<ac:link";
  for (const auto& [name, value] : host_attributes(address)) append_xml_attribute(out, name, value);
  return concat({out, ">", resource_xml(address), "</ac:link>"});
}

// Puts the name under `key`, moving a parameter of that name out of its way.
Attributes with_name(const Call& call, std::string_view key) {
  Attributes attributes{{std::string(key), call.name}};
  for (const auto& [name, value] : call.parameters) attributes.set(name == key ? "_" + name : name, value);
  return attributes;
}

Call without_name(const Attributes& attributes, std::string_view key) {
  Call call{std::string(attributes.get(key))};
  for (const auto& [name, value] : attributes) {
    if (name != key) call.parameters.set(name.starts_with('_') && name.substr(1) == key ? key : name, value);
  }
  return call;
}

bool is_language(std::string_view word) {
  return !word.empty() && !is_one_of(word, {kRawInfo, kMacroContainer, "noformat"}) &&
         std::ranges::all_of(word, [](char c) { return is_alnum(c) || std::string_view("+#._/-").contains(c); });
}

// An info is an optional word, then `key="value"` pairs with XML's escapes.
struct Info {
  std::string word;
  Attributes attributes;
  bool understood = true;
};

Info parse_info(std::string_view text) {
  Info parsed;
  const std::string_view first = text.substr(0, text.find_first_of(" \t"));
  if (!first.contains("=\"")) parsed.word = first;
  std::string_view rest = trim(text.substr(parsed.word.size()));
  if (rest.starts_with('{') && rest.ends_with('}')) rest = trim(rest.substr(1, rest.size() - 2));
  while (!rest.empty() && parsed.understood) {
    const std::size_t open = rest.find("=\"");
    const std::size_t close = open == std::string_view::npos ? open : rest.find('"', open + 2);
    parsed.understood = close != std::string_view::npos && is_plain_key(rest.substr(0, open)) &&
                        parsed.attributes.size() <= kMaxAttributes;
    if (!parsed.understood) break;
    parsed.attributes.set(rest.substr(0, open), XmlAttribute{.raw = rest.substr(open + 2, close - open - 2)}.value());
    rest = trim(rest.substr(close + 1));
  }
  return parsed;
}

Call call_of_info(std::string_view text) {
  Info parsed = parse_info(text);
  if (parsed.word == kMacroContainer) return without_name(parsed.attributes, "name");
  if (parsed.word == "noformat") return {"noformat", std::move(parsed.attributes)};
  Call call{"code"};
  if (!parsed.word.empty()) call.parameters.set("language", parsed.word);
  for (const auto& [key, value] : parsed.attributes) call.parameters.set(key, value);
  return call;
}

}  // namespace

bool is_parameter(const XmlNode& child, const CallSyntax& syntax) {
  return child.name == syntax.parameter_tag || child.name == "ac:default-parameter";
}

std::optional<Attribute> read_parameter(const XmlNode& parameter, const CallSyntax& syntax) {
  const std::string name = parameter.get(syntax.parameter_name);
  if (is_one_of(name, {"breakoutMode", "breakoutWidth", "local-id"})) return std::nullopt;
  if (parameter.holds_only_text()) return Attribute{key_of(name), parameter.text()};
  Attribute markup = read_markup(parameter);
  markup.name.insert(0, key_of(name));
  return markup;
}

std::string parameter_xml(const Attribute& parameter, const CallSyntax& syntax) {
  std::string_view key = parameter.name;
  std::string content = xml_text(parameter.value);
  const std::string_view suffix = key.substr(std::min(key.rfind(':'), key.size()));
  const auto address = is_one_of(suffix, {":link", ":resource"}) ? parse_address(parameter.value) : std::nullopt;
  if (suffix == ":xml" || address) {
    key.remove_suffix(suffix.size());
    content = suffix == ":xml" ? parameter.value : suffix == ":link" ? link_xml(*address) : resource_xml(*address);
  }
  std::string out = concat({"<", syntax.parameter_tag});
  append_xml_attribute(out, syntax.parameter_name, name_of_key(key));
  return concat({out, ">", content, "</", syntax.parameter_tag, ">"});
}

Result<Attributes> canonical_parameters(const Attributes& parameters, const CallSyntax& syntax) {
  if (parameters.size() > kMaxAttributes)
    return fail("a macro has more parameters than the limit of {}", kMaxAttributes);
  Attributes canonical;
  for (const Attribute& parameter : parameters) {
    const std::string source = parameter_xml(parameter, syntax);
    const auto xml = Xml::parse(source);
    if (!xml || xml->only_element() == nullptr) return fail("the parameter {} is not well-formed XML", parameter.name);
    if (const auto shown = read_parameter(*xml->only_element(), syntax)) canonical.set(shown->name, shown->value);
  }
  return canonical;
}

std::optional<Call> read_call(const XmlNode& element, const CallSyntax& syntax) {
  Call call{element.get(syntax.name_attribute)};
  const bool adf = syntax.name_key == kAdfSyntax.name_key;
  std::size_t bodies = 0;
  bool nested = false;
  for (const XmlNode& child : element.children()) {
    if (is_parameter(child, syntax)) {
      const auto parameter = read_parameter(child, syntax);
      if (!parameter) continue;
      if (call.parameters.has(parameter->name) || call.parameters.size() == kMaxAttributes) return std::nullopt;
      call.parameters.set(parameter->name, parameter->value);
    } else if (adf && child.name == "ac:adf-node") {
      nested = true;
    } else if (adf ? child.name == "ac:adf-content"
                   : is_one_of(child.name, {"ac:rich-text-body", "ac:plain-text-body"})) {
      ++bodies;
    } else if (!is_decoration(child)) {
      return std::nullopt;
    }
  }
  if (bodies + (nested ? 1 : 0) > 1) return std::nullopt;
  return call;
}

Node as_container(Call call) {
  if (!is_callout_name(call.name)) return {Kind::Container, std::string(kMacroContainer), with_name(call, "name")};
  return {Kind::Container, std::string(kCalloutPrefix) + call.name, std::move(call.parameters)};
}

Node as_inline_macro(Call call) {
  std::string text = std::string(kMacroPrefix) + call.name;
  if (!is_plain_name(call.name) || is_one_of(text, {kNamedMacro, kRawMacro, kEmoticon, kPlaceholder})) {
    return {Kind::Macro, std::string(kNamedMacro), with_name(call, "name")};
  }
  return {Kind::Macro, std::move(text), std::move(call.parameters)};
}

Node as_code_block(Call call) {
  std::string text;
  if (call.name == "code") {
    // Old pages give the language as the nameless parameter.
    const std::string_view key = call.parameters.has("language") ? "language" : "_";
    if (is_language(call.parameters.get(key))) {
      text = call.parameters.get(key);
      call.parameters.erase(key);
    }
  } else if (call.name == "noformat") {
    text = call.name;
  } else {
    text = kMacroContainer;
    call.parameters = with_name(call, "name");
  }
  std::vector<Attribute> sorted(call.parameters.begin(), call.parameters.end());
  std::ranges::sort(sorted, {}, [](const Attribute& item) {
    return std::pair<bool, std::string_view>(item.name != "name", item.name);
  });
  for (const auto& [key, value] : sorted) append_xml_attribute(text, key, value);
  Node block{Kind::CodeBlock};
  if (!text.empty()) block.attributes.set("info", trim(text));
  return block;
}

Node as_adf_container(const Call& call, std::string_view container) {
  return {Kind::Container, std::string(container), with_name(call, kAdfSyntax.name_key)};
}

Call call_of(const Node& node) {
  if (node.kind == Kind::CodeBlock) return call_of_info(node.attributes.get("info"));
  if (node.text == kMacroContainer || node.text == kNamedMacro) return without_name(node.attributes, "name");
  if (node.text.starts_with(kAdfExtension)) return without_name(node.attributes, kAdfSyntax.name_key);
  const std::string_view prefix = node.kind == Kind::Macro ? kMacroPrefix : kCalloutPrefix;
  return {node.text.substr(node.text.starts_with(prefix) ? prefix.size() : 0), node.attributes};
}

bool is_understood_info(std::string_view info) { return parse_info(info).understood; }

}  // namespace markproof::confluence
