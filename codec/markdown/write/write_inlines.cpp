#include "codec/markdown/write/writer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/read/parse.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/layout.hpp"
#include "codec/markdown/syntax/lines.hpp"
#include "codec/markdown/syntax/tags.hpp"
#include "codec/markdown/write/pieces.hpp"

namespace markproof::markdown {

namespace {

// A line that is indented this far continues a paragraph, whatever it holds.
constexpr std::string_view kContinuationIndent = "    ";

bool is_image(const Node& node) { return node.kind == Kind::Image || node.kind == Kind::ImageReference; }

class PieceWriter {
 public:
  PieceWriter(std::span<const Piece> pieces, const Surroundings& around, std::string& out)
      : pieces_(pieces), around_(around), out_(out) {}

  void write() {
    out_.clear();
    count_paired_characters();
    for (index_ = 0; index_ < pieces_.size(); ++index_) {
      const Piece& piece = pieces_[index_];
      around_.next = first_character(index_ + 1);
      const bool after_reference = std::exchange(after_reference_, false);
      switch (piece.type) {
        case Piece::Type::Text:
        case Piece::Type::BareEmail: write_text(piece, after_reference); break;
        case Piece::Type::Syntax: write_syntax(piece); break;
        case Piece::Type::Break: write_break(); break;
        case Piece::Type::OpenMark:
        case Piece::Type::CloseMark: write_mark(piece); break;
        case Piece::Type::OpenBracket: open_bracket(*piece.node); break;
        case Piece::Type::CloseBracket: close_bracket(*piece.node); break;
      }
    }
  }

 private:
  // A `$` or `~` that is alone in its leaf pairs with nothing.
  void count_paired_characters() {
    std::size_t dollars = 0;
    std::size_t tildes = 0;
    const auto count = [&](std::string_view text) {
      const auto up_to_two = [&](char c) { return !text.contains(c) ? 0U : text.find(c) == text.rfind(c) ? 1U : 2U; };
      dollars += up_to_two('$');
      tildes += up_to_two('~');
    };
    for (const Piece& piece : pieces_) {
      count(piece.type == Piece::Type::Text ? piece.node->text : piece.syntax);
      if (piece.delimiter == '~') ++tildes;
      if (piece.type != Piece::Type::CloseBracket) continue;
      for (const Attribute& attribute : piece.node->attributes) count(attribute.value);
    }
    around_.several_dollars = dollars > 1;
    around_.several_tildes = tildes > 1;
  }

  // Exact where an escape depends on it; otherwise some punctuation.
  [[nodiscard]] char first_character(std::size_t index) const {
    if (index == pieces_.size()) return '\0';
    const Piece& piece = pieces_[index];
    switch (piece.type) {
      case Piece::Type::Text:
      case Piece::Type::BareEmail: return piece.node->text.empty() ? '<' : piece.node->text[0];
      case Piece::Type::Syntax: return piece.syntax[0];
      case Piece::Type::OpenBracket: return is_image(*piece.node) ? '!' : '[';
      default: return '<';
    }
  }

  void write_text(const Piece& piece, bool after_reference) {
    around_.after_reference = after_reference;
    around_.bare_email = piece.type == Piece::Type::BareEmail;
    around_.in_brackets = !brackets_.empty();
    around_.in_link = links_ > 0;
    append_escaped_text(out_, piece.node->text, around_);
  }

  void write_syntax(const Piece& piece) {
    const std::string_view syntax = piece.syntax;
    const bool footnote = piece.node->kind == Kind::FootnoteReference && syntax[0] == '[';
    if (out_.ends_with('\n')) {
      const int html = html_block_kind(syntax);
      // `[^a]:` would be a definition.
      const bool defines = footnote && around_.next == ':' && pieces_[index_ + 1].type == Piece::Type::Syntax;
      const bool opens_block = defines || (html != 0 && html != 7) || syntax.starts_with("$$") ||
                               (html == 7 && without_leading(syntax, "</").starts_with(kCallout)) ||
                               syntax.starts_with("<source");  // a block in GFM
      if (opens_block) out_ += kContinuationIndent;
    }
    after_reference_ = footnote;
    bool first = true;
    for_each_line(syntax, [&](std::string_view line) {
      if (!std::exchange(first, false)) out_.append("\n").append(is_alpha(line[0]) ? "" : kContinuationIndent);
      out_ += line;
    });
  }

  // A backslash needs something on the next line, and a closing delimiter there would not close.
  void write_break() {
    const bool followed =
        around_.next != '\0' && around_.next != '\n' && pieces_[index_ + 1].type != Piece::Type::CloseMark;
    out_ += around_.leaf == Leaf::Lines && followed ? "\\\n" : "<br/>";
  }

  void write_mark(const Piece& piece) {
    const Kind kind = piece.node->kind;
    if (piece.delimiter != '\0') {
      out_.append(kind == Kind::Emphasis ? 1 : 2, piece.delimiter);
    } else {
      out_ += piece.type == Piece::Type::OpenMark ? open_tag(tag_for(kind)) : close_tag(tag_for(kind));
    }
  }

  void open_bracket(const Node& node) {
    out_ += is_image(node) ? "![" : "[";
    brackets_.push_back(out_.size());
    if (!is_image(node)) ++links_;
  }

