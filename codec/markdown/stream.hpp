// Parsing a document as it arrives.
//
// A result is a value: it can be continued any number of times, and continuing it changes nothing in it. It holds the
// finished segments, which later text can change only by defining a label that they refer to, and the open tail.
// A segment is some top-level blocks, or a piece of a list, table or quote: some of its children.
// A continuation parses the tail again, less the middle of a long one (stream/abridgement.hpp), and those segments
// alone whose labels have come or gone.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "codec/document/node.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/stream/segment.hpp"
#include "codec/markdown/stream/shared_map.hpp"

namespace markproof::markdown {

enum class Strictness : std::uint8_t {
  Strict,   // the source is all there is
  Preview,  // more may follow, so what has begun is shown as such, and what is not yet clear is held back
};

class Slice {
 public:
  // `previous`, if any, is the result for a prefix of `source`. The answer is the same with it or without.
  static Result<Slice> parse(std::string_view source, Strictness strictness, const Slice* previous = nullptr);

  // Copies the blocks into one tree. To avoid that, use blocks().
  [[nodiscard]] Node document() const;
  // The top-level blocks, valid while this result is.
  [[nodiscard]] std::vector<Block> blocks() const;
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;

  // The checkpoint: where the finished segments end, in bytes, and a digest of the labels that they were parsed with.
  [[nodiscard]] std::vector<std::size_t> segment_ends() const;
  [[nodiscard]] std::uint64_t labels_digest() const;

  // How much of the source was parsed to make this result.
  [[nodiscard]] std::size_t parsed_bytes() const { return parsed_bytes_; }

 private:
  class Continuation;

  // Shared between results, so a continuation costs nothing for the segments that it keeps.
  struct Finished {
    SharedMap<std::size_t, std::shared_ptr<const Segment>> segments;  // by where they end
    SharedMap<std::string, bool> labels;                              // those that the segments define
    SharedMap<std::pair<std::string, std::size_t>, bool> askers;      // other labels, each with a segment that uses it
    std::uint64_t labels_digest = 0;
    std::size_t count = 0;  // of segments
  };

  // The tail comes last.
  template <typename Visitor>
  void for_each_segment(const Visitor& visit) const;

  Finished finished_;
  std::shared_ptr<const Tail> tail_;      // null before any text
  std::vector<std::string> tail_labels_;  // sorted, and none of them finished
  std::size_t parsed_bytes_ = 0;
};

}  // namespace markproof::markdown
