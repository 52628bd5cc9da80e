// The criteria that put characters in and around constructs.
#include "base/text.hpp"
#include "jobs/space/standard/criteria.hpp"

namespace markproof::criteria {

namespace {

// Offers the text with as little escaping as keeps it text.
template <typename Place>
void offer_as_text(const std::string& text, bool verbatim, const Place& place, Chooser& chooser, News news) {
  std::vector<Fragment> spellings{place(text)};
  if (const std::string all = escaped(text); !verbatim && all != text) {
    const std::string first = escaped(text, Escaping::First);
    if (first != text && first != all) spellings.push_back(place(first));
    spellings.push_back(place(all));
  }
  chooser.offer_spellings(spellings, news);
}

void offer_in(const Site& site, const std::string& text, Chooser& chooser, News news) {
  const auto place = [&](const std::string& spelled) { return site.with(spelled); };
  offer_as_text(text, site.slot().verbatim, place, chooser, news);
  // A backslash does not hide a fence's own character in its info string, but an entity does.
  const std::string_view opener = std::string_view(site.construct->before).substr(0, 1);
  if (!site.construct->is_block || site.slot().takes != Takes::Text || site.slot().verbatim) return;
  if (opener.empty() || static_cast<unsigned char>(opener.front()) > '~' || !text.contains(opener)) return;
  chooser.offer(place(replace_all(text, opener, fmt::format("&#{};", int{opener.front()}))), News::Document);
}

// The characters other than letters and blanks that a construct is written with, and the newline, each once.
std::string delimiters_of(const Construct& construct) {
  std::string literals = construct.before;
  for (const FormSlot& slot : construct.slots) literals += slot.after;
  std::string delimiters = "\n";
  for (const char c : literals) {
    if (c > ' ' && c <= '~' && !is_alnum(c) && !delimiters.contains(c)) delimiters += c;
  }
  return delimiters;
}

}  // namespace

void characters_in_slots(const Repertoire& syntax, Chooser& chooser) {
  for (const Site& site : syntax.sites) {
    // What a container holds is a paragraph, which has had its turn.
    const bool common = site.cost() <= kCommonCost && site.slot().takes != Takes::Blocks;
    const News news = common ? News::Text : News::SomeShape;
    const auto offer = [&](const std::string& c) {
      offer_in(site, "a" + c + "b", chooser, news);
      if (!common) return offer_in(site, concat({c, "a", c}), chooser, news);
      offer_in(site, c + "a", chooser, news);
      offer_in(site, "a" + c, chooser, news);
    };
    for (const CostedText& c : costing(syntax.characters, chooser.cost(), site.cost() + 2)) {
      offer(c.text);
      if (site.cost() <= kCommonCost) offer_in(site, c.text + (common ? "" : " a"), chooser, News::Document);
    }
    for (const CostedText& c : costing(syntax.characters, chooser.cost(), site.cost() + 3)) {
      offer(c.text + c.text);
      // A parser must read an escape whether or not it is needed.
      const std::string escape = is_space(c.text.front()) ? escaped(c.text) : "\\" + c.text;
      if (common) chooser.offer(site.with("a" + escape + "b"), News::Text);
    }
    for (const CostedText& c : costing(syntax.characters, chooser.cost(), site.cost() + 4)) {
      offer_in(site, c.text + "a" + c.text, chooser, news);
      offer_in(site, c.text + c.text + "a" + c.text + c.text, chooser, news);
      offer_in(site, c.text + " a", chooser, News::SomeShape);
      offer_in(site, "a " + c.text, chooser, News::SomeShape);
    }
  }
}

void characters_beside(const Repertoire& syntax, Chooser& chooser) {
  for (const Construct& construct : syntax.constructs) {
    if (construct.is_block) continue;
    const Fragment used = construct.plain();
    const auto after = [&](const std::string& text) { return used + text; };
    const auto before = [&](const std::string& text) { return text + used; };
    for (const CostedText& c : costing(syntax.characters, chooser.cost(), construct.cost + 2)) {
      offer_as_text(c.text, false, before, chooser, News::SomeShape);
      offer_as_text(c.text, false, after, chooser, News::SomeShape);
    }
    for (const CostedText& lookalike : costing(syntax.lookalikes, chooser.cost(), construct.cost + 3)) {
      offer_as_text(lookalike.text, false, after, chooser, News::Document);
    }
  }
}

void character_pairs(const Repertoire& syntax, Chooser& chooser) {
  const auto alone = [](const std::string& text) { return Fragment(text); };
  for (const CostedText& first : syntax.characters) {
    for (const CostedText& second : costing(syntax.characters, chooser.cost(), first.cost + 2)) {
      offer_as_text(first.text + second.text + "a", false, alone, chooser, News::SomeShape);
    }
    for (const CostedText& second : costing(syntax.characters, chooser.cost(), first.cost + 3)) {
      offer_as_text("a" + first.text + second.text, false, alone, chooser, News::SomeShape);
    }
    for (const Site& site : within(syntax.sites, chooser.cost(), first.cost + 4)) {
      // Text within Markdown is escaped much as in a paragraph; the other slots have rules of their own.
      const std::uint32_t spent = site.cost() + first.cost + (site.slot().takes == Takes::Text ? 2 : 3);
      for (const CostedText& second : costing(syntax.characters, chooser.cost(), spent)) {
        offer_in(site, "a" + first.text + second.text + "b", chooser, News::SomeShape);
      }
    }
  }
}

void enclosed_delimiters(const Repertoire& syntax, Chooser& chooser) {
  for (const Site& outer : syntax.sites) {
    const std::string delimiters = delimiters_of(*outer.construct);
    for (const Site& inner : costing(syntax.sites, chooser.cost(), outer.cost() + 3)) {
      if (!outer.takes(*inner.construct) && (outer.slot().takes != Takes::Blocks)) continue;
      const auto place = [&](const std::string& text) { return outer.with(inner.with(text)); };
      for (const char c : delimiters) {
        // A table reads its own escapes even in code.
        offer_as_text(std::string("a") + c + "b", false, place, chooser, News::SomeShape);
      }
    }
  }
}

void syntax_as_text(const Repertoire& syntax, Chooser& chooser) {
  for (const Site& site : syntax.sites) {
    for (const CostedText& lookalike : costing(syntax.lookalikes, chooser.cost(), site.cost() + 2)) {
      offer_in(site, lookalike.text, chooser, lookalike.cost + site.cost() <= 5 ? News::Document : News::SomeShape);
    }
    for (const Construct& construct : costing(syntax.constructs, chooser.cost(), site.cost() + 3)) {
      offer_in(site, construct.plain().text, chooser,
               construct.cost + site.cost() <= 4 ? News::Document : News::SomeShape);
    }
    // A block's marker at the start of a later line. Indented, it is text even where nothing can be escaped.
    if (site.construct->is_block && site.slot().takes == Takes::Text && !site.slot().verbatim) continue;
    for (const Construct& block : costing(syntax.constructs, chooser.cost(), site.cost() + 4)) {
      if (!block.is_block) continue;
      const std::string line = block.plain().text.substr(0, block.plain().text.find('\n'));
      chooser.offer(site.with("a\n    " + line), News::Document);
    }
  }
  const auto alone = [](const std::string& text) { return Fragment(text); };
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 2)) {
    const Fragment used = construct.plain();
    const auto with_its_needs = [&](const std::string& text) { return Fragment(text + used.needs); };
    offer_as_text(used.text, false, with_its_needs, chooser, News::Document);
  }
  for (const CostedText& lookalike : costing(syntax.lookalikes, chooser.cost(), 2)) {
    for (const std::string& text : {lookalike.text, "a " + lookalike.text + " b", lookalike.text + " a"}) {
      offer_as_text(text, false, alone, chooser, News::Document);
    }
    for (std::size_t at = 1; at < lookalike.text.size(); ++at) {
      if (lookalike.text[at] == ' ')
        chooser.offer(std::string(lookalike.text).replace(at, 1, "\n") + " b", News::Document);
    }
  }
}

