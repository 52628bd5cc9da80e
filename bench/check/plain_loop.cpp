// plain_loop CASES: cmark-gfm's round trips over the output of `check --list`, with a new parser for each parse.
// It parses, renders, parses and compares, then does CRLF and CR. It prints one line of JSON.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/text.hpp"
#include "codec/stock/stock_parser.hpp"

namespace markproof {
namespace {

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
  const stock::Tree tree = stock::parse(source);
  char* written = cmark_render_commonmark(tree.get(), stock::kOptions, 0);
  bool passes = same_trees(tree.get(), stock::parse(written).get());
  std::free(written);
  if (!source.contains('\n')) return passes;
  for (const char* ending : {"\r\n", "\r"}) {
    passes = same_trees(tree.get(), stock::parse(replace_all(source, "\n", ending)).get()) && passes;
  }
  return passes;
}

// Only the loop is timed, and not the reading of its sources.
void run_loop(std::istream& listed) {
  constexpr std::size_t kBatch = 4096;
  std::uint64_t cases = 0;
  std::uint64_t passed = 0;
  std::clock_t spent = 0;
  while (listed) {
    std::vector<std::string> sources;
    for (std::string line; sources.size() < kBatch && std::getline(listed, line);) {
      sources.push_back(nlohmann::json::parse(line).get<std::string>());
    }
    const std::clock_t started = std::clock();
    passed += std::ranges::count_if(sources, passes_plainly);
    spent += std::clock() - started;
    cases += sources.size();
  }
  fmt::print("{{\"cases\":{},\"passed\":{},\"loop_seconds\":{}}}\n", cases, passed,
             static_cast<double>(spent) / CLOCKS_PER_SEC);
}

}  // namespace
}  // namespace markproof

int main(int argc, char** argv) {
  std::ifstream listed(argc == 2 ? argv[1] : "");
  if (!listed) {
    fmt::print(stderr, "usage: plain_loop CASES\n");
    return 2;
  }
  markproof::run_loop(listed);
  return 0;
}
