#include "jobs/corpus/fixtures.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <unordered_set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "codec/markdown/syntax/front_matter.hpp"

namespace markproof::corpus {

namespace {

namespace fs = std::filesystem;

// A job stores a fixture as one line of a list: its kind, whether it may fall back, its place, its hash and its name.
// The list itself is named after the folder where names start.
std::string stored_line(const Fixture& fixture) {
  return fmt::format("{}{}{}{:016x}{}\n", fixture.kind == CaseKind::Page ? 'p' : 'm',
                     fixture.forbids_fallback ? '-' : '+', static_cast<char>(fixture.place), fixture.hash,
                     fixture.name);
}

std::optional<Fixture> read_stored_line(std::string_view line) {
  constexpr std::size_t kNameAt = 3 + 16;
  if (line.size() <= kNameAt) return std::nullopt;
  Fixture fixture{line[0] == 'p' ? CaseKind::Page : CaseKind::PageMarkdown, line[1] == '-', Fixture::Place{line[2]}};
  fixture.name = line.substr(kNameAt);
  if (std::from_chars(&line[3], &line[kNameAt], fixture.hash, 16).ptr != &line[kNameAt]) return std::nullopt;
  return fixture;
}

// The value of a key `fallback` at any depth, whether the text is YAML, TOML or JSON.
std::optional<bool> fallback_mark_in(std::string_view settings) {
  constexpr std::string_view kKey = "fallback";
  const std::string text = ascii_lower(settings);
  for (std::size_t at = text.find(kKey); at != std::string::npos; at = text.find(kKey, at + 1)) {
    const std::size_t before = at == 0 ? at : text.find_last_not_of(" \t\"'", at - 1);
    if (at > 0 && before != std::string::npos && !std::string_view("\r\n{,").contains(text[before])) continue;
    const std::size_t sign = text.find_first_not_of(" \t\"'", at + kKey.size());
    if (sign == std::string::npos || (text[sign] != ':' && text[sign] != '=')) continue;
    const std::string_view value = trim(std::string_view(text).substr(sign + 1));
    if (value.starts_with("true") || value.starts_with("false")) return value.starts_with("true");
  }
  return std::nullopt;
}

Result<std::optional<bool>> sidecar_mark(const fs::path& page) {
  std::vector<fs::path> sidecars;
  for (const char* extension : {".yaml", ".yml"}) sidecars.push_back(fs::path(page).replace_extension(extension));
  if (page.filename() == "storage.xhtml") sidecars.push_back(page.parent_path() / "metadata.json");
  for (const fs::path& sidecar : sidecars) {
    if (std::error_code ignored; !fs::is_regular_file(sidecar, ignored)) continue;
    if (const auto mark = fallback_mark_in(TRY(read_text_file(sidecar)))) return mark;
  }
  return std::nullopt;
}

std::optional<bool> front_matter_mark(std::string_view markdown) {
  if (markdown.starts_with(kByteOrderMark)) markdown.remove_prefix(kByteOrderMark.size());
  const std::optional<Node> front = markdown::read_front_matter(markdown).node;
  return front ? fallback_mark_in(front->text) : std::nullopt;
}

Result<std::string> read_regular_file(const fs::path& path) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return fail("it is not a regular file");
  return read_file(fs::absolute(path));
}

Result<std::string> as_text(Result<std::string> content) {
  if (content) TRY(check_utf8(*content));
  return content;
}

// A name that a list, a report and a terminal can all hold.
std::string listed_name(const fs::path& name) {
  const bool valid = check_utf8(name.native()).has_value();
  std::string text;
  for (const char c : name.native()) {
    const auto byte = static_cast<unsigned char>(c);
    text += byte < ' ' || (!valid && byte > '~') ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return text;
}

constexpr std::string_view kPageExtension = ".xhtml";

class FixtureGatherer {
 public:
  FixtureGatherer(const CorpusSettings& settings, fs::path folder) : settings_(settings), folder_(std::move(folder)) {}

  Result<std::vector<InputFile>> gather(const std::vector<std::string>& roots) && {
    std::vector<std::vector<fs::path>> names;
    names.reserve(roots.size());
    for (const std::string& root : roots) names.push_back(TRY(find(root)));
    carried_ = bytes_ <= settings_.carry_mib << 20;
    files_.push_back({carried_ ? "" : fs::absolute(folder_ / ".").lexically_normal().string()});
    for (const auto& of_root : names) TRY(list_root(of_root));
    files_[0].readers = readers_;
    return std::move(files_);
  }

 private:
  Result<std::vector<fs::path>> find(const fs::path& given) {
    if (given.empty()) return fail("the path of a corpus is empty");
    const fs::path root = folder_ / given;
    const std::initializer_list<std::string_view> extensions{kPageExtension, ".xml", ".zip", ".md", ".markdown"};
    std::vector<fs::path> names;
    bool any = false;
    for (const fs::path& path : TRY(find_files(root, extensions))) {
      if (std::ranges::count(extensions, extension_of(path)) == 0) continue;
      const bool is_export = is_space_export(path) || (path == root && extension_of(path) == ".zip");
      if (!is_export && extension_of(path) == ".zip") {
        fmt::print(stderr, "markproof: {} is no space export, and is not checked\n", printable(path.native()));
        continue;
      }
      any = true;
      readers_ &= readers_of(path);
      const fs::path name = path == root ? given : given / path.lexically_relative(root);
      if (!seen_.insert(hash_text(name.lexically_normal().native())).second) continue;
      // `link/..` is not where its letters say.
      names.push_back(name.native().contains("/..") ? name : name.lexically_normal());
      if (is_export) {
        const SpaceExport& space = exports_.emplace(names.back(), TRY(SpaceExport::open(path))).first->second;
        fmt::print(stderr, "markproof: {} has {}\n", printable(path.native()), space.account());
        bytes_ += space.bytes();
      } else if (std::error_code error; fs::is_regular_file(path, error)) {
        bytes_ += fs::file_size(path, error);
      }
    }
    if (!any) return fail("{} holds no page (.xhtml, .xml), no Markdown file (.md) and no space export", root.string());
    return names;
  }

  Result<> list_root(const std::vector<fs::path>& names) {
    std::vector<Fixture> fixtures;
    bool has_marks = false;
    for (const fs::path& name : names) {
      if (const auto space = exports_.find(name); space != exports_.end()) {
        list_export(name, space->second, fixtures);
        continue;
      }
      const fs::path path = folder_ / name;
      const Result<std::string> content = as_text(read_regular_file(path));
      Fixture& fixture = fixtures.emplace_back(listed(name, content, Fixture::Place::Disk));
      const std::optional<bool> mark =
          fixture.kind == CaseKind::Page ? TRY(sidecar_mark(path)) : front_matter_mark(content.value_or(""));
      has_marks = has_marks || mark.has_value();
      fixture.forbids_fallback = mark != true;
    }
    for (Fixture& fixture : fixtures) {
      fixture.forbids_fallback = fixture.forbids_fallback && has_marks;
      files_[0].content += stored_line(fixture);
    }
    return {};
  }

  void list_export(const fs::path& name, const SpaceExport& space, std::vector<Fixture>& fixtures) {
    for (std::size_t index = 0; index < space.pages().size(); ++index) {
      const fs::path page = (name / space.pages()[index].path) += kPageExtension;
      fixtures.push_back(listed(page, as_text(space.read(index)), Fixture::Place::Export));
    }
  }

  // Adds what travels with the job to its files.
  Fixture listed(const fs::path& name, const Result<std::string>& content, Fixture::Place home) {
    using enum Fixture::Place;
    const bool is_markdown = extension_of(name) == ".md" || extension_of(name) == ".markdown";
    Fixture fixture{is_markdown ? CaseKind::PageMarkdown : CaseKind::Page};
    fixture.name = listed_name(name);
    fixture.hash = hash_text(content ? *content : "");
    fixture.place = !content ? Unreadable : carried_ || fixture.name != name.native() ? Carried : home;
    if (fixture.place == Carried) files_.push_back({"", *content});
    if (!content)
      files_.push_back({"", replace_all(content.error().message, fs::absolute(folder_ / name).native(), fixture.name)});
    return fixture;
  }

  const CorpusSettings& settings_;
  fs::path folder_;
  std::unordered_set<std::uint64_t> seen_;
  std::map<fs::path, SpaceExport> exports_;  // by name
  std::uint64_t bytes_ = 0;
  fs::perms readers_ = fs::perms::all;
  bool carried_ = false;
  std::vector<InputFile> files_;
};

}  // namespace

Result<std::vector<InputFile>> gather_fixtures(const CorpusSettings& settings, const fs::path& folder) {
  if (settings.paths.empty()) return FixtureGatherer(settings, shipped_path("")).gather({"corpus"});
  return FixtureGatherer(settings, folder).gather(settings.paths);
}

Result<Fixtures> Fixtures::of(const Part& part) {
  const auto damaged = [] { return fail("the job's list of fixtures is damaged"); };
  if (part.files.empty()) return damaged();
  Fixtures all;
  all.base_ = part.files[0].name;
  std::size_t next = 1;
  for (const auto piece : std::views::split(part.files[0].content, '\n')) {
    if (piece.empty()) continue;
    std::optional<Fixture> fixture = read_stored_line({piece.begin(), piece.end()});
    const bool travels = fixture && fixture->place != Fixture::Place::Disk && fixture->place != Fixture::Place::Export;
    if (!fixture || (travels && next == part.files.size())) return damaged();
    if (travels) fixture->carried = part.files[next++].content;
    all.all_.push_back(*std::move(fixture));
  }
  return all;
}

Result<std::string> Fixtures::read_from_export(const fs::path& path) const {
  fs::path file = path;
  for (std::error_code ignored; file.has_relative_path() && !fs::exists(file, ignored);) file = file.parent_path();
  if (!exports_.contains(file)) exports_.emplace(file, TRY(SpaceExport::open(file)));
  const SpaceExport& space = exports_.at(file);
  const fs::path wanted = path.lexically_relative(file).replace_extension();
  const auto page = std::ranges::lower_bound(space.pages(), wanted, {}, &SpacePage::path);
  if (page == space.pages().end()) return fail("the export has no such page");
  return space.read(page - space.pages().begin());
}

Result<std::string> Fixtures::read(const Fixture& fixture) const {
  if (fixture.place == Fixture::Place::Unreadable) return "";
  if (fixture.place == Fixture::Place::Carried) return std::string(fixture.carried);
  const fs::path path = base_ / fixture.name;
  auto content = fixture.place == Fixture::Place::Export ? read_from_export(path) : read_regular_file(path);
  if (content && hash_text(*content) == fixture.hash) return content;
  return fail(
      "{} has changed since the run began, or is not on this machine; a corpus larger than carry_mib must be at the "
      "same path for every worker",
      path.string());
}

}  // namespace markproof::corpus
