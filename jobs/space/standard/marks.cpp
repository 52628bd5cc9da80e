// The criteria for marks, whose delimiters mean one thing or another by what stands beside them.
#include <functional>

#include "base/text.hpp"
#include "jobs/space/standard/criteria.hpp"

namespace markproof::criteria {

namespace {

// In an arrangement, each mark is a pair of parentheses and `a` is a letter.
// Every arrangement of so many marks, nested and side by side, with a letter or none between any two delimiters.
std::vector<std::string> arrangements(std::size_t marks) {
  std::vector<std::string> all;
  const std::function<void(std::string, std::size_t, std::size_t)> extend = [&](const std::string& so_far,
                                                                                std::size_t left, std::size_t open) {
    for (const std::string& text : {so_far, so_far + "a"}) {
      if (left == 0 && open == 0) all.push_back(text);
      if (left > 0) extend(text + "(", left - 1, open + 1);
      if (open > 0 && !text.ends_with('(')) extend(text + ")", left, open - 1);
    }
  };
  extend("", marks, 0);
  std::ranges::stable_sort(all, {}, &std::string::size);
  return all;
}

// What an arrangement is filled with.
struct Filling {
  std::vector<const Construct*> marks;  // in the order in which they open
  std::string_view extra;               // what goes at the arrangement's `+`
  bool entities = false;                // a letter that would keep a delimiter from opening or closing is an entity
};

Fragment fill(std::string_view arrangement, const Filling& filling) {
  Fragment whole;
  std::vector<const Construct*> open;
  std::size_t next = 0;
  for (std::size_t at = 0; at < arrangement.size(); ++at) {
    const char c = arrangement[at];
    if (c == '(') {
      open.push_back(filling.marks[next++]);
      whole.text += open.back()->before;
      whole.foreign = whole.foreign || open.back()->foreign;
    } else if (c == ')') {
      whole.text += open.back()->slots.front().after;
      open.pop_back();
    } else if (c == '+') {
      whole.text += filling.extra;
    } else {
      const bool outside = arrangement.substr(at + 1).starts_with('(') || (at > 0 && arrangement[at - 1] == ')');
      whole.text += filling.entities && outside ? "&#97;" : "a";
    }
  }
  return whole;
}

// Calls `visit` with each list of `count` marks whose costs add up to `total`.
void for_each_choice(std::span<const Construct> marks, std::size_t count, std::uint32_t total, Filling& filling,
                     const std::function<void()>& visit) {
  if (filling.marks.size() == count) return total == 0 ? visit() : void();
  for (const Construct& mark : marks) {
    if (mark.cost > total) continue;
    filling.marks.push_back(&mark);
    for_each_choice(marks, count, total - mark.cost, filling, visit);
    filling.marks.pop_back();
  }
}

// The arrangement with a `+` added at each place beside a delimiter, and in place of each letter.
std::vector<std::string> with_an_extra(const std::string& arrangement) {
  std::vector<std::string> all;
  for (std::size_t at = 0; at <= arrangement.size(); ++at) {
    const bool at_an_end = at == 0 || at == arrangement.size();
    if (!at_an_end || arrangement[at == 0 ? 0 : at - 1] != 'a') all.push_back(std::string(arrangement).insert(at, "+"));
    if (arrangement.substr(at).starts_with("a)") && arrangement[at - 1] == '(') {
      all.push_back(std::string(arrangement).replace(at, 1, "+"));
    }
  }
  return all;
}

void offer_with_an_extra(const std::vector<std::string>& plain, const Filling& filling, Chooser& chooser) {
  for (const std::string& bare : plain) {
    for (const std::string& arrangement : with_an_extra(bare))
      chooser.offer(fill(arrangement, filling), News::SomeShape);
  }
}

// In an editor, marks are flags on runs of text, so a mark is never inside itself or right beside itself.
bool editor_can_make(std::string_view arrangement, const Filling& filling) {
  std::vector<const Construct*> open;
  const Construct* just_closed = nullptr;
  std::size_t next = 0;
  for (const char c : arrangement) {
    if (c == '(') {
      const Construct* mark = filling.marks[next++];
      if (mark == just_closed || std::ranges::count(open, mark) > 0) return false;
      open.push_back(mark);
    }
    just_closed = c == ')' ? open.back() : nullptr;
    if (c == ')') open.pop_back();
  }
  return true;
}

// Each spelling of a mark is as cheap here as its first, since a writer has to choose between them.
std::vector<Construct> marks_of(const Repertoire& syntax) {
  std::vector<Construct> marks;
  for (const Construct& construct : syntax.constructs) {
    if (!construct.is_mark() || construct.cost > kMainCost + 1) continue;
    marks.push_back(construct);
    marks.back().cost = std::ranges::find(marks, construct.name, &Construct::name)->cost;
  }
  return marks;
}

}  // namespace

void marks_that_meet(const Repertoire& syntax, Chooser& chooser) {
  const std::vector<Construct> marks = marks_of(syntax);
  const std::uint32_t total = chooser.cost();
  for (std::size_t count = 1; 2 * count + 2 <= total; ++count) {
    const std::vector<std::string> plain = arrangements(count);
    Filling filling;
    for_each_choice(marks, count, total - 2, filling, [&] {
      for (const std::string& arrangement : plain) chooser.offer_marks(fill(arrangement, filling), count);
    });
    // One mark meets every character. Several meet a blank, and their own delimiter as text.
    if (count == 1) {
      for (const CostedText& extra : within(syntax.characters, total, 2)) {
        const std::string spelled = escaped(extra.text);
        for_each_choice(marks, count, total - 2 - extra.cost, filling, [&] {
          offer_with_an_extra(plain, {filling.marks, extra.text}, chooser);
          offer_with_an_extra(plain, {filling.marks, spelled, true}, chooser);
        });
      }
    } else {
      for_each_choice(marks, count, total - 2 - kCommonCost, filling, [&] {
        offer_with_an_extra(plain, {filling.marks, "&#32;", true}, chooser);
        offer_with_an_extra(plain, {filling.marks, split_characters(filling.marks.front()->before).front()}, chooser);
      });
    }
  }
}

void editor_documents(const Repertoire& syntax, Chooser& chooser) {
  const std::uint32_t total = chooser.cost();
  for (std::size_t count = 1; 2 * count + 2 <= total; ++count) {
    const std::vector<std::string> plain = arrangements(count);
    Filling filling;
    for_each_choice(syntax.editor_marks, count, total - 2, filling, [&] {
      for (const std::string& arrangement : plain) {
        // Two marks overlap when one of them comes in two pieces, which makes three.
        const bool may_overlap = count >= 3 && editor_can_make(arrangement, filling);
        chooser.offer_document(fill(arrangement, filling), may_overlap ? News::Document : News::SomeShape);
      }
    });
    for (const CostedText& edge : within(syntax.editor_edges, total, 2 * count + 2)) {
      for_each_choice(syntax.editor_marks, count, total - 2 - edge.cost, filling, [&] {
        for (const std::string& bare : plain) {
          for (const std::string& arrangement : with_an_extra(bare)) {
            chooser.offer_document(fill(arrangement, {filling.marks, edge.text}),
                                   count == 1 ? News::Document : News::SomeShape);
          }
        }
      });
    }
  }
  for (const CostedText& empty : syntax.editor_blocks) {
    for (const Construct& block : costing(syntax.constructs, total, empty.cost + 3)) {
      if (!block.is_block) continue;
      const Fragment used = block.plain();
      const std::string gap = "\n\n" + empty.text + "\n\n";
      for (const Fragment& document :
           {used + gap + "b", "b" + gap + used, used + gap, gap + used, used + gap + gap + used}) {
        chooser.offer_document(document, News::SomeShape);
      }
      if (block.slots.empty() || block.slots.front().takes != Takes::Blocks) continue;
      for (const std::string& content : {empty.text, "a" + gap + "b"})
        chooser.offer_document(block.with(0, content), News::SomeShape);
    }
  }
}

}  // namespace markproof::criteria
