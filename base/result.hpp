// The one error type. An Error ends a command with exit 2, so its message names the cause and the place.
#pragma once

#include <fmt/core.h>

#include <expected>
#include <string>
#include <utility>

namespace markproof {

struct Error {
  std::string message;
  bool past_limit = false;  // the input may be sound, but is larger or deeper than a stated limit
};

template <typename T = void>
using Result = std::expected<T, Error>;

template <typename... Args>
[[nodiscard]] std::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace markproof

// Yields the value of a Result, or returns its error from the enclosing function: `auto text = TRY(read_file(path));`
#define TRY(...)                                                  \
  ({                                                              \
    auto tried = (__VA_ARGS__);                                   \
    if (!tried) return std::unexpected(std::move(tried).error()); \
    *std::move(tried);                                            \
  })
