// Some codecs' documents are strings of HTML. Those are compared as the trees that a browser makes of them.
#pragma once

#include "jobs/reference/view.hpp"

namespace markproof {

// Takes two documents as JSON. Nothing, unless both are strings, and each is blank or starts and ends with a tag.
std::optional<std::pair<reference::View, reference::View>> as_html_documents(std::string_view one,
                                                                             std::string_view other);

}  // namespace markproof
