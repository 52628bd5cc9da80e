// Sources with a finished paragraph after them. Nothing in such a text can change any more, so it needs no repair.
#pragma once

#include "jobs/rules/preview/previewer.hpp"

namespace markproof {

inline constexpr std::string_view kSettlingText = "\n\nz\n\n";

// Whether the settling text is a paragraph of its own in a rendering, and so was not taken into an open block.
bool is_settled(const reference::View& view);

// The trial's sources with the settling text, as each of the codec's ways of streaming shows them.
struct SettledTexts {
  static Result<SettledTexts> make(Trial& trial);

  // The cases for which no call failed.
  struct Shown {
    Previewer previewer;
    std::vector<std::size_t> positions;  // in the trial
    std::vector<Outcome<Frame>> previews;
    std::vector<Outcome<Frame>> finished;  // the previews, where the codec has no strict parse
    bool has_strict_parse = true;
  };

  std::vector<std::string> texts;  // one for each of the trial's sources
  std::vector<Shown> styles;
};

}  // namespace markproof
