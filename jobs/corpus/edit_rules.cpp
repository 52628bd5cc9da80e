// R4: a page's Markdown is edited and pushed back.
#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "codec/confluence/confluence.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/corpus/examination.hpp"
#include "jobs/rules/storage/edits/edits.hpp"

namespace markproof::corpus {

namespace {

using confluence::Edit;
using confluence::EditKind;

constexpr std::string_view kPushCall = "markdownToStorage";

// At most `most` of the numbers below `count`, in order. A stride would fall in step with the kinds of edit.
std::vector<std::size_t> pick_edits(Examination& exam, std::size_t count) {
  std::vector<std::size_t> picked(count);
  std::iota(picked.begin(), picked.end(), 0);
  exam.result.edits = count;
  const std::uint64_t most = exam.terms.most_edits;
  if (most == 0 || count <= most) return picked;
  const std::uint64_t seed = hash_text(exam.source);
  std::ranges::nth_element(picked, picked.begin() + most, {}, [&](std::size_t at) { return hash_text("", seed + at); });
  picked.resize(most);
  std::ranges::sort(picked);
  return picked;
}

// The kind of edit, and the fault's words up to the first that could come from the page.
std::string edit_signature(const Edit& edit, std::string_view fault) {
  const std::string described = confluence::describe(edit);
  return fmt::format("{}: {}", described.substr(0, described.find(' ')),
                     trim(fault.substr(0, fault.find_first_of(":\"'<`/0123456789"))));
}

void fail_edit(Examination& exam, Gate gate, const Edit& edit, std::string_view fault, std::string_view markdown,
               std::string_view result) {
  exam.result.add_failure(gate, edit_signature(edit, fault), fmt::format("{}: {}", confluence::describe(edit), fault),
                          exam.source, result, markdown);
}

// Normalising may respell the page, so it is held to the preserving result: the same document with the same ids.
std::string normalising_fault(std::string_view preserved, std::string_view normalised) {
  const auto actual = confluence::read(normalised);
  if (!actual) return "the result is not well-formed: " + actual.error().message;
  const auto expected = confluence::read(preserved);
  const auto metrics = confluence::measure(preserved, normalised);
  if (!expected || !metrics) return "the preserving result is not well-formed";
  if (*expected != *actual) return "the result is not the edited document: " + first_difference(*expected, *actual);
  return metrics->identity.lost == 0 ? "" : "an id has left its node";
}

void check_normalising_edit(Examination& exam, const Edit& edit, std::string_view markdown,
                            std::string_view preserved) {
  const auto normalised = exam.terms.own.to_storage(markdown, exam.source, Mode::Normalising, nullptr);
  if (!exam.could(normalised, Gate::R4Normalising, "the edited Markdown is refused")) return;
  const std::string fault = normalising_fault(preserved, *normalised);
  if (!fault.empty()) fail_edit(exam, Gate::R4Normalising, edit, fault, markdown, *normalised);
}

Result<> try_every_kind_of_edit(Examination& exam) {
  const Gate first = exam.wants(Gate::R4Preserving) ? Gate::R4Preserving : Gate::R4Normalising;
  const auto page = confluence::EditablePage::open(exam.source);
  if (!exam.could(page, first, "the page cannot be edited")) return {};
  const std::vector<Edit> edits = page->edits();
  for (const std::size_t at : pick_edits(exam, edits.size())) {
    ++exam.result.edits_tried;
    const std::string markdown = page->markdown(edits[at]);
    const auto result = TRY(exam.push(markdown, exam.source));
    if (!exam.gave(result, first, kPushCall)) break;
    if (exam.wants(Gate::R4Preserving)) {
      const std::string fault = page->check(edits[at], *result);
      if (!fault.empty()) fail_edit(exam, Gate::R4Preserving, edits[at], fault, markdown, *result);
    }
    if (exam.wants(Gate::R4Normalising)) check_normalising_edit(exam, edits[at], markdown, *result);
    if (!exam.wants(Gate::R4Preserving) && !exam.wants(Gate::R4Normalising)) break;
  }
  return {};
}

// A converter with a spelling of its own cannot be handed markproof's Markdown. Its own export is edited instead, block
// by block, and it is the judge of what the result exports as.
class ForeignEdits {
 public:
  ForeignEdits(Examination& exam, Node exported) : exam_(exam), exported_(std::move(exported)) {}

  Result<> run() {
    const std::vector<Edit> all = edits();
    for (const std::size_t at : pick_edits(exam_, all.size())) {
      ++exam_.result.edits_tried;
      TRY(try_edit(all[at]));
      if (!exam_.wants(Gate::R4Preserving) || exam_.result.has_failed(Gate::Throws)) break;
    }
    return {};
  }

