#include "codec/open/open_codec.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/files.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "codec/builtin/builtin_codec.hpp"
#include "codec/external/external_codec.hpp"
#include "codec/external/plain.hpp"
#include "codec/stock/stock_codec.hpp"

namespace markproof {

namespace {

namespace fs = std::filesystem;

OpenedCodec opened(std::unique_ptr<Codec> codec, std::uint64_t hash) {
  return {std::move(codec), fmt::format("{:016x}", hash)};
}

struct Language {
  std::vector<std::string> interpreter;
  std::string shim;
  std::vector<std::string_view> lock_files;
};

// V8's defaults suit one process with cores to spare. Here every core has a worker.
std::vector<std::string> node_command(std::uint64_t memory_mib) {
  // Parsers make short-lived garbage, which a roomy young generation collects far more cheaply.
  const int young_mib = memory_mib >= 1024 ? 32 : 16;
  return {"node", "--single-threaded-gc", fmt::format("--min-semi-space-size={}", young_mib),
          fmt::format("--max-semi-space-size={}", young_mib),
          // V8 should reach its own limit, and say so, before the system refuses it memory.
          fmt::format("--max-old-space-size={}", memory_mib / 2),
          // Under a limit it would grow the heap in small steps, with a full collection at each.
          fmt::format("--initial-old-space-size={}", std::min<std::uint64_t>(memory_mib / 16, 128)),
          // Each worker compiles the codec for itself, and deep inlining costs more than it saves.
          "--max-inlined-bytecode-size-cumulative=200"};
}

std::optional<Language> language_of(const CodecSpec& spec) {
  const std::string extension = extension_of(spec.name);
  if (extension == ".py") {
    const char* chosen = std::getenv("MARKPROOF_PYTHON");
    return Language{{chosen != nullptr && *chosen != '\0' ? chosen : "python3", "-B"},
                    "shim.py",
                    {"uv.lock", "poetry.lock", "Pipfile.lock", "requirements.txt"}};
  }
  constexpr std::array kForNode = {".mjs", ".js", ".cjs", ".ts", ".mts", ".cts", ".tsx"};
  if (std::ranges::count(kForNode, extension) == 0) return std::nullopt;
  return Language{
      node_command(spec.memory_mib), "shim.mjs", {"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"}};
}

// The content of the lock file in the module's folder or the nearest above it; empty if there is none.
Result<std::string> lock_file_of(const fs::path& module, const Language& language) {
  std::error_code error;
  for (fs::path folder = module; folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const std::string_view name : language.lock_files) {
      if (fs::is_regular_file(folder / name, error)) return read_file(folder / name);
    }
  }
  return "";
}

Result<OpenedCodec> open_external(external::ConversationOptions options, const CodecSpec& spec, std::uint64_t hash) {
  std::error_code error;
  const fs::path home = fs::absolute(fs::path(spec.folder) / ".", error).lexically_normal();
  options.folders.insert(options.folders.end(), {(fs::current_path(error) / "").string(), home.string()});
  std::erase_if(options.folders, [](const std::string& folder) { return folder.size() <= 1; });
  std::ranges::sort(options.folders, std::greater(), &std::string::size);
  options.deadline_seconds = spec.deadline_seconds;
  options.launch.memory_mib = spec.memory_mib;
  if (spec.coverage) {
    std::string globs;
    for (const std::string& glob : spec.sources) globs += fs::weakly_canonical(home / glob, error).string() + '\n';
    options.launch.environment.emplace_back("MARKPROOF_COVERAGE", globs);
  }
  auto conversation = std::make_shared<external::Conversation>(std::move(options));
  TRY(conversation->start());
  OpenedCodec result = opened(TRY(external::make_external_codec(conversation)), hash ^ conversation->build());
  result.mishaps = &conversation->mishaps();
  return result;
}

Result<OpenedCodec> open_module(const CodecSpec& spec, const Language& language) {
  const fs::path shim = shipped_path(fs::path("adapters") / language.shim);
  std::uint64_t hash = hash_text(TRY(read_file(spec.name)), program_hash());
  std::error_code error;
  const fs::path module = fs::canonical(spec.name, error);
  hash = hash_text(TRY(lock_file_of(module, language)), hash_text(TRY(read_file(shim)), hash));
  Launch launch{.argv = language.interpreter, .own_descriptors = true};
  launch.argv.insert(launch.argv.end(), {shim.string(), module.string(), "3", "4"});
  return open_external({.launch = launch, .name = spec.name, .folders = {(module.parent_path() / "").string()}}, spec,
                       hash);
}

// All that can be known of a command's build without its id: its text, and the scripts and programs that it names.
std::uint64_t hash_of_commands(const CodecSpec& spec) {
  std::string text = concat({spec.command, "\n", spec.format_command, "\n", spec.render_command});
  std::uint64_t hash = hash_text(text, program_hash());
  std::ranges::replace_if(text, [](char c) { return std::string_view("\"';|&").contains(c); }, ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    constexpr std::array kScripts = {".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".pl", ".php", ".lua", ".sh", ".jar"};
    const fs::path file = fs::path(spec.folder) / word;
    std::error_code error;
    if (!fs::is_regular_file(file, error)) continue;
    const bool is_program = (fs::status(file, error).permissions() & fs::perms::owner_exec) != fs::perms::none;
    if (is_program || std::ranges::count(kScripts, extension_of(file)) > 0) {
      hash = hash_text(read_file(file).value_or(""), hash);
    }
  }
  return hash;
}

Result<OpenedCodec> open_commands(const CodecSpec& spec) {
  external::ConversationOptions options{.launch = {.folder = spec.folder}};
  std::map<Call, std::string> plain;
  if (!spec.format_command.empty()) plain[Call::Format] = spec.format_command;
  if (!spec.render_command.empty()) plain[Call::Render] = spec.render_command;
  if (plain.empty()) {
    options.launch.argv = {"/bin/sh", "-c", spec.command};
    options.may_be_plain = true;
  } else {
    options.launch.body = [plain] { return external::serve_plain_programs(plain); };
    options.launch.own_descriptors = true;
  }
  // A command may hold a secret, and this name may reach a coordinator.
  options.name = "command";
  return open_external(std::move(options), spec,
                       spec.has_build() ? hash_text(spec.id, program_hash()) : hash_of_commands(spec));
}

}  // namespace

Result<OpenedCodec> open_codec(const CodecSpec& spec) {
  if (spec.is_command()) return open_commands(spec);
  if (spec.name == "markproof") return opened(make_builtin_codec(), hash_text(spec.name, program_hash()));
  if (spec.name == "cmark-gfm") return opened(make_stock_codec(), hash_text(spec.name, program_hash()));
  if (const auto language = language_of(spec)) return open_module(spec, *language);
  return fail("unknown codec {}: expected markproof, cmark-gfm, FILE.mjs, FILE.ts or FILE.py", json_quote(spec.name));
}

}  // namespace markproof
