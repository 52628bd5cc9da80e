// What no converter may lose of a page, whatever blocks and markup it chooses: text, code, targets and marks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/rules/storage/page/page.hpp"

namespace markproof::storage {

class Essence {
 public:
  explicit Essence(const Page& page) { add(content_of(page.root)); }

  struct Change {
    std::string_view what;  // "text", "code", "targets" or "marks"
    std::string detail;
  };
  // The first way in which `other` differs. With `allow_other_text`, a page whose text differs need only have the same
  // targets and marks, in the same order.
  [[nodiscard]] std::optional<Change> change_in(const Essence& other, bool allow_other_text) const;

 private:
  // A target or a mark, with the bytes of `text_` that it is on.
  struct Stretch {
    std::string name;
    std::size_t begin = 0;
    std::size_t end = 0;
    bool operator==(const Stretch&) const = default;
  };

  void add(const Node& node);
  void add_text(std::string_view text);
  void add_stretch(std::vector<Stretch>& stretches, std::string name, std::size_t begin) const;

  std::string text_;  // with one space between words
  bool has_space_ = false;
  std::vector<std::string> code_;
  std::vector<Stretch> targets_;
  std::vector<Stretch> marks_;
};

}  // namespace markproof::storage
