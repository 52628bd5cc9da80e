// The variables by which a user makes the loader bring in a library of the host, which need not fit the bundled glibc.
// The launcher hides them from the loader, and startup.cpp puts them back for the codecs that markproof starts.
#pragma once

#include <array>
#include <cstdlib>

namespace markproof {

struct LoaderVariable {
  const char* name;
  const char* hidden;
};

inline constexpr std::array kLoaderVariables{LoaderVariable{"LD_PRELOAD", "MARKPROOF_HIDDEN_LD_PRELOAD"},
                                             LoaderVariable{"LD_AUDIT", "MARKPROOF_HIDDEN_LD_AUDIT"}};

inline void rename_variable(const char* from, const char* to) {
  const char* value = std::getenv(from);
  if (value == nullptr) return;
  setenv(to, value, 1);
  unsetenv(from);
}

}  // namespace markproof
