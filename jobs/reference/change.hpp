// How two views differ: where, in what words, and how badly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/align.hpp"
#include "jobs/finding.hpp"
#include "jobs/reference/view.hpp"

namespace markproof::reference {

// Content, if words, their marks, links, images, footnote references or tasks are lost or changed. Structure, if the
// same content stands in other blocks. Whitespace, if only spacing or empty paragraphs differ. Nothing for equal views.
std::optional<Harm> harm_of(const View& before, const View& after);

// For each piece of `after`, the position of the same piece in `before`, or kUnpaired.
std::vector<std::size_t> align_views(const View& before, const View& after);
// The stretches that differ, in order.
std::vector<Hunk> differing_stretches(const View& before, const View& after);

struct Change {
  std::string signature;  // the kind of difference, with no text of the document: `<del> is lost`
  std::string expected;   // a little HTML, from where the two part
  std::string actual;
};
Change change_at(const View& before, const View& after, const Hunk& stretch);
// Nothing, if the views are equal.
std::optional<Change> first_change(const View& before, const View& after);

}  // namespace markproof::reference
