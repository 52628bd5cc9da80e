#include "jobs/parts/standard_part.hpp"

#include <mutex>

#include "jobs/parts/cases_part.hpp"
#include "jobs/parts/space_part.hpp"

namespace markproof {

Result<std::shared_ptr<const StandardCases>> standard_cases_of(const Part& part, const Job& job) {
  if (job.bound.size > kMaxStandardSize) {
    return fail("the standard space goes up to size {}, not {}; the job `wide` goes further", kMaxStandardSize,
                job.bound.size);
  }
  struct Choice {
    std::vector<InputFile> files;
    Dialect dialect;
    std::uint32_t size = 0;
    std::shared_ptr<const StandardCases> cases;
  };
  static Choice last;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const Dialect dialect = job.dialect.value_or(Dialect::all());
  if (!last.cases || last.files != part.files || last.dialect != dialect || last.size != job.bound.size) {
    const std::vector<Settings> files = TRY(parse_space_files(part));
    const Repertoire syntax = TRY(Repertoire::read(files, dialect));
    last = {part.files, dialect, job.bound.size,
            std::make_shared<StandardCases>(choose_standard_cases(syntax, job.bound.size))};
  }
  return last.cases;
}

Result<std::unique_ptr<Workload>> make_standard_part(const Settings& /*settings*/, const Part& part, const Job& job) {
  const auto cases = TRY(standard_cases_of(part, job));
  Spaces spaces;
  for (const auto& [kind, list] : {std::pair{CaseKind::RoundTrip, &cases->sources},
                                   {CaseKind::Document, &cases->documents},
                                   {CaseKind::Stream, &cases->streams}}) {
    spaces.push_back(make_listed_space(kind, std::shared_ptr<const std::vector<ChosenCase>>(cases, list)));
  }
  return make_part_of(std::move(spaces), job, cases->digest());
}

}  // namespace markproof
