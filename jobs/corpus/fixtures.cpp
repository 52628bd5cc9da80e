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

Result<std::string> read_utf8_file(const fs::path& path) {
  std::string content = TRY(read_regular_file(path));
  TRY(check_utf8(content));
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

class FixtureGatherer {
 public:
  FixtureGatherer(const CorpusSettings& settings, fs::path folder) : settings_(settings), folder_(std::move(folder)) {}

  Result<std::vector<InputFile>> gather(const std::vector<std::string>& roots) && {
    std::vector<std::vector<std::string>> names;
    names.reserve(roots.size());
    for (const std::string& root : roots) names.push_back(TRY(find(root)));
    carried_ = bytes_ <= settings_.carry_mib << 20;
    files_.push_back({carried_ ? "" : fs::absolute(folder_ / ".").lexically_normal().string()});
    for (const auto& of_root : names) TRY(list_root(of_root));
    return std::move(files_);
  }

 private:
  Result<std::vector<std::string>> find(const fs::path& given) {
    if (given.empty()) return fail("the path of a corpus is empty");
    const fs::path root = folder_ / given;
    std::vector<std::string> names;
    bool any = false;
    for (const fs::path& path : TRY(find_files(root, {".xhtml", ".md", ".markdown"}))) {
      const std::string extension = extension_of(path);
      if (extension != ".xhtml" && extension != ".md" && extension != ".markdown") continue;
      any = true;
      const fs::path name = path == root ? given : given / path.lexically_relative(root);
      if (!seen_.insert(hash_text(name.lexically_normal().native())).second) continue;
      // `link/..` is not where its letters say.
      names.push_back(name.native().contains("/..") ? name : name.lexically_normal());
      std::error_code error;
      if (const auto size = fs::file_size(path, error); !error) bytes_ += size;
    }
    if (!any) return fail("{} holds no page (.xhtml) and no Markdown file (.md)", root.string());
    return names;
  }

  Result<> list_root(const std::vector<std::string>& names) {
    std::vector<Fixture> fixtures;
    bool has_marks = false;
    for (const std::string& name : names) {
      const std::optional<bool> mark = TRY(list_file(name, fixtures.emplace_back()));
      has_marks = has_marks || mark.has_value();
      fixtures.back().forbids_fallback = mark != true;
    }
    for (Fixture& fixture : fixtures) {
      fixture.forbids_fallback = fixture.forbids_fallback && has_marks;
      files_[0].content += stored_line(fixture);
    }
    return {};
  }

  // Gives the file's mark.
  Result<std::optional<bool>> list_file(const fs::path& name, Fixture& fixture) {
    using enum Fixture::Place;
    const fs::path path = folder_ / name;
    const Result<std::string> content = read_utf8_file(path);
    fixture.kind = extension_of(path) == ".xhtml" ? CaseKind::Page : CaseKind::PageMarkdown;
    fixture.name = listed_name(name);
    fixture.hash = hash_text(content ? *content : "");
    fixture.place = !content ? Unreadable : carried_ || fixture.name != name.native() ? Carried : Disk;
    if (!content)
      files_.push_back({"", replace_all(content.error().message, fs::absolute(path).native(), fixture.name)});
    if (fixture.place == Carried) files_.push_back({"", *content});
    if (fixture.kind == CaseKind::Page) return sidecar_mark(path);
    return content ? front_matter_mark(*content) : std::nullopt;
  }

  const CorpusSettings& settings_;
  fs::path folder_;
  std::unordered_set<std::uint64_t> seen_;
  std::uint64_t bytes_ = 0;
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
    if (!fixture || (fixture->place != Fixture::Place::Disk && next == part.files.size())) return damaged();
    if (fixture->place != Fixture::Place::Disk) fixture->carried = part.files[next++].content;
    all.all_.push_back(*std::move(fixture));
  }
  return all;
}

Result<std::string> Fixtures::read(const Fixture& fixture) const {
  if (fixture.place == Fixture::Place::Unreadable) return "";
  if (fixture.place == Fixture::Place::Carried) return std::string(fixture.carried);
  const fs::path path = base_ / fixture.name;
  Result<std::string> content = read_regular_file(path);
  if (content && hash_text(*content) == fixture.hash) return content;
  return fail(
      "{} has changed since the run began, or is not on this machine; a corpus larger than carry_mib must be at the "
      "same path for every worker",
      path.string());
}

}  // namespace markproof::corpus