void near_misses(const Repertoire& syntax, Chooser& chooser) {
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 4)) {
    const Fragment used = construct.plain();
    const News news = construct.cost <= 2 ? News::Text : construct.cost == 3 ? News::Document : News::SomeShape;
    for (const std::string_view character : split_characters(used.text)) {
      const std::size_t at = character.data() - used.text.data();
      const auto offer = [&](std::size_t length, std::string_view put) {
        chooser.offer(std::string(used.text).replace(at, length, put) + used.needs, news);
      };
      offer(0, " ");
      if (at == 0 || used.text[at - 1] == '\n') {
        for (const std::string_view indent : {"   ", "    ", "\t"}) offer(0, indent);
      }
      if (is_alpha(character.front())) continue;
      offer(character.size(), "");
      offer(0, character);
      offer(0, character == " " ? "\t" : "\n");
      offer(std::string::npos, "");
    }
    chooser.offer(used + " ", news);
  }
  // What one block leaves open must not reach into the next.
  for (const Site& site : syntax.sites) {
    if (!site.construct->is_block || !site.construct->leads || site.slot().takes == Takes::Text) continue;
    for (const Construct& open : costing(syntax.constructs, chooser.cost(), site.cost() + 4)) {
      if (open.is_block || open.slots.empty() || !(open.leads || open.is_mark())) continue;
      const std::string gap = site.construct->holds(Takes::Blocks) ? "\n" : "\n\n";
      chooser.offer(site.with(open.before + "a") + gap + site.with("b " + open.plain("c") + " d"), News::Document);
      chooser.offer(site.with(open.before) + gap + site.with(open.before), News::Document);
    }
  }
}

}  // namespace markproof::criteria
