// The flags of a run that workers on other machines join.
#pragma once

#include "cli/flags.hpp"
#include "cli/run.hpp"

namespace markproof::cli {

class ClusterFlags {
 public:
  std::vector<Flag> flags(bool bind_is_required);
  [[nodiscard]] bool binds() const { return bind_.has_value(); }
  // Checks the flags, reads the secret and starts to serve the metrics.
  Result<> apply(RunOptions& options) const;

 private:
  std::optional<std::string> bind_;
  std::optional<std::string> secret_file_;
  std::optional<std::string> metrics_;
  coordinator::Timing timing_;
  double linger_seconds_ = 2;
};

}  // namespace markproof::cli
