// The process in which a worker runs the rules and the codec. It may crash or hang; the worker goes on.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "base/platform/child.hpp"
#include "codec/open/open_codec.hpp"
#include "schema/messages.hpp"
#include "worker/watched_codec.hpp"

namespace markproof::worker {

using CodecOpener = std::function<Result<OpenedCodec>(const CodecSpec&)>;

// Called several times a second during any wait. False ends the wait.
using KeepGoing = std::function<bool()>;

// Adds the result of the range that comes next.
void append(RangeResult& total, RangeResult part);

// How a runner was lost, or the external codec's process under it.
struct Death {
  std::optional<Loss> loss;  // none if markproof itself lacked memory
  std::string how;           // "exited with status 3"
  std::uint64_t call = 0;    // the codec call that the runner was in, or 0
};
struct Abandoned {};

// A runner speaks the wire's messages: it opens with a Hello, takes a Welcome, answers each Lease with a Request that
// holds the work, and says Goodbye on an error.
class Runner {
 public:
  using Answer = std::variant<wire::Message, Death, Abandoned>;

  static Result<std::unique_ptr<Runner>> start(const CodecOpener& open, const CodecSpec& spec,
                                               const std::optional<Isolation>& isolation);
  Runner(Child child, std::shared_ptr<CallMarker> marker) : child_(std::move(child)), marker_(std::move(marker)) {}
  ~Runner();

  void tell(wire::Body body);
  Mishaps& mishaps() { return marker_->mishaps; }
  // A codec call that lasts longer than `deadline` seconds is a hang. Any answer but a message ends the runner.
  Answer listen(double deadline, const KeepGoing& keep_going);

 private:
  Death end();

  Child child_;
  std::shared_ptr<CallMarker> marker_;
  bool alive_ = true;
};

}  // namespace markproof::worker
