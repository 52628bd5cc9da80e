// Judges the storage that came back from an edit, against the page with that edit made.
#include <map>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "jobs/rules/storage/edits/edits.hpp"

namespace markproof::storage {

namespace {

std::string name_and_value(const Id& id) { return fmt::format("{}={}", id.name, json_quote(id.value)); }

std::string doubled_id(const Page& page, const Page& result) {
  std::map<std::string, std::size_t> allowed;
  for (const Id& id : ids_in(page.xml.root())) ++allowed[name_and_value(id)];
  for (const Id& id : ids_in(result.xml.root())) {
    if (id.name != "ac:schema-version" && allowed.try_emplace(name_and_value(id), 1).first->second-- == 0)
      return fmt::format("the id {} is doubled", name_and_value(id));
  }
  return {};
}

// The blocks that the edit leaves whole, in the order that they have after it.
void list_untouched(const Block& parent, EditKind kind, std::span<const std::uint32_t> path,
                    std::vector<std::string_view>& sources) {
  for (std::size_t at = 0; at < parent.children.size(); ++at) {
    const Block& block = parent.children[at];
    if (!path.empty() && at == path[0] && (path.size() > 1 || kind >= EditKind::ChangeWord)) {
      list_untouched(block, kind, path.subspan(1), sources);
    } else if (path.size() != 1 || at != path[0] || kind != EditKind::Delete) {
      sources.push_back(block.source);
    }
    if (kind == EditKind::Swap && path.size() == 1 && at == path[0] + 1) std::swap(sources.back(), sources.end()[-2]);
  }
}

std::string lost_bytes(const Page& page, const Edit& edit, std::string_view result) {
  std::vector<std::string_view> sources;
  list_untouched(page.root, edit.kind, edit.path, sources);
  for (const std::string_view source : sources) {
    const std::size_t at = result.find(source);
    if (at == std::string_view::npos) return "an untouched block has lost its bytes: " + json_quote(source);
    result.remove_prefix(at + source.size());
  }
  return {};
}

// Sorted. A macro that had no schema version may get one.
std::vector<std::string> own_ids(const Block& block, bool with_children, bool with_versions) {
  std::vector<std::string> ids;
  for (const XmlNode& node : block.nodes) {
    for (const Id& id : ids_in(node)) {
      if ((with_children || !block.child_holds(*id.holder)) && (with_versions || id.name != "ac:schema-version"))
        ids.push_back(name_and_value(id));
    }
  }
  std::ranges::sort(ids);
  return ids;
}

// A cell whose text is deleted may keep its paragraph, empty. One that was empty before must.
bool has_same_ids(const Block& expected, const Block& actual) {
  if (expected.source == actual.source) return true;
  const bool is_filled = expected.shown_children().size() < expected.children.size();
  return own_ids(expected, is_filled, false) == own_ids(actual, is_filled, false) &&
         std::ranges::includes(own_ids(actual, is_filled, true), own_ids(expected, is_filled, true));
}

void list_shown(const Block& parent, std::vector<const Block*>& blocks) {
  for (const Block& block : parent.shown_children()) {
    blocks.push_back(&block);
    list_shown(block, blocks);
  }
}

const Block* block_at(const Block* block, std::span<const std::uint32_t> path) {
  for (const std::uint32_t index : path)
    block = block != nullptr && index < block->children.size() ? &block->children[index] : nullptr;
  return block;
}

// The two pages have the same content, and so the same blocks. One that the edit adds may have any ids.
std::string misplaced_id(const Page& page, Edit edit, const Page& expected, const Page& result) {
  std::vector<const Block*> wanted;
  std::vector<const Block*> actual;
  list_shown(expected.root, wanted);
  list_shown(result.root, actual);
  if (edit.kind == EditKind::Duplicate) ++edit.path.back();
  const Block* target = block_at(&expected.root, edit.path);
  const bool adds = target != nullptr && (edit.kind == EditKind::Insert || edit.kind == EditKind::Duplicate);
  for (std::size_t at = 0; at < std::min(wanted.size(), actual.size()); ++at) {
    const std::string_view source = wanted[at]->source;
    if (adds && source.begin() >= target->source.begin() && source.end() <= target->source.end()) continue;
    if (has_same_ids(*wanted[at], *actual[at])) continue;
    const bool is_changed = wanted[at] == target && edit.kind >= EditKind::ChangeWord;
    return fmt::format("a block has other ids than it had: {} became {}",
                       json_quote(is_changed ? block_at(&page.root, edit.path)->source : source),
                       json_quote(actual[at]->source));
  }
  return {};
}

std::string identity_fault(const Page& page, const Edit& edit, const Page& expected, const Page& result, Mode mode) {
  const std::string lost = mode == Mode::Preserving ? lost_bytes(page, edit, result.root.source) : "";
  return lost.empty() ? misplaced_id(page, edit, expected, result) : lost;
}

}  // namespace

std::vector<Edit> equivalents(const Page& page, const Edit& edit) {
  std::vector<Edit> edits;
  if (edit.kind != EditKind::Delete && edit.kind != EditKind::Duplicate) return edits;
  const std::vector<Block>& siblings = parent_of(page, edit).children;
  const Node content = content_of(siblings[edit.path.back()]);
  for (const int step : {1, -1}) {
    Edit other = edit;
    std::uint32_t& index = other.path.back();
    while ((index += step) < siblings.size() && content_of(siblings[index]) == content) edits.push_back(other);
  }
  return edits;
}

std::string judge_edit(const Page& page, const Edit& edit, std::string_view result, Mode mode) {
  const Result<Page> actual = Page::read(result);
  if (!actual) return "the result is ill-formed: " + actual.error().message;
  const std::string source = edited(page, edit);
  const Page expected = Page::read(source).value();
  const std::string other = first_difference(content_of(expected.root), content_of(actual->root));
  if (!other.empty()) return "the result does not export as the edited document: " + other;
  if (std::string doubled = doubled_id(page, *actual); !doubled.empty()) return doubled;
  std::string fault = identity_fault(page, edit, expected, *actual, mode);
  for (const Edit& each : fault.empty() ? std::vector<Edit>() : equivalents(page, edit)) {
    const std::string alike = edited(page, each);
    if (identity_fault(page, each, Page::read(alike).value(), *actual, mode).empty()) return {};
  }
  return fault;
}

}  // namespace markproof::storage
