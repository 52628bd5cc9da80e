#include "jobs/reference/source/parsers.hpp"

#include <cmark-gfm-core-extensions.h>
#include <md4c.h>

#include <algorithm>
#include <array>

#include "jobs/reference/source/layout.hpp"

namespace markproof::reference {

// An extension that the text cannot trigger is left off, which saves a third of the time on a short one.
stock::Tree parse_by_cmark(std::string_view text, Dialect dialect) {
  struct Extension {
    Feature feature;
    cmark_syntax_extension* syntax;
    std::string_view triggers;
  };
  static const auto extensions = [] {
    cmark_gfm_core_extensions_ensure_registered();
    return std::array{Extension{Feature::Tables, cmark_find_syntax_extension("table"), "-"},
                      Extension{Feature::Strikethrough, cmark_find_syntax_extension("strikethrough"), "~"},
                      Extension{Feature::Autolinks, cmark_find_syntax_extension("autolink"), ":w@&"},
                      Extension{Feature::Tasks, cmark_find_syntax_extension("tasklist"), "["}};
  }();
  const bool footnotes = dialect.has(Feature::Footnotes) && text.contains("[^");
  const stock::Parser parser(cmark_parser_new(footnotes ? CMARK_OPT_FOOTNOTES : CMARK_OPT_DEFAULT), &cmark_parser_free);
  for (const auto& [feature, syntax, triggers] : extensions) {
    if (dialect.has(feature) && std::ranges::any_of(triggers, [&](char c) { return text.contains(c); })) {
      cmark_parser_attach_syntax_extension(parser.get(), syntax);
    }
  }
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), &cmark_node_free};
}

stock::Tree parse_blocks(std::string_view text, Dialect dialect) {
  const Dialect of_blocks = dialect.without({Feature::Footnotes, Feature::Autolinks, Feature::Strikethrough});
  if (!dialect.has(Feature::Footnotes) || !text.contains("[^")) return parse_by_cmark(text, of_blocks);
  std::string with_items;
  std::size_t done = 0;
  for (const SourceLine& line : source_lines(text)) {
    if (line.footnote == std::string_view::npos) continue;
    with_items.append(text.substr(done, line.footnote - done)).append("-   ");
    done = std::min(text.find_first_not_of(" \t", text.find("]:", line.footnote) + 2), text.size());
  }
  // A line may open several footnotes, of which this has replaced the last.
  return done == 0 ? parse_by_cmark(text, of_blocks) : parse_blocks(with_items.append(text.substr(done)), dialect);
}

std::vector<cmark_node*> nodes_under(cmark_node* root) {
  std::vector<cmark_node*> nodes;
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root), &cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

unsigned md4c_flags(Dialect dialect) {
  const auto with = [&](Feature feature, unsigned flags) { return dialect.has(feature) ? flags : 0U; };
  return with(Feature::Tables, MD_FLAG_TABLES) | with(Feature::Strikethrough, MD_FLAG_STRIKETHROUGH) |
         with(Feature::Autolinks, MD_FLAG_PERMISSIVEAUTOLINKS) | (dialect.has(Feature::Html) ? 0U : MD_FLAG_NOHTML);
}

}  // namespace markproof::reference
