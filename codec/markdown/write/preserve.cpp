#include "codec/markdown/write/preserve.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/read/parse.hpp"
#include "codec/markdown/syntax/lines.hpp"
#include "codec/markdown/write/writer.hpp"

namespace markproof::markdown {

namespace {

// In Origin::extra: the line of the block that came before in the source, or 0; and for the document, of its last
// block.
constexpr std::string_view kAfter = "after";
// After this many parses, the whole document is written in the canonical spelling.
constexpr int kMaxRepairs = 16;

const Origin* markdown_origin(const Node& node) {
  return node.origin && node.origin->format == Format::Markdown ? node.origin.get() : nullptr;
}

std::uint64_t fold(std::uint64_t digests, std::uint64_t next) { return (digests ^ next) * 0x9E3779B97F4A7C15 + 1; }

// Where the blank lines at the end of a block's text start.
std::size_t content_end(std::string_view text) { return line_at(text, text.find_last_not_of(" \t\r\n") + 1).next; }

std::string_view line_ending_of(const Node& document) {
  for (const Node& block : document.children) {
    const Origin* origin = markdown_origin(block);
    if (origin == nullptr) continue;
    const Line line = line_at(origin->head, 0);
    if (line.next > line.text.size())
      return std::string_view(origin->head).substr(line.text.size(), line.next - line.text.size());
  }
  return "\n";
}

class PreservingWriter {
 public:
  explicit PreservingWriter(const Node& document)
      : document_(document), blocks_(document.children), labels_(document), ending_(line_ending_of(document)) {}

  std::string write() {
    std::uint64_t digests = 0;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      const std::uint64_t block_digest = digest(blocks_[index]);
      spellings_.push_back(first_choice(index, block_digest));
      digests = fold(digests, block_digest);
    }
    const Origin* origin = markdown_origin(document_);
    std::string text = assemble();
    // The text that these very blocks were read from needs no proof.
    if (origin != nullptr && origin->digest == hash_text(text, digests)) return text;
    for (int repairs = 0; repairs < kMaxRepairs; ++repairs) {
      const auto wrong = first_wrong_block(text);
      if (!wrong) return text;
      if (!give_up_near(*wrong)) break;
      text = assemble();
    }
    spellings_.assign(blocks_.size(), {});
    return assemble();
  }

 private:
  struct Spelling {
    bool source = false;  // the origin's text still holds
    std::string merged;   // otherwise this, if not empty; otherwise the canonical spelling
    [[nodiscard]] bool canonical() const { return !source && merged.empty(); }
  };

  [[nodiscard]] Position position_of(std::size_t begin, std::size_t end) const {
    return {.first_in_document = begin == 0, .last = end == blocks_.size()};
  }

  Spelling first_choice(std::size_t index, std::uint64_t block_digest) {
    const Node& block = blocks_[index];
    const Origin* origin = markdown_origin(block);
    if (origin == nullptr) return {};
    if (origin->digest == block_digest) return {.source = true};
    const std::string source = replace_all(origin->head, ending_, "\n");
    const auto old = parse(source, {.known = &labels_});
    if (!old || old->blocks.size() != 1) return {};
    const Position position = position_of(index, index + 1);
    const std::string merged =
        merge_text(write_blocks(old->blocks, position, labels_), source, write_blocks({&block, 1}, position, labels_));
    const auto again = parse(merged, {.known = &labels_});
    if (!again || again->blocks.size() != 1 || again->blocks[0] != block) return {};
    return {.merged = replace_all(merged, "\n", ending_)};
  }

  // Whether what follows the block before `index` in the source is `origin`.
  [[nodiscard]] bool still_follows(const Origin* origin, std::size_t index) const {
    if (origin == nullptr) return false;
    if (index == 0) return origin->extra.get(kAfter) == "0";
    const Origin* previous = markdown_origin(blocks_[index - 1]);
    return previous != nullptr && origin->extra.get(kAfter) == std::to_string(previous->line);
  }

  void append_gap(std::string& text, std::size_t index) const {
    const Origin* origin = markdown_origin(blocks_[index]);
    const bool kept = still_follows(origin, index) && (index == 0 || !spellings_[index - 1].canonical()) &&
                      !spellings_[index].canonical();
    if (index > 0 && !text.ends_with('\n') && !text.ends_with('\r')) text += ending_;
    if (kept || index > 0) text += kept ? std::string_view(origin->lead) : ending_;
  }

  std::string assemble() {
    const Origin* origin = markdown_origin(document_);
    // An origin that came through JSON may hold anything.
    std::string text = origin != nullptr && origin->head == kByteOrderMark ? origin->head : "";
    for (std::size_t index = 0, end = 0; index < blocks_.size(); index = end) {
      append_gap(text, index);
      const Spelling& spelling = spellings_[index];
      end = index + 1;
      if (!spelling.canonical()) {
        text += spelling.source ? blocks_[index].origin->head : spelling.merged;
        continue;
      }
      while (end < blocks_.size() && spellings_[end].canonical()) ++end;
      text += replace_all(write_blocks(blocks_.subspan(index, end - index), position_of(index, end), labels_), "\n",
                          ending_);
    }
    if (still_follows(origin, blocks_.size()) && without_leading(origin->tail, " \t\r\n").empty()) text += origin->tail;
    return text;
  }

  [[nodiscard]] std::optional<std::size_t> first_wrong_block(std::string_view text) const {
    const auto read = parse(text, {});
    if (!read) return 0;
    const auto [theirs, ours] = std::ranges::mismatch(read->blocks, blocks_);
    if (theirs == read->blocks.end() && ours == blocks_.end()) return std::nullopt;
    return ours - blocks_.begin();
  }

  // The block itself may be at fault, or a neighbour that it runs into.
  bool give_up_near(std::size_t index) {
    for (const std::size_t near : {index, index + 1, index - 1}) {
      if (near >= spellings_.size() || spellings_[near].canonical()) continue;
      spellings_[near] = {};
      return true;
    }
    return false;
  }

  const Node& document_;
  std::span<const Node> blocks_;
  DefinedLabels labels_;
  std::string_view ending_;
  std::vector<Spelling> spellings_;
};

}  // namespace

void attach_origins(Node& document, std::string_view source, std::span<const std::size_t> lines) {
  Origin whole;
  if (source.starts_with(kByteOrderMark)) whole.head = kByteOrderMark;
  std::size_t line = 1;
  std::size_t offset = whole.head.size();
  const auto start_of = [&](std::size_t index) {
    if (index == lines.size()) return source.size();
    for (; line < lines[index]; ++line) offset = line_at(source, offset).next;
    return offset;
  };
  std::size_t done = offset;
  std::size_t previous_line = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    Node& block = document.children[index];
    const std::size_t start = start_of(index);
    const std::string_view text = source.substr(start, start_of(index + 1) - start);
    Origin origin{.line = static_cast<std::uint32_t>(lines[index]),
                  .digest = digest(block),
                  .lead = std::string(source.substr(done, start - done)),
                  .head = std::string(text.substr(0, content_end(text)))};
    origin.extra.set(kAfter, std::to_string(std::exchange(previous_line, lines[index])));
    done = start + origin.head.size();
    whole.digest = fold(whole.digest, origin.digest);
    block.origin = std::make_shared<Origin>(std::move(origin));
  }
  whole.digest = hash_text(source, whole.digest);
  whole.tail = source.substr(done);
  whole.extra.set(kAfter, std::to_string(previous_line));
  document.origin = std::make_shared<Origin>(std::move(whole));
}

std::string write_preserving(const Node& document) { return PreservingWriter(document).write(); }

}  // namespace markproof::markdown
