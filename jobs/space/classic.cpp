// The classic space: forms filled with strings of tokens, lone sources, and sequences of forms.
//
// A source with several spellings is a case only at its first index. That is decided by reading the source back in
// every other way that could come earlier, which takes no memory.
#include <algorithm>

#include "base/text.hpp"
#include "jobs/space/count.hpp"
#include "jobs/space/space.hpp"
#include "jobs/space/strings.hpp"

namespace markproof {

namespace {

constexpr std::string_view kSlot = "{}";
using Texts = std::vector<std::string>;

struct ClassicData {
  Texts tokens;
  Texts forms;
  Texts fixed_forms;
  Texts stream_only_forms;
  Texts alone;
  Texts joiners;
  std::string filler = "a";
};

Result<> read_classic(const Settings& file, ClassicData& data) {
  TRY(file.allow_only(
      {"version", "tokens", "forms", "fixed_forms", "stream_only_forms", "alone", "joiners", "filler"}));
  const std::array<std::pair<std::string_view, Texts*>, 6> lists{{{"tokens", &data.tokens},
                                                                  {"forms", &data.forms},
                                                                  {"fixed_forms", &data.fixed_forms},
                                                                  {"stream_only_forms", &data.stream_only_forms},
                                                                  {"alone", &data.alone},
                                                                  {"joiners", &data.joiners}}};
  for (const auto& [key, list] : lists) {
    for (std::string& text : TRY(file.texts(key))) {
      if (text.empty()) return file.error(key, fmt::format("{} holds an empty string", key));
      if (key == "forms" && (!text.contains(kSlot) || text.find(kSlot) != text.rfind(kSlot))) {
        return file.error(key, fmt::format("the form {} must have exactly one slot, {{}}", json_quote(text)));
      }
      list->push_back(std::move(text));
    }
  }
  data.filler = TRY(file.text("filler", data.filler));
  return data.filler.empty() ? file.error("filler", "filler is empty") : Result<>();
}

// Each form with each string of tokens. The form varies fastest, so the smallest sources come first.
class FilledForms {
 public:
  FilledForms(const Texts& forms, const Texts& tokens, std::uint32_t most_tokens)
      : strings_(tokens, tokens, most_tokens) {
    for (const std::string& form : forms) {
      const std::size_t slot = form.find(kSlot);
      const std::string before = form.substr(0, slot);
      for (std::size_t byte = 0; byte < by_first_byte_.size(); ++byte) {
        if (before.empty() || static_cast<unsigned char>(before[0]) == byte)
          by_first_byte_[byte].push_back(forms_.size());
      }
      forms_.push_back({before, form.substr(slot + kSlot.size())});
    }
  }

  [[nodiscard]] std::uint64_t size() const { return capped_product(strings_.size(), forms_.size()); }

  void append(std::uint64_t number, std::string& out) const {
    const Form& form = forms_[number % forms_.size()];
    out += form.before;
    strings_.append(number / forms_.size(), out);
    out += form.after;
  }

  void describe(std::uint64_t number, Case& subject) const {
    const Form& form = forms_[number % forms_.size()];
    subject.form = fmt::format("{}{}{}", form.before, kSlot, form.after);
    subject.tokens = strings_.pieces(number / forms_.size());
  }

  [[nodiscard]] bool spells_below(std::string_view text, std::uint64_t limit) const {
    return std::ranges::any_of(by_first_byte_[static_cast<unsigned char>(text.front())], [&](std::size_t at) {
      const Form& form = forms_[at];
      const std::size_t around = form.before.size() + form.after.size();
      if (text.size() <= around || !text.starts_with(form.before) || !text.ends_with(form.after)) return false;
      return strings_.spells_below(text.substr(form.before.size(), text.size() - around),
                                   limit / forms_.size() + (at < limit % forms_.size() ? 1 : 0));
    });
  }

 private:
  struct Form {
    std::string before;
    std::string after;
  };

  Strings strings_;
  std::vector<Form> forms_;
  std::array<std::vector<std::size_t>, 256> by_first_byte_;  // the forms that a text starting so may fit
};

// Sequences of forms, as strings whose later pieces are a joiner and a form. Neighbours share a long prefix.
Strings sequences_of(const ClassicData& data, CaseKind kind, std::uint32_t most_blocks) {
  Texts blocks;
  for (const std::string& form : data.forms) blocks.push_back(replace_all(form, kSlot, data.filler));
  std::ranges::copy(data.fixed_forms, std::back_inserter(blocks));
  if (kind == CaseKind::Stream) std::ranges::copy(data.stream_only_forms, std::back_inserter(blocks));
  Texts joined;
  for (const std::string& joiner : data.joiners) {
    for (const std::string& block : blocks) joined.push_back(joiner + block);
  }
  return {blocks, joined, most_blocks};
}

// Filled forms, then lone sources, then sequences. The streamed half has only the last.
class ClassicSpace final : public Space {
 public:
  ClassicSpace(const ClassicData& data, const Bound& bound, CaseKind kind)
      : kind_(kind),
        filled_(kind == CaseKind::Stream ? Texts() : data.forms, data.tokens, bound.inline_tokens),
        alone_(kind == CaseKind::Stream ? Texts() : data.alone, {}, 1),
        sequences_(sequences_of(data, kind, bound.blocks)),
        alone_start_(filled_.size()),
        sequences_start_(capped_sum(alone_start_, alone_.size())) {}

  [[nodiscard]] CaseKind kind() const override { return kind_; }
  [[nodiscard]] std::uint64_t size() const override { return capped_sum(sequences_start_, sequences_.size()); }

  bool source_at(std::uint64_t index, std::string& source) const override {
    source.clear();
    if (index < alone_start_) {
      filled_.append(index, source);
      return !filled_.spells_below(source, index);
    }
    if (index < sequences_start_) {
      alone_.append(index - alone_start_, source);
    } else {
      sequences_.append(index - sequences_start_, source);
      if (sequences_.spells_below(source, index - sequences_start_)) return false;
    }
    return !alone_.spells_below(source, index - alone_start_) && !filled_.spells_below(source, alone_start_);
  }

  void describe(std::uint64_t index, Case& subject) const override {
    if (index < alone_start_) return filled_.describe(index, subject);
    subject.form = index < sequences_start_ ? "alone" : "sequence";
    if (index < sequences_start_) return;
    for (const std::string& piece : sequences_.pieces(index - sequences_start_)) {
      subject.tokens.push_back(piece.substr(std::min(piece.find_first_not_of('\n'), piece.size() - 1)));
    }
  }

 private:
  CaseKind kind_;
  FilledForms filled_;
  Strings alone_;
  Strings sequences_;
  std::uint64_t alone_start_;
  std::uint64_t sequences_start_;
};

}  // namespace

Result<Spaces> make_classic_spaces(std::span<const Settings> files, const Bound& bound) {
  ClassicData data;
  for (const Settings& file : files) TRY(read_classic(file, data));
  Spaces spaces;
  spaces.push_back(std::make_unique<ClassicSpace>(data, bound, CaseKind::RoundTrip));
  spaces.push_back(std::make_unique<ClassicSpace>(data, bound, CaseKind::Stream));
  return spaces;
}

}  // namespace markproof
