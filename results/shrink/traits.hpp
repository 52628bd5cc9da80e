// What a source holds beyond plain words. The traits of a source that cannot be shrunk are its fault's trigger.
#pragma once

#include <map>
#include <string>

#include "codec/document/node.hpp"

namespace markproof::shrink {

// Where in a node a character stands.
enum class Slot : std::uint8_t { Text, Code, Html, Url, Title, Label, Info };

struct Trait {
  // From the most general to the most particular.
  enum class Type : std::uint8_t {
    Sibling,    // a paragraph, item, row or cell that is not alone
    Construct,  // a node of any other kind but text
    Tag,        // the element or attribute `name` of a page
    Option,     // the attribute `name` of a node, with other than its plain value
    Empty,      // a node with nothing in it
    Character,  // `name`, which is no ASCII letter; "1" stands for any digit
  };
  Type type = Type::Construct;
  Kind kind = Kind::Document;  // of the node; unset for a character
  Slot slot = Slot::Text;      // of a character
  std::string name;
  auto operator<=>(const Trait&) const = default;
};

// How many there are of each. A character counts once.
using Traits = std::map<Trait, unsigned>;

Traits traits_of(const Node& document);
void add_characters(Traits& traits, std::string_view text, Slot slot);
bool holds_all(const Traits& whole, const Traits& part);

// The traits that the node has by itself, characters aside.
std::vector<Trait> own_traits(const Node& node, bool alone);

// The slot of a node's text, and of an attribute if it holds free text.
Slot slot_of(Kind kind);
std::optional<Slot> slot_of(std::string_view attribute);

// The UTF-8 characters of a text.
std::vector<std::string_view> characters_of(std::string_view text);

}  // namespace markproof::shrink
