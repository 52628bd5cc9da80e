#include "codec/builtin/builtin_codec.hpp"

#include "codec/confluence/confluence.hpp"
#include "codec/document/html.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/stream.hpp"

namespace markproof {

namespace {

// A whole tree, or a streamed result, which is compared without being copied into one.
class BuiltinDocument : public CodecDocument {
 public:
  [[nodiscard]] virtual std::vector<markdown::Block> blocks() const = 0;

  [[nodiscard]] bool equals(const CodecDocument& document) const final {
    const auto& other = static_cast<const BuiltinDocument&>(document);
    if (tree() != nullptr && other.tree() != nullptr) return *tree() == *other.tree();
    return blocks() == other.blocks();
  }

  [[nodiscard]] std::string json() const final { return tree() != nullptr ? write_json(*tree()) : write_json(copy()); }

  [[nodiscard]] std::string markdown() const {
    return tree() != nullptr ? markdown::write(*tree()) : markdown::write(copy());
  }

  [[nodiscard]] std::string html() const {
    return tree() != nullptr ? write_html(*tree(), markdown::link_key) : write_html(copy(), markdown::link_key);
  }

 private:
  [[nodiscard]] Node copy() const { return markdown::document_of(blocks()); }
};

class TreeDocument final : public BuiltinDocument {
 public:
  explicit TreeDocument(Node&& root) : root_(std::move(root)) {}
  [[nodiscard]] const Node* tree() const override { return &root_; }
  [[nodiscard]] std::vector<markdown::Block> blocks() const override {
    return {root_.children.begin(), root_.children.end()};
  }

 private:
  Node root_;
};

class SliceDocument final : public BuiltinDocument {
 public:
  explicit SliceDocument(markdown::Slice parsed) : slice(std::move(parsed)) {}
  [[nodiscard]] std::vector<markdown::Block> blocks() const override { return slice.blocks(); }

  markdown::Slice slice;
};

std::unexpected<Fault> refusal(Error error) {
  return std::unexpected(Fault{Fault::Type::Refused, std::move(error.message)});
}

Outcome<DocumentPtr> parse_one(std::string_view source) {
  auto document = markdown::read(source);
  if (!document) return refusal(std::move(document).error());
  return std::make_shared<TreeDocument>(std::move(*document));
}

Outcome<std::string> serialize_one(const DocumentPtr& document) {
  return static_cast<const BuiltinDocument&>(*document).markdown();
}

Outcome<std::string> html_of_one(const DocumentPtr& document) {
  return static_cast<const BuiltinDocument&>(*document).html();
}

Outcome<Snapshot> parse_one_slice(const SliceRequest& request) {
  const void* previous = request.previous != nullptr ? request.previous->checkpoint.get() : nullptr;
  auto slice = markdown::Slice::parse(request.source,
                                      request.partial ? markdown::Strictness::Preview : markdown::Strictness::Strict,
                                      static_cast<const markdown::Slice*>(previous));
  if (!slice) return refusal(std::move(slice).error());
  const auto document = std::make_shared<SliceDocument>(std::move(*slice));
  const markdown::Slice& kept = document->slice;
  const std::vector<std::size_t> ends = kept.segment_ends();
  // With no segment to reuse, a continuation does not read the labels.
  const bool has_key = !ends.empty() && kept.labels_digest() != 0;
  return Snapshot{.document = document,
                  .segment_ends = std::vector<std::int64_t>(ends.begin(), ends.end()),
                  .state_key = has_key ? fmt::format("{:x}", kept.labels_digest()) : "",
                  .parsed_bytes = kept.parsed_bytes(),
                  .checkpoint = std::shared_ptr<const void>(document, &kept)};
}

Outcome<std::string> or_refusal(Result<std::string> text) {
  if (!text) return refusal(std::move(text).error());
  return *std::move(text);
}

Result<std::string> transform_one(Call call, std::string_view text) {
  switch (call) {
    case Call::RewriteStorage: return confluence::write(TRY(confluence::read(text)), Mode::Preserving);
    case Call::NormaliseStorage: return confluence::write(TRY(confluence::read(text)), Mode::Normalising);
    case Call::RewriteMarkdown: return markdown::write(TRY(markdown::read(text, Mode::Preserving)), Mode::Preserving);
    default: return confluence::to_markdown(text);
  }
}

Result<std::string> push_one(Call call, const StorageRequest& request) {
  if (call == Call::MergeStorage) {
    auto merged = TRY(confluence::merge(request.markdown, request.ancestor.value(), request.base.value()));
    if (!merged.conflicts.empty()) return fail("the edits conflict");
    return std::move(merged.storage);
  }
  const bool preserves = request.base && call == Call::MarkdownToStorage;
  return confluence::to_storage(request.markdown, request.base, preserves ? Mode::Preserving : Mode::Normalising);
}

Outcome<DocumentPtr> adopt(const Node& document) { return std::make_shared<TreeDocument>(Node(document)); }

template <typename Input, typename Step>
auto for_each_input(std::span<const Input> inputs, Step call) {
  std::vector<decltype(call(inputs[0]))> outcomes;
  outcomes.reserve(inputs.size());
  for (const Input& input : inputs) {
    try {
      outcomes.push_back(call(input));
    } catch (const std::exception& error) {
      outcomes.push_back(std::unexpected(Fault{Fault::Type::Threw, error.what()}));
    }
  }
  return outcomes;
}

class BuiltinCodec final : public Codec {
 public:
  [[nodiscard]] Capabilities capabilities() const override {
    using enum Call;
    return {.calls = {Parse, Serialize, ParseSlice, FromDocument, ToHtml, StorageToMarkdown, MarkdownToStorage,
                      MarkdownToNormalisedStorage, RewriteStorage, NormaliseStorage, RewriteMarkdown, MergeStorage},
            .takes_bytes = true};
  }
  Batch<DocumentPtr> read(Call /*call*/, std::span<const std::string_view> sources) override {
    return for_each_input(sources, parse_one);
  }
  Batch<std::string> write(Call call, std::span<const DocumentPtr> documents) override {
    return for_each_input(documents, call == Call::ToHtml ? html_of_one : serialize_one);
  }
  Batch<Snapshot> parse_slice(std::span<const SliceRequest> requests) override {
    return for_each_input(requests, parse_one_slice);
  }
  Batch<DocumentPtr> from_document(std::span<const Node> documents) override {
    return for_each_input(documents, adopt);
  }
  Batch<std::string> transform(Call call, std::span<const std::string_view> texts) override {
    return for_each_input(texts, [call](std::string_view text) { return or_refusal(transform_one(call, text)); });
  }
  Batch<std::string> push(Call call, std::span<const StorageRequest> requests) override {
    return for_each_input(requests, [call](const StorageRequest& one) { return or_refusal(push_one(call, one)); });
  }
};

}  // namespace

std::unique_ptr<Codec> make_builtin_codec() { return std::make_unique<BuiltinCodec>(); }

}  // namespace markproof
