// What a renderer may choose: the `[html]` table of a job. docs/meaning.md describes it.
#pragma once

#include <string>
#include <vector>

namespace markproof::reference {

// An empty one leaves a renderer no choice. An element is named as `tag`, `tag.class` or `.class`.
struct Choices {
  std::vector<std::string> ignore_attributes;  // a name that ends in `*` stands for all that start so
  std::vector<std::string> wrappers;           // elements that count as their contents
  std::vector<std::string> ignore_elements;    // elements that count as nothing
  bool sanitised = false;                      // raw HTML, and links with unusual schemes, may be shown in any way

  // What a job has unless it says otherwise.
  static Choices usual() {
    return {.ignore_attributes = {"class", "id", "style", "rel", "target", "dir", "role", "tabindex", "loading",
                                  "decoding", "data-*", "aria-*"},
            .wrappers = {"div", "span"},
            .ignore_elements = {"button", "svg", "a.anchor", "a.header-anchor"},
            .sanitised = true};
  }
  bool operator==(const Choices&) const = default;
};

}  // namespace markproof::reference
