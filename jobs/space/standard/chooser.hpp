// Keeps those of the candidates that add something, as the built-in codec reads them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "jobs/space/standard/shapes.hpp"
#include "jobs/space/standard/syntax.hpp"

namespace markproof {

struct ChosenCase {
  std::string text;
  std::string_view criterion;  // the name of the one that offered it
};

// What must be new about a candidate.
enum class News : std::uint8_t { Text, Document, SomeShape };

class Chooser {
 public:
  explicit Chooser(Dialect dialect) : dialect_(dialect) {}

  // Candidates come in order of cost. The offers that follow are those of this criterion at exactly this cost.
  void turn_to(std::string_view criterion, std::uint32_t cost);
  [[nodiscard]] std::uint32_t cost() const { return cost_; }

  // Keeps the source unless it is no news or uses syntax that the dialect lacks.
  void offer(const Fragment& candidate, News news);
  // The last spelling is sure to mean what is wanted. The first that reads like it is offered in its place, and those
  // before that, which mean something else, are kept only for a new shape.
  void offer_spellings(std::span<const Fragment> spellings, News news);
  // A new document is enough if all of the marks came out as marks; otherwise it takes a new shape.
  void offer_marks(const Fragment& candidate, std::size_t marks);
  // Keeps, as JSON, the document that the source stands for.
  void offer_document(const Fragment& candidate, News news);
  // How many shapes the source would add; 0 if it would not be kept.
  std::size_t count_news(std::string source);

  [[nodiscard]] const std::vector<ChosenCase>& chosen() const { return chosen_; }
  // After these it is of no more use.
  std::vector<ChosenCase> take_chosen() { return std::move(chosen_); }
  ShapeSet take_shapes() { return std::move(shapes_); }

 private:
  struct Reading {
    std::string source;
    Node document;
    std::uint64_t digest = 0;
    std::uint32_t family = 0;  // shapes are compared only within one
    bool in_dialect = false;
  };

  [[nodiscard]] Reading read(std::string source) const;
  bool is_news(const Reading& reading, News news);
  void keep_if_news(Reading reading, News news, bool foreign);

  Dialect dialect_;
  std::string_view criterion_;
  std::uint32_t cost_ = 0;
  std::vector<ChosenCase> chosen_;
  std::unordered_set<std::uint64_t> texts_;
  std::unordered_set<std::uint64_t> documents_;
  ShapeSet shapes_;
  std::vector<Shape> found_;
};

}  // namespace markproof
