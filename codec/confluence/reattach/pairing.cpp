// Among the children of two paired blocks it pairs, in turn: those that are equal and in order; equal and moved;
// alike; and those that stand in each other's place. What is left is paired across the whole page, if equal or alike.
#include "codec/confluence/reattach/pairing.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/reattach/columns.hpp"

namespace markproof::confluence {

namespace {

// The blocks that have each digest, the first one last.
using Twins = std::unordered_map<std::uint64_t, Indexes>;

std::vector<std::uint64_t> digests_of(const Outline& outline, const Indexes& blocks) {
  std::vector<std::uint64_t> digests;
  digests.reserve(blocks.size());
  for (const std::size_t block : blocks) digests.push_back(outline[block].digest);
  return digests;
}

std::uint64_t digest_of(const Outline& outline, std::size_t block) { return outline[block].digest; }

// What a block holds. That stays the same when an irregular list, which is HTML, becomes a Markdown one.
std::uint64_t digest_of_content(const Outline& outline, std::size_t parent) {
  const Indexes children = children_of(outline, parent);
  const std::uint64_t role = role_of(*outline[parent].node);
  if (children.empty() && role != static_cast<std::uint64_t>(Kind::Item)) return outline[parent].digest;
  std::uint64_t digest = role;
  for (const std::size_t child : children) digest = mix(digest, outline[child].digest);
  return digest;
}

// What a row's cells hold. That stays the same when it becomes the header of a pipe table, or its columns are aligned.
std::uint64_t digest_of_cells(const Outline& outline, std::size_t row) {
  std::uint64_t digest = role_of(*outline[row].node);
  for (const std::size_t cell : children_of(outline, row)) {
    for (const std::size_t block : children_of(outline, cell)) digest = mix(digest + cell - row, outline[block].digest);
  }
  return digest;
}

// The row's first cell if that names it, as a number or an empty cell does not; otherwise 0.
std::uint64_t row_header(const Outline& outline, std::size_t row) {
  const std::vector<Node>& cells = outline[row].node->children;
  const auto is_letter = [](char c) { return is_alpha(c) || static_cast<unsigned char>(c) >= 0xC3; };
  const bool named = cells.size() > 1 && std::ranges::any_of(plain_text(cells.front().children), is_letter);
  return named ? digest_of_cell(outline, row + 1) : 0;
}

// For each of some siblings, a hash of its value and of the headings that it stands under.
std::vector<std::uint64_t> digests_by_section(const Outline& outline, const Indexes& blocks) {
  std::vector<std::uint64_t> digests;
  std::vector<std::pair<std::string_view, std::uint64_t>> open{{"", 0}};  // levels, each with its hash
  for (const std::size_t block : blocks) {
    const Node& node = *outline[block].node;
    const std::string_view level = node.kind == Kind::Heading ? node.attributes.get("level") : "";
    while (!level.empty() && open.back().first >= level) open.pop_back();
    digests.push_back(mix(open.back().second, outline[block].digest));
    if (!level.empty()) open.emplace_back(level, digests.back());
  }
  return digests;
}

class Pairing {
 public:
  Pairing(Outline& edited, Outline& base) : edited_(edited), base_(base) {}

  void run() {
    pair(0, 0);
    pair_across_page();
  }

 private:
  void pair(std::size_t fresh, std::size_t former) {
    const std::size_t size = edited_[fresh].end - fresh;
    const bool equal = edited_[fresh].digest == base_[former].digest && size == base_[former].end - former &&
                       !goes_by_column(fresh, former);
    for (std::size_t at = 0; at < (equal ? size : 1); ++at) {
      edited_[fresh + at].partner = former + at;
      base_[former + at].partner = fresh + at;
    }
    if (!equal) pair_children(fresh, former);
  }

