// Requests that workers answer after a run's last case, while their codecs are still warm.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace markproof::coordinator {

// One round of requests at a time. Numbers go on from round to round, so a late answer settles nothing.
class Errands {
 public:
  void begin(std::span<const std::string> requests) {
    first_ = next_ = first_ + requests_.size();
    requests_.assign(requests.begin(), requests.end());
    answers_.assign(requests.size(), std::nullopt);
    out_.clear();
  }

  // The next that no worker has had. Each is handed out once.
  std::optional<std::uint64_t> take() {
    if (next_ == first_ + requests_.size()) return std::nullopt;
    out_.insert(next_);
    return next_++;
  }
  [[nodiscard]] bool awaited(std::uint64_t number) const { return out_.contains(number); }
  [[nodiscard]] const std::string& request(std::uint64_t number) const { return requests_.at(number - first_); }
  // With no answer, if its worker was lost.
  void settle(std::uint64_t number, std::optional<std::string> answer) {
    if (out_.erase(number) > 0) answers_[number - first_] = std::move(answer);
  }

  [[nodiscard]] bool done() const { return out_.empty() && next_ == first_ + requests_.size(); }
  std::vector<std::optional<std::string>> take_answers() { return std::exchange(answers_, {}); }

 private:
  std::uint64_t first_ = 0;
  std::uint64_t next_ = 0;
  std::vector<std::string> requests_;
  std::vector<std::optional<std::string>> answers_;
  std::set<std::uint64_t> out_;
};

}  // namespace markproof::coordinator
