// Remembering what an external codec answered, exactly and in bounded memory.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "codec/codec.hpp"

namespace markproof {

// Keyed by whole texts, never by their hashes. It has two generations: when the young one is full the old one is
// dropped, and an old answer that is asked for again becomes young.
template <typename T>
class Memo {
 public:
  // Answers the inputs at the given positions.
  using Ask = std::function<Batch<T>(const std::vector<std::size_t>&)>;
  using Weigh = std::size_t (*)(const T&);

  explicit Memo(Weigh weigh) : weigh_(weigh) {}

  // One outcome for each key. `ask` gets each unknown key once.
  Batch<T> answer(std::span<const std::string_view> keys, const Ask& ask) {
    std::vector<Outcome<T>> outcomes(keys.size());
    std::unordered_map<std::string_view, std::size_t, Hash> first_asked(keys.size());
    std::vector<std::size_t> unknown;
    std::vector<std::size_t> repeated;
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (recall(keys[at], outcomes[at])) continue;
      (first_asked.try_emplace(keys[at], at).second ? unknown : repeated).push_back(at);
    }
    auto answers = TRY(ask(unknown));
    for (std::size_t n = 0; n < unknown.size(); ++n) {
      outcomes[unknown[n]] = std::move(answers[n]);
      remember(keys[unknown[n]], outcomes[unknown[n]]);
    }
    for (const std::size_t at : repeated) outcomes[at] = outcomes[first_asked[keys[at]]];
    return outcomes;
  }

 private:
  static constexpr std::size_t kGenerationBytes = std::size_t{8} << 20;
  static constexpr std::size_t kEntryBytes = 256;

  // Not noexcept, so that libstdc++ stores each hash and does not compute it again for every entry that it passes.
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view key) const { return hash_text(key); }
  };
  using Generation = std::unordered_map<std::string, Outcome<T>, Hash, std::equal_to<>>;

  bool recall(std::string_view key, Outcome<T>& outcome) {
    if (const auto found = young_.find(key); found != young_.end()) {
      outcome = found->second;
      return true;
    }
    const auto found = old_.find(key);
    if (found == old_.end()) return false;
    outcome = found->second;
    remember(key, outcome);
    return true;
  }

  void remember(std::string_view key, const Outcome<T>& outcome) {
    const std::size_t bytes = kEntryBytes + key.size() + (outcome ? weigh_(*outcome) : outcome.error().message.size());
    if (bytes > kGenerationBytes / 16) return;
    if (young_bytes_ + bytes > kGenerationBytes) {
      old_.clear();
      std::swap(old_, young_);
      young_bytes_ = 0;
    }
    young_.emplace(key, outcome);
    young_bytes_ += bytes;
  }

  Weigh weigh_;
  Generation young_;
  Generation old_;
  std::size_t young_bytes_ = 0;
};

}  // namespace markproof
