// What a reader sees while a source arrives one character at a time.
#pragma once

#include "jobs/rules/preview/previewer.hpp"

namespace markproof {

// Whether the source has nothing left open or unused, and no reference, HTML or entity. Only then is it clear what a
// preview should have shown on the way.
bool uses_every_marker(std::string_view source, const Job& job);

struct Film {
  struct Still {
    std::string_view prefix;
    const reference::View* view = nullptr;
  };

  std::size_t at = 0;  // of the case, in the trial
  // The source, with repeated letters replaced by unused ones where that changes no markup, so that a letter can be
  // followed from one still to the next.
  std::string_view text;
  bool uses_every_marker = false;
  std::vector<Still> stills;                // one for each prefix whose preview succeeded
  const reference::View* ending = nullptr;  // of the strict parse; null unless every marker is used
};

// The films of a trial's sources, for each of the codec's ways of streaming. Sources share the previews of a prefix.
struct Films {
  static Result<Films> make(Trial& trial);

  struct Reel {
    Previewer previewer;
    std::vector<Outcome<reference::View>> previews;
    std::vector<Outcome<reference::View>> endings;
    std::vector<Film> films;
  };

  std::vector<std::string> texts;  // one for each of the trial's sources
  std::vector<Reel> reels;
};

// A rule's check that looks at each film by itself.
template <void (*judge_film)(Trial&, const Film&)>
Result<> check_each_film(Trial& trial) {
  for (const Films::Reel& reel : TRY(trial.step<Films>())->reels) {
    for (const Film& film : reel.films) judge_film(trial, film);
  }
  return {};
}

// Reports the failure as being at that still.
void report_at(Trial& trial, const Film& film, const Film::Still& still, Failure failure);

}  // namespace markproof
