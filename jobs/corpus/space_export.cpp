#include "jobs/corpus/space_export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/corpus/entities.hpp"

namespace markproof::corpus {

namespace {

// A file's name may have 255 bytes, and a path 4,096. Pages that lie deeper stand beside their parent.
constexpr std::size_t kTitleBytes = 150;
constexpr std::size_t kTreePathBytes = 2000;

pugi::xml_node property_of(pugi::xml_node object, const char* name) {
  return object.find_child_by_attribute("property", "name", name);
}

// Confluence puts a space after each `]]` of a text, so that a page's own CDATA can stand within the export's.
std::string property_text(pugi::xml_node object, const char* name) {
  std::string text;
  for (const pugi::xml_node piece : property_of(object, name).children()) text += piece.value();
  // Other tools split the section instead, and add no space.
  return text.contains("]]>") ? text : replace_all(text, "]] ", "]]");
}

std::string entity_id(pugi::xml_node object) { return std::string(trim(object.child_value("id"))); }

// A page, or a folder of the page tree.
struct TreeEntry {
  SpacePage page;
  std::string parent;
  std::string space;
  std::vector<std::string> body_ids;
  bool is_page = true;
};

// Why the object is no current page, or "".
std::string_view why_left_out(pugi::xml_node object) {
  const std::string original = property_text(object, "originalVersionId");
  const std::string status = ascii_lower(trim(property_text(object, "contentStatus")));
  if (status == "draft") return "draft";
  if (!entity_id(property_of(object, "originalVersion")).empty() || (!trim(original).empty() && original != "0"))
    return "old version";
  if (status == "archived") return "archived page";
  if (!status.empty() && status != "current") return "deleted page";
  return std::string_view(object.attribute("class").value()) == "BlogPost" ? "blog post" : "";
}

// Safe on Linux, macOS and Windows, and not hidden.
std::string file_name_of(std::string_view title) {
  const bool is_utf8 = check_utf8(title).has_value();
  std::string name;
  for (const char c : trim(title)) {
    if (name.size() >= kTitleBytes && !(is_utf8 && is_continuation(c))) break;
    const auto byte = static_cast<unsigned char>(c);
    const bool is_unsafe = byte < ' ' || byte == 0x7F || (byte > 0x7F && !is_utf8);
    name += is_unsafe || std::string_view("/\\:*?\"<>|").contains(c) ? '_' : c;
  }
  if (name.empty()) return "Untitled";
  if (name.front() == '.') name.front() = '_';
  if (name.back() == '.' || name.back() == ' ') name.back() = '_';
  return name;
}

// Equal for paths that a file system without letter case takes for one.
std::string folded_path(const std::filesystem::path& path) {
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(path.c_str())), std::free);
  return folded ? reinterpret_cast<const char*>(folded.get()) : path.native();
}

// The pages of the export and their places, without their bodies.
class PageTree {
 public:
  Result<> add(pugi::xml_node object) {
    const std::string_view type = object.attribute("class").value();
    if (type == "Space") {
      space_keys_[entity_id(object)] = property_text(object, "key");
    } else if (const std::string_view why = why_left_out(object); !why.empty()) {
      left_out_[why] += type == "Page" || type == "BlogPost" ? 1 : 0;
    } else {
      TreeEntry entry{.page = {entity_id(object), property_text(object, "title")},
                      .parent = entity_id(property_of(object, "parent")),
                      .space = entity_id(property_of(object, "space")),
                      .is_page = type == "Page"};
      for (const pugi::xml_node body : object.find_child_by_attribute("collection", "name", "bodyContents"))
        entry.body_ids.push_back(entity_id(body));
      if (entry.is_page) spaces_.insert(entry.space);
      entries_.insert_or_assign(entity_id(object), std::move(entry));
    }
    return {};
  }

  std::vector<TreeEntry> placed_pages() {
    std::vector<TreeEntry> pages;
    for (auto& [id, entry] : entries_) {
      if (!entry.is_page) continue;
      place_with_ancestors(entry);
      pages.push_back(entry);
    }
    std::ranges::sort(pages, {}, [](const TreeEntry& entry) { return entry.page.path; });
    return pages;
  }

  [[nodiscard]] std::string account(std::size_t pages) const {
    std::vector<std::string> parts;
    for (const auto& [what, count] : left_out_) {
      if (count > 0) parts.push_back(counted(count, what));
    }
    return fmt::format("{}{}{}", counted(pages, "current page"),
                       parts.empty() ? "" : "; left out: ", fmt::join(parts, ", "));
  }