  void pair_children(std::size_t fresh_parent, std::size_t former_parent) {
    const Indexes fresh = children_of(edited_, fresh_parent);
    const Indexes former = children_of(base_, former_parent);
    if (fresh.empty() || former.empty()) return;
    if (goes_by_column(fresh_parent, former_parent)) return pair_cells_by_column(fresh, former);
    std::vector<std::uint64_t> after = digests_of(edited_, fresh);
    std::vector<std::uint64_t> before = digests_of(base_, former);
    if (goes_by_position(*edited_[fresh_parent].node, before, after)) {
      for (std::size_t at = 0; at < fresh.size(); ++at) pair_if_same_role(fresh[at], former[at]);
      return;
    }
    const bool is_table = is_element(*edited_[fresh_parent].node, "table");
    if (is_table && number_columns(edited_, fresh_parent, base_, former_parent, fresh_columns_, former_columns_)) {
      key_rows_by_shared_columns(fresh, former, after, before);
    } else {
      key_by_section(fresh, former, after, before);
    }
    const Indexes partners = align(before, after);
    for (std::size_t at = 0; at < fresh.size(); ++at) {
      if (partners[at] != kUnpaired) pair(fresh[at], former[partners[at]]);
    }
    pair_by_keys(fresh, former, after, before);
    pair_equal(fresh, former);
    if (is_table) {
      pair_equal(fresh, former, digest_of_cells);
      pair_rows_by_header(fresh, former);
    }
    if (edited_[fresh_parent].node->kind != base_[former_parent].node->kind)
      pair_equal(fresh, former, digest_of_content);
    pair_alike_siblings(fresh, former, hunks_of(partners, former.size()));
    pair_by_place(fresh, former);
  }

  using Keys = std::vector<std::uint64_t>;

  // Equal blocks are told apart by their sections, wherever a section has as many of them as it had.
  void key_by_section(const Indexes& fresh, const Indexes& former, Keys& after, Keys& before) const {
    const auto is_heading = [&](std::size_t block) { return base_[block].node->kind == Kind::Heading; };
    if (std::ranges::none_of(former, is_heading)) return;
    const Keys new_keys = digests_by_section(edited_, fresh);
    const Keys old_keys = digests_by_section(base_, former);
    std::unordered_map<std::uint64_t, int> surplus;
    for (const std::uint64_t key : new_keys) ++surplus[key];
    for (const std::uint64_t key : old_keys) --surplus[key];
    const auto adopt = [&](const Keys& sectioned, Keys& keys) {
      for (std::size_t at = 0; at < keys.size(); ++at)
        keys[at] = surplus[sectioned[at]] == 0 ? sectioned[at] : keys[at];
    };
    adopt(new_keys, after);
    adopt(old_keys, before);
  }

  // Rows are equal if they are so in the columns that both tables have.
  void key_rows_by_shared_columns(const Indexes& fresh, const Indexes& former, Keys& after, Keys& before) const {
    std::unordered_set<std::size_t> shared;
    for (const std::size_t row : fresh) {
      for (const std::size_t cell : children_of(edited_, row)) shared.insert(column_of(fresh_columns_, cell));
    }
    shared.erase(kUnpaired);
    const auto key_rows = [&](const Outline& outline, const Indexes& rows, const ColumnNumbers& columns, Keys& keys) {
      for (std::size_t at = 0; at < rows.size(); ++at) {
        if (!is_element(*outline[rows[at]].node, "tr")) continue;
        keys[at] = 0;
        for (const std::size_t cell : children_of(outline, rows[at])) {
          const std::size_t column = column_of(columns, cell);
          if (shared.contains(column)) keys[at] += mix(column, digest_of_cell(outline, cell));
        }
      }
    };
    key_rows(edited_, fresh, fresh_columns_, after);
    key_rows(base_, former, former_columns_, before);
  }

  static std::size_t column_of(const ColumnNumbers& columns, std::size_t cell) {
    const auto found = columns.find(cell);
    return found != columns.end() ? found->second : kUnpaired;
  }

  // Whether both are rows of a table whose columns have changed.
  [[nodiscard]] bool goes_by_column(std::size_t fresh, std::size_t former) const {
    return !fresh_columns_.empty() && edited_[fresh].end > fresh + 1 && fresh_columns_.contains(fresh + 1) &&
           former_columns_.contains(former + 1);
  }

  void pair_cells_by_column(const Indexes& fresh, const Indexes& former) {
    Keys after;
    Keys before;
    for (const std::size_t cell : fresh) after.push_back(column_of(fresh_columns_, cell));
    for (const std::size_t cell : former) before.push_back(column_of(former_columns_, cell));
    pair_by_keys(fresh, former, after, before);
  }

