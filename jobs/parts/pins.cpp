#include "jobs/parts/pins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "jobs/parts/part_kinds.hpp"

namespace markproof {

namespace {

// The order of such a list means nothing.
std::string sorted_list(std::vector<std::string> items) {
  std::ranges::sort(items);
  for (std::string& item : items) item = json_quote(item);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string digest_of_spaces(const Part& part) {
  std::uint64_t hash = 0;
  for (const InputFile& file : part.files) {
    const auto parsed = Settings::parse(file.content, file.name);
    hash = hash_text(parsed ? parsed->toml() : file.content, hash);
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

std::map<std::string, std::uint64_t> pinned_bound(const Job& job) {
  std::map<std::string, std::uint64_t> pinned;
  for (const Part& part : job.parts) {
    if (part.kind == "classic") {
      pinned.insert({{"inline", job.bound.inline_tokens}, {"blocks", job.bound.blocks}});
    } else if (part.kind != "files" && part.kind != "cases") {
      pinned.emplace("size", job.bound.size);
    }
  }
  return pinned;
}

std::map<std::string, std::string> pinned_settings(const Job& job) {
  const auto& [ignore_keys, id_keys, merge_text, line_endings] = job.equality;
  const auto& [lead_in, all_chunkings, all_chunkings_bytes, slack] = job.stream;
  const auto& [ignore_attributes, wrappers, ignore_elements, sanitised] = job.html;
  std::map<std::string, std::string> pinned{
      {"dialect", fmt::format("{}", fmt::join(job.dialect.value_or(Dialect::all()).words(), ","))},
      {"equality", fmt::format("ignore_keys={} id_keys={} merge_text={} line_endings={}", sorted_list(ignore_keys),
                               sorted_list(id_keys), merge_text, line_endings)},
      {"stream", fmt::format("lead_in={} all_chunkings={} all_chunkings_bytes={} reparse_slack_bytes={}",
                             json_quote(lead_in), all_chunkings, all_chunkings_bytes, slack)},
      {"html", job.html == reference::Choices::usual()
                   ? "usual"
                   : fmt::format("ignore_attributes={} wrappers={} ignore_elements={} sanitised={}",
                                 sorted_list(ignore_attributes), sorted_list(wrappers), sorted_list(ignore_elements),
                                 sanitised)},
  };
  for (std::size_t at = 0; at < job.parts.size(); ++at) {
    const Part& part = job.parts[at];
    const auto kind = part_kind_named(part.kind);
    // The other parts' files are the user's documents.
    if (!kind || ((*kind)->bounds.empty() && part.kind != "cases")) continue;
    pinned.emplace(fmt::format("space {} ({})", at + 1, part.kind), digest_of_spaces(part));
  }
  return pinned;
}

}  // namespace markproof
