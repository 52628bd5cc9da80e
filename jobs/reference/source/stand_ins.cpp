#include "jobs/reference/source/stand_ins.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace markproof::reference {

namespace {

// A punctuation mark from medieval manuscripts, and how it comes out in an address.
constexpr std::string_view kGap = "\u2E1F";
constexpr std::string_view kGapInAddress = "%E2%B8%9F";

// For a stretch with a space, which keeps `[a](b c)` from being a link.
constexpr std::string_view kSpacedGap = "\u2E1F \u2E1F";

constexpr std::string_view kHeadingMarker = "###### ";

// Takes `before` off the end of `out` and `after` off the start of `rest`, if both are there.
bool take_around(std::string& out, std::string_view before, std::string_view& rest, std::string_view after) {
  if (!out.ends_with(before) || !rest.starts_with(after)) return false;
  out.resize(out.size() - before.size());
  rest.remove_prefix(after.size());
  return true;
}

// GFM wants whitespace after a task's box, and then more of the same paragraph.
bool starts_task(std::string_view before, std::string_view after) {
  const bool goes_on = !after.empty() && is_space(after[0]) && !after.starts_with("\n<");
  return goes_on && (before.ends_with("<li>") || before.ends_with("<li>\n<p>"));
}

}  // namespace

StandIns::StandIns(std::string text) : text_(std::move(text)) {}

void StandIns::add_gap(std::size_t at) { replace(at, at, std::string(kGap)); }

void StandIns::add_inline(std::size_t begin, std::size_t end, std::string html) {
  const bool has_space = std::ranges::any_of(std::string_view(text_).substr(begin, end - begin), is_space);
  add(begin, end,
      {.form = Form::Inline, .html = std::move(html), .before = has_space ? kSpacedGap : kGap, .after = kGap});
}

void StandIns::add_block(std::size_t begin, std::size_t end, std::string html) {
  add(begin, end, {.form = Form::Block, .html = std::move(html), .before = kHeadingMarker});
}

void StandIns::add_box(std::size_t at, std::string html) {
  add(at, at + 3, {.form = Form::Box, .html = std::move(html), .before = kGap, .after = kGap});
}

void StandIns::add_disguise(std::size_t begin, std::size_t end, std::string_view before, std::string_view after) {
  add(begin, end, {.form = Form::Disguise, .before = before, .after = after});
}

void StandIns::replace(std::size_t begin, std::size_t end, std::string text) {
  edits_.push_back({begin, end, std::move(text)});
}

std::string StandIns::empty_block() { return text_for({.form = Form::Block, .html = "\n", .before = kHeadingMarker}); }

void StandIns::add(std::size_t begin, std::size_t end, StandIn stand_in) {
  stand_in.original = text_.substr(begin, end - begin);
  replace(begin, end, text_for(std::move(stand_in)));
}

std::string StandIns::text_for(StandIn stand_in) {
  // Letters and digits, so that a marker may stand in a tag. No start of a key is also its end, so keys never overlap.
  for (std::uint64_t attempt = 0; key_.empty(); ++attempt) {
    const std::string key = fmt::format("zq{:x}j", hash_text(text_, attempt) >> 32);
    if (!text_.contains(key)) key_ = key;
  }
  const std::string number = std::to_string(stand_ins_.size());
  const StandIn& kept = stand_ins_.emplace_back(std::move(stand_in));
  return concat({kept.before, key_, number, key_, kept.after});
}

void StandIns::commit() {
  if (edits_.empty()) return;
  std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return std::pair(edit.begin, edit.end); });
  std::string edited;
  std::size_t done = 0;
  for (const Edit& edit : edits_) {
    if (edit.begin < done) continue;
    edited.append(text_, done, edit.begin - done).append(edit.text);
    done = edit.end;
  }
  text_ = edited.append(text_, done);
  edits_.clear();
  edited_ = true;
}

std::string StandIns::restore(std::string html) const {
  if (!edited_) return html;
  html = replace_all(replace_all(html, kGap, ""), kGapInAddress, "");
  if (stand_ins_.empty()) return html;
  std::string out;
  std::string_view rest = html;
  for (auto at = rest.find(key_); at != std::string_view::npos; at = rest.find(key_)) {
    out += rest.substr(0, at);
    rest.remove_prefix(at + key_.size());
    std::size_t number = stand_ins_.size();
    rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
    if (number >= stand_ins_.size() || !rest.starts_with(key_)) continue;
    rest.remove_prefix(key_.size());
    put_back(stand_ins_[number], out, rest);
  }
  return out.append(rest);
}

void StandIns::put_back(const StandIn& stand_in, std::string& out, std::string_view& rest) {
  switch (stand_in.form) {
    case Form::Inline:
      if (stand_in.before == kSpacedGap) take_around(out, " ", rest, "");
      out += stand_in.html;
      break;
    case Form::Box: out += starts_task(out, rest) ? stand_in.html : stand_in.original; break;
    case Form::Block:
      if (take_around(out, "<h6>", rest, "</h6>")) {
        out += stand_in.html;
      } else {
        take_around(out, kHeadingMarker, rest, "");
        out += escape_markup(stand_in.original);
      }
      break;
    case Form::Disguise:
      if (take_around(out, stand_in.before, rest, stand_in.after)) {
        out += stand_in.original;
      } else {
        take_around(out, escape_markup(stand_in.before), rest, escape_markup(stand_in.after));
        out += escape_markup(stand_in.original);
      }
  }
}

}  // namespace markproof::reference
