#include "planted_codec.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/read/parse.hpp"
#include "jobs/parts/job_file.hpp"
#include "jobs/parts/job_workload.hpp"

namespace markproof {

namespace {

struct PlantedDocument final : CodecDocument {
  explicit PlantedDocument(Node node) : root(std::move(node)) {}
  [[nodiscard]] bool equals(const CodecDocument& other) const override { return root == *other.tree(); }
  [[nodiscard]] std::string json() const override { return write_json(root); }
  [[nodiscard]] const Node* tree() const override { return &root; }
  Node root;
};

template <typename Input, typename Call>
auto guarded(std::span<const Input> inputs, const Call& call) {
  std::vector<Outcome<decltype(call(inputs[0]))>> outcomes;
  for (const Input& input : inputs) {
    try {
      outcomes.emplace_back(call(input));
    } catch (const Refusal&) {
      outcomes.emplace_back(std::unexpected(Fault{Fault::Type::Refused, "no"}));
    } catch (const Fault& fault) {
      outcomes.emplace_back(std::unexpected(fault));
    } catch (const std::exception& error) {
      outcomes.emplace_back(std::unexpected(Fault{Fault::Type::Threw, error.what()}));
    }
  }
  return outcomes;
}

class PlantedCodec final : public Codec {
 public:
  explicit PlantedCodec(Plant plant) : plant_(std::move(plant)) {}
  [[nodiscard]] Capabilities capabilities() const override { return plant_.capabilities; }

  Batch<DocumentPtr> read(Call /*call*/, std::span<const std::string_view> sources) override {
    return guarded(sources, [&](std::string_view source) { return adopt(read_planted(source)); });
  }
  Batch<DocumentPtr> from_document(std::span<const Node> documents) override { return guarded(documents, adopt); }
  Batch<Snapshot> parse_slice(std::span<const SliceRequest> requests) override {
    return guarded(requests, [&](const SliceRequest& request) { return slice(request); });
  }

  Batch<std::string> write(Call /*call*/, std::span<const DocumentPtr> documents) override {
    return guarded(documents, [&](const DocumentPtr& document) {
      Node root = *document->tree();
      if (plant_.before_write) for_each_node(root, plant_.before_write);
      const std::string text = markdown::write(root);
      return plant_.after_write ? plant_.after_write(text) : text;
    });
  }

  Batch<Replay> replay(std::span<const ReplayRequest> requests) override {
    return guarded(requests, [&](const ReplayRequest& request) {
      Replay replayed;
      std::string text;
      std::optional<Snapshot> before;
      for (std::size_t at = 0; at < request.chunks.size(); ++at) {
        const Snapshot* previous = before ? &*before : nullptr;
        text += request.chunks[at];
        replayed.ended = slice({text, previous, false}).document;
        before = slice({text, previous, true});
        if (at >= request.first_shown) replayed.previews.emplace_back(*before);
      }
      return replayed;
    });
  }

 private:
  // What a continuation reads of the previous result.
  struct Kept {
    std::size_t apart = 0;
    std::string note;
  };

  static DocumentPtr adopt(const Node& root) { return std::make_shared<PlantedDocument>(root); }

  [[nodiscard]] Node read_planted(std::string_view source) const {
    auto root = markdown::read(plant_.before_parse ? plant_.before_parse(source) : source);
    if (!root) throw Refusal();
    if (plant_.after_parse) for_each_node(*root, plant_.after_parse);
    return *std::move(root);
  }

  [[nodiscard]] Snapshot slice(const SliceRequest& request) const {
    std::string_view source = request.source;
    while (request.partial && !check_utf8(source)) source.remove_suffix(1);
    const auto right = markdown::parse(source, {.streaming = true});
    if (!right) throw Refusal();
    const Kept previous = request.previous ? *static_cast<const Kept*>(request.previous->checkpoint.get()) : Kept();
    const std::string text = plant_.streamed_text ? plant_.streamed_text(source, previous.note) : std::string(source);
    Node root = read_planted(text.substr(previous.apart));
    if (previous.apart > 0) {
      const Node head = read_planted(text.substr(0, previous.apart));
      root.children.insert(root.children.begin(), head.children.begin(), head.children.end());
    }

    // What follows an end inside a block cannot be parsed on its own.
    std::vector<std::size_t> right_ends;
    for (const markdown::Cut& cut : right->cuts) {
      if (!cut.in_block()) right_ends.push_back(cut.offset);
    }
    std::vector<std::int64_t> ends(right_ends.begin(), right_ends.end());
    Kept kept{plant_.parses_apart && !ends.empty() ? right_ends.back() : 0,
              plant_.remember ? plant_.remember(request.source, previous.note) : ""};
    for (std::size_t end = 1; plant_.ends_segment && end <= source.size(); ++end) {
      if (plant_.ends_segment(source.substr(0, end))) ends.push_back(static_cast<std::int64_t>(kept.apart = end));
    }
    Snapshot snapshot{.document = adopt(root),
                      .segment_ends = ends,
                      .state_key = plant_.hides_note ? "" : kept.note,
                      .checkpoint = std::make_shared<Kept>(kept)};
    if (plant_.after_slice) plant_.after_slice(snapshot);
    return snapshot;
  }

  Plant plant_;
};

template <typename T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

}  // namespace

std::unique_ptr<Codec> make_planted_codec(Plant plant) { return std::make_unique<PlantedCodec>(std::move(plant)); }

Job shipped_job(const std::string& name, const JobOverrides& overrides) { return value_of(load_job(name, overrides)); }

std::unique_ptr<Workload> workload_of(const Job& job) { return value_of(make_workload(job)); }

RangeResult check_all(const Job& job, Codec& codec, std::uint64_t shard) {
  const auto workload = workload_of(job);
  RangeResult all;
  for (std::uint64_t begin = 0; begin < workload->size(); begin += shard) {
    const RangeResult some = value_of(workload->check({begin, std::min(begin + shard, workload->size())}, codec));
    add_to(all.tally, some.tally);
    all.findings.insert(all.findings.end(), some.findings.begin(), some.findings.end());
  }
  return all;
}

Job job_of_sources(const std::vector<std::string>& sources) {
  std::string space = "version = 1\nfixed_forms = [";
  for (const std::string& source : sources) space += json_quote(source) + ",";
  return {.bound = {.blocks = 1}, .parts = {{"classic", "", {{"sources", space + "]"}}}}};
}

Job round_trips_of(const std::vector<std::string>& sources) {
  Job job = job_of_sources(sources);
  job.half = "round-trip";
  return job;
}

Job job_of_file(const std::string& content) { return {.parts = {{"files", "", {{"a.md", content}}}}}; }

std::string error_of(const Job& job, Codec& codec) {
  const auto workload = workload_of(job);
  const auto result = workload->check({0, workload->size()}, codec);
  return result ? "" : result.error().message;
}

std::set<std::string> rules_in(const RangeResult& result) {
  std::set<std::string> rules;
  for (const Finding& finding : result.findings) rules.insert(finding.rule);
  return rules;
}

std::set<std::string> sources_in(const RangeResult& result, std::string_view rule) {
  std::set<std::string> sources;
  for (const Finding& finding : result.findings) {
    if (finding.rule == rule) sources.insert(finding.source);
  }
  return sources;
}

}  // namespace markproof
