#include "results/triage/forked_helpers.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/platform/limits.hpp"

namespace markproof {

// The child's side: an error or an empty frame, the codec's build, and then an answer to each request.
int ForkedHelpers::serve(int socket) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  forbid_core_dumps();
  const auto opened = open_codec(spec_);
  write_frame(socket, opened ? "" : opened.error().message);
  if (!opened) return 1;
  if (!opened->codec->capabilities().external) limit_memory_growth(spec_.memory_mib);
  write_frame(socket, opened->build);
  while (const auto request = read_frame(socket)) write_frame(socket, answer_(*request, workload_, *opened->codec));
  return 0;
}

Result<> ForkedHelpers::start(std::size_t count) {
  std::vector<const Child*> started;
  for (std::optional<Child>& child : std::span(children_).first(count)) {
    if (child) continue;
    child = TRY(Child::start(Child::Group::Own, [this](int socket) { return serve(socket); }));
    started.push_back(&*child);
  }
  for (const Child* child : started) {
    const auto error = child->speaks_within(120 + spec_.deadline_seconds) ? read_frame(child->socket()) : std::nullopt;
    if (error != "") {
      for (std::optional<Child>& each : children_) each.reset();
      return fail("{}", error.value_or("the codec did not start"));
    }
    build_ = read_frame(child->socket()).value_or("");
  }
  return {};
}

Result<std::vector<std::optional<std::string>>> ForkedHelpers::ask(std::span<const std::string> requests) {
  // An external codec's hang takes up to three deadlines to confirm.
  const double patience = 60 + 4 * spec_.deadline_seconds;
  std::vector<std::optional<std::string>> answers;
  while (answers.size() < requests.size()) {
    const auto round = requests.subspan(answers.size(), std::min(count(), requests.size() - answers.size()));
    TRY(start(round.size()));
    for (std::size_t at = 0; at < round.size(); ++at) write_frame(children_[at]->socket(), round[at]);
    for (std::optional<Child>& child : std::span(children_).first(round.size())) {
      answers.push_back(child->speaks_within(patience) ? read_frame(child->socket()) : std::nullopt);
      if (!answers.back()) child.reset();
    }
  }
  return answers;
}

}  // namespace markproof
