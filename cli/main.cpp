// Parses the command line, runs one subcommand and turns its result into the exit code.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace markproof::cli {

std::vector<CommandInfo>& commands() {
  static std::vector<CommandInfo> all;
  return all;
}

namespace {

void assign(const Flag& /*flag*/, std::string& target, const std::string& value) { target = value; }

// CLI11 would wrap -1 around and read 010 as octal.
template <typename Number>
  requires std::is_arithmetic_v<Number>
void assign(const Flag& flag, Number& target, const std::string& value) {
  const char* end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, target);
  if (error != std::errc() || stop != end || value.starts_with('-') || !std::isfinite(target)) {
    const char* wanted = std::is_integral_v<Number> ? "a whole number" : "a number";
    throw CLI::ValidationError(flag.name, fmt::format("expected {}, 0 or more, but got {}", wanted, json_quote(value)));
  }
}

template <typename T>
void assign(const Flag& flag, std::optional<T>& target, const std::string& value) {
  assign(flag, target.emplace(), value);
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, bool* target) {
  return app.add_flag(flag.name, *target, flag.help);
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, std::vector<std::string>* target) {
  return app.add_option(flag.name, *target, flag.help);
}

template <typename T>
CLI::Option* add_flag(CLI::App& app, const Flag& flag, T* target) {
  return app.add_option_function<std::string>(
      flag.name, [flag, target](const std::string& value) { assign(flag, *target, value); }, flag.help);
}

Result<Verdict> dispatch(int argc, char** argv) {
  CLI::App app("Proves, up to a bound, that a Markdown codec loses nothing.", "markproof");
  app.set_version_flag("--version", "markproof " MARKPROOF_VERSION);
  app.footer("Example:\n  markproof check --codec=my-codec.mjs\n\nExit 0: pass. Exit 1: findings. Exit 2: no verdict.");
  app.require_subcommand(0, 1);
  std::ranges::sort(commands(), {}, [](const CommandInfo& about) { return std::string_view(about.name); });
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> made;
  for (const CommandInfo& about : commands()) {
    CLI::App* sub = app.add_subcommand(about.name, about.summary);
    const auto& command = made.emplace_back(sub, about.make()).second;
    sub->footer(fmt::format("Example:\n  {}", about.example));
    for (const Flag& flag : command->flags()) {
      CLI::Option* option = std::visit([&](auto* target) { return add_flag(*sub, flag, target); }, flag.target);
      option->required(flag.required)->type_name(flag.value_name);
      if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& shown) {
    app.exit(shown);
    return Verdict::Pass;
  } catch (const CLI::ParseError& error) {
    return fail("{} (see --help)", error.what());
  }
  for (const auto& [sub, command] : made) {
    if (sub->parsed()) return command->run();
  }
  return fail("name a subcommand\n\n{}", app.help());
}

Result<Verdict> run_to_the_end(int argc, char** argv) try {
  const Verdict verdict = TRY(dispatch(argc, argv));
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    return fail("cannot write to standard output: {}", std::strerror(errno));
  }
  return verdict;
} catch (const std::bad_alloc&) {
  return fail("out of memory");
} catch (const std::exception& error) {
  return fail("{}", error.what());
}

}  // namespace
}  // namespace markproof::cli

int main(int argc, char** argv) {
  // A closed pipe is then a failed write, and the reports in --out are still finished.
  std::signal(SIGPIPE, SIG_IGN);
  const auto verdict = markproof::cli::run_to_the_end(argc, argv);
  if (verdict) return static_cast<int>(*verdict);
  std::fprintf(stderr, "markproof: %s\n", markproof::printable(verdict.error().message).c_str());
  return 2;
}
