#include "jobs/parts/job_file.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "jobs/job.hpp"
#include "jobs/parts/files_part.hpp"
#include "jobs/parts/part_kinds.hpp"
#include "jobs/parts/search_part.hpp"
#include "jobs/rules/registry.hpp"

namespace markproof {

namespace {

namespace fs = std::filesystem;

// Far past what any cluster could run. It keeps the spaces' tables small.
constexpr std::uint32_t kMaxBound = 64;

struct BoundKey {
  std::string_view name;
  std::uint32_t Bound::* value;
  std::optional<std::uint32_t> JobOverrides::* flag;
};
constexpr std::array kBoundKeys{BoundKey{"inline", &Bound::inline_tokens, &JobOverrides::inline_tokens},
                                BoundKey{"blocks", &Bound::blocks, &JobOverrides::blocks},
                                BoundKey{"size", &Bound::size, &JobOverrides::size}};

Result<> read_bound(const Settings& file, Bound& bound) {
  const Settings table = TRY(file.table("bound"));
  TRY(table.allow_only({"inline", "blocks", "size"}));
  for (const BoundKey& key : kBoundKeys) bound.*key.value = TRY(table.count(key.name, bound.*key.value, 1, kMaxBound));
  return {};
}

Result<> read_codec(const Settings& file, const fs::path& folder, CodecSpec& codec) {
  const Settings table = TRY(file.table("codec"));
  TRY(table.allow_only({"name", "command", "format_command", "render_command", "id", "deadline_seconds", "memory_mib",
                        "keep_going", "sources"}));
  if (table.has("name") && table.has("command")) return table.error("command", "give a name or a command, not both");
  for (const char* key : {"command", "format_command", "render_command"}) {
    if (table.has(key) && TRY(table.text(key)).empty()) return table.error(key, fmt::format("{} is empty", key));
  }
  for (const char* key : {"format_command", "render_command"}) {
    if (!table.has(key) || !(table.has("name") || table.has("command"))) continue;
    return table.error(key, fmt::format("{} is a codec by itself, and cannot go with a name or a command", key));
  }
  codec.name = TRY(table.text("name", codec.name));
  if (fs::path(codec.name).has_extension()) codec.name = folder / codec.name;
  codec.command = TRY(table.text("command"));
  codec.format_command = TRY(table.text("format_command"));
  codec.render_command = TRY(table.text("render_command"));
  codec.id = TRY(table.text("id"));
  codec.keep_going = TRY(table.flag("keep_going", false));
  codec.sources = TRY(table.texts("sources"));
  if (std::error_code error; codec.is_command() || !codec.sources.empty()) {
    codec.folder = fs::absolute(folder / ".", error).lexically_normal();
  }
  codec.deadline_seconds = TRY(table.positive_number("deadline_seconds", codec.deadline_seconds));
  codec.memory_mib = TRY(table.count("memory_mib", codec.memory_mib, 1, 1 << 24));
  return {};
}

Result<> read_switches(const Settings& file, Job& job) {
  const Settings table = TRY(file.table("rules"));
  std::vector<std::string_view> known;
  for (const Rule* rule : all_rules()) known.push_back(rule->name);
  TRY(table.allow_only(known));
  for (const std::string& rule : table.keys()) job.rules[rule] = TRY(table.flag(rule, true));
  for (const Rule* rule : all_rules()) {
    if (rule->by_default != Default::Always || TRY(table.flag(rule->name, true))) continue;
    return table.error(rule->name,
                       fmt::format("{} cannot be off: a case that fails it would pass unchecked", rule->name));
  }
  return {};
}

Result<> read_equality(const Settings& file, Equality& equality) {
  const Settings table = TRY(file.table("equality"));
  TRY(table.allow_only({"ignore_keys", "id_keys", "merge_text", "line_endings"}));
  equality = {TRY(table.texts("ignore_keys")), TRY(table.texts("id_keys")), TRY(table.flag("merge_text", false)),
              TRY(table.flag("line_endings", false))};
  return {};
}

Result<> read_stream(const Settings& file, StreamSettings& stream) {
  const Settings table = TRY(file.table("stream"));
  TRY(table.allow_only({"lead_in", "all_chunkings", "all_chunkings_bytes", "reparse_slack_bytes"}));
  stream = {TRY(table.text("lead_in")), TRY(table.flag("all_chunkings", false)),
            TRY(table.count("all_chunkings_bytes", stream.all_chunkings_bytes, 0, kMaxAllChunkingsBytes)),
            TRY(table.count("reparse_slack_bytes", stream.reparse_slack_bytes, 0, kMaxJobInputBytes))};
  return {};
}

Result<> read_html(const Settings& file, reference::Choices& html) {
  const Settings table = TRY(file.table("html"));
  TRY(table.allow_only({"ignore_attributes", "wrappers", "ignore_elements", "sanitised"}));
  for (const auto& [key, list] : {std::pair{"ignore_attributes", &html.ignore_attributes},
                                  {"wrappers", &html.wrappers},
                                  {"ignore_elements", &html.ignore_elements}}) {
    if (table.has(key)) *list = TRY(table.texts(key));
  }
  html.sanitised = TRY(table.flag("sanitised", html.sanitised));
  return {};
}

Result<> read_dialect(const Settings& file, Job& job) {
  if (!file.has("dialect")) return {};
  const auto dialect = Dialect::from_words(TRY(file.words("dialect")));
  if (!dialect) return file.error("dialect", dialect.error().message);
  job.dialect = *dialect;
  return {};
}

// A standard part brings these with it, unless the job says otherwise, and they stay when --files takes its place.
Result<> switch_on_standard_rules(const Settings& file, Job& job) {
  for (const Settings& part : TRY(file.tables("parts"))) {
    if (TRY(part.text("kind")) != "standard") continue;
    for (const char* rule : {"markdown-meaning", "markdown-stream-whole", "markdown-stream-reparse"})
      job.rules.try_emplace(rule, true);
  }
  return {};
}

Result<Part> read_part(const Settings& table, const fs::path& folder) {
  const auto kind = part_kind_named(TRY(table.text("kind")));
  if (!kind) return table.error("kind", kind.error().message);
  std::vector<InputFile> files = TRY((*kind)->load(table, folder));
  return Part{std::string((*kind)->name), table.toml(), std::move(files)};
}

Result<std::vector<Part>> read_parts(const Settings& file, const fs::path& folder, const JobOverrides& overrides) {
  std::vector<Part> parts;
  if (!overrides.files.empty()) {
    parts.push_back({"files", "", TRY(read_markdown_files(overrides.files, ""))});
    return parts;
  }
  std::vector<Settings> tables = TRY(file.tables("parts"));
  if (tables.empty()) tables.push_back(TRY(Settings::parse("kind = 'classic'", "the default part")));
  for (const Settings& table : tables) parts.push_back(TRY(read_part(table, folder)));
  return parts;
}

// The job's own, if --files has taken its place; otherwise the shipped one.
Result<> add_standard_part(const Settings& file, const fs::path& folder, Job& job) {
  if (is_searched_by_sampling(job) || std::ranges::count(job.parts, "standard", &Part::kind) > 0) return {};
  Settings standard = TRY(Settings::parse("kind = 'standard'", "the default part"));
  for (const Settings& table : TRY(file.tables("parts"))) {
    if (TRY(table.text("kind")) == "standard") standard = table;
  }
  job.parts.push_back(TRY(read_part(standard, folder)));
  return {};
}

Result<> override_bound(const JobOverrides& overrides, Job& job) {
  for (const BoundKey& key : kBoundKeys) {
    const std::optional<std::uint32_t> value = overrides.*key.flag;
    if (!value) continue;
    if (*value < 1 || *value > kMaxBound) return fail("--{} must be from 1 to {}, not {}", key.name, kMaxBound, *value);
    const auto reads_it = [&](const Part& part) {
      return std::ranges::count((*part_kind_named(part.kind))->bounds, key.name) > 0;
    };
    if (std::ranges::none_of(job.parts, reads_it)) {
      return fail("--{} changes nothing in {}: --inline and --blocks bound the classic space, --size the others",
                  key.name, overrides.files.empty() ? "the job " + printable(job.name) : "--files");
    }
    job.altered = job.altered || job.bound.*key.value != *value;
    job.bound.*key.value = *value;
  }
  return {};
}

Result<> apply_overrides(const JobOverrides& overrides, Job& job) {
  TRY(override_bound(overrides, job));
  if (overrides.dialect) {
    const auto dialect = Dialect::from_words(split_at_commas(*overrides.dialect));
    if (!dialect) return fail("--dialect: {}", dialect.error().message);
    job.altered = job.altered || (job.dialect && job.dialect != *dialect);
    job.dialect = *dialect;
  }
  if (!overrides.half.empty() && overrides.half != name_of(CaseKind::RoundTrip) &&
      overrides.half != name_of(CaseKind::Stream)) {
    return fail("--part is round-trip or stream, not '{}'", printable(overrides.half));
  }
  if (const auto valid = check_utf8(overrides.case_filter); !valid) return fail("--case: {}", valid.error().message);
  job.half = overrides.half;
  job.case_filter = overrides.case_filter;
  job.altered = job.altered || !job.half.empty() || !job.case_filter.empty() || !overrides.files.empty() ||
                (overrides.all_chunkings && !job.stream.all_chunkings);
  job.stream.all_chunkings = job.stream.all_chunkings || overrides.all_chunkings;
  return {};
}

Result<> check_input_size(const Job& job) {
  std::size_t bytes = 0;
  for (const Part& part : job.parts) {
    for (const InputFile& file : part.files) bytes += file.content.size();
  }
  return check_job_input_bytes(bytes);
}

}  // namespace

Result<Job> load_job(const std::string& path_or_name, const JobOverrides& overrides) {
  const fs::path path = TRY(find_toml(path_or_name, "", "jobs"));
  const fs::path folder = path.parent_path();
  const std::string text = TRY(read_text_file(path));
  const Settings file = TRY(Settings::parse(text, path));
  TRY(file.require_version(kJobVersion));
  TRY(file.allow_only({"version", "name", "baseline", "max_findings", "bound", "dialect", "codec", "rules", "equality",
                       "stream", "html", "parts"}));
  Job job;
  job.name = TRY(file.text("name", path.stem().string()));
  if (file.has("baseline")) job.baseline = folder / TRY(file.text("baseline"));
  job.max_findings = TRY(file.count("max_findings", job.max_findings, 0, INT64_MAX));
  TRY(read_bound(file, job.bound));
  TRY(read_codec(file, folder, job.codec));
  TRY(read_switches(file, job));
  TRY(switch_on_standard_rules(file, job));
  TRY(read_dialect(file, job));
  TRY(read_html(file, job.html));
  TRY(read_equality(file, job.equality));
  TRY(read_stream(file, job.stream));
  job.parts = TRY(read_parts(file, folder, overrides));
  if (overrides.searched) TRY(add_standard_part(file, folder, job));
  TRY(check_input_size(job));
  if (!overrides.local) TRY(carry_files(job));
  TRY(apply_overrides(overrides, job));
  return job;
}

}  // namespace markproof
