#include "jobs/space/standard/chooser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/dialect/usage.hpp"

namespace markproof {

void Chooser::turn_to(std::string_view criterion, std::uint32_t cost) {
  criterion_ = criterion;
  cost_ = cost;
}

Chooser::Reading Chooser::read(std::string source) const {
  Reading reading{std::move(source)};
  // A source that the built-in codec refuses counts as a document of its own: nothing is known against it.
  auto document = markdown::read(reading.source);
  reading.document = document ? *std::move(document) : Node{.text = reading.source};
  reading.in_dialect = dialect_.covers(features_of(reading.source, reading.document));
  // To other codecs `<br>` is not a break, so it must not use up a break's shapes.
  reading.family = has_tag_for_a_node(reading.source) ? 1 : 0;
  reading.digest = digest(reading.document) + reading.family;
  return reading;
}

bool Chooser::is_news(const Reading& reading, News news) {
  if (!reading.in_dialect || (news != News::Text && documents_.contains(reading.digest))) return false;
  find_shapes(reading.document, reading.family, found_);
  if (news == News::SomeShape && shapes_.count_new(found_) == 0) return false;
  documents_.insert(reading.digest);
  shapes_.add(found_);
  return true;
}

void Chooser::keep_if_news(Reading reading, News news, bool foreign) {
  if (!is_news(reading, foreign ? std::min(news, News::Document) : news)) return;
  if (texts_.insert(hash_text(reading.source)).second) chosen_.push_back({std::move(reading.source), criterion_});
}

void Chooser::offer(const Fragment& candidate, News news) {
  keep_if_news(read(candidate.source()), news, candidate.foreign);
}

void Chooser::offer_spellings(std::span<const Fragment> spellings, News news) {
  Reading meant = read(spellings.back().source());
  for (const Fragment& spelling : spellings.first(spellings.size() - 1)) {
    Reading reading = read(spelling.source());
    if (reading.digest == meant.digest && reading.in_dialect && !spelling.foreign) {
      return keep_if_news(std::move(reading), news, false);
    }
    keep_if_news(std::move(reading), News::SomeShape, spelling.foreign);
  }
  keep_if_news(std::move(meant), news, spellings.back().foreign);
}

void Chooser::offer_marks(const Fragment& candidate, std::size_t marks) {
  Reading reading = read(candidate.source());
  std::size_t found = 0;
  for_each_node(reading.document, [&](const Node& node) { found += is_inline(node.kind) && node.kind != Kind::Text; });
  keep_if_news(std::move(reading), found == marks ? News::Document : News::SomeShape, candidate.foreign);
}

void Chooser::offer_document(const Fragment& candidate, News news) {
  Reading reading = read(candidate.source());
  reading.in_dialect = dialect_.covers(features_of(reading.document));
  reading.digest -= std::exchange(reading.family, 0);
  if (is_news(reading, std::max(news, News::Document))) chosen_.push_back({write_json(reading.document), criterion_});
}

std::size_t Chooser::count_news(std::string source) {
  const Reading reading = read(std::move(source));
  if (!reading.in_dialect) return 0;
  find_shapes(reading.document, reading.family, found_);
  return shapes_.count_new(found_);
}

}  // namespace markproof
