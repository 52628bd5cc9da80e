// markdown-preview-invents: a preview shows no text that the text so far does not account for.
//
// What it shows must be a subsequence of what a strict parse shows for the prefix, or for some repair of it.
#include <unordered_map>

#include "base/text.hpp"
#include "jobs/reference/reading.hpp"
#include "jobs/rules/markdown/meaning_report.hpp"
#include "jobs/rules/preview/film.hpp"

namespace markproof {

extern const Rule kPreviewInvents;

namespace {

// The letter stands for whatever comes next, and does not count as shown.
constexpr std::string_view kNextLetter = "z";
constexpr std::array<std::string_view, 7> kEndingsOfAPrefix{kNextLetter, "`", "``", "\n```", "$", "$$", "\n$$"};

// The prefix itself, then with each ending, then cut back within its last line.
std::vector<std::string> repairs_of(std::string_view prefix) {
  std::vector<std::string> repairs{std::string(prefix)};
  for (const std::string_view ending : kEndingsOfAPrefix) repairs.push_back(concat({prefix, ending}));
  for (std::size_t cut = prefix.size(); cut > 0 && prefix[cut - 1] != '\n';) {
    if (!is_continuation(prefix[--cut])) repairs.emplace_back(prefix.substr(0, cut));
  }
  std::erase_if(repairs, [](const std::string& repair) { return !check_utf8(repair); });
  return repairs;
}

bool accounts_for(std::string_view shown, std::string_view prefix, std::string_view repair,
                  const reference::View& view) {
  std::string text = text_of(view);
  const std::size_t letter = text.rfind(kNextLetter);
  if (repair.size() > prefix.size() && repair.ends_with(kNextLetter) && letter != std::string::npos)
    text.erase(letter, 1);
  return survives_in(shown, text);
}

// A repair may add a character of no width to keep a marker from taking effect. Half a character can only show as the
// replacement character.
std::string visible_in(const reference::View& preview, std::string_view prefix) {
  std::string text = text_of(preview);
  for (const std::string_view unseen : {"\u200B", "\u200C", "\u200D", "\u2060", "\uFEFF"})
    text = replace_all(text, unseen, "");
  return check_utf8(prefix) ? text : replace_all(text, "\uFFFD", "");
}

// A preview that nothing has accounted for yet.
struct Doubt {
  std::string_view prefix;
  std::string shown;
  std::vector<std::string> repairs;
  reference::View strict;  // of the first repair
};

// The references cost next to nothing, and account for nearly every preview.
std::vector<Doubt> doubts_in(const Films::Reel& reel, const Job& job) {
  std::set<std::string_view> asked;
  std::vector<Doubt> doubts;
  for (const Film& film : reel.films) {
    for (const auto& [prefix, view] : film.stills) {
      if (!asked.insert(prefix).second) continue;
      Doubt doubt{prefix, visible_in(*view, prefix), repairs_of(prefix)};
      const auto accounts = [&](const std::string& repair) {
        const auto meant = reference::view_of_markdown(repair, dialect_of(job));
        return meant && accounts_for(doubt.shown, doubt.prefix, repair, *meant);
      };
      if (!doubt.shown.empty() && std::ranges::none_of(doubt.repairs, accounts)) doubts.push_back(std::move(doubt));
    }
  }
  return doubts;
}

// The codec's own strict parse knows its syntax and its way of rendering. It is asked for one repair a round.
Result<> clear_doubts(const Previewer& previewer, std::vector<Doubt>& doubts) {
  for (std::size_t round = 0;; ++round) {
    std::vector<std::string_view> repairs;
    for (const Doubt& doubt : doubts) {
      if (round < doubt.repairs.size()) repairs.push_back(doubt.repairs[round]);
    }
    if (repairs.empty()) return {};
    const auto views = TRY(previewer.see_finished(repairs));
    std::vector<Doubt> left;
    auto next = views.begin();
    for (Doubt& doubt : doubts) {
      if (round < doubt.repairs.size()) {
        const auto& view = *next++;
        if (view && accounts_for(doubt.shown, doubt.prefix, doubt.repairs[round], *view)) continue;
        if (view && round == 0) doubt.strict = *view;
      }
      left.push_back(std::move(doubt));
    }
    doubts = std::move(left);
  }
}

// Names the first marker that shows more often than the strict parse shows it.
std::string invention_in(const Doubt& doubt) {
  const std::string strict = text_of(doubt.strict);
  for (const char c : doubt.shown) {
    if (is_marker(c) && std::ranges::count(doubt.shown, c) > std::ranges::count(strict, c))
      return fmt::format("a stray {} shows", c);
  }
  return "text is invented";
}

// A stream that is the whole codec may end with its last preview, and so would vouch for anything. There the references
// have the last word, wherever they agree.
void leave_to_the_references(std::vector<Doubt>& doubts, const Job& job) {
  for (Doubt& doubt : doubts) {
    auto meant = check_utf8(doubt.prefix) ? agreed_view(doubt.prefix, job) : std::nullopt;
    if (!meant) continue;
    doubt.strict = *std::move(meant);
    doubt.repairs.clear();
  }
}

Result<> check_inventions(Trial& trial) {
  for (const Films::Reel& reel : TRY(trial.step<Films>())->reels) {
    std::vector<Doubt> doubts = doubts_in(reel, trial.judge.job());
    if (!trial.judge.capabilities().calls.has_any({Call::Parse, Call::Render, Call::ParseSlice})) {
      leave_to_the_references(doubts, trial.judge.job());
    }
    TRY(clear_doubts(reel.previewer, doubts));
    std::unordered_map<std::string_view, const Doubt*> invented;
    for (const Doubt& doubt : doubts) invented[doubt.prefix] = &doubt;
    for (const Film& film : reel.films) {
      const auto still =
          std::ranges::find_if(film.stills, [&](const auto& one) { return invented.contains(one.prefix); });
      if (still == film.stills.end()) continue;
      const Doubt& doubt = *invented.at(still->prefix);
      const std::string detail =
          fmt::format("shows {}, where a strict parse shows {}", excerpt(doubt.shown), excerpt(text_of(doubt.strict)));
      report_at(trial, film, *still,
                seen_failure(kPreviewInvents, invention_in(doubt), detail, doubt.strict, *still->view));
    }
  }
  return {};
}

}  // namespace

const Rule kPreviewInvents{
    .name = "markdown-preview-invents",
    .cases = {CaseKind::Stream},
    .needs = {kStreaming, kShowing},
    .harm = Harm::Content,
    .check = check_inventions,
};

}  // namespace markproof
