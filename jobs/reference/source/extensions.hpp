// The syntax that neither reference parser knows: front matter, math, directives, callouts and macros. Each becomes an
// element whose name starts with `md-`, so it is compared like the rest of a document.
#pragma once

#include <string>

#include "jobs/dialect/dialect.hpp"
#include "jobs/reference/source/parsers.hpp"
#include "jobs/reference/source/stand_ins.hpp"

namespace markproof::reference {

// Takes any front matter off the text, and returns its HTML.
std::string take_front_matter(std::string& text, School school);

// Math blocks, and the lines that open and close directives and callouts.
void add_extension_blocks(StandIns& source, Dialect dialect, School school);
// Inline math and macros. The blocks must have been committed.
void add_extension_inlines(StandIns& source, Dialect dialect, School school);

std::string html_of_math(std::string_view math, bool display);
// `head` is its name and attributes.
std::string html_of_macro(std::string_view head);

// How much of the text is `key="value"` pairs and blanks, from its start.
std::size_t attributes_length(std::string_view text);

// A directive's or macro's name and attributes, without their braces and quotes, and with the attributes sorted.
std::string normal_head(std::string_view head);

}  // namespace markproof::reference
