// The criteria that put constructs together.
#include "base/text.hpp"
#include "jobs/space/standard/criteria.hpp"

namespace markproof::criteria {

namespace {

Fragment empty_of(const Construct& construct) { return construct.with(0, ""); }

const std::vector<CostedText>& gaps_for(const Repertoire& syntax, const Construct& construct) {
  return construct.is_block ? syntax.block_gaps : syntax.inline_gaps;
}

// The construct with plain text before it, after it, or both.
std::vector<Fragment> among_text(const Construct& construct) {
  const Fragment used = construct.plain("b");
  if (construct.is_block) return {"a\n" + used, "a\n\n" + used, used + "\n\nc"};
  return {"a " + used + " c", "a" + used, used + "c"};
}

// A construct without text to show, such as a break, means nothing at the edge of a block.
bool needs_text_around(const Construct& construct) { return !construct.is_block && construct.before.ends_with('\n'); }

Fragment side_by_side(const Construct& left, const std::string& gap, const Construct& right) {
  return Fragment(needs_text_around(left) ? "c" : "") + left.plain() + gap + right.plain("b") +
         (needs_text_around(right) ? "c" : "");
}

// Each way to nest three constructs or put them side by side. `wanted` is asked about the one or two that hold others.
template <typename Wanted>
void offer_three(const Repertoire& syntax, const Construct& first, const Construct& second, const Construct& third,
                 const Wanted& wanted, Chooser& chooser) {
  const auto offer = [&](const Fragment& candidate) { chooser.offer(candidate, News::SomeShape); };
  if (first.holds(second) && second.holds(third) && wanted({&first, &second})) {
    offer(first.with(0, second.with(0, third.plain())));
    offer(first.with(0, second.with(0, empty_of(third))));
  }
  if (second.is_block != third.is_block) return;
  for (const CostedText& gap : costing(gaps_for(syntax, second), 0, 0)) {
    const bool holds = first.holds(second) && wanted({&first});
    if (holds) offer(first.with(0, side_by_side(second, gap.text, third)));
    if (first.is_block != second.is_block) continue;
    if (holds) offer(first.with(0, second.plain()) + gap.text + third.plain("b"));
    if (second.holds(third) && wanted({&second})) offer(first.plain() + gap.text + second.with(0, third.plain("b")));
    if (first.name == third.name && wanted({}))
      offer(side_by_side(first, gap.text, second) + gap.text + third.plain("c"));
  }
}

using Holders = std::initializer_list<const Construct*>;

}  // namespace

void ordinary(const Repertoire& syntax, Chooser& chooser) {
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 0)) {
    const auto offer = [&](const Fragment& used) {
      chooser.offer(used, News::Text);
      chooser.offer(construct.is_block ? used + "\n" : "a " + used + " b", News::Text);
    };
    offer(construct.plain());
    for (std::size_t at = 0; at < construct.slots.size(); ++at) {
      for (const std::string& value : construct.slots[at].values) offer(construct.with(at, value));
      chooser.offer(construct.with(at, ""), News::Text);
    }
  }
}

void nesting(const Repertoire& syntax, Chooser& chooser) {
  for (const Site& site : syntax.sites) {
    for (const Construct& inner : costing(syntax.constructs, chooser.cost(), site.cost() + 1)) {
      if (site.takes(inner))
        chooser.offer(site.with(inner.plain()),
                      site.construct->leads && site.cost() == kCommonCost ? News::Text : News::Document);
    }
    for (const Construct& inner : costing(syntax.constructs, chooser.cost(), site.cost() + 2)) {
      if (!site.takes(inner)) continue;
      chooser.offer(site.with(empty_of(inner)), News::SomeShape);
      for (const Fragment& content : among_text(inner)) chooser.offer(site.with(content), News::SomeShape);
    }
  }
}

void neighbours(const Repertoire& syntax, Chooser& chooser) {
  for (const Construct& left : syntax.constructs) {
    for (const CostedText& gap : gaps_for(syntax, left)) {
      for (const Construct& right : costing(syntax.constructs, chooser.cost(), left.cost + gap.cost + 2)) {
        if (left.is_block != right.is_block) continue;
        chooser.offer(side_by_side(left, gap.text, right),
                      left.leads && right.leads ? News::Document : News::SomeShape);
      }
    }
    // Each construct, however rare, stands beside itself and beside plain text.
    if (left.cost + 2 != chooser.cost()) continue;
    const std::string gap = left.is_block ? "\n\n" : " ";
    chooser.offer(left.plain() + gap + left.plain() + gap + left.plain(), News::Document);
    for (const Fragment& candidate : among_text(left)) chooser.offer(candidate, News::Document);
    if (left.is_block) chooser.offer(left.plain() + "\nb", News::Document);
  }
}

// Among three, what counts is which constructs they are. So a leading spelling is as cheap as common syntax, unless it
// holds the others, and any other spelling is dearer than elsewhere.
void threes(const Repertoire& syntax, Chooser& chooser) {
  const auto cost_of = [](const Construct& construct) { return construct.leads ? kCommonCost : construct.cost + 1; };
  const std::uint32_t total = chooser.cost();
  std::vector<const Construct*> cheap;
  for (const Construct& construct : syntax.constructs) {
    if (2 + 2 * kCommonCost + cost_of(construct) <= total) cheap.push_back(&construct);
  }
  for (const Construct* first : cheap) {
    for (const Construct* second : cheap) {
      for (const Construct* third : cheap) {
        const std::uint32_t least = 2 + cost_of(*first) + cost_of(*second) + cost_of(*third);
        const auto wanted = [&](Holders holders) {
          const auto dearer = [](const Construct* holder) { return holder->leads && holder->cost > kCommonCost; };
          return least + std::ranges::count_if(holders, dearer) == total;
        };
        if (least <= total) offer_three(syntax, *first, *second, *third, wanted, chooser);
      }
    }
  }
}

