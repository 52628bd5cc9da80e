// The flags that say which codec to check.
#pragma once

#include "cli/flags.hpp"
#include "codec/open/open_codec.hpp"

namespace markproof::cli {

// Which codec. Whatever is not given stays as the job has it.
struct CodecFlags {
  // Only those that name the codec.
  std::vector<Flag> naming_flags();
  std::vector<Flag> flags();
  // For the commands that report it.
  Flag coverage_flag();
  Result<> apply(CodecSpec& spec) const;
  void quote(std::vector<std::string>& words) const;
  [[nodiscard]] bool names_a_codec() const { return name || command || format_command || render_command; }

  std::optional<std::string> name;
  std::optional<std::string> command;
  std::optional<std::string> format_command;
  std::optional<std::string> render_command;
  std::optional<std::string> id;
  bool keep_going = false;
  bool coverage = false;
};

}  // namespace markproof::cli
