// What reattach does once blocks are paired: some of what Markdown does not show must follow an edit.
#pragma once

#include <memory>

#include "codec/confluence/reattach/outline.hpp"

namespace markproof::confluence {

// The base's origin; but attributes that were typed as HTML, such as a cell's colour, win over those that it hid.
std::shared_ptr<const Origin> with_typed_attributes(const Origin& typed, const std::shared_ptr<const Origin>& base);

// When a table gains, loses or reorders columns, their widths go with their cells.
void move_column_widths(const Outline& edited, const Outline& base, std::size_t table);

// When a paragraph among the parent's children is split, or joined with its neighbours, the anchors of comments and
// the ids of inlines go with their words.
void follow_splits_and_joins(const Outline& edited, const Outline& base, std::size_t parent);

// A macro that loses its body joins the text beside it, if that has no tags of its own. It keeps its id there.
void follow_inlined_macros(const Outline& edited, const Outline& base, std::size_t parent);

}  // namespace markproof::confluence