// A container within and beside itself, in its main spellings: that is where writers have to vary their markers.
void repeats(const Repertoire& syntax, Chooser& chooser) {
  for (const Construct& first : within(syntax.constructs, kMainCost, 0)) {
    for (const Construct& second : within(syntax.constructs, kMainCost, 0)) {
      if (first.name != second.name || !first.holds(Takes::Blocks)) continue;
      for (const Construct& third : costing(syntax.constructs, chooser.cost(), std::max(first.cost, second.cost) + 2)) {
        if (third.name != first.name) continue;
        for (const Fragment& inner : {third.plain(), empty_of(third)}) {
          chooser.offer(first.with(0, second.with(0, inner)), News::Document);
        }
        offer_three(syntax, first, second, third, [](Holders) { return true; }, chooser);
      }
    }
  }
}

void plain_documents(const Repertoire& syntax, Chooser& chooser) {
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 0)) {
    chooser.offer_document(construct.plain(), News::Document);
  }
  for (const Site& site : syntax.sites) {
    for (const Construct& inner : costing(syntax.constructs, chooser.cost(), site.cost() + 3)) {
      if (!site.takes(inner)) continue;
      chooser.offer_document(site.with(needs_text_around(inner) ? "a" + inner.plain() + "b" : inner.plain()),
                             News::SomeShape);
    }
    if (site.slot().takes == Takes::Blocks) continue;
    for (const CostedText& character : costing(syntax.characters, chooser.cost(), site.cost() + 3)) {
      const std::string text = character.text + "a" + character.text;
      chooser.offer_document(site.with(site.slot().verbatim ? text : escaped(text)), News::SomeShape);
    }
  }
  for (const Construct& left : syntax.constructs) {
    for (const Construct& right : costing(syntax.constructs, chooser.cost(), left.cost + 4)) {
      if (left.is_block != right.is_block) continue;
      chooser.offer_document(side_by_side(left, left.is_block ? "\n\n" : "", right), News::SomeShape);
    }
  }
}

void streams(const Repertoire& syntax, Chooser& chooser) {
  // While a block's first line arrives, it may look like part of the paragraph above. An opener that is never closed
  // must not reach into the next block.
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 3)) {
    if (construct.is_block) chooser.offer("a\n" + construct.plain("b"), News::Text);
    if (construct.is_block || construct.slots.empty() || !construct.leads) continue;
    for (const auto& [first, next] : {std::pair("", "\n\n"), std::pair("- ", "\n- ")}) {
      const std::string opened = first + construct.before;
      chooser.offer(opened + "a" + next + "b " + construct.plain("c") + " d", News::Text);
      chooser.offer(opened + next + construct.before, News::Text);
    }
  }
  // Text follows, so that a parser comes to finish what it has begun.
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 2)) {
    chooser.offer(construct.is_block ? construct.plain() + "\n\nb" : "a " + construct.plain("bc") + " d", News::Text);
  }
  for (const Site& site : syntax.sites) {
    for (const Construct& inner : costing(syntax.constructs, chooser.cost(), site.cost() + 3)) {
      const bool in_a_paragraph = site.slot().takes == Takes::Blocks && !inner.is_block;
      if (site.takes(inner) || in_a_paragraph) {
        chooser.offer(site.with(inner.is_block ? inner.plain() : inner.plain("bc") + " d"), News::SomeShape);
      }
    }
    for (const CostedText& character : costing(syntax.characters, chooser.cost(), site.cost() + 4)) {
      chooser.offer(site.with("a" + character.text + "b"), News::Document);
    }
  }
  for (const Construct& construct : costing(syntax.constructs, chooser.cost(), 5)) {
    if (!construct.leads) continue;
    const Fragment used = construct.plain();
    const std::string gap = construct.is_block ? "\n\n" : " ";
    chooser.offer(used + gap + used + gap + used, News::Document);
    // Syntax that is only text, in code, in a container.
    for (const Site& site : within(syntax.sites, kCommonCost, 0)) {
      if (construct.is_block || !site.slot().verbatim) continue;
      chooser.offer(site.with(used.text), News::Document);
      for (const Construct& outer : within(syntax.constructs, kCommonCost, 0)) {
        if (outer.holds(*site.construct) && outer.is_block && site.construct->is_block)
          chooser.offer(outer.with(0, site.with(used.text)), News::SomeShape);
      }
    }
  }
  for (const CostedText& character : costing(syntax.characters, chooser.cost(), 4)) {
    const std::string& c = character.text;
    for (const std::string& text : {c + "a", "1" + c + "2 a", concat({"a ", c, c, " b"})})
      chooser.offer(text, News::Text);
  }
  for (const Construct& left : syntax.constructs) {
    for (const CostedText& gap : gaps_for(syntax, left)) {
      for (const Construct& right : costing(syntax.constructs, chooser.cost(), left.cost + gap.cost + 3)) {
        if (left.is_block == right.is_block) chooser.offer(side_by_side(left, gap.text, right), News::SomeShape);
      }
    }
  }
}

}  // namespace markproof::criteria
