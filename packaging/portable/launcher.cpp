// bin/markproof of the portable build. It starts the ordinary program with the loader and libraries that lie beside it.
//
// A program names its loader by an absolute path, so a tree that can be moved needs this step. It is linked statically
// and is no script, so it needs nothing of the host. It tells the loader everything by arguments, because variables
// such as LD_LIBRARY_PATH would reach the user's codec too.
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "loader_variables.hpp"

namespace {

[[noreturn]] void give_up(const std::string& what) {
  std::fprintf(stderr, "markproof: cannot %s: %s\n", what.c_str(), std::strerror(errno));
  std::exit(2);
}

// The folder that holds bin, lib, libexec and share.
std::string find_prefix() {
  std::array<char, PATH_MAX> buffer{};
  if (readlink("/proc/self/exe", buffer.data(), buffer.size() - 1) < 0) give_up("read /proc/self/exe; mount /proc");
  const std::string self = buffer.data();
  return self.substr(0, self.rfind('/', self.rfind('/') - 1));
}

// Node.js cannot replace itself with another program, so the npm launcher stays as the parent and names itself in this
// variable. It passes signals on, but cannot pass on SIGKILL.
void end_with_npm_launcher() {
  constexpr const char* kVariable = "MARKPROOF_LAUNCHER_PID";
  const char* launcher = std::getenv(kVariable);
  if (launcher == nullptr) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (std::to_string(getppid()) != launcher) std::exit(2);
  unsetenv(kVariable);
}

}  // namespace

int main(int argc, char** argv) {
  end_with_npm_launcher();
  for (const auto& [name, hidden] : markproof::kLoaderVariables) markproof::rename_variable(name, hidden);

  const std::string prefix = find_prefix();
  const std::string loader = prefix + "/libexec/markproof";
  const std::string program = prefix + "/lib/markproof/program";
  // The loader splits these lists at colons and spaces, which a path may hold, so neither spells the prefix out.
  std::vector<const char*> words{loader.c_str(), "--inhibit-cache",         "--library-path", "$ORIGIN",
                                 "--preload",    "libmarkproof_startup.so", program.c_str()};
  if (argc > 0) words.insert(words.end(), argv + 1, argv + argc);
  words.push_back(nullptr);
  execv(loader.c_str(), const_cast<char* const*>(words.data()));
  give_up("run " + loader + " (to put markproof on PATH, link to it; a copy cannot find its folder)");
}