  void pair_rows_by_header(const Indexes& fresh, const Indexes& former) {
    std::unordered_map<std::uint64_t, std::pair<Indexes, Indexes>> rows;
    for (const std::size_t row : fresh) rows[row_header(edited_, row)].first.push_back(row);
    for (const std::size_t row : former) rows[row_header(base_, row)].second.push_back(row);
    for (const auto& [header, named] : rows) {
      if (header == 0 || named.first.size() != 1 || named.second.size() != 1) continue;
      if (is_free(edited_, named.first.front()) && is_free(base_, named.second.front()))
        pair_if_same_role(named.first.front(), named.second.front());
    }
  }

  // A cell is its column, whatever is typed into it; unless the columns have only changed places.
  static bool goes_by_position(const Node& parent, std::vector<std::uint64_t> before,
                               std::vector<std::uint64_t> after) {
    if (before.size() != after.size()) return false;
    if (!is_element(parent, "tr")) return is_cell_element(parent) && before.size() == 1;
    std::ranges::sort(before);
    std::ranges::sort(after);
    return before != after;
  }

  void pair_if_same_role(std::size_t fresh, std::size_t former) {
    if (role_of(*edited_[fresh].node) == role_of(*base_[former].node)) pair(fresh, former);
  }

  static bool is_free(const Outline& outline, std::size_t block) {
    return std::all_of(outline.data() + block, outline.data() + outline[block].end,
                       [](const Block& within) { return within.partner == kUnpaired; });
  }

  void pair_by_keys(const Indexes& fresh, const Indexes& former, const Keys& after, const Keys& before) {
    Twins twins;
    for (std::size_t at = former.size(); at-- > 0;) {
      if (base_[former[at]].partner == kUnpaired) twins[before[at]].push_back(former[at]);
    }
    for (std::size_t at = 0; at < fresh.size(); ++at) {
      const auto found = edited_[fresh[at]].partner == kUnpaired ? twins.find(after[at]) : twins.end();
      if (found == twins.end()) continue;
      Indexes& same = found->second;
      while (!same.empty() && !is_free(base_, same.back())) same.pop_back();
      if (!same.empty() && is_free(edited_, fresh[at])) pair(fresh[at], same.back());
    }
  }

  void pair_equal(const Indexes& fresh, const Indexes& former, decltype(&digest_of) key = digest_of) {
    const auto keys_of = [&](const Outline& outline, const Indexes& blocks) {
      Keys keys;
      for (const std::size_t block : blocks)
        keys.push_back(outline[block].partner == kUnpaired ? key(outline, block) : 0);
      return keys;
    };
    pair_by_keys(fresh, former, keys_of(edited_, fresh), keys_of(base_, former));
  }

  // How many more blocks of this value the edited document has than the base. A block that is missing here while
  // its value is no rarer than before has moved, and is no edit of its neighbour.
  std::ptrdiff_t gain(std::uint64_t digest) {
    if (gains_.empty()) {
      for (const Block& block : edited_) gains_.emplace_back(block.digest, 1);
      for (const Block& block : base_) gains_.emplace_back(block.digest, -1);
      std::ranges::sort(gains_);
    }
    const auto begin = std::ranges::lower_bound(gains_, std::pair(digest, -1));
    const auto middle = std::ranges::lower_bound(gains_, std::pair(digest, 1));
    return (std::ranges::upper_bound(gains_, std::pair(digest, 1)) - middle) - (middle - begin);
  }
  bool is_new(std::size_t fresh) { return edited_[fresh].partner == kUnpaired && gain(edited_[fresh].digest) > 0; }
  bool is_gone(std::size_t former) { return base_[former].partner == kUnpaired && gain(base_[former].digest) < 0; }

  // A deletion can leave a block equal to one that was within it. That is no move.
  [[nodiscard]] bool has_shrunk_to(std::size_t former, std::size_t fresh) const {
    return shallow_value_digest(*base_[former].node) == shallow_value_digest(*edited_[fresh].node) &&
           std::any_of(base_.data() + former, base_.data() + base_[former].end,
                       [&](const Block& within) { return within.digest == edited_[fresh].digest; });
  }

  void pair_alike(const std::vector<Candidate>& fresh, const std::vector<Candidate>& gone) {
    for (const Likeness& alike : find_alike(edited_, fresh, base_, gone)) {
      if (edited_[alike.edited].partner == kUnpaired && base_[alike.base].partner == kUnpaired)
        pair(alike.edited, alike.base);
    }
  }