 private:
  // A page whose parent is missing stands at the top, and so does one of any that are each other's parents.
  void place_with_ancestors(TreeEntry& entry) {
    std::vector<TreeEntry*> unplaced;
    std::set<const TreeEntry*> seen;
    TreeEntry* above = &entry;
    while (above != nullptr && above->page.path.empty() && seen.insert(above).second) {
      unplaced.push_back(above);
      const auto parent = entries_.find(above->parent);
      above = parent == entries_.end() ? nullptr : &parent->second;
    }
    for (; !unplaced.empty(); unplaced.pop_back()) {
      place(*unplaced.back(), above != nullptr ? above->page.path : "");
      above = unplaced.back();
    }
  }

  void place(TreeEntry& entry, std::filesystem::path folder) {
    SpacePage& page = entry.page;
    page.space_key = space_keys_[entry.space];
    if (folder.empty() && spaces_.size() > 1) folder = file_name_of(page.space_key);
    if (folder.native().size() > kTreePathBytes) folder = folder.parent_path();
    page.path = folder / file_name_of(page.title);
    while (!taken_.insert(folded_path(page.path)).second)
      page.path += fmt::format(" ({})", file_name_of(page.id.substr(0, 20)));
  }

  // Older pages come first, so that a new page with a like title renames none.
  struct ByNumber {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    }
  };

  std::map<std::string, TreeEntry, ByNumber> entries_;
  std::map<std::string, std::string> space_keys_;
  std::set<std::string> spaces_;
  std::set<std::string> taken_;
  std::map<std::string_view, std::uint64_t> left_out_;
};

}  // namespace

bool is_space_export(const std::filesystem::path& path) { return holds_entities(path); }

Result<SpaceExport> SpaceExport::open(const std::filesystem::path& path) {
  const auto unreadable = [&](const Error& error) {
    return fail("cannot read the space export {}: {}", path.string(), error.message);
  };
  PageTree tree;
  Result<> done = for_each_entity(path, {"Page", "BlogPost", "Space", "Folder", "CustomContentEntityObject"},
                                  [&](pugi::xml_node object) { return tree.add(object); });
  if (!done) return unreadable(done.error());
  SpaceExport space;
  std::vector<std::vector<std::string>> body_ids;
  for (TreeEntry& entry : tree.placed_pages()) {
    space.pages_.push_back(std::move(entry.page));
    body_ids.push_back(std::move(entry.body_ids));
  }
  space.account_ = tree.account(space.pages_.size());
  if (space.pages_.empty()) return fail("the space export {} has {}", path.string(), space.account_);
  if (done = space.store_bodies(path, body_ids); !done) return unreadable(done.error());
  return space;
}

// A page names its bodies, and a body names its page. Either is enough.
Result<> SpaceExport::store_bodies(const std::filesystem::path& path,
                                   const std::vector<std::vector<std::string>>& body_ids) {
  std::unordered_map<std::string_view, std::size_t> by_page;
  std::unordered_map<std::string_view, std::size_t> by_body;
  for (std::size_t index = 0; index < pages_.size(); ++index) {
    by_page[pages_[index].id] = index;
    for (const std::string& id : body_ids[index]) by_body[id] = index;
    bodies_.push_back({.trouble = body_ids[index].empty() ? "" : "the export lacks the page's body"});
  }
  const auto cannot_store = [] { return fail("cannot write a temporary file: {}", std::strerror(errno)); };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file) return cannot_store();
  TRY(for_each_entity(path, {"BodyContent"}, [&](pugi::xml_node object) -> Result<> {
    const auto named = by_body.find(entity_id(object));
    const auto naming = by_page.find(entity_id(property_of(object, "content")));
    if (named == by_body.end() && naming == by_page.end()) return {};
    Body& body = bodies_[named != by_body.end() ? named->second : naming->second];
    const std::string text = property_text(object, "body");
    // Type 2 is storage format, and type 0 the wiki markup of old sites.
    if (const std::string type(trim(property_text(object, "bodyType"))); !type.empty() && type != "2") {
      if (body.size == 0) body.trouble = text.empty() ? "" : "the page is not in storage format, but in wiki markup";
      return {};
    }
    if (std::fwrite(text.data(), 1, text.size(), file.get()) != text.size()) return cannot_store();
    body = {std::exchange(bytes_, bytes_ + text.size()), text.size()};
    return {};
  }));
  if (std::fflush(file.get()) != 0) return cannot_store();
  if (bytes_ == 0) return {};
  void* mapped = mmap(nullptr, bytes_, PROT_READ, MAP_SHARED, fileno(file.get()), 0);
  if (mapped == MAP_FAILED) return cannot_store();
  store_.reset(static_cast<char*>(mapped), [size = bytes_](char* start) { munmap(start, size); });
  return {};
}

Result<std::string> SpaceExport::read(std::size_t index) const {
  const Body& body = bodies_.at(index);
  if (!body.trouble.empty()) return fail("{}", body.trouble);
  if (body.size == 0) return "";
  std::string text(store_.get() + body.offset, body.size);
  // What was read need not stay in this process's memory.
  madvise(store_.get(), bytes_, MADV_DONTNEED);
  return text;
}

}  // namespace markproof::corpus