  void close_bracket(const Node& node) {
    const std::size_t start = brackets_.back();
    brackets_.pop_back();
    if (!is_image(node)) --links_;
    if (node.kind == Kind::Link || node.kind == Kind::Image) {
      const std::string_view text = std::string_view(out_).substr(start);
      if (around_.in_open_task && (text == "x" || text == "X"))
        out_.replace(start, 1, text == "x" ? "&#120;" : "&#88;");
      out_ += "](";
      const std::string_view url = node.attributes.get("url");
      if (!url.empty() || node.attributes.has("title")) append_target(out_, url, node.attributes.get("title"));
      out_ += ')';
      return;
    }
    const std::string_view label = node.attributes.get("label");
    const bool named_by_text = std::string_view(out_).substr(start) == label && !label.starts_with('^');
    // `[x]` alone could be a task box, and a bracket or colon after it would be read with it.
    const bool ambiguous = (start == 1 && (label == "x" || label == "X")) ||
                           (index_ + 1 < pieces_.size() && pieces_[index_ + 1].type != Piece::Type::Text &&
                            (around_.next == '[' || around_.next == ':'));
    out_ += ']';
    after_reference_ = named_by_text && !ambiguous;
    if (!after_reference_) out_ += named_by_text ? "[]" : spell_label(label);
  }

  std::span<const Piece> pieces_;
  Surroundings around_;
  std::string& out_;
  std::size_t index_ = 0;
  std::vector<std::size_t> brackets_;  // where the text of each open one starts
  std::size_t links_ = 0;
  bool after_reference_ = false;
};

bool reads_back(const std::string& text, const Node& leaf, DefinedLabels& labels) {
  const auto read = parse_leaf(unindent(text), leaf.kind, &labels);
  return read && read->children == leaf.children;
}

// Touching runs such as `***a***` are how people write, but only a parse can tell whether they pair as meant.
bool try_asterisks(std::vector<Piece> pieces, const Node& leaf, const Surroundings& around, DefinedLabels& labels,
                   std::string& out) {
  for (Piece& piece : pieces) {
    const bool mark = piece.type == Piece::Type::OpenMark || piece.type == Piece::Type::CloseMark;
    if (mark && piece.node->kind != Kind::Strikethrough) piece.delimiter = '*';
  }
  if (!readers_agree_on_asterisks(pieces)) return false;
  PieceWriter(pieces, around, out).write();
  return reads_back(out, leaf, labels);
}

void write_with(const Node& leaf, const Surroundings& around, bool carry_first, DefinedLabels& labels,
                std::string& out) {
  // Kept between calls for its memory.
  thread_local Flattened flat;
  for (const bool defensive : {false, true}) {
    flatten(leaf, around.leaf, labels, {defensive, around.in_open_task, carry_first}, flat);
    const bool awkward = flat.has_marks && !choose_delimiters(flat.pieces);
    if (awkward && try_asterisks(flat.pieces, leaf, around, labels, out)) return;
    PieceWriter(flat.pieces, around, out).write();
    if (!flat.needs_proof || reads_back(out, leaf, labels)) return;
  }
}

bool starts_alert(const Node& leaf, DefinedLabels& labels) {
  if (leaf.kind != Kind::Paragraph || leaf.children.empty() || leaf.children[0].kind != Kind::Text) return false;
  const std::string_view text = leaf.children[0].text;
  if (!text.starts_with("[!")) return false;
  const std::string_view rest(std::ranges::find_if_not(text.substr(2), is_alpha), text.end());
  const std::string_view label(text.begin() + 1, rest.begin());
  return label.size() > 1 && (rest.starts_with("]\n") || (rest == "]" && leaf.children.size() == 1)) &&
         !labels.contains(link_key(label));
}

// Text is escaped at the start of a line, but a node's own syntax cannot be.
bool starts_other_block(const std::string& text) {
  if (text.starts_with("$$")) return trim(line_at(text, 0).text) == "$$";
  return text.starts_with("[^") ? footnote_opener_length(text) > 0 : html_block_kind(text) != 0;
}

}  // namespace

const Labels& DefinedLabels::all() const {
  if (labels_) return *labels_;
  labels_.emplace();
  const auto gather = [&](const auto& self, const Node& block) -> void {
    const Content content = info(block.kind).content;
    if (content != Content::Blocks && content != Content::Items && block.kind != Kind::Definition) return;
    // A definition inside a carrier's JSON defines nothing.
    if (block.kind != Kind::Document && block.kind != Kind::Item && form_of(block, {}) == Form::Carrier) return;
    if (block.kind == Kind::Definition || block.kind == Kind::FootnoteDefinition) labels_->insert(label_key(block));
    for (const Node& child : block.children) self(self, child);
  };
  gather(gather, document_);
  return *labels_;
}

void write_inlines(const Node& leaf, Surroundings around, DefinedLabels& labels, std::string& out) {
  around.starts_alert = around.leaf == Leaf::Lines && starts_alert(leaf, labels);
  write_with(leaf, around, false, labels, out);
  if (around.leaf != Leaf::Lines) return;
  const bool opens_block = !around.after_task_box && starts_other_block(out);
  if (starts_with_definition(out) || (opens_block && !around.after_definition)) {
    write_with(leaf, around, true, labels, out);
  } else if (opens_block) {
    out.insert(0, kContinuationIndent);
  }
}

}  // namespace markproof::markdown
