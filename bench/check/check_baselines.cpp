// The plain ways to do what `markproof check` does, in one process. Each prints one line of JSON.
//
//   check_baselines plain-loop INLINE   cmark-gfm: parse, render, parse, compare, CRLF, CR; a new parser for each parse
//   check_baselines walk-alone BLOCKS   the merged walk of the built-in codec, each source on its own
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "codec/markdown/builtin_codec.hpp"
#include "codec/stock/stock_parser.hpp"
#include "codec/support/text.hpp"
#include "jobs/job.hpp"

namespace markproof {
namespace {

using Tree = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

Tree parse_plainly(std::string_view source) {
  return {stock::parse(source, cmark_get_default_mem_allocator()), &cmark_node_free};
}

// Types and literals only, which is less than any real comparison does.
bool same_trees(cmark_node* a, cmark_node* b) {
  for (; a != nullptr && b != nullptr; a = cmark_node_next(a), b = cmark_node_next(b)) {
    if (cmark_node_get_type(a) != cmark_node_get_type(b)) return false;
    const char* literal = cmark_node_get_literal(a);
    if (literal != nullptr && std::strcmp(literal, cmark_node_get_literal(b)) != 0) return false;
    if (!same_trees(cmark_node_first_child(a), cmark_node_first_child(b))) return false;
  }
  return a == b;
}

bool passes_plainly(const std::string& source) {
  const Tree tree = parse_plainly(source);
  char* written = cmark_render_commonmark(tree.get(), stock::kOptions, 0);
  bool passes = same_trees(tree.get(), parse_plainly(written).get());
  std::free(written);
  if (!source.contains('\n')) return passes;
  for (const char* ending : {"\r\n", "\r"}) {
    passes = same_trees(tree.get(), parse_plainly(replace_all(source, "\n", ending)).get()) && passes;
  }
  return passes;
}

// Only the loop is timed, and not the making of its sources.
Result<> plain_loop(const Workload& workload) {
  constexpr std::uint64_t kBatch = 4096;
  std::uint64_t cases = 0;
  std::uint64_t passed = 0;
  std::clock_t spent = 0;
  for (std::uint64_t begin = 0; begin < workload.size(); begin += kBatch) {
    std::vector<std::string> sources;
    for (std::uint64_t index = begin; index < std::min(begin + kBatch, workload.size()); ++index) {
      if (auto subject = TRY(workload.case_at(index))) sources.push_back(std::move(subject->source));
    }
    const std::clock_t started = std::clock();
    passed += std::ranges::count_if(sources, passes_plainly);
    spent += std::clock() - started;
    cases += sources.size();
  }
  fmt::print("{{\"cases\":{},\"passed\":{},\"loop_seconds\":{}}}\n", cases, passed,
             static_cast<double>(spent) / CLOCKS_PER_SEC);
  return {};
}

// Spot checks are no part of a plain walk, so their two calls each are taken off.
Result<> walk_alone(Workload& workload) {
  const auto codec = make_builtin_codec();
  Tally tally;
  for (std::uint64_t index = 0; index < workload.size(); ++index) {
    add_to(tally, TRY(workload.check({index, index + 1}, *codec)).tally);
  }
  fmt::print("{{\"cases\":{},\"codec_calls\":{}}}\n", tally["cases"], tally["codec_calls"] - 2 * tally["spot_checks"]);
  return {};
}

Result<> run_baseline(std::span<char*> arguments) {
  const std::string_view name = arguments.size() == 3 ? arguments[1] : "";
  if (name != "plain-loop" && name != "walk-alone") return fail("usage: check_baselines plain-loop|walk-alone BOUND");
  const auto bound = static_cast<std::uint32_t>(std::strtoul(arguments[2], nullptr, 10));
  const bool plain = name == "plain-loop";
  const Job job = TRY(load_job("gate", plain ? JobOverrides{.inline_tokens = bound, .part = "round-trip"}
                                             : JobOverrides{.blocks = bound, .part = "stream"}));
  const auto workload = TRY(make_workload(job));
  return plain ? plain_loop(*workload) : walk_alone(*workload);
}

}  // namespace
}  // namespace markproof

int main(int argc, char** argv) {
  const auto ran = markproof::run_baseline({argv, static_cast<std::size_t>(argc)});
  if (!ran) fmt::print(stderr, "{}\n", ran.error().message);
  return ran ? 0 : 2;
}
