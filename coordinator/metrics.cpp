#include "coordinator/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>

#include "base/http/http.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "coordinator/metrics_group.hpp"

namespace markproof::coordinator {

namespace {

using prometheus::Labels;

constexpr std::size_t kMaxLabelBytes = 120;
constexpr double kPushSeconds = 15;

// Prometheus drops a whole scrape over one label that is not UTF-8.
std::string label_value(std::string_view text) {
  std::string value = printable(text.substr(0, kMaxLabelBytes));
  while (!check_utf8(value)) value.pop_back();
  return value;
}

// A coordinator renders its metrics again and again, and decoding a job costs as much as its files are long.
const Job& job_of(const RunStore& store) {
  thread_local std::pair<std::string, Job> last;
  if (last.first != store.header().job) last = {store.header().job, decode_job(store.header().job).value_or(Job())};
  return last.second;
}

// A class's name quotes its example, and a signature can quote what a codec threw. Anyone who reads the metrics would
// see them, so they are shown only where the cases come from a space.
bool has_private_cases(const Job& job) {
  return std::ranges::any_of(job.parts, [](const Part& part) { return part.kind == "files" || part.kind == "corpus"; });
}

// A registry that is filled once, from values that are kept elsewhere.
class Sheet {
 public:
  explicit Sheet(Labels labels) : labels_(std::move(labels)) {}

  void gauge(const std::string& name, const std::string& help, double value, const Labels& labels = {}) {
    family(prometheus::BuildGauge(), name, help).Add(labels).Increment(value);
  }
  void counter(const std::string& name, const std::string& help, double value, const Labels& labels = {}) {
    family(prometheus::BuildCounter(), name, help).Add(labels).Increment(value);
  }
  void histogram(const std::string& name, const std::string& help, const std::vector<double>& bounds,
                 const std::vector<double>& counts, double sum) {
    family(prometheus::BuildHistogram(), name, help).Add({}, bounds).ObserveMultiple(counts, sum);
  }

  [[nodiscard]] std::string text() const { return prometheus::TextSerializer().Serialize(registry_.Collect()); }

 private:
  template <typename T>
  prometheus::Family<T>& family(prometheus::detail::Builder<T> builder, const std::string& name,
                                const std::string& help) {
    return builder.Name("markproof_" + name).Help(help).Labels(labels_).Register(registry_);
  }

