// The files of a corpus, as a job holds them.
//
// A small corpus travels with the job. Of a large one the job holds only names and hashes, and workers read the files
// where they are, so that no process holds them all. A worker checks a file only if it has the listed hash.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/corpus/corpus_settings.hpp"
#include "jobs/corpus/space_export.hpp"

namespace markproof::corpus {

// The list first, then each file that travels. The settings' paths are relative to `folder`.
Result<std::vector<InputFile>> gather_fixtures(const CorpusSettings& settings, const std::filesystem::path& folder);

struct Fixture {
  enum class Place : char { Disk = 'd', Export = 'e', Carried = 'c', Unreadable = 'x' };

  CaseKind kind = CaseKind::Page;  // or PageMarkdown
  bool forbids_fallback = false;   // its folder has marks, and it has no `fallback: true`
  Place place = Place::Disk;
  std::uint64_t hash = 0;    // of its content
  std::string name;          // for a page of a space export: the export, the page's path in it, and .xhtml
  std::string_view carried;  // its content, or why it is unreadable
};

// Points into the part, which must outlive it.
class Fixtures {
 public:
  static Result<Fixtures> of(const Part& part);

  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] const Fixture& operator[](std::size_t index) const { return all_[index]; }
  [[nodiscard]] std::size_t count(CaseKind kind) const { return std::ranges::count(all_, kind, &Fixture::kind); }
  // Fails if the file is not on this machine as it was when the run began.
  [[nodiscard]] Result<std::string> read(const Fixture& fixture) const;

 private:
  [[nodiscard]] Result<std::string> read_from_export(const std::filesystem::path& path) const;

  std::filesystem::path base_;
  std::vector<Fixture> all_;
  mutable std::map<std::filesystem::path, SpaceExport> exports_;  // each is opened when it is first needed
};

}  // namespace markproof::corpus
