// markproof init: a job file, and a module to fill in unless the user has a codec to name.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/codec_flags.hpp"
#include "cli/job_flags.hpp"
#include "jobs/parts/job_file.hpp"

namespace markproof::cli {
namespace {

struct Starter {
  const char* kind;  // also the name of its files in adapters/starter
  const char* about;
};
constexpr std::array<Starter, 5> kStarters{{{"editor", "parses Markdown into a document, and writes that back"},
                                            {"formatter", "turns Markdown into Markdown"},
                                            {"renderer", "turns Markdown into HTML"},
                                            {"streaming", "shows Markdown while it is still arriving"},
                                            {"incremental", "parses again after each edit, reusing what it can"}}};

Result<std::string> ask_for_kind() {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return kStarters[0].kind;
  fmt::print(stderr, "What kind of codec is it?\n");
  for (int number = 1; const auto& [kind, about] : kStarters)
    fmt::print(stderr, "  {}. {:<12} {}\n", number++, kind, about);
  while (true) {
    fmt::print(stderr, "Number or name [1]: ");
    std::string line;
    if (!std::getline(std::cin, line)) return fail("no kind was chosen; --kind names one");
    const std::string answer = ascii_lower(trim(line));
    for (int number = 1; const Starter& starter : kStarters) {
      if (answer.empty() || answer == starter.kind || answer == std::to_string(number++)) return starter.kind;
    }
  }
}

bool is_taken(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::exists(std::filesystem::symlink_status(path, error));
}

class Init final : public Command {
 public:
  std::vector<Flag> flags() override {
    std::vector<std::string> kinds;
    kinds.reserve(kStarters.size());
    for (const Starter& starter : kStarters) kinds.emplace_back(starter.kind);
    return join(
        {{{"DIR", &folder_, "Where to write them; the current folder by default"},
          {"--kind", &kind_, "The kind of codec. With none, init asks at a terminal, and else takes editor", "KIND",
           kinds},
          {"--language", &language_, "The module's language; javascript by default", "NAME", {"javascript", "python"}}},
         codec_.naming_flags()});
  }

  Result<Verdict> run() override {
    const std::filesystem::path folder = folder_;
    const std::string extension = language_ == "python" ? ".py" : ".mjs";
    const auto module = folder / ("codec" + extension);
    const auto job = folder / "markproof.toml";
    if (kind_ && codec_.names_a_codec()) return fail("--kind is for a starter module, and a codec is named already");
    for (const auto& path : {job, kind_ ? module : job}) {
      if (is_taken(path)) return fail("{} exists already, and init replaces nothing", path.string());
    }
    if (!codec_.names_a_codec() && is_taken(module)) codec_.name = module.string();

    std::string text = TRY(read_file(shipped_path("adapters/starter/markproof.toml")));
    std::string message = fmt::format("Wrote {}. Now run:", job.string());
    if (codec_.names_a_codec()) {
      text = TRY(fit_to_codec(text));
    } else {
      const std::string kind = kind_ ? *kind_ : TRY(ask_for_kind());
      const std::string starter = TRY(read_file(shipped_path("adapters/starter") / (kind + extension)));
      TRY(write_file(module, starter));
      text = replace_all(text, "codec.mjs", module.filename().string());
      message = fmt::format("Wrote {0} and {1}. Make {0} call your codec, then run:", module.string(), job.string());
    }
    TRY(write_file(job, text));
    fmt::print(stderr, "{}\n  markproof check{}\n", printable(message),
               folder_.empty() ? "" : " " + printable(shell_word(job.string())));
    return Verdict::Pass;
  }

 private:
  // Names the codec in the starter's job file, with the dialect that it reads.
  Result<std::string> fit_to_codec(const std::string& text) const {
    Job job = TRY(load_job("standard"));
    TRY(codec_.apply(job.codec));
    CodecSpec& spec = job.codec;
    // A job's commands run in its folder, and its module is found from there.
    std::error_code error;
    if (std::filesystem::is_directory(folder_, error)) spec.folder = folder_;
    TRY(settle_dialect(job));
    if (std::filesystem::path(spec.name).has_extension()) {
      const auto home = std::filesystem::absolute(std::filesystem::path(folder_) / ".", error).lexically_normal();
      spec.name = std::filesystem::absolute(spec.name, error).lexically_normal().lexically_proximate(home).string();
    }
    std::vector<std::string> lines;
    for (const auto& [key, value] : {std::pair("name", spec.is_command() ? std::string() : spec.name),
                                     {"command", spec.command},
                                     {"format_command", spec.format_command},
                                     {"render_command", spec.render_command}}) {
      if (!value.empty()) lines.push_back(fmt::format("{} = {}", key, json_quote(value)));
    }
    const std::string dialect = fmt::format("dialect = [\"{}\"]", fmt::join(job.dialect->words(), "\", \""));
    return replace_all(replace_all(text, "# dialect = [\"gfm\"]", dialect), "name = \"codec.mjs\"",
                       fmt::to_string(fmt::join(lines, "\n")));
  }

  std::string folder_;
  std::optional<std::string> kind_;
  std::string language_ = "javascript";
  CodecFlags codec_;
};

const Register<Init> kInit("init", "Write a job file, and a starter module, for checking your own codec",
                           "markproof init --kind=formatter && markproof check");

}  // namespace
}  // namespace markproof::cli
