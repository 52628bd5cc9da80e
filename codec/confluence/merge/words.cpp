// Merges the text of a block.
#include "codec/confluence/model/words.hpp"
#include "codec/confluence/merge/merge.hpp"
#include "codec/confluence/merge/three_way.hpp"
#include "codec/confluence/model/origins.hpp"

namespace markproof::confluence {

namespace {

// Inlines as a flat sequence of words, spaces, the two ends of each mark or link, and whole other nodes.
struct Pieces {
  struct Piece {
    enum class Type : std::uint8_t { Word, Open, Close, Whole };
    Type type = Type::Word;
    const Node* node = nullptr;
    std::string_view word;
  };
  std::vector<Piece> pieces;
  std::vector<std::uint64_t> keys;

  explicit Pieces(const std::vector<Node>& inlines) { add_all(inlines); }

  void add(Piece piece, std::uint64_t key) {
    pieces.push_back(piece);
    keys.push_back(mix(key, static_cast<std::uint64_t>(piece.type)));
  }

  void add_all(const std::vector<Node>& inlines) {
    for (const Node& node : inlines) {
      if (node.kind == Kind::Text) {
        for_each_word(node.text, [&](std::string_view word) { add({.word = word}, hash_text(word)); });
      } else if (node.children.empty()) {
        add({Piece::Type::Whole, &node}, value_digest(node));
      } else {
        add({Piece::Type::Open, &node}, shallow_value_digest(node));
        add_all(node.children);
        add({Piece::Type::Close, &node}, static_cast<std::uint64_t>(node.kind));
      }
    }
  }
};

// `open` holds a root, and then the nodes that are open. False if the piece closes another kind of node.
bool append_piece(const Pieces::Piece& piece, std::vector<Node>& open) {
  using Type = Pieces::Piece::Type;
  if (piece.type == Type::Word) append_text(open.back().children, piece.word);
  if (piece.type == Type::Whole) open.back().children.push_back(*piece.node);
  if (piece.type == Type::Open) open.push_back({piece.node->kind, piece.node->text, piece.node->attributes});
  if (piece.type != Type::Close) return true;
  if (open.back().kind != piece.node->kind) return false;
  open[open.size() - 2].children.push_back(std::move(open.back()));
  open.pop_back();
  return true;
}

}  // namespace

std::optional<std::vector<Node>> merge_inlines(const std::vector<Node>& ancestor, const std::vector<Node>& ours,
                                               const std::vector<Node>& theirs) {
  const Pieces mine(ours);
  const Pieces other(theirs);
  std::vector<Node> open(1);
  for (const Stretch& stretch : line_up(Pieces(ancestor).keys, mine.keys, other.keys)) {
    if (stretch.winner == Stretch::Winner::Neither) return std::nullopt;
    const bool is_ours = stretch.winner == Stretch::Winner::Ours;
    const Range range = is_ours ? stretch.ours : stretch.theirs;
    for (std::size_t at = range.begin; at < range.end; ++at) {
      if (!append_piece((is_ours ? mine : other).pieces[at], open)) return std::nullopt;
    }
  }
  if (open.size() > 1) return std::nullopt;
  return std::move(open.front().children);
}

}  // namespace markproof::confluence
