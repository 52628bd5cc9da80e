#include "codec/confluence/write/tokens.hpp"

#include <unordered_map>
#include <unordered_set>

#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/model/words.hpp"

namespace markproof::confluence {

namespace {

class Tokeniser {
 public:
  Tokens run(const std::vector<Node>& inlines) && {
    add_all(inlines);
    add({Token::Type::End});
    return std::move(tokens_);
  }

 private:
  void add(Token token) {
    token.gap = std::exchange(gap_, {});
    tokens_.push_back(token);
  }

  void add_words(std::string_view text) {
    for_each_word(text, [&](std::string_view word) {
      if (is_space(word.front())) {
        gap_ = gap_.empty() ? word : std::string_view(gap_.begin(), word.end());
      } else {
        add({.type = Token::Type::Word, .key = hash_text(word), .word = word});
      }
    });
  }

  void add_all(const std::vector<Node>& inlines) {
    for (const Node& node : inlines) {
      if (node.kind == Kind::Text) {
        add_words(node.text);
      } else if (is_emphasis(node.kind) || node.kind == Kind::Code || node.kind == Kind::Span) {
        const std::uint64_t key = value_digest(node);
        add({.type = Token::Type::Open, .key = key, .node = &node});
        if (node.kind == Kind::Code) add_words(node.text);
        add_all(node.children);
        add({.type = Token::Type::Close, .key = key + 1, .node = &node});
      } else {
        add({.type = Token::Type::Leaf, .key = value_digest(node), .node = &node});
      }
    }
  }

  Tokens tokens_;
  std::string_view gap_;
};

// Walks the marks of a trace, and the characters within its texts.
class TraceCursor {
 public:
  explicit TraceCursor(const Trace& trace) : next_(trace.begin()), end_(trace.end()) {}

  // Reading only moves and drops whitespace, so a word is the next so many bytes that are none.
  bool take_word(Token& token) {
    const char* start = nullptr;
    for (std::size_t taken = 0; taken < token.word.size();) {
      while (text_.empty()) {
        if (!advance() || mark_->type != Mark::Type::Text) return false;
      }
      const char* at = text_.begin();
      const std::size_t length = take_character();
      if (length > 0 && start == nullptr) start = at;
      taken += length;
    }
    token.source = {start, text_.begin()};
    return true;
  }

  bool take_tag(Token& token) {
    do {
      if (!advance()) return false;
    } while (mark_->type == Mark::Type::Text);
    token.source = mark_->source;
    token.element = mark_->element;
    return true;
  }

 private:
  bool advance() {
    while (next_ != end_ && next_->type >= Mark::Type::HiddenOpen) ++next_;
    if (next_ == end_) return false;
    mark_ = &*next_++;
    text_ = mark_->type == Mark::Type::Text ? mark_->source : std::string_view();
    return true;
  }

  // Takes a byte or a reference, and gives the number of bytes that it stands for; 0 for whitespace.
  std::size_t take_character() {
    std::string decoded;
    const std::size_t reference = text_.front() == '&' ? decode_reference(text_, decoded) : 0;
    if (reference == 0) decoded = text_.front();
    text_.remove_prefix(std::max<std::size_t>(reference, 1));
    return is_space(decoded.front()) ? 0 : decoded.size();
  }

