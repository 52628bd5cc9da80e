// The worker processes of one machine.
#pragma once

#include <vector>

#include "worker/worker.hpp"

namespace markproof::worker {

class Crew {
 public:
  struct News {
    std::vector<std::uint64_t> lost;  // workers that were killed, and have been replaced
    bool run_ended = false;
  };

  explicit Crew(WorkerOptions options) : options_(std::move(options)) {}
  // Ends every worker, and waits for it.
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  Result<> hire(std::size_t count);
  // Does not wait. Fails with the error of a worker that gave up.
  Result<News> look_in();
  [[nodiscard]] bool has(std::uint64_t worker) const;

 private:
  struct Member {
    std::uint64_t id;
    Child process;
  };
  Result<Member> start_member() const;

  WorkerOptions options_;
  std::vector<Member> members_;
};

// Runs `count` workers until the run ends.
Result<> run_crew(const WorkerOptions& options, std::size_t count);

}  // namespace markproof::worker
