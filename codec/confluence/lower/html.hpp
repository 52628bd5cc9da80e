// The HTML that Markdown allows, as the XHTML that storage needs.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "codec/document/node.hpp"

namespace markproof::confluence {

// Marks the div that stands in for a `<details>` until its blocks have been read.
inline constexpr std::string_view kDetailsMark = "data-markproof-details";

// Takes the HTML among some siblings piece by piece. It closes void and unclosed elements, quotes attributes and
// escapes what is not markup. The result is always well-formed.
class HtmlTidier {
 public:
  explicit HtmlTidier(const std::vector<Node>& siblings);

  void add_html(std::string_view html);
  void add_xml(std::string_view xml) { out_ += xml; }
  [[nodiscard]] bool is_balanced() const { return open_.empty(); }
  // Closes all that is open, and starts anew.
  std::string finish();

 private:
  struct Tag;
  std::size_t add_markup(std::string_view html);
  std::size_t add_delimited(std::string_view html, std::string_view closer);
  bool add_tag(const Tag& tag);
  void close_implied_by(std::string_view name);
  void close_down_to(std::size_t depth);

  std::unordered_set<std::string> closed_names_;  // those that have an end tag somewhere
  std::unordered_set<std::string_view> missing_;  // the closers that the rest of this piece does not hold
  std::vector<std::string> open_;
  std::string out_;
};

}  // namespace markproof::confluence
