#include "codec/confluence/push/catch_up.hpp"

#include "base/text.hpp"
#include "codec/confluence/gfm/record.hpp"
#include "codec/confluence/merge/three_way.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/xml/xml.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

struct TopBlocks {
  std::string front_matter;
  std::string definitions;
  std::vector<std::string> texts;
  std::vector<std::uint64_t> keys;  // blind to how lines are wrapped
};

Result<TopBlocks> top_blocks_of(std::string_view markdown) {
  TopBlocks blocks;
  Node document = TRY(markdown::read(markdown, Mode::Preserving));
  for (Node& block : document.children) {
    std::string text = with_newlines(block.origin->head);
    if (!text.ends_with('\n')) text += '\n';
    if (block.kind == Kind::FrontMatter) {
      blocks.front_matter = text + '\n';
    } else if (block.kind == Kind::Definition) {
      blocks.definitions += text;
    } else if (!trim(text).starts_with(kRecordStart)) {
      for_each_node(block, [](Node& node) { node.text = node.kind == Kind::Text ? one_line(node.text) : node.text; });
      blocks.texts.push_back(std::move(text));
      blocks.keys.push_back(value_digest(block));
    }
  }
  return blocks;
}

}  // namespace

Result<std::string> catch_up(std::string_view markdown, std::string_view before, std::string_view after,
                             std::string_view record) {
  const TopBlocks ours = TRY(top_blocks_of(markdown));
  const TopBlocks ancestor = TRY(top_blocks_of(before));
  const TopBlocks theirs = TRY(top_blocks_of(after));
  std::string out = concat({ours.front_matter, record, "\n"});
  for (const Stretch& stretch : line_up(ancestor.keys, ours.keys, theirs.keys)) {
    // `after` has our edits too, so where both differ only our spelling is lost.
    const bool is_ours = stretch.winner == Stretch::Winner::Ours;
    const Range range = is_ours ? stretch.ours : stretch.theirs;
    for (std::size_t at = range.begin; at < range.end; ++at)
      out.append("\n").append((is_ours ? ours : theirs).texts[at]);
  }
  if (!ours.definitions.empty()) out.append("\n").append(ours.definitions);
  return markdown.contains("\r\n") ? replace_all(out, "\n", "\r\n") : out;
}

}  // namespace markproof::confluence
