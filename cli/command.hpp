// How a subcommand declares itself. Only main.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/result.hpp"

namespace markproof::cli {

// Exit 2 is an Error.
enum class Verdict : std::uint8_t { Pass = 0, Fail = 1 };

struct Flag {
  std::string name;  // "--jobs"; a name without dashes is a positional argument
  std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*, std::uint64_t*,
               std::optional<std::uint64_t>*, double*, std::optional<double>*>
      target;
  std::string help;
  std::string value_name;            // "N", "FILE"...
  std::vector<std::string> choices;  // if not empty, the values allowed
  bool required = false;
};

class Command {
 public:
  virtual ~Command() = default;
  // The flags, bound to members of this object.
  virtual std::vector<Flag> flags() = 0;
  virtual Result<Verdict> run() = 0;
};

struct CommandInfo {
  const char* name;
  const char* summary;
  const char* example;
  std::unique_ptr<Command> (*make)();
};
std::vector<CommandInfo>& commands();

// A subcommand's file defines one of these at namespace scope.
template <typename T>
struct Register {
  Register(const char* name, const char* summary, const char* example) {
    commands().push_back({name, summary, example, []() -> std::unique_ptr<Command> { return std::make_unique<T>(); }});
  }
};

}  // namespace markproof::cli
