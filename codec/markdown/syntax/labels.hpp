// The labels of link and footnote definitions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>

#include "codec/document/node.hpp"

namespace markproof::markdown {

inline constexpr std::size_t kMaxLabelBytes = 1000;

enum class LabelKind : std::uint8_t { Link, Footnote };

// Holds keys.
using Labels = std::unordered_set<std::string>;

// The labels that are defined outside the text being parsed.
class KnownLabels {
 public:
  virtual ~KnownLabels() = default;
  [[nodiscard]] virtual bool contains(const std::string& key) const = 0;
};

// Equal for labels that match: those of one kind that differ only in case and spacing.
std::string label_key(std::string_view label, LabelKind kind);
inline std::string link_key(std::string_view label) { return label_key(label, LabelKind::Link); }
// The key of a definition or reference.
std::string label_key(const Node& node);

// The label as documents hold it: trimmed, with each run of whitespace as one space.
std::string tidy_label(std::string_view label);

// Whether the label of a definition or reference can stand between brackets.
bool has_spellable_label(const Node& node);
// A link label with its brackets.
std::string spell_label(std::string_view label);

}  // namespace markproof::markdown
