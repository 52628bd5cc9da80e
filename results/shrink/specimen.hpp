// A source that is being shrunk, and the simpler sources to try in its place.
//
// Markdown is shrunk on the tree that the built-in parser makes of it, so a step drops a construct or a character and
// leaves Markdown behind. No step may bring in a trait that the source lacked: that is how shrinking would slip from
// one fault to another, as from `- [ ] a` to an empty item.
#pragma once

#include <bitset>
#include <deque>
#include <variant>

#include "jobs/workload.hpp"
#include "results/shrink/text_edits.hpp"

namespace markproof::shrink {

struct Specimen {
  Specimen() = default;
  Specimen(CaseKind of_kind, std::string text);

  CaseKind kind = CaseKind::RoundTrip;
  std::string source;
  Traits traits;
  std::size_t extensions = 0;  // nodes of the built-in dialect's own syntax, which other codecs read as text or HTML
  std::size_t weight = 0;
  bool plainly_spelled = true;  // as the built-in codec would write it
  std::bitset<128> marks;       // the ASCII characters, other than letters and digits, that spell it

  [[nodiscard]] auto size() const { return std::tuple(extensions, weight, !plainly_spelled, source.size()); }
};

// The source's tree; an empty one for a page, or past a limit.
Node tree_of(CaseKind kind, std::string_view source, Mode mode = Mode::Normalising);

// The same document as the built-in codec would write it, unless that takes HTML which the specimen lacks.
std::optional<Specimen> respelled(const Specimen& specimen);

// The specimen with the trait taken out, unless that brings in another.
std::optional<Specimen> without(const Specimen& specimen, const Trait& trait);

// The specimens that are one step simpler than a given one, boldest first. Each is made when it is asked for.
class Reductions {
 public:
  explicit Reductions(Specimen from);
  [[nodiscard]] const Specimen& from() const { return from_; }
  std::optional<Specimen> next();

 private:
  void add_steps();

  Specimen from_;
  int stage_ = 0;
  std::deque<std::variant<Specimen, Node, TextEdit>> steps_;
};

}  // namespace markproof::shrink
