#include "results/shrink/specimen.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "results/shrink/tree_edits.hpp"

namespace markproof::shrink {

namespace {

// A longer text is cut into chunks first; one longer than the second limit is only cut into chunks.
constexpr std::size_t kShortSourceBytes = 160;
constexpr std::size_t kLongSourceBytes = 1024;

constexpr EnumSet kExtensions{Kind::FrontMatter, Kind::MathBlock, Kind::Math, Kind::Container,
                              Kind::Element,     Kind::Span,      Kind::Macro};

std::string markdown_of(Node document, Mode mode) {
  markdown::settle(document);
  std::string text = markdown::write(document, mode);
  if (text.ends_with('\n') && mode == Mode::Normalising) text.pop_back();
  return text;
}

// The built-in codec writes as HTML or as an entity what Markdown cannot spell, and either may have faults of its own.
bool gains_html(const Specimen& from, const Specimen& to) {
  return from.kind != CaseKind::Page && to.kind != CaseKind::Document &&
         std::ranges::any_of(std::array{"</", "/>", "<!--", from.kind == CaseKind::Document ? "</" : "&"},
                             [&](const char* mark) { return to.source.contains(mark) && !from.source.contains(mark); });
}

bool stays_within(const Specimen& from, const Specimen& to) {
  return !to.source.empty() && holds_all(from.traits, to.traits) && !gains_html(from, to);
}

Specimen written_like(const Specimen& model, Node document) {
  if (model.kind == CaseKind::Document) return {model.kind, write_json(document)};
  std::string text = markdown_of(std::move(document), model.plainly_spelled ? Mode::Normalising : Mode::Preserving);
  if (text.ends_with('\n') && !model.source.ends_with('\n')) text.pop_back();
  return {model.kind, std::move(text)};
}

}  // namespace

Node tree_of(CaseKind kind, std::string_view source, Mode mode) {
  if (kind == CaseKind::Page) return {};
  return (kind == CaseKind::Document ? read_json(source) : markdown::read(source, mode)).value_or(Node());
}

Specimen::Specimen(CaseKind of_kind, std::string text) : kind(of_kind), source(std::move(text)) {
  if (kind == CaseKind::Page) {
    traits = page_traits(source);
    weight = weight_of(source);
    return;
  }
  Node document = tree_of(kind, source);
  traits = traits_of(document);
  weight = weight_of(document);
  for (const auto& [trait, count] : traits)
    extensions += trait.type == Trait::Type::Construct && kExtensions.has(trait.kind) ? count : 0;
  extensions += source.contains("data-markproof") ? 1 : 0;
  // JSON that the model forbids is no specimen; Markdown is simpler than JSON.
  if (kind == CaseKind::Document) {
    if (document.children.empty()) source.clear();
    plainly_spelled = false;
    return;
  }
  plainly_spelled = source.size() <= kLongSourceBytes && markdown_of(std::move(document), Mode::Normalising) == source;
  for (const unsigned char c : source) {
    if (c < marks.size() && !is_alnum(static_cast<char>(c))) marks.set(c);
  }
}

std::optional<Specimen> respelled(const Specimen& specimen) {
  if (specimen.plainly_spelled) return std::nullopt;
  Specimen plain(specimen.kind == CaseKind::Document ? CaseKind::RoundTrip : specimen.kind,
                 markdown_of(tree_of(specimen.kind, specimen.source), Mode::Normalising));
  return stays_within(specimen, plain) ? std::optional(std::move(plain)) : std::nullopt;
}

std::optional<Specimen> without(const Specimen& specimen, const Trait& trait) {
  Specimen rest;
  if (specimen.kind == CaseKind::Page) {
    rest = {specimen.kind, page_without(specimen.source, trait)};
  } else {
    Node document =
        tree_of(specimen.kind, specimen.source, specimen.plainly_spelled ? Mode::Normalising : Mode::Preserving);
    take_out(document, trait);
    rest = written_like(specimen, std::move(document));
  }
  // What is unwrapped may come to stand beside something.
  Traits gained = rest.traits;
  std::erase_if(gained, [](const auto& one) { return one.first.type == Trait::Type::Sibling; });
  const bool sound = !rest.traits.contains(trait) && holds_all(specimen.traits, gained) && !gains_html(specimen, rest);
  return sound && !rest.source.empty() ? std::optional(std::move(rest)) : std::nullopt;
}

Reductions::Reductions(Specimen from) : from_(std::move(from)) {}

void Reductions::add_steps() {
  const auto add = [this](auto steps) { std::ranges::move(steps, std::back_inserter(steps_)); };
  const std::string& source = from_.source;
  const bool is_text = from_.kind != CaseKind::Document;
  const int stage = stage_++;
  if (from_.kind == CaseKind::Page) return stage == 0 ? add(page_edits(source)) : void();
  if (stage == 0 && is_text && source.size() > kShortSourceBytes) add(coarse_edits(source));
  if (is_text && source.size() > kLongSourceBytes) return;
  if (stage == 1) {
    if (auto plain = respelled(from_)) steps_.emplace_back(*std::move(plain));
  } else if (stage == 2) {
    add(simpler_documents(tree_of(from_.kind, source, from_.plainly_spelled ? Mode::Normalising : Mode::Preserving)));
  } else if (stage == 3 && is_text && (!from_.plainly_spelled || from_.extensions > 0)) {
    add(fine_edits(source));
  }
}

std::optional<Specimen> Reductions::next() {
  constexpr int kStages = 4;
  while (!steps_.empty() || stage_ < kStages) {
    if (steps_.empty()) {
      add_steps();
      continue;
    }
    auto step = std::move(steps_.front());
    steps_.pop_front();
    const bool in_spelling = std::holds_alternative<TextEdit>(step);
    if (auto* document = std::get_if<Node>(&step)) step = written_like(from_, std::move(*document));
    if (in_spelling) step = Specimen(from_.kind, std::get<TextEdit>(step).applied_to(from_.source));
    auto& simpler = std::get<Specimen>(step);
    // To a codec that lacks an extension, what is inside it was Markdown all along.
    const bool unveils = in_spelling && simpler.extensions < from_.extensions && !simpler.source.empty();
    if (simpler.size() < from_.size() && (unveils || stays_within(from_, simpler))) return std::move(simpler);
  }
  return std::nullopt;
}

}  // namespace markproof::shrink
