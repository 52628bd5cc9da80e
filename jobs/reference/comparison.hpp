// What the reference readings say of a codec's output. A difference counts only where both readings bear it out, and
// a spot on which they part excuses nothing around it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "codec/document/node.hpp"
#include "jobs/dialect/dialect.hpp"
#include "jobs/reference/change.hpp"

namespace markproof::reference {

struct Alike {};

// Why something that differs could not be judged.
enum class Doubt : std::uint8_t {
  Disputed,    // the readings part there
  TooDeep,     // the source nests deeper than a view may
  Extension,   // its syntax has no agreed HTML
  Sanitised,   // the job lets the renderer choose how to show it
  NoSpelling,  // Markdown cannot spell that part of a generated document
};
inline constexpr std::array<std::string_view, 5> kDoubtNames{"disputed", "too_deep", "extension", "sanitised",
                                                             "no_spelling"};

struct Unlike {
  Change change;  // the first that counts
  Harm harm = Harm::Content;
  View expected;
  View actual;
};

using Comparison = std::variant<Alike, Doubt, Unlike>;

// Whether two texts mean the same.
Comparison compare_meaning(std::string_view source, std::string_view saved, Dialect dialect);

// Whether the HTML is what the source means.
Comparison compare_rendering(std::string_view source, std::string_view html, Dialect dialect, const Choices& choices);

// The view on which the readings agree. Nothing if they part anywhere, or if a renderer has a choice of what to show.
std::optional<View> agreed_view(std::string_view source, Dialect dialect, const Choices& choices);

// Whether the text means the document, spacing aside.
Comparison compare_with_document(const Node& document, std::string_view saved, Dialect dialect);

}  // namespace markproof::reference