  Labels labels_;
  prometheus::Registry registry_;
};

void add_cases(Sheet& sheet, const RunState& state) {
  const Tally& tally = state.store.totals.tally;
  constexpr std::pair<const char*, const char*> kParts[] = {{"round-trip", "round_trips"}, {"stream", "streamed"},
                                                            {"document", "documents"},     {"file", "files"},
                                                            {"storage", "storage_pages"},  {"publish", "published"}};
  for (const auto& [part, name] : kParts) {
    sheet.counter("cases_total", "Cases checked, by part.", count_in(tally, name), {{"part", part}});
  }
  sheet.counter("refused_total", "Sources that the codec refused.", count_in(tally, "refused"));
  sheet.counter("codec_calls_total", "Parses and serializations.", count_in(tally, "codec_calls"));
  sheet.counter("checkpoints_merged_total", "Checkpoints merged into a state that was already known.",
                count_in(tally, "states_merged") + state.checkpoints_merged);
}

void add_findings(Sheet& sheet, const RunState& state) {
  const bool is_private = has_private_cases(job_of(state.store));
  const auto add = [&](const std::string& rule, const std::string& name, const std::string& severity, double count) {
    sheet.gauge("findings", "Findings, by rule, class and severity.", count,
                {{"rule", label_value(rule)}, {"class", label_value(name)}, {"severity", severity}});
  };
  // A rule that finds nothing shows as 0, not as a hole.
  for (const std::string& rule : state.store.header().rules.run) add(rule, kOtherClass, "", 0);
  if (state.conclusion == nullptr) {
    for (const auto& [key, count] : state.store.totals.findings)
      add(key.first, is_private && key.second != kOtherClass ? label_digest(key.second) : key.second, "", count);
    return;
  }
  for (const char* severity : {"crash", "content", "structure", "whitespace"}) {
    sheet.gauge("classes", "Classes of findings, by severity.",
                std::ranges::count(state.conclusion->classes, severity, &ClassCount::severity),
                {{"severity", severity}});
  }
  // They come worst first.
  for (std::size_t rank = 0; const ClassCount& it : state.conclusion->classes)
    add(it.rule, ++rank > kMaxClasses ? kOtherClass : is_private ? it.id : it.name, it.severity, it.findings);
  sheet.gauge("new_findings", "Findings that the baseline does not list.", state.conclusion->new_findings);
  sheet.gauge("fixed_findings", "Findings in the baseline that are gone.", state.conclusion->fixed);
  sheet.gauge("changed_findings", "Findings in the baseline that now fail in another way.", state.conclusion->changed);
}

void add_shards(Sheet& sheet, const RunState& state) {
  const auto events = [&](std::string_view name) { return double(count_in(state.store.totals.events, name)); };
  const std::pair<const char*, double> shards[] = {{"leased", state.staffing.busy},
                                                   {"done", events(event::kShardDone)},
                                                   {"lost", events(event::kShardLost)},
                                                   {"discarded", events(event::kShardDiscarded)}};
  for (const auto& [name, count] : shards) sheet.gauge("shards", "Shards, by state.", count, {{"state", name}});
  for (const auto& [reason, name] : {std::pair{"lost", event::kShardLost}, {"straggler", event::kShardReissued}}) {
    sheet.counter("retries_total", "Shards handed out again, by reason.", events(name), {{"reason", reason}});
  }
  std::vector<double> counts;
  for (std::size_t i = 0; i <= event::kShardSeconds.size(); ++i) counts.push_back(events(event::shard_bucket(i)));
  sheet.histogram("shard_seconds", "Time that workers took for a shard.",
                  {event::kShardSeconds.begin(), event::kShardSeconds.end()}, counts,
                  events(event::kShardMicroseconds) / 1e6);

  for (const auto& [name, count] : {std::pair{"busy", state.staffing.busy}, {"idle", state.staffing.idle}}) {
    sheet.gauge("workers", "Connected workers, by state.", count, {{"state", name}});
  }
  sheet.counter("workers_joined_total", "Workers admitted.", events(event::kWorkerJoined));
  sheet.counter("workers_refused_total", "Workers turned away for their build or protocol.",
                events(event::kWorkerRefused));
  sheet.counter("failed_handshakes_total", "Connections that failed the handshake.", events(event::kFailedHandshake));
  sheet.counter("bad_frames_total", "Messages dropped as malformed or too large.", events(event::kBadFrame));
}

// A search may end by the clock, long before its last position.
double share_done(const RunState& state) {
  const Totals& totals = state.store.totals;
  const std::uint64_t positions = state.store.header().selection.size();
  if (positions == 0 || state.store.facts().is_search) return 1;
  const bool is_search = kind_of(state.store, job_of(state.store), state.running) == RunKind::Search;
  if (is_search && state.seconds_left > 0) return totals.wall_seconds / (totals.wall_seconds + *state.seconds_left);
  return double(totals.done.size()) / double(positions);
}

void add_progress(Sheet& sheet, const RunState& state) {
  const Totals& totals = state.store.totals;
  const bool is_pass = is_complete_pass(state.store, job_of(state.store));
  sheet.gauge("running", "1 while the run goes on.", state.running ? 1 : 0);
  sheet.gauge("complete", "1 if the run covered its whole space.", is_pass ? 1 : 0);
  sheet.gauge("progress_ratio", "The share of the run that is done.", share_done(state));
  if (state.seconds_left || !state.running) {
    sheet.gauge("remaining_seconds", "Time left at the recent rate.", state.seconds_left.value_or(0));
  }
  sheet.gauge("start_timestamp_seconds", "When the run first started.", state.store.header().started_at);
  if (is_pass) {
    sheet.gauge("last_complete_timestamp_seconds", "When the last run that covered its whole space ended.",
                totals.ended_at);
  }
  sheet.gauge("duration_seconds", "Time for which a coordinator has run.", totals.wall_seconds);
  sheet.counter("cpu_seconds_total", "Processor time of the coordinator, workers and codecs.", totals.cpu_seconds);
}

}  // namespace

std::string render_metrics(const RunState& state) {
  const auto group = group_labels(state.store, job_of(state.store), state.running);
  Sheet sheet(Labels(group.begin(), group.end()));
  add_cases(sheet, state);
  add_findings(sheet, state);
  add_shards(sheet, state);
  add_progress(sheet, state);
  return sheet.text();
}

Result<std::string> pushgateway_url(const std::string& given) {
  std::string url = given.contains("://") ? given : "http://" + given;
  if ((!url.starts_with("http://") && !url.starts_with("https://")) || url.ends_with("//")) {
    return fail("--pushgateway: expected http://HOST:PORT or https://HOST:PORT");
  }
  if (url.ends_with('/')) url.pop_back();
  return url;
}

// prometheus-cpp's own client has no timeout, and would load libcurl at every start of the program.
Result<> push_metrics(const RunState& state, const std::string& url) {
  std::string group = url + "/metrics/job/markproof";
  for (const auto& [name, value] : group_labels(state.store, job_of(state.store), state.running))
    group += fmt::format("/{}/{}", name, value);
  const auto answer = http::send({.method = "PUT",
                                  .url = group,
                                  .headers = {"Content-Type: text/plain; version=0.0.4"},
                                  .body = render_metrics(state),
                                  .timeout_seconds = kPushSeconds});
  if (!answer) return fail("cannot push the metrics: {}", answer.error().message);
  if (answer->status / 100 != 2) return fail("cannot push the metrics: HTTP status {}", answer->status);
  return {};
}

}  // namespace markproof::coordinator
