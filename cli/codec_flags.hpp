// The flags that say which codec to check.
#pragma once

#include "cli/flags.hpp"
#include "codec/open/open_codec.hpp"

namespace markproof::cli {

// Which codec. Whatever is not given stays as the job has it.
struct CodecFlags {
  std::vector<Flag> flags();
  Result<> apply(CodecSpec& spec) const;
  void quote(std::vector<std::string>& words) const;
  [[nodiscard]] bool names_a_codec() const { return name || command || format_command || render_command; }

  std::optional<std::string> name;
  std::optional<std::string> command;
  std::optional<std::string> format_command;
  std::optional<std::string> render_command;
  std::optional<std::string> id;
  bool keep_going = false;
};

}  // namespace markproof::cli
