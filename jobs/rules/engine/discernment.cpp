#include "jobs/rules/engine/discernment.hpp"

#include "jobs/rules/engine/difference.hpp"

namespace markproof {

namespace {

// Alike in all but their words, so that a codec which keeps only the structure is seen through too. Their
// lengths differ, for a syntax tree that holds positions in place of text.
constexpr std::array<std::string_view, 2> kOrdinaryTexts{"one fig\n", "two elm trees\n"};

// The calls that are known to tell texts apart.
struct Discerning {
  static Result<Discerning> make(Judge& /*judge*/) { return {}; }
  std::set<std::string, std::less<>> calls;
};

}  // namespace

Result<> require_discernment(Judge& judge, std::string_view call, const Opener& open) {
  if (!TRY(judge.shared.get<Discerning>(judge))->calls.emplace(call).second) return {};
  const auto documents = TRY(open(judge, kOrdinaryTexts));
  if (!documents[0] || !documents[1] || !judge.same(**documents[0], **documents[1])) return {};
  const bool by_declaration = !(*documents[0])->equals(**documents[1]);
  return fail("{} gives one document for {} and {}, so no rule could see a loss: {}", call, excerpt(kOrdinaryTexts[0]),
              excerpt(kOrdinaryTexts[1]),
              by_declaration ? "the job's [equality] leaves out the key that holds the text"
                             : fmt::format("both are {}. Return all that the codec read, as plain JSON data",
                                           excerpt((*documents[0])->json())));
}

}  // namespace markproof