  Trace::const_iterator next_;
  Trace::const_iterator end_;
  const Mark* mark_ = nullptr;
  std::string_view text_;
};

std::vector<std::uint64_t> keys_of(const Tokens& tokens) {
  std::vector<std::uint64_t> keys;
  keys.reserve(tokens.size());
  for (const Token& token : tokens) keys.push_back(token.key);
  return keys;
}

bool is_node_token(const Token& token) { return token.type == Token::Type::Open || token.type == Token::Type::Leaf; }

// A node that is gone from one place and new in another has moved.
void pair_moved_nodes(const Tokens& before, const Tokens& after, const std::vector<Hunk>& hunks, TokenPairs& pairs,
                      std::vector<bool>& taken) {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> gone;
  for (auto hunk = hunks.rbegin(); hunk != hunks.rend(); ++hunk) {
    for (std::size_t at = hunk->before_end; at-- > hunk->before_begin;) {
      if (is_node_token(before[at])) gone[before[at].key].push_back(at);
    }
  }
  for (std::size_t at = 0; at < after.size(); ++at) {
    if (pairs.place[at] != kUnpaired || !is_node_token(after[at])) continue;
    const auto found = gone.find(after[at].key);
    if (found == gone.end() || found->second.empty()) continue;
    pairs.identity[at] = found->second.back();
    taken[found->second.back()] = true;
    found->second.pop_back();
  }
}

// Equal for tokens of which one can be a change of the other.
std::uint64_t sort_of(const Token& token) {
  const auto type = static_cast<std::uint64_t>(token.type);
  if (token.node == nullptr) return type;
  const bool emoticon = token.node->kind == Kind::Emoji || token.node->text == kEmoticon;
  if (emoticon) return mix(type, 0);
  const bool special = token.node->kind == Kind::Macro && is_one_of(token.node->text, {kRawMacro, kPlaceholder});
  return mix(special ? hash_text(token.node->text) : type, static_cast<std::uint64_t>(token.node->kind));
}

bool is_word(const Token& token) { return token.type == Token::Type::Word; }

// The old tokens of the hunk from its first word to its last.
std::span<const Token> words_of(const Tokens& before, const Hunk& hunk) {
  std::span tokens(before.data() + hunk.before_begin, before.data() + hunk.before_end);
  while (!tokens.empty() && !is_word(tokens.front())) tokens = tokens.subspan(1);
  while (!tokens.empty() && !is_word(tokens.back())) tokens = tokens.first(tokens.size() - 1);
  return tokens;
}

// Whether a comment's anchor starts or ends among several words.
bool is_straddled(std::span<const Token> words, const std::vector<const char*>& anchors) {
  const auto anchor =
      words.size() > 1 ? std::ranges::lower_bound(anchors, words.front().source.begin()) : anchors.end();
  return anchor != anchors.end() && *anchor < words.back().source.end();
}

// Appends the word in pieces: the old words that it starts with, the rest, and those that it ends with.
void append_pieces(Token word, std::span<const Token> old_words, Tokens& out) {
  Tokens last;
  const auto piece = [](std::string_view text) {
    return Token{.type = Token::Type::Word, .key = hash_text(text), .word = text};
  };
  const auto fits = [&](const Token& old) { return is_word(old) && old.word.size() < word.word.size(); };
  const std::size_t first = out.size();
  for (; !old_words.empty() && fits(old_words.front()) && word.word.starts_with(old_words.front().word);
       old_words = old_words.subspan(1)) {
    out.push_back(piece(old_words.front().word));
    word.word.remove_prefix(out.back().word.size());
  }
  for (; !old_words.empty() && fits(old_words.back()) && word.word.ends_with(old_words.back().word);
       old_words = old_words.first(old_words.size() - 1)) {
    last.push_back(piece(old_words.back().word));
    word.word.remove_suffix(last.back().word.size());
  }
  out.push_back(piece(word.word));
  out.insert(out.end(), last.rbegin(), last.rend());
  out[first].gap = word.gap;
}

// The tags of an element that the other side does not have as it is are known by their sort alone. They then still
// hold the words within them in place.
void loosen_changed_tags(Tokens& before, Tokens& after) {
  const auto tag_keys = [](const Tokens& tokens) {
    std::unordered_set<std::uint64_t> keys;
    for (const Token& token : tokens) {
      if (is_tag(token)) keys.insert(token.key);
    }
    return keys;
  };
  const auto loosen = [](Tokens& tokens, const std::unordered_set<std::uint64_t>& others) {
    for (Token& token : tokens) {
      if (is_tag(token) && !others.contains(token.key)) token.key = sort_of(token);
    }
  };
  const auto old_keys = tag_keys(before);
  loosen(before, tag_keys(after));
  loosen(after, old_keys);
}

// An edit that runs two words together leaves the anchor between them where it was.
void split_joined_words(const Tokens& before, Tokens& after, const std::vector<const char*>& anchors) {
  Tokens split;
  auto done = after.begin();
  for (const Hunk& hunk : hunks_of(align(keys_of(before), keys_of(after)), before.size())) {
    const std::span<const Token> old_words = words_of(before, hunk);
    if (!is_straddled(old_words, anchors)) continue;
    split.insert(split.end(), done, after.begin() + std::ptrdiff_t(hunk.after_begin));
    done = after.begin() + std::ptrdiff_t(hunk.after_end);
    for (std::size_t at = hunk.after_begin; at < hunk.after_end; ++at) {
      is_word(after[at]) ? append_pieces(after[at], old_words, split) : split.push_back(after[at]);
    }
  }
  split.insert(split.end(), done, after.end());
  after = std::move(split);
}

// Within a hunk, a new word takes the place of an old one. Not so if a comment's anchor starts or ends among the
// old ones: there is then no telling which of the new words it would be about.
void pair_changed(const Tokens& before, const Tokens& after, const Hunk& hunk, const std::vector<const char*>& anchors,
                  TokenPairs& pairs, const std::vector<bool>& taken) {
  if (hunk.before_begin == hunk.before_end || hunk.after_begin == hunk.after_end) return;
  const std::span old_tokens(before.data() + hunk.before_begin, before.data() + hunk.before_end);
  const bool straddled = is_straddled(words_of(before, hunk), anchors);
  std::vector<std::uint64_t> old_sorts;
  std::vector<std::uint64_t> new_sorts;
  for (const Token& token : old_tokens) old_sorts.push_back(straddled && is_word(token) ? kUnpaired : sort_of(token));
  for (std::size_t at = hunk.after_begin; at < hunk.after_end; ++at) new_sorts.push_back(sort_of(after[at]));
  const std::vector<std::size_t> partners = align(old_sorts, new_sorts);
  for (std::size_t at = 0; at < partners.size(); ++at) {
    if (partners[at] == kUnpaired) continue;
    const std::size_t old_token = hunk.before_begin + partners[at];
    pairs.place[hunk.after_begin + at] = old_token;
    if (pairs.identity[hunk.after_begin + at] == kUnpaired && !taken[old_token])
      pairs.identity[hunk.after_begin + at] = old_token;
  }
}

}  // namespace

Tokens tokens_of(const std::vector<Node>& inlines) { return Tokeniser().run(inlines); }

bool locate_tokens(Tokens& tokens, const Trace& trace, std::string_view source) {
  TraceCursor cursor(trace);
  tokens.back().source = source.substr(source.size());
  return std::all_of(tokens.begin(), tokens.end() - 1, [&](Token& token) {
    return token.type == Token::Type::Word ? cursor.take_word(token) : cursor.take_tag(token);
  });
}

TokenPairs pair_tokens(Tokens& before, Tokens& after, const std::vector<const char*>& anchors) {
  loosen_changed_tags(before, after);
  if (!anchors.empty()) split_joined_words(before, after, anchors);
  TokenPairs pairs{.place = align(keys_of(before), keys_of(after))};
  pairs.identity = pairs.place;
  const std::vector<Hunk> hunks = hunks_of(pairs.place, before.size());
  std::vector<bool> taken(before.size());
  pair_moved_nodes(before, after, hunks, pairs, taken);
  for (const Hunk& hunk : hunks) pair_changed(before, after, hunk, anchors, pairs, taken);
  return pairs;
}

}  // namespace markproof::confluence
