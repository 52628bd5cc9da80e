// Judges the storage that came back from an edit. The edit was made on a tree that still has the page's origins, so
// it is known which block is which without asking reattach.
#include <map>
#include <unordered_set>

#include "base/text.hpp"
#include "codec/confluence/confluence.hpp"
#include "codec/confluence/spelling.hpp"
#include "codec/confluence/tables.hpp"
#include "codec/confluence/vocabulary.hpp"
#include "codec/confluence/writer.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/rules/storage/edits/edits.hpp"

namespace markproof::confluence {

namespace {

using Hashes = std::unordered_set<std::uint64_t>;

bool is_branch(const Node& block) { return info(block.kind).content != Content::Inlines; }

// `name="value"` for each id in the XML.
std::vector<std::string> id_names(std::string_view source, bool with_versions) {
  std::vector<std::string> names;
  const auto xml = Xml::parse(source);
  for (const Id& id : xml ? ids_within(xml->root()) : std::vector<Id>()) {
    if (with_versions || id.name != "ac:schema-version")
      names.push_back(fmt::format("{}={}", id.name, json_quote(id.value)));
  }
  return names;
}

std::string doubled_id(std::string_view page, std::string_view result) {
  std::map<std::string, std::size_t> allowed;
  for (const std::string& id : id_names(page, false)) ++allowed[id];
  for (const std::string& id : id_names(result, false)) {
    if (allowed.try_emplace(id, 1).first->second-- == 0) return fmt::format("the id {} is doubled", id);
  }
  return {};
}

// A hash of a block's value and spelling. All of them are added to `all`.
std::uint64_t fingerprint(const Node& block, Hashes* all) {
  std::uint64_t hash = is_branch(block) ? shallow_value_digest(block) : value_digest(block);
  if (const Origin* origin = spelling_of(block)) hash = hash_text(own_xml(*origin), hash);
  for (const Node& child : is_branch(block) ? std::span(block.children) : std::span<const Node>())
    hash = mix(hash, fingerprint(child, all));
  if (all != nullptr) all->insert(hash);
  return hash;
}

std::uint64_t collect_values(const Node& block, Hashes& values) {
  if (!is_branch(block)) return *values.insert(value_digest(block)).first;
  std::uint64_t children = 0;
  for (const Node& child : block.children) children = mix(children, collect_values(child, values));
  const std::uint64_t own = shallow_value_digest(block);
  return *values.insert(block.children.empty() ? own : mix(own, children)).first;
}

class Judge {
 public:
  Judge(const Node& page, const Node& result, std::string_view bytes) : result_(result), bytes_(bytes) {
    fingerprint(page, &untouched_);
    collect_values(result, values_);
  }

  // If lowering has changed the document, blocks no longer correspond one to one. Those that it left alone must
  // still have their bytes, and so their ids.
  [[nodiscard]] std::string fault(const Node& expected) const {
    const bool corresponds = value_digest(expected) == value_digest(result_);
    std::size_t from = 0;
    std::string found = lost_bytes(expected, corresponds ? &from : nullptr);
    return found.empty() && corresponds ? misplaced_id(expected, result_) : found;
  }

 private:
  // With `from`, the blocks must follow each other from there on.
  std::string lost_bytes(const Node& parent, std::size_t* from) const {
    if (!is_branch(parent)) return {};
    // A figure's image has the caption in its midst.
    const std::size_t first = is_container(parent, kFigure) && !parent.children.empty() ? 1 : 0;
    for (const Node& block : std::span(parent.children).subspan(first)) {
      if (spelling_of(block) == nullptr || !untouched_.contains(fingerprint(block, nullptr)) ||
          !values_.contains(value_digest(block))) {
        if (std::string found = lost_bytes(block, from); !found.empty()) return found;
        continue;
      }
      const std::string source(trim(write_block(block)));
      const std::size_t at = bytes_.find(source, from != nullptr ? *from : 0);
      if (at == std::string_view::npos) return "an untouched block has lost its bytes: " + json_quote(source);
      if (from != nullptr) *from = at + source.size();
    }
    return {};
  }

  // A paragraph that has become the image of a figure can have no tags.
  static std::string misplaced_id(const Node& expected, const Node& actual, bool tagless = false) {
    if (spelling_of(expected) != nullptr) {
      const std::string before = tagless ? std::string(expected.origin->extra.get(kInner)) : own_xml(*expected.origin);
      const std::string after = spelling_of(actual) != nullptr ? own_xml(*actual.origin) : "";
      if (before != after && id_names(before, true) != id_names(after, true)) {
        return fmt::format("a block has other ids than it had: {} became {}", json_quote(before), json_quote(after));
      }
    }
    for (std::size_t at = 0; is_branch(expected) && at < expected.children.size(); ++at) {
      const bool is_image = at == 0 && is_container(expected, kFigure);
      if (std::string found = misplaced_id(expected.children[at], actual.children[at], is_image); !found.empty())
        return found;
    }
    return {};
  }

  const Node& result_;
  std::string_view bytes_;
  Hashes untouched_;
  Hashes values_;
};

bool look_alike(const Node& a, const Node& b) {
  if (a.kind != Kind::Row) return value_digest(a) == value_digest(b);
  return std::ranges::equal(a.children, b.children, {}, &Node::children, &Node::children);
}

// The edits that give the same Markdown, this one included: nobody can tell which of two equal neighbours was deleted.
std::vector<Edit> equivalents(const Edit& edit, const Node& document) {
  if (edit.kind != EditKind::Delete && edit.kind != EditKind::Duplicate) return {edit};
  const Node* parent = &document;
  for (const std::uint32_t index : std::span(edit.path).first(edit.path.size() - 1)) parent = &parent->children[index];
  const std::vector<Node>& siblings = parent->children;
  const Node& block = siblings[edit.path.back()];
  Edit other = edit;
  while (other.path.back() + 1 < siblings.size() && look_alike(siblings[other.path.back() + 1], block))
    ++other.path.back();
  std::vector<Edit> edits{other};
  while (other.path.back() > 0 && look_alike(siblings[other.path.back() - 1], block)) {
    --other.path.back();
    edits.push_back(other);
  }
  return edits;
}

}  // namespace

std::string EditablePage::check(const Edit& edit, std::string_view result) const {
  Result<Node> actual = read(result);
  if (!actual) return "the result is ill-formed: " + actual.error().message;
  Result<Node> wanted = markdown::read(markdown(edit));
  if (wanted) wanted = lower(*std::move(wanted));
  if (!wanted) return "the edited Markdown is refused: " + wanted.error().message;
  if (*wanted != *actual)
    return "the result does not export as the edited document: " + first_difference(*wanted, *actual);
  if (*actual == document_ && edit.kind != EditKind::Swap && edit.kind != EditKind::Delete) return "the edit is lost";
  if (std::string doubled = doubled_id(storage_, result); !doubled.empty()) return doubled;

  const Node exported = with_unfolded_tables(*std::move(actual));
  const Node page = with_unfolded_tables(document_);
  const Judge judge(page, exported, result);
  // Swapping two equal blocks is no edit at all.
  if (value_digest(page) == value_digest(exported) && result == storage_) return {};
  std::string fault;
  for (const Edit& each : equivalents(edit, document_)) {
    fault = judge.fault(with_unfolded_tables(edited(each)));
    if (fault.empty()) break;
  }
  return fault;
}

}  // namespace markproof::confluence
