// A space as Confluence exports it in XML: the zip, or its entities.xml.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace markproof::corpus {

struct SpacePage {
  std::string id;
  std::string title;
  std::string space_key;
  // Its ancestors' titles and its own, made safe as file names: "Handbook/On call". It is relative, has no extension,
  // and differs from every other page's in more than letter case. With several spaces, the key comes first.
  std::filesystem::path path;
};

// True for a .zip that has an entities.xml, and for an .xml file in that format.
bool is_space_export(const std::filesystem::path& path);

// The current pages of an export: no old versions, drafts, trash, blog posts or comments. Only their titles are held
// in memory; the bodies wait in a temporary file that has no name.
class SpaceExport {
 public:
  // Reads the export twice. It is an error if it is damaged or has no current page.
  static Result<SpaceExport> open(const std::filesystem::path& path);

  // Sorted by path.
  [[nodiscard]] std::span<const SpacePage> pages() const { return pages_; }
  // The storage of pages()[index]. Forked processes may call it side by side. It fails for a page that the export
  // holds in another format, such as wiki markup.
  [[nodiscard]] Result<std::string> read(std::size_t index) const;
  // Of all pages' storage together.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  // "12 current pages; left out: 30 old versions, 1 draft"
  [[nodiscard]] const std::string& account() const { return account_; }

 private:
  struct Body {
    std::uint64_t offset = 0;
    std::size_t size = 0;
    std::string_view trouble;  // why there is no storage, or empty
  };

  Result<> store_bodies(const std::filesystem::path& path, const std::vector<std::vector<std::string>>& body_ids);

  std::vector<SpacePage> pages_;
  std::vector<Body> bodies_;
  std::shared_ptr<char> store_;  // the file is mapped, since a child process keeps no descriptors
  std::uint64_t bytes_ = 0;
  std::string account_;
};

}  // namespace markproof::corpus
