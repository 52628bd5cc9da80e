// How bad a failure is.
#pragma once

#include "jobs/workload.hpp"

namespace markproof {

// "crash", "content", "structure" or "whitespace". Reports call it the severity.
std::string_view name_of(Harm harm);

// The rule's own word, unless that is only "the documents differ": then what differs in them.
Harm harm_done(const Explanation& failure);

// The bytes of the words and marks that one of the failure's two sides has more often than the other.
std::uint64_t bytes_that_differ(const Explanation& failure);

// The HTML that one side of a failure is, if it is that and no tree.
std::optional<std::string> html_in(std::string_view side);

}  // namespace markproof
