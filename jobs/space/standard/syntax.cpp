#include "jobs/space/standard/syntax.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/space/grammar.hpp"

namespace markproof {

namespace {

// A rule that fills a slot gives its texts up to this cost, and no more than so many.
constexpr std::uint32_t kMostValueCost = 8;
constexpr std::size_t kMostValues = 64;

bool read_alike(const Fragment& one, const Fragment& other) {
  const auto first = markdown::read(one.source());
  const auto second = markdown::read(other.source());
  return first && second && *first == *second;
}

// Whether it has delimiters, and yet the built-in codec reads it as the text that it is.
bool is_foreign(const Construct& construct) {
  const Fragment used = construct.is_block ? construct.plain() : "a " + construct.plain() + " a";
  const std::string literal = escaped(used.text);
  return literal.contains('\\') && read_alike(used, literal);
}

class RepertoireReader {
 public:
  RepertoireReader(const Grammar& grammar, Dialect dialect) : grammar_(grammar), dialect_(dialect) {}

  [[nodiscard]] std::vector<Construct> constructs(std::string_view rule, bool is_block) const {
    std::vector<Construct> all;
    for (const Grammar::Form* form : forms(rule)) {
      Construct construct{form->name, form->cost, is_block, form->before, {}, form->needs};
      for (const Grammar::Hole& hole : form->holes) construct.slots.push_back(slot_of(hole));
      for (std::size_t at = 0; at < construct.slots.size(); ++at) {
        construct.slots[at].verbatim =
            !read_alike(construct.with(at, "a\\,a"), construct.with(at, "a,a")) && !construct.needs.contains("{}");
      }
      construct.foreign = is_foreign(construct);
      all.push_back(std::move(construct));
    }
    return all;
  }

  [[nodiscard]] std::vector<CostedText> texts(std::string_view rule) const {
    std::vector<CostedText> all;
    for (const Grammar::Form* form : forms(rule)) all.push_back({form->spelling, form->cost});
    std::ranges::stable_sort(all, {}, &CostedText::cost);
    return all;
  }

 private:
  [[nodiscard]] std::vector<const Grammar::Form*> forms(std::string_view rule) const {
    std::vector<const Grammar::Form*> wanted;
    const std::size_t* id = grammar_.find(rule);
    if (id == nullptr) return wanted;
    for (const Grammar::Form& form : grammar_.rule(*id).forms) {
      if (dialect_.covers(form.features)) wanted.push_back(&form);
    }
    return wanted;
  }

  [[nodiscard]] FormSlot slot_of(const Grammar::Hole& hole) const {
    FormSlot slot{.indent = hole.indent, .after = hole.after};
    std::string_view name = grammar_.rule(hole.rule).name;
    if (name.ends_with('+') || name.ends_with('*')) name.remove_suffix(1);
    if (name == "inline" || name == "block" || name == "blocks") {
      slot.takes = name == "inline" ? Takes::Inlines : Takes::Blocks;
      slot.values = {"a", "Two words."};
      return slot;
    }
    for (std::uint32_t cost = 0; cost <= kMostValueCost; ++cost) {
      for (std::uint64_t n = 0; n < grammar_.count(hole.rule, cost) && slot.values.size() < kMostValues; ++n) {
        grammar_.append(hole.rule, {cost, n}, slot.values.emplace_back());
      }
    }
    if (slot.values.empty()) slot.values.emplace_back("a");
    return slot;
  }

