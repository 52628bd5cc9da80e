// markdown-preview-flashes: no letter changes its look, or vanishes, and then changes back.
//
// A look is the elements above a letter, paragraphs aside. One change, as when a paragraph turns out to be a heading,
// is no flash.
#include "base/text.hpp"
#include "jobs/rules/preview/film.hpp"

namespace markproof {

extern const Rule kPreviewFlashes;

namespace {

using Look = std::optional<std::string>;  // nothing while the letter does not show

// The looks that one letter has had, each with the still at which it began.
using Looks = std::vector<std::pair<Look, const Film::Still*>>;

// The innermost element of `look` that `other` lacks.
std::string what_sets_apart(const Look& look, const Look& other) {
  if (!look) return "nothing";
  const std::string others = " " + other.value_or("") + " ";
  for (std::string_view rest = *look; !rest.empty();) {
    const std::size_t start = rest.rfind(' ') + 1;
    if (!others.contains(concat({" ", rest.substr(start), " "}))) return fmt::format("<{}>", rest.substr(start));
    rest = rest.substr(0, start == 0 ? 0 : start - 1);
  }
  return "text";
}

void report_flash(Trial& trial, const Film& film, std::string_view letter, const Look& steady,
                  const Looks::value_type& flash, const Film::Still& after) {
  const auto& [look, still] = flash;
  const std::string usual = what_sets_apart(steady, look);
  const std::string brief = what_sets_apart(look, steady);
  const std::string detail = fmt::format("shows {} as {}, which is {} before that and again at {}", letter, brief,
                                         usual, excerpt(after.prefix));
  report_at(
      trial, film, *still,
      seen_failure(kPreviewFlashes, look ? fmt::format("{} flashes as {}", usual, brief) : "text vanishes and returns",
                   detail, *after.view, *still->view));
}

void find_flash(Trial& trial, const Film& film) {
  if (film.ending == nullptr) return;
  std::map<std::string, Looks> followed;
  for (const reference::Letter& letter : letters_of(*film.ending)) {
    const std::size_t first = film.text.find(letter.text);
    const bool is_unique = first != std::string_view::npos && first == film.text.rfind(letter.text);
    if (is_unique && !letters_in(letter.text).empty()) followed[letter.text];
  }
  std::vector<Film::Still> stills = film.stills;
  stills.push_back({film.text, film.ending});
  for (const Film::Still& still : stills) {
    const std::vector<reference::Letter> shown = letters_of(*still.view);
    for (auto& [letter, looks] : followed) {
      const auto found = std::ranges::find(shown, letter, &reference::Letter::text);
      const Look look = found == shown.end() ? Look() : found->look;
      if (looks.empty() ? !look : look == looks.back().first) continue;
      if (look && std::ranges::count(looks, look, &Looks::value_type::first) > 0) {
        return report_flash(trial, film, letter, look, looks.back(), still);
      }
      looks.emplace_back(look, &still);
    }
  }
}

}  // namespace

const Rule kPreviewFlashes{
    .name = "markdown-preview-flashes",
    .cases = {CaseKind::Stream},
    .needs = {kStreaming, kShowing},
    .check = check_each_film<find_flash>,
};

}  // namespace markproof
