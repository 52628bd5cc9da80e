#include "cli/convert/plan.hpp"

#include <map>
#include <memory>

#include "codec/confluence/confluence.hpp"
#include "codec/confluence/gfm/record.hpp"

namespace markproof::cli {

namespace fs = std::filesystem;

namespace {

// The pages of --base or --ancestor.
class PageFinder {
 public:
  static Result<PageFinder> open(const std::optional<std::string>& path) {
    PageFinder finder;
    for (Document& page : path ? TRY(documents_in(*path, Syntax::Storage)) : std::vector<Document>()) {
      const auto [other, is_first] = finder.pages_.try_emplace(page.key, page);
      if (!is_first) return fail("{} and {} would be the same page", other->second.name, page.name);
    }
    return finder;
  }

  [[nodiscard]] std::optional<Document> named(const std::string& key) const {
    const auto found = pages_.find(key);
    return found != pages_.end() ? std::optional(found->second) : std::nullopt;
  }

  // Either the file or its page may have been renamed, or both.
  std::optional<Document> recorded(const std::string& key, const confluence::Record& record) {
    std::optional<Document> own = named(key);
    if (own && (record.page == key || record.knows(version_of(*own)))) return own;
    if (auto page = named(record.page)) return page;
    if (by_version_.empty()) {
      for (const auto& [name, page] : pages_) by_version_[version_of(page)].push_back(name);
    }
    std::vector<std::uint64_t> versions = record.pushed;
    versions.push_back(record.from);
    for (const std::uint64_t version : versions) {
      if (const auto found = by_version_.find(version); found != by_version_.end() && found->second.size() == 1)
        return named(found->second.front());
    }
    return own;
  }

 private:
  static std::uint64_t version_of(const Document& page) {
    const Result<std::string> storage = page.read();
    const Result<Node> read = confluence::read_value(storage.value_or(""));
    return storage && read ? confluence::fingerprint_of(*read) : 0;
  }

  std::map<std::string, Document> pages_;
  std::map<std::uint64_t, std::vector<std::string>> by_version_;
};

// A file that cannot be read has none here, and gets its error when it is converted.
std::optional<confluence::Record> record_of(const Document& markdown) {
  const std::string source = markdown.read().value_or("");
  const auto found = confluence::find_record(source).value_or(std::nullopt);
  return found ? std::optional(found->record) : std::nullopt;
}

// A page belongs to the file of its own name, or else to the only one that has its record.
void settle_claims(std::vector<PlannedRoute>& plan, const PageFinder& bases, bool force) {
  std::map<std::string, std::vector<PlannedRoute*>> claims;
  for (PlannedRoute& planned : plan) {
    if (planned.route.base) claims[planned.route.base->key].push_back(&planned);
  }
  for (const auto& [key, rivals] : claims) {
    for (PlannedRoute* planned : rivals) {
      Route& route = planned->route;
      if (rivals.size() == 1 || route.input.key == key) continue;
      if (!force) {
        planned->refusal = fmt::format(
            "{}: its record names the page {}, and so does {}. If it is a copy that is to be a page of its own, delete "
            "the record, which is its first line",
            route.input.name, route.base->name,
            (rivals.front() != planned ? rivals.front() : rivals.back())->route.input.name);
      }
      route.base = bases.named(route.input.key);
    }
  }
}

Result<> find_bases(std::vector<PlannedRoute>& plan, const Folders& folders, const ConvertOptions& options) {
  PageFinder bases = TRY(PageFinder::open(folders.base));
  PageFinder ancestors = TRY(PageFinder::open(folders.ancestor));
  for (auto& [route, refusal] : plan) {
    const std::string& key = route.input.key;
    const auto record = options.from == Syntax::Markdown ? record_of(route.input) : std::nullopt;
    route.base = record ? bases.recorded(key, *record) : bases.named(key);
    route.ancestor = record ? ancestors.recorded(key, *record) : ancestors.named(key);
    if (record && !route.base && !options.force) {
      refusal = fmt::format(
          "{}: the page that it was exported from is not in {}. To make it a new page, delete its record, which is its "
          "first line, or push with --force",
          route.input.name, *folders.base);
    }
  }
  settle_claims(plan, bases, options.force);
  for (PlannedRoute& planned : plan) {
    if (!planned.route.base) planned.route.ancestor.reset();
  }
  return {};
}

// Lets the pages of one export link to each other's files.
void add_sites(std::vector<PlannedRoute>& plan) {
  struct Index {
    std::map<std::string, std::vector<std::string>> files;  // by title
    std::map<fs::path, confluence::LinkedPage> pages;       // by file
  };
  const auto index = std::make_shared<Index>();
  for (const PlannedRoute& planned : plan) {
    const Document& page = planned.route.input;
    index->files[page.title].push_back(page.key + ".md");
    index->pages[page.key + ".md"].title = page.title;
  }
  for (PlannedRoute& planned : plan) {
    const Document& page = planned.route.input;
    const fs::path folder = fs::path(page.key).parent_path();
    const auto path_to = [index, folder](const std::string& title) -> std::optional<std::string> {
      const auto found = index->files.find(title);
      if (found == index->files.end() || found->second.size() > 1) return std::nullopt;
      return fs::path(found->second.front()).lexically_relative(folder).string();
    };
    const auto page_at = [index, folder](const std::string& path) {
      const auto found = index->pages.find((folder / path).lexically_normal());
      return found != index->pages.end() ? &found->second : nullptr;
    };
    planned.route.site = {page.key, fs::path(page.key).filename() == page.title ? "" : page.title, path_to, page_at};
  }
}

}  // namespace

Result<std::vector<PlannedRoute>> plan_routes(const Folders& folders, const ConvertOptions& options) {
  std::vector<PlannedRoute> plan;
  for (Document& document : TRY(documents_in(folders.input, options.from))) plan.push_back({{std::move(document)}});
  if (plan.empty()) return fail("{} holds no {} files", folders.input, extension_for(options.from));
  if (folders.base) TRY(find_bases(plan, folders, options));
  if (options.from == Syntax::Storage && options.to == Syntax::Markdown) add_sites(plan);
  std::map<fs::path, std::string> writers;
  for (auto& [route, refusal] : plan) {
    // A renamed file still makes its own page.
    route.output =
        (fs::path(folders.out) / (route.base ? route.base->key : route.input.key)).concat(extension_for(options.to));
    if (!refusal.empty()) continue;
    if (const auto [other, is_first] = writers.emplace(route.output, route.input.name); !is_first)
      return fail("{} and {} would both be written to {}", other->second, route.input.name, route.output.string());
  }
  return plan;
}

}  // namespace markproof::cli
