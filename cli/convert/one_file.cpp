#include "cli/convert/one_file.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "codec/confluence/gfm/record.hpp"

namespace markproof::cli {

namespace fs = std::filesystem;

namespace {

bool is_regular(const fs::path& path) {
  std::error_code error;
  return !is_stream(path) && fs::is_regular_file(path, error);
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code error;
  return one != "-" && fs::equivalent(one, other, error);
}

// Of each harmless kind only the first is shown, with their number.
void tell_events(const std::string& name, const confluence::Events& events, std::string& messages) {
  std::map<confluence::EventKind, std::size_t> counts;
  for (const confluence::Event& event : events) ++counts[event.kind];
  for (const confluence::Event& event : events) {
    const std::size_t count = is_harmless(event.kind) ? std::exchange(counts[event.kind], 0) : 1;
    if (count == 0) continue;
    messages +=
        fmt::format("{}{}: {}: {}{}\n", name, event.line > 0 ? fmt::format(":{}", event.line) : "", name_of(event.kind),
                    event.message, count > 1 ? fmt::format(" (and {} more of this kind)", with_commas(count - 1)) : "");
  }
}

void tell_conflicts(const Route& route, const std::vector<confluence::Conflict>& conflicts, std::string& messages) {
  const auto quoted = [](std::string_view version) {
    return version.empty() ? "    (deleted)" : "    " + replace_all(trim(version), "\n", "\n    ");
  };
  for (const confluence::Conflict& conflict : conflicts) {
    messages += fmt::format("{}: conflict\n  yours:\n{}\n  theirs, in {}:\n{}\n", route.input.name,
                            quoted(conflict.ours), route.base->name, quoted(conflict.theirs));
  }
  messages += fmt::format(
      "{}: nothing is written, since there {} {}. Make the Markdown say there what the page says or said, push, and "
      "then edit again\n",
      route.input.name, conflicts.size() == 1 ? "is" : "are", counted(conflicts.size(), "conflict"));
}

void tell_changes(const std::string& name, const confluence::PushReport& report, std::string& messages) {
  constexpr std::size_t kMostListed = 10;
  const confluence::Changes& changes = report.changes;
  messages += fmt::format("{}: changes {}, adds {}, moves {}, removes {}\n", name, counted(changes.changed, "block"),
                          changes.added, changes.moved, changes.removed.size());
  for (std::size_t at = 0; at < std::min(changes.removed.size(), kMostListed); ++at)
    messages += fmt::format("{}: removes {}\n", name, changes.removed[at]);
  if (changes.removed.size() > kMostListed)
    messages += fmt::format("{}: removes {} more\n", name, changes.removed.size() - kMostListed);
  if (report.unchecked)
    messages +=
        name + ": it has no record of its export, so what others have changed on the page since is undone too\n";
}

// Without this, the next push would find that the page has changed.
void update_markdown(const Route& route, const confluence::PushReport& report, std::string& messages) {
  const fs::path& file = route.input.file;
  const bool is_writable = is_regular(file) && !is_read_only(file) && !is_same_file(file, route.output);
  if (!is_writable || !write_file(file, *report.markdown)) {
    messages +=
        route.input.name + ": it cannot be updated with this push, so export the new page before the next edit\n";
  } else if (report.merged) {
    messages +=
        fmt::format("{}: merged with {}, and updated with that page's edits\n", route.input.name, route.base->name);
  }
}

}  // namespace

confluence::Site FileConverter::site_around(const fs::path& markdown) {
  return {.page_at = [this, folder = markdown.parent_path()](const std::string& path) -> const confluence::LinkedPage* {
    const auto [entry, is_new] = linked_.try_emplace((folder / path).lexically_normal());
    if (is_new && is_regular(entry->first)) {
      if (const auto source = read_file(entry->first))
        entry->second = confluence::describe_markdown(*source, entry->first.stem().string());
    }
    return entry->second ? &*entry->second : nullptr;
  }};
}

Result<> FileConverter::check_replaceable(const Route& route, std::string_view source, std::string_view output) {
  const fs::path& target = route.output;
  if (options_.force || !is_regular(target)) return {};
  const auto refuse = [&](std::string_view what) {
    return fail("{} is {}. Name another --out, or replace it with --force", target.string(), what);
  };
  if (route.base && is_same_file(route.base->file, target)) return refuse("the base page");
  if (route.ancestor && is_same_file(route.ancestor->file, target)) return refuse("the ancestor");
  if (is_read_only(target)) return refuse("read-only");
  if (is_same_file(route.input.file, target)) return options_.from == options_.to ? Result<>() : refuse("the input");
  const bool is_export = options_.from == Syntax::Storage && options_.to == Syntax::Markdown;
  if (!is_export && extension_of(target) != ".md" && extension_of(target) != ".markdown") return {};
  const std::string old = TRY(read_file(target));
  const bool was_exported = old.contains(confluence::kRecordStart);
  if (old == output || (!is_export && !was_exported)) return {};
  if (!confluence::holds_edits(old, is_export ? source : "", site_around(target))) return {};
  return refuse(was_exported ? "Markdown that has been edited since its export, and the page does not have those edits"
                             : "not known to be an unedited export");
}

Result<Arrival> FileConverter::convert_file(const Route& route, std::string& messages) {
  const std::string& name = route.input.name;
  const std::string source = TRY(route.input.read());
  const std::string base = route.base ? TRY(route.base->read()) : "";
  const std::string ancestor = route.ancestor ? TRY(route.ancestor->read()) : "";
  ConvertOptions options = options_;
  options.site = route.site ? *route.site : site_around(route.input.file);
  options.names.source = name;
  if (route.base) std::tie(options.base, options.names.base) = std::tie(base, route.base->name);
  if (route.ancestor) std::tie(options.ancestor, options.names.ancestor) = std::tie(ancestor, route.ancestor->name);

  const Conversion result = TRY(convert(source, options));
  if (result.difference.empty()) TRY(check_replaceable(route, source, result.output));
  tell_events(name, result.events, messages);
  if (!result.push.conflicts.empty()) {
    tell_conflicts(route, result.push.conflicts, messages);
  } else if (!result.difference.empty()) {
    messages += fmt::format("{}: nothing is written, since the result does not read back as the input: {}\n", name,
                            result.difference);
  }
  if (!result.difference.empty()) return Arrival::Differs;

  TRY(write_file(route.output, result.output));
  if (route.base && !result.unchanged) tell_changes(name, result.push, messages);
  if (result.push.markdown) update_markdown(route, result.push, messages);
  if (result.unchanged) messages += name + ": unchanged\n";
  return result.unchanged ? Arrival::Unchanged : Arrival::Converted;
}

}  // namespace markproof::cli
