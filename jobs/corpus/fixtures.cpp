#include "jobs/corpus/fixtures.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "codec/markdown/front_matter.hpp"
#include "jobs/corpus/examination.hpp"

namespace markproof::corpus {

namespace {

namespace fs = std::filesystem;

// A line of the list is three letters, a hash and the name. The list itself is named after the folder where names
// start.
constexpr std::size_t kPartAt = 0;      // 'p' for a page, 'm' for Markdown
constexpr std::size_t kFallbackAt = 1;  // '+' if allowed, '-' if forbidden
constexpr std::size_t kPlaceAt = 2;     // 'd' on disk, 'c' carried, 'x' unreadable: the reason is carried
constexpr std::size_t kHashAt = 3;
constexpr std::size_t kNameAt = kHashAt + 16;

std::string content_hash(std::string_view content) { return fmt::format("{:016x}", hash_text(content)); }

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
    files_[0].content = std::move(list_);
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
    std::vector<std::size_t> unexcused;
    bool has_marks = false;
    for (const std::string& name : names) {
      const std::size_t line = list_.size();
      const std::optional<bool> mark = TRY(list_file(name));
      has_marks = has_marks || mark.has_value();
      if (mark != true) unexcused.push_back(line);
    }
    if (!has_marks) return {};
    for (const std::size_t line : unexcused) list_[line + kFallbackAt] = '-';
    return {};
  }

  // Gives the file's mark.
  Result<std::optional<bool>> list_file(const fs::path& name) {
    const fs::path path = folder_ / name;
    const bool is_page = extension_of(path) == ".xhtml";
    const std::string listed = listed_name(name);
    const Result<std::string> content = read_utf8_file(path);
    const char place = !content ? 'x' : carried_ || listed != name.native() ? 'c' : 'd';
    list_ += fmt::format("{}+{}{}{}\n", is_page ? 'p' : 'm', place, content_hash(content ? *content : ""), listed);
    if (!content) files_.push_back({"", replace_all(content.error().message, fs::absolute(path).native(), listed)});
    if (place == 'c') files_.push_back({"", *content});
    if (is_page) return sidecar_mark(path);
    return content ? front_matter_mark(*content) : std::nullopt;
  }

  const CorpusSettings& settings_;
  fs::path folder_;
  std::unordered_set<std::uint64_t> seen_;
  std::uint64_t bytes_ = 0;
  bool carried_ = false;
  std::string list_;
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
    const std::string_view line(piece.begin(), piece.end());
    if (line.empty()) continue;
    if (line.size() <= kNameAt || (line[kPlaceAt] != 'd' && next == part.files.size())) return damaged();
    all.entries_.push_back({line, line[kPlaceAt] == 'd' ? nullptr : &part.files[next++].content});
  }
  return all;
}

Fixture Fixtures::operator[](std::size_t index) const {
  const auto& [line, carried] = entries_[index];
  return {.name = line.substr(kNameAt),
          .part = line[kPartAt] == 'p' ? kPagePart : kMarkdownPart,
          .forbids_fallback = line[kFallbackAt] == '-',
          .trouble = line[kPlaceAt] == 'x' ? std::string_view(*carried) : "",
          .content = line[kPlaceAt] == 'c' ? carried : nullptr,
          .hash = line.substr(kHashAt, kNameAt - kHashAt)};
}

std::size_t Fixtures::count(CaseKind part) const {
  return std::ranges::count(entries_, name_of(part).front(), [](const Entry& entry) { return entry.line[kPartAt]; });
}

Result<std::string> Fixtures::read(const Fixture& fixture) const {
  if (fixture.content != nullptr) return *fixture.content;
  if (!fixture.trouble.empty()) return "";
  const fs::path path = base_ / fixture.name;
  Result<std::string> content = read_regular_file(path);
  if (content && content_hash(*content) == fixture.hash) return content;
  return fail(
      "{} has changed since the run began, or is not on this machine; a corpus larger than carry_mib must be at the "
      "same path for every worker",
      path.string());
}

}  // namespace markproof::corpus
