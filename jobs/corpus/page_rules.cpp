// R1 and R3 on a page, and the benchmark's clock.
#include <algorithm>
#include <ctime>

#include "codec/confluence/confluence.hpp"
#include "jobs/corpus/examination.hpp"
#include "jobs/corpus/scores.hpp"

namespace markproof::corpus {

namespace {

constexpr std::string_view kIllFormedResult = "the result is not well-formed";

class PageRules {
 public:
  explicit PageRules(Examination& exam) : exam_(exam), page_(exam.source) {}

  Result<> run() {
    using enum Gate;
    // The codec goes first: a crash or a hang inside one of its calls is a finding, and elsewhere ends the run.
    Outcome<std::string> exported = TRY(exam_.export_page(page_));
    const bool deadly = !exported && exported.error().type >= Fault::Type::Crashed;
    if (!deadly && !read()) return {};
    if (!exam_.gave(exported, first_wanted({R3Preserving, R3Normalising, R4Preserving}), "storageToMarkdown"))
      return {};
    markdown_ = *std::move(exported);
    if (exam_.terms.gates.has_any({R3Preserving, R3Normalising})) TRY(check_r3());
    if (exam_.result.has_failed(Throws)) return {};
    check_r1();
    if (exam_.terms.gates.has_any({R2Preserving, R2Normalising})) {
      TRY(check_r2(exam_, markdown_, first_wanted({R2Normalising, R2Preserving})));
    }
    if (exam_.wants(R4Publish)) TRY(try_publishing(exam_, markdown_));
    if (exam_.terms.gates.has_any({R4Preserving, R4Normalising})) TRY(try_edits(exam_, markdown_));
    return exam_.wants(Benchmark) ? time_r3() : Result<>();
  }

 private:
  [[nodiscard]] Gate first_wanted(std::initializer_list<Gate> gates) const {
    const auto* found = std::ranges::find_if(gates, [&](Gate gate) { return exam_.wants(gate); });
    return found == gates.end() ? Gate::Throws : *found;
  }

  bool read() {
    auto document = confluence::read(page_, &exam_.result.events);
    if (!exam_.could(document, Gate::Read, "not a well-formed page")) return false;
    exam_.result.document = *std::move(document);
    return true;
  }

  void require_same_bytes(Gate gate, std::string_view written, std::string_view markdown) {
    if (written == page_) return;
    exam_.result.add_failure(gate, "other bytes", first_byte_difference(page_, written), page_, written, markdown);
  }

  // R1 and R3 mostly normalise a page to the same text, which is then measured once.
  const Result<confluence::Metrics>& metrics_of(const std::string& written) {
    if (!metrics_ || written != measured_) metrics_ = confluence::measure(page_, measured_ = written);
    return *metrics_;
  }

  void check_r1() {
    const Node& document = *exam_.result.document;
    if (exam_.wants(Gate::R1Preserving)) {
      require_same_bytes(Gate::R1Preserving, exam_.terms.own.write_storage(document, Mode::Preserving), "");
    }
    if (!exam_.wants(Gate::R1Normalising)) return;
    const std::string written = exam_.terms.own.write_storage(document, Mode::Normalising);
    const auto& metrics = metrics_of(written);
    if (!exam_.could(metrics, Gate::R1Normalising, kIllFormedResult, written)) return;
    const std::string detail = shortfall(kMetrics[0], metrics->text, kMetrics[0].corpus_floor);
    if (!detail.empty()) exam_.result.add_failure(Gate::R1Normalising, "low M1", detail, page_, written);
  }

  // An external converter has one mode, and its one result is held to both gates.
  Result<> check_r3() {
    const auto pushed = TRY(exam_.push(markdown_, page_));
    if (!exam_.gave(pushed, first_wanted({Gate::R3Preserving, Gate::R3Normalising}), "markdownToStorage")) return {};
    if (exam_.wants(Gate::R3Preserving)) require_same_bytes(Gate::R3Preserving, *pushed, markdown_);
    if (!exam_.wants(Gate::R3Normalising)) return {};
    const Result<std::string> written =
        exam_.builtin ? exam_.terms.own.to_storage(markdown_, page_, Mode::Normalising, nullptr) : *pushed;
    if (exam_.could(written, Gate::R3Normalising, "the export is refused")) score_r3(*written);
    return {};
  }

  void score_r3(const std::string& written) {
    const auto& metrics = metrics_of(written);
    if (!exam_.could(metrics, Gate::R3Normalising, kIllFormedResult, written)) return;
    exam_.result.metrics = *metrics;
    std::string signature = "low";
    std::string detail;
    for (const Metric& metric : kMetrics) {
      const std::string missed = shortfall(metric, (*metrics).*metric.score, kFixtureFloor);
      if (missed.empty()) continue;
      signature.append(" ").append(metric.title.substr(0, 2));
      detail += (detail.empty() ? "" : "; ") + missed;
    }
    if (!detail.empty()) exam_.result.add_failure(Gate::R3Normalising, signature, detail, page_, written, markdown_);
  }

  // CPU time does not depend on what else the machine runs, but an external codec spends it in another process.
  [[nodiscard]] std::uint64_t clock_nanoseconds() const {
    timespec now{};
    clock_gettime(exam_.builtin ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
  }

  Result<> time_r3() {
    std::array<std::uint64_t, 3> times{};
    for (std::uint64_t& time : times) {
      const std::uint64_t start = clock_nanoseconds();
      const auto exported = TRY(exam_.export_page(page_));
      if (!exam_.gave(exported, Gate::Benchmark, "storageToMarkdown")) return {};
      if (!exam_.gave(TRY(exam_.push(*exported, page_)), Gate::Benchmark, "markdownToStorage")) return {};
      time = std::max<std::uint64_t>(clock_nanoseconds() - start, 1);
    }
    std::ranges::sort(times);
    exam_.result.nanoseconds = times[1];
    return {};
  }

  Examination& exam_;
  std::string_view page_;
  std::string markdown_;
  std::string measured_;
  std::optional<Result<confluence::Metrics>> metrics_;
};

}  // namespace

Result<> examine_page(Examination& exam) { return PageRules(exam).run(); }

}  // namespace markproof::corpus
