// The interface through which rules see a codec, built in or external. Every call takes a batch.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_set.hpp"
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
  std::optional<std::string_view> ancestor;  // for a merge: the page that the Markdown was exported from
};

// The bytes from `from` up to `to` are replaced by `text`.
struct TextEdit {
  std::size_t from = 0;
  std::size_t to = 0;
  std::string_view text;
};

// Parses the source fresh, then makes each edit to the result of the one before.
struct ReparseRequest {
  std::string_view source;
  std::vector<TextEdit> edits;
};

// What a codec can be asked. Each comment names the method of Codec that makes the call.
enum class Call : std::uint8_t {
  Parse,                        // read
  Serialize,                    // write
  ParseSlice,                   // parse_slice
  OpenStream,                   // replay
  FromDocument,                 // from_document
  Format,                       // transform: Markdown to Markdown
  Render,                       // transform: Markdown to HTML
  Preview,                      // of an unfinished text. Beside Render, transform, to HTML; otherwise read
  ToHtml,                       // write
  Reparse,                      // reparse
  StorageToMarkdown,            // transform
  MarkdownToStorage,            // push; it keeps the base's spelling
  MarkdownToNormalisedStorage,  // push; it keeps only the base's ids and the like
  MergeStorage,                 // push, onto a base that has changed since the export; a conflict is a refusal
  RewriteStorage,               // transform: a page, read and written with its own spelling
  NormaliseStorage,             // transform: a page, read and written in the canonical spelling
  RewriteMarkdown,              // transform: Markdown, read and written with its own spelling
};
using Calls = EnumSet<Call>;

struct CallInfo {
  Call call;
  std::string_view name;  // of the export, and in the protocol
};
// In the order of the enum.
inline constexpr std::array kCalls = std::to_array<CallInfo>({
    {Call::Parse, "parse"},
    {Call::Serialize, "serialize"},
    {Call::ParseSlice, "parseSlice"},
    {Call::OpenStream, "openStream"},
    {Call::FromDocument, "fromDocument"},
    {Call::Format, "format"},
    {Call::Render, "render"},
    {Call::Preview, "preview"},
    {Call::ToHtml, "toHtml"},
    {Call::Reparse, "reparse"},
    {Call::StorageToMarkdown, "storageToMarkdown"},
    {Call::MarkdownToStorage, "markdownToStorage"},
    {Call::MarkdownToNormalisedStorage, "markdownToNormalisedStorage"},
    {Call::MergeStorage, "mergeStorage"},
    {Call::RewriteStorage, "rewriteStorage"},
    {Call::NormaliseStorage, "normaliseStorage"},
    {Call::RewriteMarkdown, "rewriteMarkdown"},
});
constexpr std::string_view name_of(Call call) { return kCalls[static_cast<std::size_t>(call)].name; }

struct Capabilities {
  Calls calls;
  bool takes_bytes = false;   // a prefix may end inside a multibyte character
  bool takes_halves = false;  // or, three bytes into a four-byte one, between its UTF-16 surrogates
  bool external = false;      // runs in a child process, so a round trip is dear and large batches pay

  [[nodiscard]] bool has(Call call) const { return calls.has(call); }
};

class Coverage;

// Calls of one shape share a method. A codec overrides those that its capabilities need, and is asked for no others.
class Codec {
 public:
  virtual ~Codec() = default;
  [[nodiscard]] virtual Capabilities capabilities() const = 0;
  // Tells this codec from every other that the process has made, so that results remembered for one serve no other.
  [[nodiscard]] std::uint64_t instance() const { return instance_; }

  virtual Batch<DocumentPtr> read(Call call, std::span<const std::string_view> /*texts*/) { return lacks(call); }
  virtual Batch<std::string> write(Call call, std::span<const DocumentPtr> /*documents*/) { return lacks(call); }
  virtual Batch<std::string> transform(Call call, std::span<const std::string_view> /*texts*/) { return lacks(call); }
  virtual Batch<std::string> push(Call call, std::span<const StorageRequest> /*requests*/) { return lacks(call); }
  virtual Batch<Snapshot> parse_slice(std::span<const SliceRequest> /*requests*/) { return lacks(Call::ParseSlice); }
  virtual Batch<Replay> replay(std::span<const ReplayRequest> /*requests*/) { return lacks(Call::OpenStream); }
  virtual Batch<DocumentPtr> reparse(std::span<const ReparseRequest> /*requests*/) { return lacks(Call::Reparse); }
  // Turns markproof's documents into the codec's own. It refuses those that its model cannot hold.
  virtual Batch<DocumentPtr> from_document(std::span<const Node> /*documents*/) { return lacks(Call::FromDocument); }

  // Null unless the codec was opened for coverage and can measure it.
  virtual Coverage* coverage() { return nullptr; }

 protected:
  static std::unexpected<Error> lacks(Call call) { return fail("the codec has no {}", name_of(call)); }

 private:
  static inline std::atomic<std::uint64_t> instances = 0;
  std::uint64_t instance_ = ++instances;
};

}  // namespace markproof
