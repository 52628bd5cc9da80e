// Macros and ADF nodes: a name, parameters and at most one body; and how Markdown's nodes carry them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/confluence/xml/xml.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// A parameter is one attribute. Its key is its name, escaped if need be (`_` for the nameless one), and a suffix if
// its value is more than text: `:link` and `:resource` hold an address, `:xml` holds raw XML.
struct Call {
  std::string name;
  Attributes parameters;
};

// The tags of a macro, or of an ADF node.
struct CallSyntax {
  std::string_view name_attribute;
  std::string_view parameter_tag;
  std::string_view parameter_name;
  std::string_view name_key;  // the key under which Markdown shows the name, so that no parameter may have it
};
inline constexpr CallSyntax kMacroSyntax{"ac:name", "ac:parameter", "ac:name", "name"};
inline constexpr CallSyntax kAdfSyntax{"type", "ac:adf-attribute", "key", "type"};

bool is_parameter(const XmlNode& child, const CallSyntax& syntax);
// The parameter as an attribute, or nothing if Markdown does not show it.
std::optional<Attribute> read_parameter(const XmlNode& parameter, const CallSyntax& syntax);
std::string parameter_xml(const Attribute& parameter, const CallSyntax& syntax);
// The parameters as they read back once written: one spelling of each key and address, without hidden ones.
// Fails on XML that is ill-formed.
Result<Attributes> canonical_parameters(const Attributes& parameters, const CallSyntax& syntax);

// Nothing if the element has children that a call cannot hold, or a parameter twice.
std::optional<Call> read_call(const XmlNode& element, const CallSyntax& syntax);

// A macro as each kind of node, without content; an ADF node as a container; and the call that such a node stands for.
Node as_container(Call call);
Node as_inline_macro(Call call);
Node as_code_block(Call call);
Node as_adf_container(const Call& call, std::string_view container);
Call call_of(const Node& node);
// Whether a code block's info says only what call_of understands.
bool is_understood_info(std::string_view info);

}  // namespace markproof::confluence
