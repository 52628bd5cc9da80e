#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "jobs/reference/source/extensions.hpp"
#include "jobs/reference/source/layout.hpp"
#include "jobs/reference/source/parsers.hpp"

namespace markproof::reference {

namespace {

std::size_t leading(std::string_view text, char c) { return std::min(text.find_first_not_of(c), text.size()); }

std::string_view after_box(std::string_view line) { return starts_with_box(line) ? trim(line.substr(3)) : line; }

std::size_t width_of(std::string_view indent) {
  std::size_t width = 0;
  for (const char c : indent) width += c == '\t' ? 4 - width % 4 : 1;
  return width;
}

// A line that opens or closes a directive or a callout.
struct Fence {
  std::string_view element;
  std::optional<std::string> attributes;  // none for a closer
};

std::optional<Fence> directive_fence(std::string_view line, School school) {
  constexpr std::string_view kElement = "md-directive";
  if (leading(line, ':') < 3) return std::nullopt;
  const std::string_view head = line.substr(leading(line, ':'));
  if (head.empty()) return Fence{kElement};
  const auto is_name = [](char c) { return is_alnum(c) || c == '-' || c == '_'; };
  const std::string_view after_name = trim({std::ranges::find_if_not(head, is_name), head.end()});
  const bool braced = after_name.starts_with('{') && after_name.ends_with('}');
  const std::string_view attributes = braced ? after_name.substr(1, after_name.size() - 2) : after_name;
  const bool opens = school == School::Remark ? is_alpha(trim(head)[0])
                                              : is_alpha(head[0]) && attributes_length(attributes) == attributes.size();
  if (!opens) return std::nullopt;
  return Fence{kElement, fmt::format(R"( name="{}")", escape_markup(normal_head(head)))};
}

std::optional<Fence> callout_fence(std::string_view line) {
  constexpr std::string_view kElement = "md-callout";
  constexpr std::string_view kOpener = "<callout";
  if (line == "</callout>") return Fence{kElement};
  if (!line.starts_with(kOpener) || line.find('>') != line.size() - 1) return std::nullopt;
  const std::string_view attributes = line.substr(kOpener.size(), line.size() - kOpener.size() - 1);
  if (!attributes.empty() && attributes[0] != ' ') return std::nullopt;
  return Fence{kElement, std::string(attributes)};
}

class BlockFinder {
 public:
  BlockFinder(StandIns& source, Dialect dialect, School school)
      : source_(source), text_(source.text()), dialect_(dialect), school_(school), lines_(source_lines(text_)) {}

  // cmark-gfm reads the text with a heading for each line that may be a fence. A heading ends the blocks before it as a
  // fence does, so the tree tells which of those lines start a block, and in which container.
  void find() {
    std::set<std::size_t> candidates;
    for (std::size_t n = 0; n < lines_.size(); ++n) {
      if (fence_of(lines_[n]) || may_open_math(lines_[n])) candidates.insert(n);
    }
    if (candidates.empty()) return;
    // A closer with no opener is text, or starts raw HTML, and so may change how the lines after it read. The first few
    // are taken out one by one.
    Blocks blocks = blocks_among(candidates);
    for (int round = 0; round < kMostRereadings && blocks.stray_closer; ++round) {
      candidates.erase(*blocks.stray_closer);
      blocks = blocks_among(candidates);
    }
    for (Block& block : blocks.found) {
      source_.add_block(lines_[block.first].content, lines_[block.last].end, std::move(block.html));
      if (block.opens_in_item && school_ == School::Remark) loosen_list(lines_[block.first]);
    }
  }

 private:
  static constexpr int kMostRereadings = 8;

  struct Block {
    std::size_t first = 0;  // line
    std::size_t last = 0;
    std::string html;
    bool opens_in_item = false;  // it is the opener of a directive or callout there
  };
  struct Blocks {
    std::vector<Block> found;
    std::optional<std::size_t> stray_closer;  // the first
  };

  [[nodiscard]] std::optional<Fence> fence_of(const SourceLine& line) const {
    const std::string_view content = line.content_in(text_);
    if (content.starts_with(':') && dialect_.has(Feature::Directives)) return directive_fence(content, school_);
    return content.starts_with('<') && dialect_.has(Feature::Confluence) ? callout_fence(content) : std::nullopt;
  }

  [[nodiscard]] bool may_open_math(const SourceLine& line) const {
    const std::string_view content = line.content_in(text_);
    if (!dialect_.has(Feature::Math) || !content.starts_with("$$")) return false;
    return school_ == School::GitHub ? content == "$$" : !content.substr(leading(content, '$')).contains('$');
  }

  [[nodiscard]] stock::Tree with_headings_at(const std::set<std::size_t>& numbers) const {
    std::string text;
    std::size_t done = 0;
    for (const std::size_t n : numbers) {
      text.append(text_.substr(done, lines_[n].content - done)) += '#';
      done = lines_[n].end;
    }
    return parse_blocks(text.append(text_.substr(done)), dialect_.without({Feature::Tasks}));
  }

  static std::size_t first_line_of(cmark_node* node) { return std::max(cmark_node_get_start_line(node), 1) - 1; }

