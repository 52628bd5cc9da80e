// Helpers for when a run's workers are gone. They are forks of this process, so that a codec which crashes or hangs
// cannot end it.
#pragma once

#include <functional>

#include "base/platform/child.hpp"
#include "codec/open/open_codec.hpp"
#include "results/triage/helpers.hpp"

namespace markproof {

class ForkedHelpers final : public Helpers {
 public:
  using Answerer = std::function<std::string(std::string_view request, Workload& workload, Codec& codec)>;

  // Each helper starts when it is first needed. The workload must outlive this.
  ForkedHelpers(Workload& workload, CodecSpec codec, std::size_t count, Answerer answer = answer_request)
      : workload_(workload), spec_(std::move(codec)), answer_(std::move(answer)), children_(count) {}

  [[nodiscard]] std::size_t count() const override { return children_.size(); }
  // Fails if the codec cannot be opened.
  Result<std::vector<std::optional<std::string>>> ask(std::span<const std::string> requests) override;
  // Empty until a helper has started.
  [[nodiscard]] const std::string& codec_build() const { return build_; }

 private:
  Result<> start(std::size_t count);
  int serve(int socket);

  Workload& workload_;
  CodecSpec spec_;
  Answerer answer_;
  std::vector<std::optional<Child>> children_;
  std::string build_;
};

}  // namespace markproof
