#include "codec/confluence/gfm/record.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

constexpr std::string_view kRecordVersion = "1";
constexpr std::size_t kPushesKept = 4;

std::vector<std::string_view> split_at(std::string_view text, char mark) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, mark)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

// Sixteen of these, the highest first. No search for a word or a number, to replace it throughout a file, finds them.
constexpr std::string_view kFingerprintDigits = "GHJKLMNPQRSTVWXZ";

std::string write_fingerprint(std::uint64_t number) {
  std::string digits(16, ' ');
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, number /= 16)
    *digit = kFingerprintDigits[number % 16];
  return digits;
}

Result<std::uint64_t> read_fingerprint(std::string_view digits) {
  std::uint64_t number = 0;
  for (const char digit : digits) number = number * 16 + kFingerprintDigits.find(digit);
  if (write_fingerprint(number) != digits) return fail("{} is no fingerprint", json_quote(digits));
  return number;
}

Result<Record> parse_record(std::string_view text) {
  const std::vector<std::string_view> fields = split_at(text.substr(kRecordStart.size()), ' ');
  if (fields.size() < 3 || fields.back() != "-->") return fail("it is not one whole comment on a line of its own");
  if (fields.front() != kRecordVersion)
    return fail("it has version {}, and this markproof reads version {}", json_quote(fields.front()), kRecordVersion);
  if (!fields[1].starts_with("from=")) return fail("it does not start with from=");
  Record record{TRY(read_fingerprint(fields[1].substr(5)))};
  for (const std::string_view field : std::span(fields).subspan(2, fields.size() - 3)) {
    const std::string_view key = field.substr(0, field.find('='));
    const std::string_view value = field.substr(std::min(key.size() + 1, field.size()));
    if (key == "page" || key == "title") {
      (key == "page" ? record.page : record.title) = percent_decode(value);
    } else if (key == "pushed") {
      for (const std::string_view digits : split_at(value, ',')) record.pushed.push_back(TRY(read_fingerprint(digits)));
    } else {
      return fail("it has the unknown key {}", json_quote(key));
    }
  }
  return record;
}

// A comment cannot hold two dashes in a row.
std::string encode_for_comment(std::string_view text) {
  return replace_all(replace_all(percent_encode(text), "%2F", "/"), "--", "-%2D");
}

// The lines that are records, and no examples of one in code.
Result<std::vector<std::string_view>> record_lines(std::string_view markdown) {
  const auto line_from = [&](std::size_t at) {
    return trim(markdown.substr(at, markdown.find_first_of("\r\n", at) - at));
  };
  std::vector<std::string_view> lines;
  const std::size_t first = markdown.find(kRecordStart);
  if (first == std::string_view::npos) return lines;
  if (first == 0 && markdown.find(kRecordStart, 1) == std::string_view::npos) return std::vector{line_from(0)};
  // The tree has the occurrences in the order of the source.
  const Node document = TRY(markdown::read(markdown));
  std::size_t next = first;
  for_each_node(document, [&](const Node& node) {
    const bool is_html = node.kind == Kind::HtmlBlock || node.kind == Kind::Html;
    for (std::size_t at = 0;
         next != std::string_view::npos && (at = node.text.find(kRecordStart, at)) != std::string::npos; ++at) {
      if (is_html) lines.push_back(line_from(next));
      next = markdown.find(kRecordStart, next + 1);
    }
  });
  return lines;
}

}  // namespace

bool Record::knows(std::uint64_t version) const { return version == from || std::ranges::count(pushed, version) > 0; }

void Record::note_push(std::uint64_t base, std::uint64_t result) {
  if (std::exchange(from, base) != base) pushed.clear();
  if (!knows(result)) pushed.push_back(result);
  if (pushed.size() > kPushesKept) pushed.erase(pushed.begin());
}

// Files keep it, so it rests on the names of document JSON and on nothing that a new release may renumber.
std::uint64_t fingerprint_of(const Node& page) {
  std::uint64_t hash = hash_text(page.text, hash_text(info(page.kind).name));
  for (const auto& [name, value] : page.attributes) {
    const bool is_spelling =
        (page.kind == Kind::List && name == "loose") || (page.kind == Kind::Link && name == "bare");
    if (!is_spelling) hash += hash_text(value, hash_text(name));
  }
  for (const Node& child : page.children) hash = mix(hash, fingerprint_of(child));
  return hash;
}

std::string write_record(const Record& record) {
  std::string text = fmt::format("{}{} from={}", kRecordStart, kRecordVersion, write_fingerprint(record.from));
  for (std::size_t at = 0; at < record.pushed.size(); ++at)
    text += (at == 0 ? " pushed=" : ",") + write_fingerprint(record.pushed[at]);
  if (!record.page.empty()) text += " page=" + encode_for_comment(record.page);
  if (!record.title.empty()) text += " title=" + encode_for_comment(record.title);
  return text + " -->";
}

Result<std::optional<FoundRecord>> find_record(std::string_view markdown) {
  const std::vector<std::string_view> lines = TRY(record_lines(markdown));
  if (lines.empty()) return std::nullopt;
  const Result<Record> record = lines.size() == 1 ? parse_record(lines.front()) : fail("the file has another one");
  if (record) return FoundRecord{*record, lines.front()};
  return fail("line {}: the record of the export cannot be used: {}",
              place_of(markdown, lines.back().data() - markdown.data()).line, record.error().message);
}

}  // namespace markproof::confluence