  [[nodiscard]] Blocks blocks_among(const std::set<std::size_t>& candidates) const {
    Blocks blocks;
    std::map<cmark_node*, std::vector<std::string_view>> open_in;  // for each container
    const stock::Tree tree = with_headings_at(candidates);
    for (cmark_node* node : nodes_under(tree.get())) {
      const std::size_t n = first_line_of(node);
      if (cmark_node_get_type(node) != CMARK_NODE_HEADING || !candidates.contains(n)) continue;
      if (!blocks.found.empty() && n <= blocks.found.back().last) continue;
      const bool in_item = cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM;
      std::vector<std::string_view>& open = open_in[cmark_node_parent(node)];
      const auto fence = fence_of(lines_[n]);
      if (!fence) {
        if (!closes_inline_math(n, node)) blocks.found.push_back(math_from(n, in_item));
      } else if (fence->attributes) {
        open.push_back(fence->element);
        blocks.found.push_back({n, n, concat({"<", fence->element, *fence->attributes, ">"}), in_item});
      } else if (!open.empty() && open.back() == fence->element) {
        open.pop_back();
        blocks.found.push_back({n, n, concat({"</", fence->element, ">"})});
      } else if (!blocks.stray_closer) {
        blocks.stray_closer = n;
      }
    }
    return blocks;
  }

  // The schools differ on whether a blank line in a directive spaces out the list around it. With one always there,
  // remark's school takes no side.
  void loosen_list(const SourceLine& opener) {
    if (opener.footnote != std::string_view::npos) return;
    std::string indent(text_.substr(opener.begin, opener.content - opener.begin));
    std::ranges::replace_if(indent, [](char c) { return c != '>' && c != '\t'; }, ' ');
    source_.replace(opener.end, opener.end, concat({"\n", indent, "\n", indent, source_.empty_block()}));
  }

  // Whether the `$$` on line n ends math that the paragraph above it starts with.
  [[nodiscard]] bool closes_inline_math(std::size_t n, cmark_node* heading) const {
    cmark_node* above = cmark_node_previous(heading);
    if (school_ == School::Remark || above == nullptr || cmark_node_get_type(above) != CMARK_NODE_PARAGRAPH) {
      return false;
    }
    const std::size_t begin = lines_[first_line_of(above)].content;
    const std::string_view paragraph = after_box(text_.substr(begin, lines_[n - 1].end - begin));
    return lines_[n - 1].content < lines_[n - 1].end && paragraph.starts_with("$$") &&
           !paragraph.substr(2).contains("$$");
  }

  // What is left of a line inside the containers of `opener`. Nothing, if it leaves them.
  [[nodiscard]] std::optional<std::string_view> inside(const SourceLine& line, const SourceLine& opener,
                                                       bool in_item) const {
    std::string_view prefix = text_.substr(opener.begin, opener.content - opener.begin);
    std::string_view rest = text_.substr(line.begin, line.end - line.begin);
    for (auto quote = prefix.find('>'); quote != std::string_view::npos; quote = prefix.find('>')) {
      if (!trim(rest).starts_with('>')) return std::nullopt;
      prefix.remove_prefix(quote + 1);
      rest.remove_prefix(rest.find('>') + 1);
    }
    // A block that does not start its item may be indented three columns more than the item needs.
    std::size_t needed = in_item ? width_of(prefix) : 0;
    if (!opener.after_item_marker && needed > 2) needed = std::max<std::size_t>(2, needed - 3);
    if (opener.footnote != std::string_view::npos) needed = std::min<std::size_t>(needed, 4);
    const std::size_t indent = rest.find_first_not_of(" \t");
    // On GitHub, a footnote in a quote ends at an empty line that lacks its indent.
    const bool bare_quote = rest.empty() && line.end > line.begin && !text_.substr(line.end).starts_with("     ");
    if (school_ == School::GitHub && opener.footnote != std::string_view::npos && bare_quote) return std::nullopt;
    if (indent != std::string_view::npos && width_of(rest.substr(0, indent)) < needed) return std::nullopt;
    return trim(rest);
  }

  // TeX ignores indents and blank lines, so they are left out.
  [[nodiscard]] Block math_from(std::size_t first, bool in_item) const {
    const SourceLine& opener = lines_[first];
    const std::size_t dollars = leading(opener.content_in(text_), '$');
    std::string math;
    const auto add_line = [&](std::string_view line) {
      if (!trim(line).empty()) math.append(trim(line)) += '\n';
    };
    add_line(opener.content_in(text_).substr(dollars));
    std::size_t last = first;
    for (std::size_t n = first + 1; n < lines_.size(); ++n) {
      const auto line = inside(lines_[n], opener, in_item);
      if (!line) break;
      last = n;
      const bool only_dollars = line->size() >= dollars && leading(*line, '$') == line->size();
      if (school_ == School::Remark && only_dollars) break;
      const bool closes = school_ == School::GitHub && line->ends_with("$$");
      add_line(line->substr(0, line->size() - (closes ? 2 : 0)));
      if (closes) break;
    }
    return {first, last, concat({"<md-math-block>", escape_markup(math), "</md-math-block>"})};
  }

  StandIns& source_;
  std::string_view text_;
  Dialect dialect_;
  School school_;
  std::vector<SourceLine> lines_;
};

}  // namespace

void add_extension_blocks(StandIns& source, Dialect dialect, School school) {
  const auto has = [&](Feature feature, std::string_view sign) {
    return dialect.has(feature) && source.text().contains(sign);
  };
  if (has(Feature::Math, "$$") || has(Feature::Directives, ":::") || has(Feature::Confluence, "<callout")) {
    BlockFinder(source, dialect, school).find();
  }
}

}  // namespace markproof::reference