  const Grammar& grammar_;
  Dialect dialect_;
};

void add_delimiters(const Construct& construct, std::vector<CostedText>& characters) {
  std::string literals = construct.before;
  for (const FormSlot& slot : construct.slots) literals += slot.after;
  const std::uint32_t cost = std::max(construct.cost, kMainCost);
  for (const std::string_view character : split_characters(literals)) {
    if (is_alnum(character.front())) continue;
    const auto listed = std::ranges::find(characters, character, &CostedText::text);
    if (listed == characters.end()) {
      characters.push_back({std::string(character), cost});
    } else if (construct.foreign) {
      listed->cost = std::min(listed->cost, cost);
    }
  }
}

void append_indented(std::string& out, std::string_view text, std::string_view indent) {
  if (indent.empty()) {
    out += text;
    return;
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    out += text[at];
    if (text[at] != '\n') continue;
    // People leave no blanks at the end of an empty line.
    const bool empty_line = text.substr(at + 1).starts_with('\n');
    out += empty_line ? indent.substr(0, indent.find_last_not_of(" \t") + 1) : indent;
  }
}

}  // namespace

Fragment& Fragment::operator+=(const Fragment& more) {
  text += more.text;
  if (!more.needs.empty() && !needs.contains(more.needs)) needs += more.needs;
  foreign = foreign || more.foreign;
  return *this;
}

Fragment Construct::with(std::size_t slot, const Fragment& content) const {
  Fragment whole(before);
  whole.needs = content.needs;
  whole.foreign = foreign || content.foreign;
  for (std::size_t at = 0; at < slots.size(); ++at) {
    append_indented(whole.text, at == slot ? content.text : slots[at].values.front(), slots[at].indent);
    whole.text += slots[at].after;
  }
  if (needs.empty()) return whole;
  const std::string_view first = slots.empty() ? std::string_view()
                                 : slot == 0   ? content.text
                                               : slots[0].values.front();
  const std::string needed = "\n\n" + replace_all(needs, "{}", first);
  if (!whole.needs.contains(needed)) whole.needs += needed;
  return whole;
}

Fragment Construct::plain(std::string_view word) const {
  const bool takes_markdown = !slots.empty() && slots.front().takes != Takes::Text;
  return takes_markdown ? with(0, word) : with(slots.size(), {});
}

Result<Repertoire> Repertoire::read(std::span<const Settings> files, Dialect dialect) {
  if (files.empty()) return fail("the part has no space");
  for (const Settings& file : files) TRY(file.allow_only({"version", "rules"}));
  const Grammar grammar = TRY(Grammar::read(files, kMostValueCost));
  const RepertoireReader reader(grammar, dialect);
  Repertoire syntax;
  syntax.dialect = dialect;
  syntax.constructs = reader.constructs("block", true);
  std::ranges::move(reader.constructs("inline", false), std::back_inserter(syntax.constructs));
  if (syntax.constructs.empty()) return files.back().error("rules", "the space needs a rule inline or block");
  std::ranges::stable_sort(syntax.constructs, {}, &Construct::cost);
  syntax.characters = reader.texts("char");
  std::set<std::string_view> names;
  for (Construct& construct : syntax.constructs) {
    construct.leads = names.insert(construct.name).second && construct.cost <= kMainCost;
    for (std::size_t at = 0; at < construct.slots.size(); ++at) syntax.sites.push_back({&construct, at});
    add_delimiters(construct, syntax.characters);
  }
  std::ranges::stable_sort(syntax.characters, {}, &CostedText::cost);
  syntax.lookalikes = reader.texts("lookalike");
  syntax.inline_gaps = reader.texts("inline-gap");
  syntax.block_gaps = reader.texts("block-gap");
  syntax.editor_marks = reader.constructs("editor-mark", false);
  syntax.editor_edges = reader.texts("editor-edge");
  syntax.editor_blocks = reader.texts("editor-block");
  return syntax;
}

std::string escaped(std::string_view text, Escaping escaping) {
  const auto is_edge = [&](std::size_t at) { return at >= text.size() || is_space(text[at]); };
  std::string out;
  bool escapes = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_space(c) && (is_edge(at - 1) || is_edge(at + 1) || c != ' ')) {
      out += fmt::format("&#{};", static_cast<int>(c));
      continue;
    }
    if (escapes && c > ' ' && c <= '~' && !is_alnum(c)) {
      out += '\\';
      escapes = escaping == Escaping::All;
    }
    out += c;
  }
  return out;
}

std::vector<std::string_view> split_characters(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t begin = 0, end = 1; begin < text.size(); begin = end++) {
    while (end < text.size() && is_continuation(text[end])) ++end;
    characters.push_back(text.substr(begin, end - begin));
  }
  return characters;
}

}  // namespace markproof
