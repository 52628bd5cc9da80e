// A block's text as a flat sequence of words and tags, so that it can be compared with an edit of it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/align.hpp"
#include "codec/confluence/read/fragments.hpp"

namespace markproof::confluence {

struct Token {
  enum class Type : std::uint8_t { Word, Open, Close, Leaf, End };
  Type type = Type::End;
  std::uint64_t key = 0;
  std::string_view gap;  // the whitespace before it
  std::string_view word;
  const Node* node = nullptr;

  // Only for the tokens of a source.
  std::string_view source;
  const XmlNode* element = nullptr;
};
using Tokens = std::vector<Token>;

inline bool is_tag(const Token& token) { return token.type == Token::Type::Open || token.type == Token::Type::Close; }

// The last token is the End.
Tokens tokens_of(const std::vector<Node>& inlines);

// Finds each token in the source that its inlines were read from, which has no CDATA in its text. False if it fails.
bool locate_tokens(Tokens& tokens, const Trace& trace, std::string_view source);

struct TokenPairs {
  std::vector<std::size_t> place;     // for each new token, the old one whose place it has; these rise
  std::vector<std::size_t> identity;  // and the old one that it is, which differs if it has moved
};
// `anchors` are the starts of the source's tags that anchor comments, in order. It may split words of `after` there,
// and changes the keys of tags.
TokenPairs pair_tokens(Tokens& before, Tokens& after, const std::vector<const char*>& anchors);

}  // namespace markproof::confluence
