// What the two halves of `lower`, for blocks and for inlines, share.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/result.hpp"
#include "codec/confluence/model/events.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

struct Lowering {
  Events* events = nullptr;
  std::uint32_t line = 0;                                   // of the top-level block in hand
  std::unordered_map<std::string, Attributes> definitions;  // by label_key

  void raise(EventKind kind, std::string message) const;
  // Passes on the fallbacks that were met in reading a fragment.
  void raise_all(const Events& fallbacks) const;
  [[nodiscard]] std::unexpected<Error> refuse(std::string_view cause) const;

  // Fails on a character that XML cannot hold.
  [[nodiscard]] Result<> check_characters(const Node& node) const;
  // What the node calls, with its parameters as they will read back.
  [[nodiscard]] Result<Call> canonical_call(const Node& node, const CallSyntax& syntax = kMacroSyntax) const;
};

// As `lower`, for a document that is not in the spelling of exports.
Result<Node> lower_model(Node document, Events* events = nullptr);
Result<> lower_inlines(std::vector<Node>& inlines, bool whole_line, Lowering& lowering);

// The name of the anchor that a footnote's definition gets.
std::string footnote_anchor(const Node& footnote);

}  // namespace markproof::confluence
