// What an element that gumbo parsed stands for in a view.
#pragma once

#include <gumbo.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "jobs/reference/settings/choices.hpp"

namespace markproof::reference {

// A parser drops a tag that the input leaves open, with all that follows it. This ends such a tag, wherever in it.
inline constexpr std::string_view kEndOfInput = "\n\u2E1E\"'>";
// A text, comment or attribute, without what it took in of kEndOfInput.
std::string_view before_end_of_input(std::string_view text);

struct Element {
  enum class Role : std::uint8_t {
    Nothing,   // it is left out, with its contents
    Wrapper,   // only its contents count
    Mark,      // `name` is one of kMarkTags
    Holder,    // it opens and closes
    Verbatim,  // likewise, and its text counts as it is
    Leaf,
    OpenBox,
    TickedBox,
  };
  Role role = Role::Holder;
  std::string name;
  std::string attributes;  // sorted, and each with a space before it
  std::string info;        // what follows the language of a code block
};

Element element_of(const GumboNode& node, const Choices& choices);

}  // namespace markproof::reference
