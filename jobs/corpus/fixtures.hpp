// The files of a corpus, as a job holds them.
//
// A small corpus travels with the job. Of a large one the job holds only names and hashes, and workers read the files
// where they are, so that no process holds them all. A worker checks a file only if it has the listed hash.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/corpus/corpus_settings.hpp"

namespace markproof::corpus {

// The list first, then each file that travels. The settings' paths are relative to `folder`.
Result<std::vector<InputFile>> gather_fixtures(const CorpusSettings& settings, const std::filesystem::path& folder);

struct Fixture {
  std::string_view name;
  CaseKind part;                         // a page or Markdown
  bool forbids_fallback = false;         // its folder has marks, and it has no `fallback: true`
  std::string_view trouble;              // why it cannot be read, or empty
  const std::string* content = nullptr;  // null if it is on disk
  std::string_view hash;
};

// Points into the part, which must outlive it.
class Fixtures {
 public:
  static Result<Fixtures> of(const Part& part);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] Fixture operator[](std::size_t index) const;
  [[nodiscard]] std::size_t count(CaseKind part) const;
  // Fails if the file is not on this machine as it was when the run began.
  [[nodiscard]] Result<std::string> read(const Fixture& fixture) const;

 private:
  struct Entry {
    std::string_view line;
    const std::string* carried = nullptr;
  };

  std::filesystem::path base_;
  std::vector<Entry> entries_;
};

}  // namespace markproof::corpus