  void pair_alike_siblings(const Indexes& fresh, const Indexes& former, const std::vector<Hunk>& hunks) {
    std::vector<Candidate> added;
    std::vector<Candidate> gone;
    for (std::size_t number = 0; number < hunks.size(); ++number) {
      const Hunk& hunk = hunks[number];
      for (std::size_t at = hunk.after_begin; at < hunk.after_end; ++at) {
        if (is_new(fresh[at])) added.push_back({fresh[at], number, at - hunk.after_begin});
      }
      for (std::size_t at = hunk.before_begin; at < hunk.before_end; ++at) {
        if (is_gone(former[at])) gone.push_back({former[at], number, at - hunk.before_begin});
      }
    }
    // One block in the place of one other needs no comparing.
    if (added.size() == 1 && gone.size() == 1 && added.front().hunk == gone.front().hunk)
      return pair_if_same_role(added.front().index, gone.front().index);
    pair_alike(added, gone);
  }

  // Each stretch of unpaired blocks is set against the unpaired ones that followed the same neighbour in the base.
  void pair_by_place(const Indexes& fresh, const Indexes& former) {
    auto next_former = former.begin();
    for (auto begin = fresh.begin(); begin != fresh.end();) {
      const auto end =
          std::find_if(begin, fresh.end(), [&](std::size_t block) { return edited_[block].partner != kUnpaired; });
      if (begin != end) {
        const auto stop = std::find_if(next_former, former.end(),
                                       [&](std::size_t block) { return base_[block].partner != kUnpaired; });
        pair_stretches({begin, end}, {next_former, stop});
      }
      if (end == fresh.end()) return;
      next_former = std::ranges::upper_bound(former, edited_[*end].partner);
      begin = end + 1;
    }
  }

  // Blocks that have nothing in common are one only if there is no choice: as many of a kind on each side.
  void pair_stretches(std::span<const std::size_t> fresh, std::span<const std::size_t> former) {
    if (fresh.size() == 1 && former.size() == 1 && has_shrunk_to(former.front(), fresh.front()))
      return pair(fresh.front(), former.front());
    std::unordered_map<std::uint64_t, std::pair<Indexes, Indexes>> by_kind;
    const auto kind_of = [](const Node& block) { return role_of(block) + (block.kind == Kind::Heading ? 1 : 0); };
    for (const std::size_t block : fresh) {
      if (is_new(block)) by_kind[kind_of(*edited_[block].node)].first.push_back(block);
    }
    for (const std::size_t block : former) {
      if (is_gone(block)) by_kind[kind_of(*base_[block].node)].second.push_back(block);
    }
    for (const auto& [kind, blocks] : by_kind) {
      if (blocks.first.size() != blocks.second.size()) continue;
      for (std::size_t at = 0; at < blocks.first.size(); ++at) pair(blocks.first[at], blocks.second[at]);
    }
  }

  void pair_across_page() {
    const auto unpaired = [](const Outline& outline) {
      Indexes blocks;
      for (std::size_t at = 0; at < outline.size(); ++at) {
        if (outline[at].partner == kUnpaired) blocks.push_back(at);
      }
      return blocks;
    };
    const auto leaves = [&](const Outline& outline) {
      std::vector<Candidate> blocks;
      for (const std::size_t at : unpaired(outline)) {
        if (outline[at].end == at + 1) blocks.push_back({.index = at, .offset = blocks.size()});
      }
      return blocks;
    };
    // Of equal blocks, the one that had less around it to be deleted is likelier to have stayed.
    Indexes gone = unpaired(base_);
    std::ranges::stable_sort(gone, {}, [&](std::size_t block) { return base_[block].depth; });
    // A cell belongs to its row and column. One that reads the same elsewhere is another.
    std::erase_if(gone, [&](std::size_t block) { return is_cell_element(*base_[block].node); });
    pair_equal(unpaired(edited_), gone);
    pair_alike(leaves(edited_), leaves(base_));
  }

  Outline& edited_;
  Outline& base_;
  ColumnNumbers fresh_columns_;
  ColumnNumbers former_columns_;
  std::vector<std::pair<std::uint64_t, int>> gains_;
};

}  // namespace

void pair_blocks(Outline& edited, Outline& base) { Pairing(edited, base).run(); }

}  // namespace markproof::confluence
