// walk_alone BLOCKS: the merged walk of the built-in codec, each source on its own. It prints one line of JSON.
#include <cstdlib>

#include "codec/builtin/builtin_codec.hpp"
#include "jobs/job.hpp"
#include "jobs/parts/job_file.hpp"
#include "jobs/parts/job_workload.hpp"

namespace markproof {
namespace {

// Spot checks are no part of a plain walk, so their two calls each are taken off.
Result<> walk_alone(std::span<char*> arguments) {
  if (arguments.size() != 2) return fail("usage: walk_alone BLOCKS");
  const auto blocks = static_cast<std::uint32_t>(std::strtoul(arguments[1], nullptr, 10));
  const Job job = TRY(load_job("gate", {.blocks = blocks, .half = "stream"}));
  const auto workload = TRY(make_workload(job));
  const auto codec = make_builtin_codec();
  Tally tally;
  for (std::uint64_t index = 0; index < workload->size(); ++index) {
    add_to(tally, TRY(workload->check({index, index + 1}, *codec)).tally);
  }
  fmt::print("{{\"cases\":{},\"codec_calls\":{}}}\n", tally["cases"], tally["codec_calls"] - 2 * tally["spot_checks"]);
  return {};
}

}  // namespace
}  // namespace markproof

int main(int argc, char** argv) {
  const auto ran = markproof::walk_alone({argv, static_cast<std::size_t>(argc)});
  if (!ran) fmt::print(stderr, "{}\n", ran.error().message);
  return ran ? 0 : 2;
}
