// Edits a source before a reference parser reads it, and undoes the edits in the HTML that comes out.
//
// cmark-gfm and md4c know neither math nor directives, and each follows an older CommonMark. A stand-in is text that
// both parse as the real thing should be parsed. It holds a numbered marker, by which it is found again in the HTML.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace markproof::reference {

class StandIns {
 public:
  explicit StandIns(std::string text);

  // The text as of the last commit. All positions are in it.
  [[nodiscard]] const std::string& text() const { return text_; }

  // Parts two characters by punctuation that does not show.
  void add_gap(std::size_t at);
  // The stretch is parsed as a word between punctuation, and shows as `html`.
  void add_inline(std::size_t begin, std::size_t end, std::string html);
  // The stretch, which ends a line, is parsed as a block of one line, and shows as `html`.
  void add_block(std::size_t begin, std::size_t end, std::string html);
  // The three characters at `at` show as `html`, if they turn out to start an item's paragraph.
  void add_box(std::size_t at, std::string html);
  // The stretch is parsed as `before`, a word and `after`, and shows as itself.
  void add_disguise(std::size_t begin, std::size_t end, std::string_view before, std::string_view after = "");

  // For an edit that does not show, and so is not undone.
  void replace(std::size_t begin, std::size_t end, std::string text);
  // Text for `replace` that is parsed as a block of one line, and shows as nothing.
  std::string empty_block();

  // Applies the edits so far. Of two that overlap, the one that starts first is kept.
  void commit();
  [[nodiscard]] std::string restore(std::string html) const;

 private:
  enum class Form : std::uint8_t { Inline, Block, Box, Disguise };
  struct StandIn {
    Form form;
    std::string original;
    std::string html;
    std::string_view before;
    std::string_view after;
  };
  struct Edit {
    std::size_t begin;
    std::size_t end;
    std::string text;
  };

  void add(std::size_t begin, std::size_t end, StandIn stand_in);
  std::string text_for(StandIn stand_in);
  // `out` is the HTML before the marker, and `rest` that after it.
  static void put_back(const StandIn& stand_in, std::string& out, std::string_view& rest);

  std::string text_;
  std::string key_;  // a marker is the key, a number and the key again
  std::vector<StandIn> stand_ins_;
  std::vector<Edit> edits_;
  bool edited_ = false;
};

}  // namespace markproof::reference
