// Many simulated workers in one process, each with its own connection and a real membership, that check nothing.
//
//   swarm ENDPOINT SECRET_FILE CODEC_BUILD WORKERS CASES_PER_SECOND FAILING
//
// A worker waits as long as its lease would take, and reports a finding for each index below FAILING. The program
// prints the share of the time for which the workers were busy: once all of them have joined, and from the first
// connection, which takes in the handshakes.
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>

#include "schema/secret.hpp"
#include "schema/socket.hpp"
#include "worker/membership.hpp"

namespace markproof {
namespace {

// About what a real worker hands in at once.
constexpr std::uint64_t kMostFindings = 4096;

struct Drone {
  zmq::socket_t socket;
  worker::Membership membership;
  std::uint64_t working_on = 0;
  wire::Work work;
  double ready_at = 0;
};

class Swarm {
 public:
  Swarm(double per_second, std::uint64_t failing) : per_second_(per_second), failing_(failing) {}

  void add(const std::string& endpoint, const wire::Keys& keys, const std::string& build) {
    zmq::socket_t socket = wire::make_socket(context_, zmq::socket_type::dealer, wire::kMaxCoordinatorFrame);
    socket.set(zmq::sockopt::curve_serverkey, keys.coordinator.public_key);
    socket.set(zmq::sockopt::curve_publickey, keys.worker.public_key);
    socket.set(zmq::sockopt::curve_secretkey, keys.worker.secret_key);
    socket.connect(endpoint);
    drones_.push_back({std::move(socket), {wire::random_id(), {"drone", build}, monotonic_seconds()}});
  }

  Result<> run() {
    const double start = monotonic_seconds();
    for (;;) {
      std::vector<zmq::pollitem_t> waiting;
      for (Drone& drone : drones_) {
        step(drone, monotonic_seconds());
        if (!drone.membership.lease()) waiting.push_back({.socket = drone.socket.handle(), .events = ZMQ_POLLIN});
        if (!drone.membership.ending()) continue;
        TRY(*drone.membership.ending());
        print_shares(start, monotonic_seconds());
        return {};
      }
      wire::wait_for(waiting, 0.002);
    }
  }

 private:
  void print_shares(double start, double end) const {
    fmt::print("{:.4f} {:.4f}\n", busy_since_joined_ / (end - all_joined_at_) / drones_.size(),
               busy_seconds_ / (end - start) / drones_.size());
  }

  void step(Drone& drone, double now) {
    if (drone.membership.lease() && now >= drone.ready_at) {
      busy_seconds_ += drone.work.seconds;
      busy_since_joined_ += std::clamp(drone.ready_at - all_joined_at_, 0.0, drone.work.seconds);
      drone.membership.complete(std::move(drone.work), now);
    }
    drone.membership.tick(now);
    const auto outbox = drone.membership.take_outbox();
    for (const wire::Message& message : outbox) wire::send_frame(drone.socket, wire::encode(message));
    // A busy drone reads only when it speaks, which keeps this process out of the coordinator's way.
    if (drone.membership.lease() && outbox.empty()) return;
    for (auto frames = wire::receive_frames(drone.socket); !frames.empty();
         frames = wire::receive_frames(drone.socket)) {
      drone.membership.receive(wire::decode(frames[0].to_string_view()).value(), now);
    }
    if (!drone.membership.lease() || drone.working_on == drone.membership.sequence()) return;
    if (drone.working_on == 0 && ++joined_ == drones_.size()) all_joined_at_ = now;
    drone.working_on = drone.membership.sequence();
    drone.work = pretend(drone.membership.lease()->positions);
    drone.ready_at = now + drone.work.seconds;
  }

  [[nodiscard]] wire::Work pretend(Range range) const {
    if (range.begin < failing_) range.end = std::min(range.end, range.begin + kMostFindings);
    wire::Work work{
        range, {.tally = {{"cases", range.size()}, {"round_trips", range.size()}}}, range.size() / per_second_};
    for (std::uint64_t index = range.begin; index < std::min(range.end, failing_); ++index) {
      const std::string source = fmt::format("case {}", index);
      work.result.findings.push_back({index, "markdown-round-trip", '"' + source + '"', source, "text changed",
                                      fmt::format(R"(serialized as "{0}"; at text: expected "{0}", got "")", source)});
    }
    return work;
  }

  zmq::context_t context_{1, 65536};
  std::deque<Drone> drones_;
  double per_second_;
  std::uint64_t failing_;
  std::size_t joined_ = 0;
  double all_joined_at_ = INFINITY;
  double busy_seconds_ = 0;
  double busy_since_joined_ = 0;
};

Result<> run_swarm(const std::vector<std::string>& args) {
  if (args.size() != 6) return fail("usage: swarm ENDPOINT SECRET_FILE CODEC_BUILD WORKERS CASES_PER_SECOND FAILING");
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  const wire::Keys keys = TRY(wire::read_secret(args[1]));
  Swarm swarm(std::stod(args[4]), std::stoull(args[5]));
  for (int count = std::stoi(args[3]); count > 0; --count) swarm.add(args[0], keys, args[2]);
  return swarm.run();
}

}  // namespace
}  // namespace markproof

int main(int argc, char** argv) {
  const auto ran = markproof::run_swarm({argv + 1, argv + argc});
  if (!ran) std::fprintf(stderr, "swarm: %s\n", ran.error().message.c_str());
  return ran ? 0 : 2;
}
