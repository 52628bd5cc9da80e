// The interface through which rules see a codec, built in or external. Every call takes a batch.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof {

// A codec's own document. It is compared with, and handed back to, only the codec that made it.
class CodecDocument {
 public:
  virtual ~CodecDocument() = default;
  // Exact equality: the same JSON, key order aside.
  [[nodiscard]] virtual bool equals(const CodecDocument& other) const = 0;
  [[nodiscard]] virtual std::string json() const = 0;
  // The document as markproof's tree, if it is one: a quicker way than json() to count node kinds. No rule reads it.
  [[nodiscard]] virtual const Node* tree() const { return nullptr; }
};
using DocumentPtr = std::shared_ptr<const CodecDocument>;

// How one call on one input went wrong. Trouble with the codec as a whole is an Error instead.
struct Fault {
  enum class Type : std::uint8_t {
    Refused,
    Threw,
    Crashed,   // again when run alone in a fresh process; running out of memory is a crash
    TimedOut,  // likewise
  };
  Type type = Type::Threw;
  std::string message;  // holds no time, process id or absolute path
};
template <typename T>
using Outcome = std::expected<T, Fault>;
// One outcome for each input, in order.
template <typename T>
using Batch = Result<std::vector<Outcome<T>>>;

// What a streamed parse shows after some prefix.
struct Snapshot {
  DocumentPtr document;
  std::optional<std::vector<std::int64_t>> segment_ends;  // opaque numbers, in the codec's own unit
  std::string state_key;
  std::optional<std::uint64_t> parsed_bytes;  // how much text this call parsed, if the codec reports it
  std::shared_ptr<const void> checkpoint;     // what parse_slice continues from; valid while it is held
};

struct SliceRequest {
  std::string_view source;             // the whole prefix
  const Snapshot* previous = nullptr;  // an earlier result for a prefix of `source`, or null for a fresh parse
  bool partial = false;                // a preview, rather than a strict parse
};

// Pushes the chunks into a new stream and ends it.
struct ReplayRequest {
  std::vector<std::string_view> chunks;
  std::size_t first_shown = 0;  // the previews of earlier chunks are not wanted
};
struct Replay {
  std::vector<Outcome<Snapshot>> previews;    // after each chunk from `first_shown` on; stops after a fault
  std::optional<Outcome<DocumentPtr>> ended;  // absent if the codec's streams have no end()
};

struct StorageRequest {
  std::string_view markdown;
  std::optional<std::string_view> base;
};

struct Capabilities {
  bool parse = false;
  bool serialize = false;
  bool parse_slice = false;
  bool open_stream = false;
  bool from_document = false;
  bool storage = false;      // both storage_to_markdown and markdown_to_storage
  bool takes_bytes = false;  // a prefix may end inside a multibyte character
  bool external = false;     // runs in a child process, so a round trip is dear and large batches pay
};

// A codec overrides the calls that its capabilities name; the others fail.
class Codec {
 public:
  virtual ~Codec() = default;
  [[nodiscard]] virtual Capabilities capabilities() const = 0;
  // Tells this codec from every other that the process has made, so that results remembered for one serve no other.
  [[nodiscard]] std::uint64_t instance() const { return instance_; }

  virtual Batch<DocumentPtr> parse(std::span<const std::string_view> /*sources*/) { return lacks("parse"); }
  virtual Batch<std::string> serialize(std::span<const DocumentPtr> /*documents*/) { return lacks("serialize"); }
  virtual Batch<Snapshot> parse_slice(std::span<const SliceRequest> /*requests*/) { return lacks("parseSlice"); }
  virtual Batch<Replay> replay(std::span<const ReplayRequest> /*requests*/) { return lacks("openStream"); }
  // Turns markproof's documents into the codec's own. It refuses those that its model cannot hold.
  virtual Batch<DocumentPtr> from_document(std::span<const Node> /*documents*/) { return lacks("fromDocument"); }
  virtual Batch<std::string> storage_to_markdown(std::span<const std::string_view> /*pages*/) {
    return lacks("storageToMarkdown");
  }
  virtual Batch<std::string> markdown_to_storage(std::span<const StorageRequest> /*requests*/) {
    return lacks("markdownToStorage");
  }

 private:
  static std::unexpected<Error> lacks(std::string_view call) { return fail("the codec has no {}", call); }

  static inline std::atomic<std::uint64_t> instances = 0;
  std::uint64_t instance_ = ++instances;
};

}  // namespace markproof
