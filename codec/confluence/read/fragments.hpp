// The parts of the storage reader, for the writer and for `lower`, which read fragments.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/events.hpp"
#include "codec/confluence/xml/xml.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// Raises the events of one source, whose nodes come in order.
class Fallbacks {
 public:
  Fallbacks() = default;
  Fallbacks(std::string_view source, Events* events) : counted_(source.data()), events_(events) {}

  void raise(EventKind kind, const XmlNode& node);

 private:
  const char* counted_ = nullptr;
  std::uint32_t line_ = 1;
  Events* events_ = nullptr;
};

// What each stretch of a block's source was read as, in order.
struct Mark {
  enum class Type : std::uint8_t {
    Text,
    Open,         // the start tag of an inline that holds text
    Close,        // its end tag
    Leaf,         // a whole inline: an image, a macro, a link with its body...
    HiddenOpen,   // the start tag of a wrapper that Markdown does not show, such as a comment's anchor
    HiddenClose,  // its end tag
    Void,         // a tag of emphasis around nothing but whitespace
  };
  Type type = Type::Text;
  std::string_view source;
  const XmlNode* element = nullptr;
};
using Trace = std::vector<Mark>;

std::vector<Node> read_inlines(XmlNodes nodes, bool whole_line, Fallbacks& fallbacks, Trace* trace = nullptr);

Node make_link(std::string_view url, std::string_view title);
Node make_image(const Address& address, std::string_view description, std::string_view title);

// An `ac:image`; with `captioned`, apart from its caption.
std::optional<Node> read_image(const XmlNode& image, bool captioned = false);

// The attributes of a plain element that Markdown shows.
Attributes shown_attributes(const XmlNode& element);
// The same for an `ac:emoticon`, whose node is an Emoji or a Macro.
Node read_emoticon(const XmlNode& emoticon);
// Either as a Macro.
Node as_emoticon_macro(const Node& node);

// A Document with its tables unfolded, and not settled.
Node read_unfolded(const Xml& xml, Fallbacks& fallbacks);

// As `read`, but no style is shown. That is the page as Markdown without a record knows it.
Result<Node> read_without_styles(std::string_view storage);

}  // namespace markproof::confluence
