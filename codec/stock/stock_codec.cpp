#include "codec/stock/stock_codec.hpp"

#include <cmark-gfm-core-extensions.h>

#include <cstdlib>

#include "base/text.hpp"
#include "codec/stock/stock_parser.hpp"

namespace markproof {

namespace {

void append_field(std::string& json, std::string_view key, const char* value) {
  if (value == nullptr) return;
  json.append(",\"").append(key).append("\":");
  append_json_quoted(json, value);
}

// What a node says, less how it was spelled: bullets, delimiters and fences are left out.
void append_fields(std::string& json, cmark_node* node, std::string_view type) {
  if (type != "footnote_definition") append_field(json, "text", cmark_node_get_literal(node));
  if (type == "heading") {
    json += fmt::format(R"(,"level":{})", cmark_node_get_heading_level(node));
  } else if (type == "list") {
    json += cmark_node_get_list_tight(node) != 0 ? R"(,"tight":true)" : R"(,"tight":false)";
    if (cmark_node_get_list_type(node) == CMARK_ORDERED_LIST) {
      json += fmt::format(R"(,"start":{})", cmark_node_get_list_start(node));
    }
  } else if (type == "tasklist") {
    json += fmt::format(R"(,"checked":{})", cmark_gfm_extensions_get_tasklist_item_checked(node));
  } else if (type == "code_block") {
    append_field(json, "info", cmark_node_get_fence_info(node));
  } else if (type == "link" || type == "image") {
    append_field(json, "url", cmark_node_get_url(node));
    append_field(json, "title", cmark_node_get_title(node));
  } else if (type == "table") {
    const std::uint8_t* alignments = cmark_gfm_extensions_get_table_alignments(node);
    std::string letters(alignments, alignments + cmark_gfm_extensions_get_table_columns(node));
    append_field(json, "align", replace_all(letters, {"\0", 1}, "-").c_str());
  }
}

bool is_text(cmark_node* node) { return node != nullptr && cmark_node_get_type(node) == CMARK_NODE_TEXT; }

void append_node(std::string& json, cmark_node* node);

// The autolink and footnote passes leave text in pieces, some of them empty. A run of them is one node here.
void append_children(std::string& json, cmark_node* child) {
  json += R"(,"children":[)";
  while (child != nullptr) {
    std::string text;
    for (; is_text(child); child = cmark_node_next(child)) text += cmark_node_get_literal(child);
    if (text.empty() && child == nullptr) break;
    if (json.back() != '[') json += ',';
    if (text.empty()) {
      append_node(json, child);
      child = cmark_node_next(child);
    } else {
      json += R"({"type":"text")";
      append_field(json, "text", text.c_str());
      json += '}';
    }
  }
  json += ']';
}

void append_node(std::string& json, cmark_node* node) {
  const std::string_view type = stock::type_name(node);
  json.append(R"({"type":")").append(type) += '"';
  append_fields(json, node, type);
  if (cmark_node* child = cmark_node_first_child(node)) append_children(json, child);
  json += '}';
}

class StockDocument final : public CodecDocument {
 public:
  explicit StockDocument(stock::Tree root) : root_(std::move(root)) { append_node(json_, root_.get()); }

  [[nodiscard]] bool equals(const CodecDocument& other) const override {
    return json_ == static_cast<const StockDocument&>(other).json_;
  }
  [[nodiscard]] std::string json() const override { return json_; }

  [[nodiscard]] std::string markdown() const {
    const std::unique_ptr<char, decltype(&std::free)> text(cmark_render_commonmark(root_.get(), stock::kOptions, 0),
                                                           &std::free);
    return text.get();
  }

 private:
  stock::Tree root_;
  std::string json_;
};

Outcome<DocumentPtr> parse_stock(std::string_view source) {
  if (stock::is_unsafe(source)) {
    return std::unexpected(Fault{Fault::Type::Refused, "cmark-gfm reads freed memory on a ^ entity after ["});
  }
  stock::Tree root = stock::parse(source);
  if (stock::depth_of(root.get()) > kMaxDepth) {
    return std::unexpected(Fault{Fault::Type::Refused, fmt::format("it nests deeper than {}", kMaxDepth)});
  }
  return std::make_shared<StockDocument>(std::move(root));
}

class StockCodec final : public Codec {
 public:
  [[nodiscard]] Capabilities capabilities() const override { return {.calls = {Call::Parse, Call::Serialize}}; }

  Batch<DocumentPtr> read(Call /*call*/, std::span<const std::string_view> sources) override {
    std::vector<Outcome<DocumentPtr>> documents;
    documents.reserve(sources.size());
    for (const std::string_view source : sources) documents.push_back(parse_stock(source));
    return documents;
  }

  Batch<std::string> write(Call /*call*/, std::span<const DocumentPtr> documents) override {
    std::vector<Outcome<std::string>> texts;
    texts.reserve(documents.size());
    for (const auto& document : documents) texts.emplace_back(static_cast<const StockDocument&>(*document).markdown());
    return texts;
  }
};

}  // namespace

std::unique_ptr<Codec> make_stock_codec() { return std::make_unique<StockCodec>(); }

}  // namespace markproof
