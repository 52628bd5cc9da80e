// Processes that have the codec open, and check the sources that grouping makes up. A run's workers serve as these
// before they are dismissed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/workload.hpp"

namespace markproof {

class Helpers {
 public:
  virtual ~Helpers() = default;
  [[nodiscard]] virtual std::size_t count() const = 0;
  // Spreads the requests over the helpers. The answers are in order; there is none where a helper died or hung.
  virtual Result<std::vector<std::optional<std::string>>> ask(std::span<const std::string> requests) = 0;
};

// What a helper does with one request. It never throws, whatever the bytes.
std::string answer_request(std::string_view request, Workload& workload, Codec& codec);

}  // namespace markproof
