#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "jobs/reference/source/corrections.hpp"
#include "jobs/reference/source/layout.hpp"

namespace markproof::reference {

namespace {

// In rising order of how firmly a delimiter holds to it.
enum class Neighbour : std::uint8_t { Blank, Punctuation, Letter };

// Of the character that the byte is part of.
Neighbour neighbour_at(std::string_view text, std::size_t at) {
  while (at > 0 && is_continuation(text[at])) --at;
  utf8proc_int32_t code = 0;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                   static_cast<utf8proc_ssize_t>(text.size() - at), &code);
  const char kind = utf8proc_category_string(code)[0];
  if (is_space(text[at]) || kind == 'Z') return Neighbour::Blank;
  return kind == 'P' || (kind == 'S' && code < kFirstAstral) ? Neighbour::Punctuation : Neighbour::Letter;
}

struct Tildes {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// The runs of one paragraph, heading or cell.
void escape_unpaired(StandIns& source, const std::vector<Tildes>& runs) {
  const std::string_view text = source.text();
  std::vector<Tildes> idle;
  std::array<std::vector<Tildes>, 2> open;  // of one tilde, and of two
  for (const Tildes& run : runs) {
    if (run.end - run.begin > 2) continue;
    const Neighbour before = run.begin > 0 ? neighbour_at(text, run.begin - 1) : Neighbour::Blank;
    const Neighbour after = neighbour_at(text, run.end);
    std::vector<Tildes>& alike = open[run.end - run.begin - 1];
    if (before != Neighbour::Blank && before >= after && !alike.empty()) {
      alike.pop_back();
    } else {
      (after != Neighbour::Blank && after >= before ? alike : idle).push_back(run);
    }
  }
  for (const auto& unpaired : {idle, open[0], open[1]}) {
    for (const Tildes& run : unpaired) source.replace(run.begin, run.end, run.end - run.begin == 1 ? "\\~" : "\\~\\~");
  }
}

}  // namespace

void escape_idle_tildes(StandIns& source, Dialect dialect) {
  const std::string_view text = source.text();
  std::vector<Tildes> runs;
  const auto end_leaf = [&] {
    if (runs.size() > 1) escape_unpaired(source, runs);
    runs.clear();
  };
  const Layout layout(source.text(), dialect);
  for (std::size_t leaf = 0; const Prose& prose : layout.prose()) {
    if (std::exchange(leaf, prose.leaf) != prose.leaf) end_leaf();
    for (std::size_t at = prose.begin; at < prose.end; ++at) {
      if (text[at] != '~' || is_escaped(text, at)) continue;
      if (runs.empty() || runs.back().end != at) runs.push_back({at, at});
      ++runs.back().end;
    }
  }
  end_leaf();
}

}  // namespace markproof::reference
