// markproof init
#include <cstdio>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/command.hpp"

namespace markproof::cli {
namespace {

class Init final : public Command {
 public:
  std::vector<Flag> flags() override {
    return {
        {"DIR", &folder_, "Where to write them; the current folder by default"},
        {"--language", &language_, "The module's language; javascript by default", "NAME", {"javascript", "python"}}};
  }

  Result<Verdict> run() override {
    const std::string module_name = language_ == "python" ? "codec.py" : "codec.mjs";
    const auto module = std::filesystem::path(folder_) / module_name;
    const auto job = std::filesystem::path(folder_) / "markproof.toml";
    for (const auto& path : {module, job}) {
      if (std::error_code error; std::filesystem::exists(std::filesystem::symlink_status(path, error))) {
        return fail("{} exists already, and init replaces nothing", path.string());
      }
    }
    const std::string module_text = TRY(read_file(shipped_path("adapters/starter") / module_name));
    const std::string job_text = TRY(read_file(shipped_path("adapters/starter/markproof.toml")));
    TRY(write_file(module, module_text));
    TRY(write_file(job, replace_all(job_text, "codec.mjs", module_name)));
    const std::string message =
        fmt::format("Wrote {0} and {1}. Make {0} call your codec, then run:\n  markproof check {2}\n", module.string(),
                    job.string(), shell_word(job.string()));
    std::fputs(printable(message).c_str(), stderr);
    return Verdict::Pass;
  }

 private:
  std::string folder_;
  std::string language_ = "javascript";
};

const Register<Init> kInit("init", "Write a starter module and job file for checking your own codec",
                           "markproof init && markproof check markproof.toml");

}  // namespace
}  // namespace markproof::cli
