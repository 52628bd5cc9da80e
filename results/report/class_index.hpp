// The list of classes in report.html. Its style sheet sorts and filters it, so the page needs no script.
#pragma once

#include <functional>

#include "results/report/report.hpp"

namespace markproof::html {

struct Styled {
  std::string style;
  std::string body;
};

// `details` gives what a class shows when it is opened.
Styled class_index(const Report& report,
                   const std::function<std::string(const ClassReport&, std::size_t rank)>& details);

}  // namespace markproof::html
