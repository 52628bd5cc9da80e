// Writes nodes in their canonical spelling.
#pragma once

#include <optional>
#include <string>

#include "codec/document/node.hpp"
#include "codec/markdown/syntax/labels.hpp"
#include "codec/markdown/syntax/layout.hpp"
#include "codec/markdown/write/escape.hpp"

namespace markproof::markdown {

// The labels that a document defines, gathered when a reference first needs them.
class DefinedLabels : public KnownLabels {
 public:
  explicit DefinedLabels(const Node& document) : document_(document) {}
  [[nodiscard]] bool contains(const std::string& key) const override { return all().contains(key); }
  [[nodiscard]] const Labels& all() const;

 private:
  const Node& document_;
  mutable std::optional<Labels> labels_;
};

// Replaces `out` with one paragraph, heading or cell.
// Of `around`, only `leaf`, `after_definition`, `after_task_box` and `in_open_task` are read.
void write_inlines(const Node& leaf, Surroundings around, DefinedLabels& labels, std::string& out);

// Consecutive top-level blocks, each line ending with LF. `position` says whether they start or end the document.
std::string write_blocks(std::span<const Node> blocks, Position position, DefinedLabels& labels);

}  // namespace markproof::markdown
