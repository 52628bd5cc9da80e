// Writes the inlines of one paragraph, heading or cell.
#pragma once

#include <optional>
#include <string>

#include "codec/document/node.hpp"
#include "codec/markdown/escape.hpp"
#include "codec/markdown/labels.hpp"

namespace markproof::markdown {

// The labels that a document defines, gathered when a reference first needs them.
class DefinedLabels : public KnownLabels {
 public:
  explicit DefinedLabels(const Node& document) : document_(document) {}
  [[nodiscard]] bool contains(const std::string& key) const override;

 private:
  const Node& document_;
  mutable std::optional<Labels> labels_;
};

// Replaces `out`. Of `around`, only `leaf`, `after_definition` and `after_task_box` are read.
void write_inlines(const Node& leaf, Surroundings around, DefinedLabels& labels, std::string& out);

}  // namespace markproof::markdown
