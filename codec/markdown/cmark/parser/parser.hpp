// cmark-gfm, driven one phase at a time: blocks line by line, then inlines leaf by leaf.
//
// The linker routes five of its internal calls through hooks.cpp (`--wrap` in codec/CMakeLists.txt). Outside a
// CmarkParser they pass straight through, and the library behaves as it does anywhere.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/markdown/cmark/arena.hpp"
#include "codec/markdown/cmark/parser/tree.hpp"
#include "codec/markdown/syntax/labels.hpp"

struct cmark_parser;

namespace markproof::markdown {

// gfm.13 takes the 100th marker of a line for text, unless it is a quote's.
inline constexpr std::size_t kMaxMarkersOnLine = 98;

std::unexpected<Error> too_deep();

// The rules for which delimiters open and close a mark. To GFM a symbol is a letter, not punctuation.
enum class Flanking : std::uint8_t { Gfm, CommonMark };

// One use of the library. It keeps global tables, so parsers take turns.
class CmarkParser {
 public:
  // `known` holds the labels that are defined outside the text. If `asked` is set, it gets each label looked up.
  CmarkParser(const KnownLabels* known, std::vector<std::string>* asked);
  ~CmarkParser();
  CmarkParser(const CmarkParser&) = delete;
  CmarkParser& operator=(const CmarkParser&) = delete;

  // The block phase, which the dialect extends with tables, tasks, math blocks and the lines around containers.
  void start_blocks(std::size_t first_line);
  // Opens a table whose header is above the text, so that the first line is a row of its body.
  void resume_table();
  // Takes one line, with its ending if it has one. Fails if blocks now nest too deep.
  Result<> feed_line(std::string_view line);
  // Whether no block or container is open, so that the tree so far is final.
  [[nodiscard]] bool is_between_blocks() const;
  // Frees the tree, but keeps the labels. start_blocks must follow.
  void forget_blocks();
  // For a preview: makes a table of the open paragraph's last line, if it starts with a pipe.
  void presume_table();
  // Closes the last leaf. Afterwards the tree is whole, but its inlines are still text.
  void finish_blocks();
  [[nodiscard]] CmarkNode root() const;
  [[nodiscard]] CmarkNode innermost_open_block() const;

  // Whether the text lacks the characters that any inline syntax needs, so that it need not be parsed.
  [[nodiscard]] bool is_plain_text(std::string_view text) const;
  // A paragraph of the text's inlines, valid until the next call; or null if the text is too tangled (see spend).
  // The text must be followed in memory by whitespace or NUL, and later by NUL: the scanners look past its end.
  CmarkNode parse_inlines(std::string_view text);
  // The same for text that may go on, and has kUnfinishedEnd after it. A mark that is still open takes in the rest.
  // `undecided` gets a character for each opener that does not.
  CmarkNode parse_unfinished_inlines(std::string_view text, std::string& undecided);
  static constexpr std::string_view kUnfinishedEnd = "\n^";

  // While the text that is still to come may define labels, counts the look-ups that it may prove wrong.
  void expect_labels(bool expected) { expects_labels_ = expected; }
  [[nodiscard]] std::size_t early_lookups() const { return early_lookups_; }

  // The rest is for the library's callbacks, which carry no context.
  static CmarkParser* active();
  [[nodiscard]] bool is_unfinished() const { return unfinished_; }
  [[nodiscard]] Flanking flanking() const { return flanking_; }
  bool is_defined(std::string_view label, LabelKind kind);
  // Puts the definition that the library has just read from `source` in the tree, before its paragraph.
  void keep_definition(std::string_view source);
  // The length of the comment or other markup that the rest of the leaf starts with, or 0.
  std::size_t markup_length(std::string_view rest);
  // Whether a link that ended at the `]` being read would hold another link, which CommonMark forbids.
  bool would_nest_links();
  // Some inline syntax makes the library scan the same text again and again. Each leaf gets an allowance for that.
  bool spend(std::size_t steps) { return (allowance_ -= static_cast<std::int64_t>(steps)) >= 0; }
  [[nodiscard]] bool overspent() const { return allowance_ < 0; }

 private:
  cmark_node* parse_leaf_by(Flanking flanking, std::string_view text);
  // False if no label is defined, and nobody wants to know which were looked up.
  [[nodiscard]] bool may_find_labels() const {
    return expects_labels_ || !defined_.empty() || known_ != nullptr || asked_ != nullptr;
  }

  static inline std::mutex turns_;
  static inline Arena arena_;
  std::lock_guard<std::mutex> turn_{turns_};
  cmark_parser* parser_ = nullptr;
  Arena::Mark blocks_end_;
  const KnownLabels* known_;
  std::vector<std::string>* asked_;
  Labels defined_;
  bool expects_labels_ = false;
  std::size_t early_lookups_ = 0;
  bool unfinished_ = false;
  Flanking flanking_ = Flanking::Gfm;
  std::size_t disputed_delimiters_ = 0;  // how many more of the leaf's are used by one set of rules than by the other
  cmark_node* leaf_ = nullptr;           // whose inlines are being parsed
  std::vector<std::string_view> not_in_rest_;  // terminators that were searched for in vain
  std::int64_t allowance_ = 0;
};

}  // namespace markproof::markdown
