// What a search learns from round to round: which sources reached new code or had a new shape.
#pragma once

#include "jobs/rounds.hpp"
#include "jobs/search/breeder.hpp"

namespace markproof {

class SearchPlan final : public RoundPlan {
 public:
  SearchPlan(std::shared_ptr<const Breeder> breeder, const SearchSettings& settings);

  [[nodiscard]] Range round() const override { return sheet_.indexes; }
  [[nodiscard]] const std::string& sheet() const override { return encoded_; }
  void close(std::span<const Discovery> discoveries) override;

  // Those of all rounds so far, the open one too, with just what it takes to make their cases again.
  [[nodiscard]] const std::vector<std::string>& sheets() const { return sheets_; }
  // What a later search should start from beside the standard space. Each source adds code or a shape to the others.
  [[nodiscard]] std::vector<std::string> corpus() const;
  [[nodiscard]] std::size_t code_finders() const { return reached_code_.size(); }

 private:
  struct Finder {
    std::string source;
    bool is_standard = false;
  };

  void take_tokens(std::vector<std::string> tokens);
  void look_for_shapes();
  void open_next();
  void choose_parents(Dice& dice);

  std::shared_ptr<const Breeder> breeder_;
  std::uint64_t size_;
  bool saves_;
  bool streams_;
  std::vector<std::string> earlier_corpus_;

  RoundSheet sheet_;
  std::string encoded_;
  std::vector<std::string> sheets_;

  std::vector<Finder> reached_code_;
  std::vector<std::string> had_shapes_;
  ShapeSet shapes_;
  std::vector<std::string> tokens_;
  std::vector<std::string> untried_;  // sources that try out tokens; the next is at the end
};

}  // namespace markproof