 private:
  static Node* first_text(Node& block) {
    const auto found = std::ranges::find(block.children, Kind::Text, &Node::kind);
    return found == block.children.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::vector<Edit> edits() {
    std::vector<Edit> all;
    const auto count = static_cast<std::uint32_t>(exported_.children.size());
    for (std::uint32_t at = 0; at < count; ++at) {
      if (exported_.children[at].kind == Kind::FrontMatter) continue;
      all.push_back({EditKind::Insert, {at}});
      // Any other block may be one half of a construct that only the converter knows.
      if (first_text(exported_.children[at]) == nullptr) continue;
      for (const EditKind kind : {EditKind::Delete, EditKind::Duplicate, EditKind::ChangeWord}) {
        all.push_back({kind, {at}});
      }
      if (at + 1 < count && first_text(exported_.children[at + 1]) != nullptr) all.push_back({EditKind::Swap, {at}});
    }
    all.push_back({EditKind::Insert, {count}});
    return all;
  }

  [[nodiscard]] std::string edited_markdown(const Edit& edit) const {
    Node document = exported_;
    std::vector<Node>& blocks = document.children;
    const auto place = blocks.begin() + edit.path[0];
    if (edit.kind == EditKind::Insert) blocks.insert(place, {Kind::Paragraph, "", {}, {{Kind::Text, "Inserted"}}});
    if (edit.kind == EditKind::Delete) blocks.erase(place);
    if (edit.kind == EditKind::Duplicate) blocks.insert(place, Node(*place));
    if (edit.kind == EditKind::Swap) std::iter_swap(place, place + 1);
    if (edit.kind == EditKind::ChangeWord) first_text(*place)->text.insert(0, "Changed");
    return markdown::write(document, Mode::Preserving);
  }

  // Whether `longer` is `shorter` with one run of bytes put in.
  static bool differs_by_one_run(std::string_view shorter, std::string_view longer) {
    const std::size_t same = std::ranges::mismatch(shorter, longer).in1 - shorter.begin();
    return longer.substr(same).ends_with(shorter.substr(same));
  }

  static std::size_t repeated_ids(std::string_view page) {
    std::set<std::string_view> seen;
    std::size_t repeated = 0;
    for (const std::string_view name : {"local-id=\"", "macro-id=\""}) {
      for (std::size_t at = page.find(name); at != std::string_view::npos; at = page.find(name, at + 1)) {
        repeated += seen.insert(page.substr(at, page.find('"', at + name.size()) - at)).second ? 0 : 1;
      }
    }
    return repeated;
  }

  [[nodiscard]] std::string storage_fault(const Edit& edit, std::string_view result) const {
    const auto metrics = confluence::measure(exam_.source, result);
    if (!metrics) return "the result is not well-formed: " + metrics.error().message;
    const bool removes = edit.kind == EditKind::Delete;
    const bool in_one_place =
        removes ? differs_by_one_run(result, exam_.source) : differs_by_one_run(exam_.source, result);
    if (edit.kind != EditKind::Swap && !in_one_place) {
      return "untouched blocks have other bytes: " + first_byte_difference(exam_.source, result);
    }
    if (!removes && edit.kind != EditKind::ChangeWord && metrics->identity.lost > 0) return "an id has left its node";
    return repeated_ids(result) > repeated_ids(exam_.source) ? "an id is doubled" : "";
  }

  Result<> try_edit(const Edit& edit) {
    const std::string markdown = edited_markdown(edit);
    const auto result = TRY(exam_.push(markdown, exam_.source));
    if (!exam_.gave(result, Gate::R4Preserving, kPushCall)) return {};
    std::string fault = storage_fault(edit, *result);
    if (fault.empty()) {
      const auto again = TRY(exam_.export_page(*result));
      if (!exam_.gave(again, Gate::R4Preserving, "storageToMarkdown")) return {};
      const auto expected = markdown::read(markdown);
      const auto actual = markdown::read(*again);
      if (!expected || !actual) {
        fault = "the result's export is not readable as Markdown";
      } else if (*expected != *actual) {
        fault = "the result does not export as the edited document: " + first_difference(*expected, *actual);
      }
    }
    if (!fault.empty()) fail_edit(exam_, Gate::R4Preserving, edit, fault, markdown, *result);
    return {};
  }

  Examination& exam_;
  Node exported_;
};

}  // namespace

Result<> try_edits(Examination& exam, std::string_view exported) {
  if (exam.builtin) return try_every_kind_of_edit(exam);
  auto document = markdown::read(exported, Mode::Preserving);
  if (!exam.could(document, Gate::R4Preserving, "the export is not readable as Markdown")) return {};
  if (*document == *exam.result.document) return try_every_kind_of_edit(exam);
  return ForeignEdits(exam, *std::move(document)).run();
}

}  // namespace markproof::corpus
