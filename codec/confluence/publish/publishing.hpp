// Publishing gives what Markdown says in GitHub's terms the form that Confluence needs: relative links, fragments,
// emoji, the languages of code, and a page's layout.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "codec/confluence/model/events.hpp"
#include "codec/confluence/model/site.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// Finds the lines of things in a source, for messages. They are asked for in about the order of the source.
class LineFinder {
 public:
  explicit LineFinder(std::string_view source) : source_(source), budget_(kRereadings * source.size()) {}

  // The line of the text's next occurrence, or else of its first; 0 if it has none.
  std::uint32_t next(std::string_view text);
  // The same, but it never gives up, and the search stays where it was.
  [[nodiscard]] std::uint32_t peek(std::string_view text) const;

 private:
  // Searches that miss could take quadratic time, so they end after this many times the source.
  static constexpr std::size_t kRereadings = 32;

  std::string_view source_;
  std::size_t budget_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
};

// What the base page already has. That is left as it is, whatever a new page would get.
struct Precedents {
  using Names = std::set<std::string, std::less<>>;
  Names urls;  // that are not addresses
  Names attachments;
  Names titles;  // of the pages that it links to
  Names keys;    // of addresses
  Names emoji;
  Names languages;
  const Node* page = nullptr;
  bool loose_layout = false;

  Precedents() = default;
  explicit Precedents(const Node& base);
};

struct Publishing {
  std::string_view source;
  const Site& site;
  const Precedents& base;
  bool recorded = false;      // the Markdown has a record, so its export has marked all that is to be left as it is
  bool loose_layout = false;  // it says that its layout is to be left as it is
  Events* events = nullptr;

  void raise(EventKind kind, std::uint32_t line, std::string message) const {
    if (events != nullptr) events->push_back({kind, line, std::move(message)});
  }
};

// The same wording for each error in the Markdown; the line may be 0.
inline std::unexpected<Error> refuse_at(std::uint32_t line, std::string_view cause) {
  return line > 0 ? fail("line {}: {}", line, cause) : fail("{}", cause);
}

// These two take a lowered document, and give whether they have changed it.
bool publish_targets(Node& document, const Publishing& publishing);
Result<bool> publish_layout(Node& document, const Publishing& publishing);

// Whether the page has no layout, or one layout around all else, of sections that have the cells of their type.
bool has_regular_layout(const Node& document);

// Confluence's name for the language of a code fence, or "" if it has none.
std::string_view confluence_language(std::string_view language);

// The character of a shortcode such as "tada", or "".
std::string_view emoji_for(std::string_view shortcode);
// Each of Confluence's classic emoticons has a character of its own. Both give "" for any other.
std::string_view picture_of_emoticon(std::string_view name);
std::string_view emoticon_with_picture(std::string_view picture);

}  // namespace markproof::confluence
