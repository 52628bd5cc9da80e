#include "codec/confluence/write/tags.hpp"

#include <functional>
#include <optional>

#include "base/text.hpp"
#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/structure.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/fragments.hpp"

namespace markproof::confluence {

namespace {

// Whether an attribute of the prior element goes, unless it is given anew.
using Drops = std::function<bool(const XmlAttribute&)>;

std::string open_tag(std::string_view tag, const Attributes& given, Prior prior, const Drops& drops) {
  std::string out = "<";
  out += tag;
  const auto former = prior.element != nullptr ? prior.element->attributes : std::span<const XmlAttribute>();
  std::vector<XmlAttribute> hidden;
  for (const XmlAttribute& attribute : former) {
    const std::string* value = given.find(attribute.name);
    if (value == nullptr && drops(attribute)) continue;
    if (!prior.exact) {
      if (value == nullptr) hidden.push_back(attribute);
    } else if (value == nullptr || *value == attribute.value()) {
      out += attribute.source;
    } else {
      append_xml_attribute(out, attribute.name, *value);
    }
  }
  for (const auto& [name, value] : given) {
    const bool written = prior.exact && prior.element != nullptr && prior.element->find(name) != nullptr;
    if (!written && is_xml_name(name)) append_xml_attribute(out, name, value);
  }
  std::ranges::sort(hidden, {}, &XmlAttribute::name);
  for (const XmlAttribute& attribute : hidden) append_xml_attribute(out, attribute.name, attribute.value());
  return out;
}

bool drops_none(const XmlAttribute& /*attribute*/) { return false; }

Tags enclose(std::string start, std::string_view tag, bool filled) {
  if (!filled) return {std::move(start) + " />", ""};
  return {std::move(start) + ">", concat({"</", tag, ">"})};
}

Prior if_named(Prior prior, std::initializer_list<std::string_view> names) {
  if (prior.element != nullptr && !is_one_of(prior.element->name, names)) prior.element = nullptr;
  return prior;
}

Prior child_of(Prior prior, std::string_view tag) {
  return {prior.element != nullptr ? prior.element->child(tag) : nullptr, prior.exact};
}

std::string kept(const XmlNode& part, bool exact) {
  if (exact) return std::string(part.source);
  return part.is_blank() ? "" : canonical_xml(part);
}

// An element that has parts, such as a macro's parameters, and one slot for its content.
struct Assembly {
  std::string_view tag;
  std::string start;
  std::string added;        // the parts that the prior element lacks
  const XmlNode* old_slot;  // the prior element's
  Tags slot;                // empty for none
  // What takes the place of a prior part; nothing if it stays.
  std::function<std::optional<std::string>(const XmlNode&)> revise;
};

Tags assemble(Assembly parts, Prior prior) {
  Tags tags{parts.start + ">", ""};
  std::string* out = &tags.head;
  const auto place_slot = [&] {
    tags.head += parts.added + parts.slot.head;
    tags.tail = parts.slot.tail;
    if (!tags.tail.empty()) out = &tags.tail;
  };
  for (const XmlNode& part : prior.element != nullptr ? prior.element->children() : XmlNodes()) {
    if (&part == parts.old_slot) {
      place_slot();
    } else {
      const std::optional<std::string> revised = parts.revise(part);
      *out += revised ? *revised : kept(part, prior.exact);
    }
  }
  if (parts.old_slot == nullptr) place_slot();
  if (tags.tail.empty() && tags.head.size() == parts.start.size() + 1) return enclose(parts.start, parts.tag, false);
  *out += concat({"</", parts.tag, ">"});
  return tags;
}

Tags slot_tags(std::string_view tag, Prior parent, bool filled) {
  return enclose(open_tag(tag, {}, child_of(parent, tag), drops_none), tag, filled);
}

const XmlNode* first_child_named(Prior prior, std::initializer_list<std::string_view> names) {
  if (prior.element == nullptr) return nullptr;
  const XmlNodes children = prior.element->children();
  const auto found = std::ranges::find_if(children, [&](const XmlNode& child) { return is_one_of(child.name, names); });
  return found == children.end() ? nullptr : &*found;
}

Tags plain_tags(std::string_view tag, const Attributes& given, Prior prior, bool filled) {
  return enclose(start_tag(tag, given, prior), tag, filled);
}

// A macro or an ADF node. Parameters that were there keep their places, unless the spelling is to be canonical.
Tags call_tags(std::string_view tag, const Call& call, const CallSyntax& syntax, Prior prior, Tags slot) {
  Attributes given{{std::string(syntax.name_attribute), call.name}};
  if (prior.element == nullptr && is_macro_tag(tag)) given.set("ac:schema-version", "1");
  Attributes former;
  for (const XmlNode& part : prior.element != nullptr && prior.exact ? prior.element->children() : XmlNodes()) {
    const auto parameter = is_parameter(part, syntax) ? read_parameter(part, syntax) : std::nullopt;
    if (parameter) former.set(parameter->name, parameter->value);
  }
  std::string added;
  for (const Attribute& parameter : call.parameters) {
    if (!former.has(parameter.name)) added += parameter_xml(parameter, syntax);
  }
  const auto revise = [&](const XmlNode& part) -> std::optional<std::string> {
    const auto parameter = is_parameter(part, syntax) ? read_parameter(part, syntax) : std::nullopt;
    if (!parameter) return std::nullopt;
    const std::string* value = call.parameters.find(parameter->name);
    if (value == nullptr || !prior.exact) return "";
    if (*value == parameter->value) return std::nullopt;
    return parameter_xml({parameter->name, *value}, syntax);
  };
  const XmlNode* old_slot = first_child_named(prior, {"ac:rich-text-body", "ac:plain-text-body", "ac:adf-content"});
  return assemble({tag, open_tag(tag, given, prior, drops_none), std::move(added), old_slot, std::move(slot), revise},
                  prior);
}

Tags macro_tags(const Node& node, Prior prior, bool filled) {
  prior = if_named(prior, {"ac:structured-macro", "ac:macro"});
  const Call call = call_of(node);
  const std::string_view body = node.kind == Kind::CodeBlock ? "ac:plain-text-body" : "ac:rich-text-body";
  const bool needs_body = node.kind == Kind::Container && (is_callout_name(call.name) || call.name == "expand");
  const bool has_body = filled || needs_body || child_of(prior, body).element != nullptr;
  return call_tags(prior.element != nullptr ? prior.element->name : "ac:structured-macro", call, kMacroSyntax, prior,
                   has_body ? slot_tags(body, prior, filled) : Tags());
}

// A `pre` stays one for as long as it has no more to say than its language.
Tags code_tags(const Node& block, Prior prior) {
  const Call call = call_of(block);
  const bool fits_pre = call.name == "code" && call.parameters.size() == (call.parameters.has("language") ? 1 : 0);
  if (!fits_pre || if_named(prior, {"pre"}).element == nullptr) return macro_tags(block, prior, true);
  const Drops language = [](const XmlAttribute& attribute) {
    return attribute.name == "class" && attribute.value().starts_with(kLanguageClass);
  };
  Tags tags = enclose(open_tag("pre", {}, prior, language), "pre", true);
  const Prior code = if_named({&code_body_of(*prior.element), prior.exact}, {"code"});
  if (code.element == nullptr && call.parameters.empty()) return tags;
  Attributes given;
  if (!call.parameters.empty()) given.set("class", concat({kLanguageClass, call.parameters.get("language")}));
  return {tags.head + open_tag("code", given, code, language) + ">", "</code>" + tags.tail};
}

Tags adf_node_tags(const Node& container, Prior prior, bool filled) {
  prior = if_named(prior, {"ac:adf-node"});
  const Call call = call_of(container);
  if (!filled || !holds_adf_nodes(container)) {
    const bool has_content = filled || child_of(prior, "ac:adf-content").element != nullptr;
    return call_tags("ac:adf-node", call, kAdfSyntax, prior,
                     has_content ? slot_tags("ac:adf-content", prior, filled) : Tags());
  }
  // Nested nodes stand in no slot. This one marks their place, and is taken out again.
  Tags tags = call_tags("ac:adf-node", call, kAdfSyntax, prior, {"", " "});
  tags.tail.erase(0, 1);
  return tags;
}

const XmlNode* resource_of(Prior prior) {
  for (const XmlNode& part : prior.element != nullptr ? prior.element->children() : XmlNodes()) {
    if (part.name.starts_with("ri:")) return &part;
  }
  return nullptr;
}

// Another resource has another version, but the link keeps its id.
std::string replaced_resource(const XmlNode& former, const Address& address) {
  std::string resource = resource_xml(address);
  if (const XmlAttribute* id = former.find("ri:local-id"); id != nullptr && !resource.empty()) {
    resource.insert(resource.find_first_of(" >"), id->source);
  }
  return resource;
}

// An `ac:link` or `ac:image`. What Confluence derives from something that has changed would now be wrong, and goes.
Tags host_tags(std::string_view tag, const Address& address, Attributes given, Prior prior, Tags slot) {
  const XmlNode* resource = resource_of(prior);
  Address wanted = resource_part(address);
  const bool same = resource != nullptr && read_resource(*resource) == wanted;
  for (const auto& [name, value] : host_attributes(address)) given.set(name, value);
  const auto changed = [&](std::string_view name) { return prior.element->get(name) != given.get(name); };
  const Drops drops = [&](const XmlAttribute& attribute) {
    const std::string_view name = attribute.name;
    if (name.starts_with("ac:original-")) return !same || shows_host_attribute(name);
    if (name == "ac:layout") return changed("ac:align");
    if (name == "ac:custom-width") return changed("ac:width") && (attribute.raw != "true" || !given.has("ac:width"));
    const bool title = tag == "ac:image" ? name == "ac:alt" || name == "ac:title" : name == "ac:tooltip";
    return title || shows_host_attribute(name);
  };
  const auto revise = [&](const XmlNode& part) -> std::optional<std::string> {
    if (&part != resource || same) return std::nullopt;
    return replaced_resource(part, wanted);
  };
  const XmlNode* old_slot = first_child_named(prior, {"ac:link-body", "ac:plain-text-link-body"});
  return assemble({tag, open_tag(tag, given, prior, drops), resource == nullptr ? resource_xml(wanted) : "", old_slot,
                   std::move(slot), revise},
                  prior);
}

Attributes if_given(std::initializer_list<Attribute> attributes) {
  Attributes given;
  for (const auto& [name, value] : attributes) {
    if (!value.empty()) given.set(name, value);
  }
  return given;
}

Tags link_tags(const Node& link, Prior prior, bool filled) {
  const std::string url(link.attributes.get("url"));
  const std::string title(link.attributes.get("title"));
  const auto address = parse_address(url);
  if (!address) return plain_tags("a", if_given({{"href", url}, {"title", title}}), if_named(prior, {"a"}), true);
  prior = if_named(prior, {"ac:link"});
  const bool plain = child_of(prior, "ac:plain-text-link-body").element != nullptr && link.children.size() == 1 &&
                     link.children.front().kind == Kind::Text;
  return host_tags("ac:link", *address, if_given({{"ac:tooltip", title}}), prior,
                   filled ? slot_tags(plain ? "ac:plain-text-link-body" : "ac:link-body", prior, true) : Tags());
}

Tags image_tags(const Node& image, Prior prior) {
  const std::string url(image.attributes.get("url"));
  const std::string title(image.attributes.get("title"));
  const std::string alt = image.children.empty() ? "" : image.children.front().text;
  const Address address = parse_address(url).value_or(Address{"image-url", url});
  const bool fits_img =
      address.scheme == "image-url" && std::ranges::all_of(address.parameters, [](const auto& parameter) {
        return parameter.first == "width" || parameter.first == "height";
      });
  if (!fits_img || if_named(prior, {"img"}).element == nullptr) {
    return host_tags("ac:image", address, if_given({{"ac:alt", alt}, {"ac:title", title}}),
                     if_named(prior, {"ac:image"}), {});
  }
  Attributes given = if_given({{"src", address.target}, {"alt", alt}, {"title", title}});
  for (const auto& [key, value] : address.parameters) given.set(key, value);
  const Drops shown = [](const XmlAttribute& old) {
    return is_one_of(old.name, {"src", "alt", "title", "width", "height"});
  };
  return enclose(open_tag("img", given, prior, shown), "img", false);
}

// Confluence's id for a Unicode emoji is its code points.
std::string emoji_id(std::string_view emoji) {
  std::string id;
  if (emoji.empty() || static_cast<unsigned char>(emoji.front()) < 0x80) return id;
  for (std::size_t at = 0; at < emoji.size(); ++at) {
    if (!is_continuation(emoji[at]))
      id += (id.empty() ? "" : "-") + ascii_lower(character_name(emoji.substr(at)).substr(2));
  }
  return id;
}

Tags emoticon_tags(const Node& node, Prior prior) {
  prior = if_named(prior, {"ac:emoticon"});
  const Node macro = as_emoticon_macro(node);
  if (prior.element != nullptr && as_emoticon_macro(read_emoticon(*prior.element)) == macro)
    return {kept(*prior.element, prior.exact), ""};
  Attributes given;
  for (const auto& [key, value] : macro.attributes) given.set("ac:" + key, value);
  if (const std::string id = emoji_id(given.get("ac:emoji-fallback")); !id.empty()) given.set("ac:emoji-id", id);
  const Drops pictured = [](const XmlAttribute& attribute) { return attribute.name.starts_with("ac:emoji-"); };
  return enclose(open_tag("ac:emoticon", given, prior, pictured), "ac:emoticon", false);
}

Tags inline_macro_tags(const Node& macro, Prior prior) {
  if (macro.text == kEmoticon) return emoticon_tags(macro, prior);
  if (macro.text != kPlaceholder) return macro_tags(macro, prior, false);
  const Tags tags = plain_tags("ac:placeholder", {}, if_named(prior, {"ac:placeholder"}), true);
  return {tags.head + xml_text(macro.attributes.get("content")) + tags.tail, ""};
}

Tags container_tags(const Node& container, Prior prior, bool filled) {
  if (container.text == kAdfNode) return adf_node_tags(container, prior, filled);
  if (container.text == kFigure) return plain_tags("ac:caption", {}, if_named(prior, {"ac:caption"}), filled);
  if (!is_layout_name(container.text)) return macro_tags(container, prior, filled);
  Attributes given;
  if (const std::string* type = container.attributes.find("layout_type")) given.set("ac:type", *type);
  return plain_tags("ac:" + container.text, given, prior, filled);
}

Tags list_tags(const Node& list, Prior prior, bool filled) {
  if (is_task_list(list)) return plain_tags("ac:task-list", {}, if_named(prior, {"ac:task-list"}), filled);
  prior = if_named(prior, {"ul", "ol"});
  const std::string start(list.attributes.get("start"));
  const bool spelled = prior.exact && prior.element != nullptr && prior.element->find("start") != nullptr;
  const Attributes given = if_given({{"start", start != "1" || spelled ? start : ""}});
  return plain_tags(start.empty() ? "ul" : "ol", given, prior, filled);
}

Tags element_tags(const Node& element, Prior prior, bool filled) {
  if (!is_cell_element(element) || alignment_of(concat({"text-align:", element.attributes.get("align")})).empty()) {
    return plain_tags(element.text, element.attributes, prior, filled);
  }
  Attributes given = element.attributes;
  if (!given.has("style")) given.set("style", concat({"text-align: ", given.get("align"), ";"}));
  given.erase("align");
  return plain_tags(element.text, given, prior, filled);
}

// `<b>` stays `<b>` where spelling is kept.
Tags mark_tags(Kind kind, std::string_view tag, Prior prior) {
  if (prior.element != nullptr && mark_kind(prior.element->name) != kind) prior.element = nullptr;
  return plain_tags(prior.exact && prior.element != nullptr ? prior.element->name : tag, {}, prior, true);
}

}  // namespace

std::string start_tag(std::string_view tag, const Attributes& given, Prior prior) {
  return open_tag(tag, given, prior, [&](const XmlAttribute& attribute) {
    const bool aligns =
        (tag == "td" || tag == "th") && attribute.name == "style" && !alignment_of(attribute.value()).empty();
    return aligns || shows_attribute(tag, attribute.name) || shows_attribute(prior.element->name, attribute.name);
  });
}

Tags tags_of(const Node& node, Prior prior, bool filled) {
  switch (node.kind) {
    case Kind::Paragraph: return plain_tags("p", {}, prior, filled);
    case Kind::Heading: return plain_tags(concat({"h", node.attributes.get("level")}), {}, prior, filled);
    case Kind::ThematicBreak: return plain_tags("hr", {}, prior, false);
    case Kind::Quote: return plain_tags("blockquote", {}, prior, filled);
    case Kind::List: return list_tags(node, prior, filled);
    case Kind::Item: return plain_tags("li", {}, if_named(prior, {"li"}), filled);
    case Kind::CodeBlock: return code_tags(node, prior);
    case Kind::Container: return container_tags(node, prior, filled);
    case Kind::Element:
      return element_tags(node, prior.element != nullptr && prior.element->name.starts_with("ac:") ? Prior() : prior,
                          filled);
    case Kind::Emphasis: return mark_tags(node.kind, "em", prior);
    case Kind::Strong: return mark_tags(node.kind, "strong", prior);
    case Kind::Strikethrough: return mark_tags(node.kind, "s", prior);
    case Kind::Code: return mark_tags(node.kind, "code", prior);
    case Kind::Span:
      if (node.text == "tt") return mark_tags(Kind::Code, "code", prior);
      return plain_tags(node.text, node.attributes, if_named(prior, {node.text}), filled);
    case Kind::Break: return plain_tags("br", {}, if_named(prior, {"br"}), false);
    case Kind::Link: return link_tags(node, prior, filled);
    case Kind::Image: return image_tags(node, prior);
    case Kind::Emoji: return emoticon_tags(node, prior);
    case Kind::Macro: return inline_macro_tags(node, prior);
    default: return {};
  }
}

Tags task_tags(const Node& item, Prior prior, bool filled, std::string_view new_id) {
  prior = if_named(prior, {"ac:task"});
  const std::string status = concat(
      {"<ac:task-status>", item.attributes.get("checked") == "true" ? "complete" : "incomplete", "</ac:task-status>"});
  std::string added;
  if (prior.element == nullptr)
    added = (new_id.empty() ? "" : concat({"<ac:task-id>", new_id, "</ac:task-id>"})) + status;
  const auto revise = [&](const XmlNode& part) {
    return part.name == "ac:task-status" ? std::optional(status) : std::nullopt;
  };
  return assemble({"ac:task", open_tag("ac:task", {}, prior, drops_none), std::move(added),
                   child_of(prior, "ac:task-body").element, slot_tags("ac:task-body", prior, filled), revise},
                  prior);
}

Tags extension_tags(const Node& container, Prior prior, bool filled, std::string_view fallback) {
  constexpr std::string_view kTag = "ac:adf-extension";
  prior = if_named(prior, {kTag});
  const Prior node = child_of(prior, "ac:adf-node");
  const std::string copy = fallback.empty() ? "" : concat({"<ac:adf-fallback>", fallback, "</ac:adf-fallback>"});
  // Without content, the fallback is all that says what the node is. With content, it follows the node.
  const bool renews = filled || child_of(node, "ac:adf-content").element != nullptr;
  const auto revise = [&](const XmlNode& part) {
    return part.name == "ac:adf-fallback" && renews ? std::optional<std::string>("") : std::nullopt;
  };
  Tags inner = adf_node_tags(container, node, filled);
  if (filled) inner.tail += copy;
  return assemble({kTag, open_tag(kTag, {}, prior, drops_none), "", node.element, std::move(inner), revise}, prior);
}

bool takes_cdata(std::string_view tail) { return tail.starts_with("</ac:plain-text-"); }

}  // namespace markproof::confluence
