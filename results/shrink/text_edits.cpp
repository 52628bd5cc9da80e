#include "results/shrink/text_edits.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "results/shrink/tree_edits.hpp"

namespace markproof::shrink {

namespace {

constexpr std::size_t kMostChunks = 32;
constexpr std::size_t kShortRun = 4;
constexpr std::size_t kShortPageBytes = 1024;

// Where each piece of a text starts, and then where the last ends.
using Seams = std::vector<std::size_t>;

Seams seams_where(std::string_view text, const auto& starts_piece) {
  Seams seams{0};
  for (std::size_t at = 1; at <= text.size(); ++at) {
    if (at == text.size() || starts_piece(at)) seams.push_back(at);
  }
  return seams;
}

void add_chunk_edits(std::vector<TextEdit>& edits, const Seams& seams) {
  const std::size_t pieces = seams.size() - 1;
  for (std::size_t chunks = 2; chunks <= kMostChunks && chunks < 2 * pieces; chunks *= 2) {
    const std::size_t count = std::min(chunks, pieces);
    const auto chunk = [&](std::size_t n) {
      return Stretch{seams[n * pieces / count], seams[(n + 1) * pieces / count]};
    };
    for (std::size_t n = 0; n < count; ++n)
      edits.push_back({{seams.front(), chunk(n).begin}, {chunk(n).end, seams.back()}});
    for (std::size_t n = 0; count > 2 && n < count; ++n) edits.push_back({chunk(n)});
  }
}

bool closes(std::string_view opening, std::string_view closing) {
  const std::size_t bracket = std::string_view("[(<{").find(opening[0]);
  return bracket != std::string_view::npos ? closing[0] == "])>}"[bracket]
                                           : opening == closing && !is_alnum(opening[0]);
}

// A tag, a comment, a CDATA section or a stretch of text, with all that an opening tag encloses.
struct PagePiece {
  Stretch whole;
  Stretch inner;          // between an element's tags, or the text
  std::string_view name;  // empty for all but an element
  std::size_t depth = 0;
};

std::size_t end_of(std::string_view page, std::size_t from, std::string_view closing) {
  return std::min(page.find(closing, from), page.size() - closing.size()) + closing.size();
}

std::size_t end_of_tag(std::string_view page, std::size_t at) {
  for (; at < page.size() && page[at] != '>'; ++at) {
    if (page[at] == '"' || page[at] == '\'') at = end_of(page, at + 1, page.substr(at, 1)) - 1;
  }
  return std::min(at + 1, page.size());
}

// In the order in which they start. A parser would do, but would not give back the page's own bytes.
std::vector<PagePiece> pieces_of(std::string_view page) {
  std::vector<PagePiece> pieces;
  std::vector<std::size_t> open;
  for (std::size_t at = 0, end = 0; at < page.size(); at = end) {
    const std::string_view rest = page.substr(at);
    const bool is_cdata = rest.starts_with("<![CDATA[") && rest.contains("]]>");
    if (is_cdata || rest.starts_with("<!--") || rest[0] != '<') {
      end = rest[0] != '<' ? std::min(page.find('<', at), page.size()) : end_of(page, at, is_cdata ? "]]>" : "-->");
      const Stretch text = is_cdata ? Stretch{at + 9, end - 3} : Stretch{at, rest[0] == '<' ? at : end};
      pieces.push_back({{at, end}, text, "", open.size()});
      continue;
    }
    end = end_of_tag(page, at);
    if (!rest.starts_with("</")) {
      pieces.push_back({{at, end}, {end, end}, rest.substr(1, rest.find_first_of(" \t\r\n/>") - 1), open.size()});
      if (!page.substr(0, end).ends_with("/>")) open.push_back(pieces.size() - 1);
    } else if (!open.empty()) {
      pieces[open.back()].inner.end = at;
      pieces[open.back()].whole.end = end;
      open.pop_back();
    }
  }
  return pieces;
}

std::string_view text_at(std::string_view text, Stretch stretch) {
  return text.substr(stretch.begin, stretch.end - stretch.begin);
}

TextEdit unwrapping(const PagePiece& piece) {
  return {{piece.whole.begin, piece.inner.begin}, {piece.inner.end, piece.whole.end}};
}

// The chunks of the top level, then those inside its largest piece, and so on down.
void add_coarse_page_edits(std::vector<TextEdit>& edits, const std::vector<PagePiece>& pieces, Stretch within) {
  for (std::size_t depth = 0;; ++depth) {
    Seams seams;
    const PagePiece* largest = nullptr;
    for (const PagePiece& piece : pieces) {
      if (piece.depth != depth || piece.whole.begin < within.begin || piece.whole.end > within.end) continue;
      seams.push_back(piece.whole.begin);
      const auto size = [](const PagePiece& one) { return one.whole.end - one.whole.begin; };
      if (largest == nullptr || size(piece) > size(*largest)) largest = &piece;
    }
    if (largest == nullptr) return;
    seams.push_back(within.end);
    add_chunk_edits(edits, seams);
    edits.push_back(largest->name.empty() ? TextEdit{largest->inner, {}, "a"} : unwrapping(*largest));
    within = largest->inner;
  }
}

void add_attribute_edits(std::vector<TextEdit>& edits, std::string_view page, const PagePiece& element) {
  const std::string_view head = page.substr(0, element.inner.begin);
  for (std::size_t at = element.whole.begin + 1 + element.name.size();;) {
    const std::size_t quote = head.find_first_of("\"'", at);
    if (quote == std::string_view::npos) return;
    const std::size_t end = end_of(head, quote + 1, head.substr(quote, 1));
    edits.push_back({{at, end}});
    if (end > quote + 2) edits.push_back({{quote + 1, end - 1}, {}, "a"});
    at = end;
  }
}

}  // namespace

std::string TextEdit::applied_to(std::string_view text) const {
  if (second.begin == second.end) return concat({text.substr(0, first.begin), by, text.substr(first.end)});
  return concat({text.substr(0, first.begin), by, text_at(text, {first.end, second.begin}), text.substr(second.end)});
}

std::vector<TextEdit> coarse_edits(std::string_view markdown) {
  std::vector<TextEdit> edits;
  const auto follows = [&](std::string_view ending) {
    return [=](std::size_t at) { return markdown.substr(0, at).ends_with(ending) && !is_continuation(markdown[at]); };
  };
  for (const std::string_view ending : {"\n\n", "\n", " ", ""})
    add_chunk_edits(edits, seams_where(markdown, follows(ending)));
  return edits;
}

std::vector<TextEdit> fine_edits(std::string_view markdown) {
  std::vector<TextEdit> edits;
  add_chunk_edits(edits, seams_where(markdown, [&](std::size_t at) { return markdown[at - 1] == '\n'; }));
  const Seams seams = seams_where(markdown, [&](std::size_t at) {
    return !is_continuation(markdown[at]) && !(is_alnum(markdown[at - 1]) && is_alnum(markdown[at]));
  });
  const std::size_t second_line = markdown.find('\n') + 1;
  if (const std::size_t last_line = markdown.rfind('\n'); second_line > 0 && second_line < last_line) {
    edits.push_back({{0, second_line}, {last_line, markdown.size()}});
  }
  for (const PagePiece& tag : pieces_of(markdown)) {
    if (tag.name.empty()) continue;
    edits.push_back(unwrapping(tag));
    edits.push_back({{tag.whole.begin, tag.inner.begin}, {tag.inner.end, tag.whole.end}, "<a>"});
  }
  const auto piece = [&](std::size_t n) { return Stretch{seams[n], seams[n + 1]}; };
  const std::size_t pieces = seams.size() - 1;
  for (std::size_t run = kShortRun; run > 0; --run) {
    for (std::size_t n = 0; n + run <= pieces; ++n) edits.push_back({{seams[n], seams[n + run]}});
  }
  for (std::size_t left = 0; left < pieces; ++left) {
    const std::string_view opening = text_at(markdown, piece(left));
    if (!is_space(opening[0])) edits.push_back({piece(left), {}, "a"});
    for (std::size_t right = left + 2; right < std::min(pieces, left + kMostChunks); ++right) {
      if (closes(opening, text_at(markdown, piece(right)))) edits.push_back({piece(left), piece(right)});
    }
  }
  return edits;
}

std::vector<TextEdit> page_edits(std::string_view page) {
  const std::vector<PagePiece> pieces = pieces_of(page);
  std::vector<TextEdit> edits;
  add_coarse_page_edits(edits, pieces, {0, page.size()});
  if (page.size() > kShortPageBytes) return edits;
  for (const PagePiece& piece : pieces) {
    // A page with no text in it shows little.
    edits.push_back({piece.whole, {}, "a"});
    edits.push_back({piece.whole});
    if (piece.name.empty()) {
      for (std::string& text : simpler_texts(text_at(page, piece.inner)))
        edits.push_back({piece.inner, {}, std::move(text)});
    } else {
      edits.push_back(unwrapping(piece));
      add_attribute_edits(edits, page, piece);
    }
  }
  return edits;
}

Traits page_traits(std::string_view page) {
  Traits traits;
  for (const PagePiece& piece : pieces_of(page)) {
    if (piece.name.empty()) {
      add_characters(traits, text_at(page, piece.inner), Slot::Text);
      continue;
    }
    ++traits[{.type = Trait::Type::Tag, .name = std::string(piece.name)}];
    if (piece.inner.begin == piece.inner.end) ++traits[{.type = Trait::Type::Empty, .name = std::string(piece.name)}];
  }
  return traits;
}

std::string page_without(std::string_view page, const Trait& trait) {
  std::map<std::size_t, TextEdit> edits;
  for (const PagePiece& piece : pieces_of(page)) {
    const std::string_view text = text_at(page, piece.inner);
    if (trait.type == Trait::Type::Character && piece.name.empty()) {
      edits[piece.inner.begin] = {piece.inner, {}, with_plain_character(text, trait.name)};
    } else if (piece.name == trait.name && (trait.type == Trait::Type::Tag || text.empty())) {
      const TextEdit tags = unwrapping(piece);
      edits[tags.first.begin] = {tags.first};
      edits.try_emplace(tags.second.begin, tags.second);
    }
  }
  std::string rest;
  std::size_t done = 0;
  for (const auto& [at, edit] : edits) {
    rest.append(text_at(page, {done, std::max(at, done)})).append(edit.by);
    done = std::max(done, edit.first.end);
  }
  return rest.append(page.substr(done));
}

}  // namespace markproof::shrink
