#include "codec/convert.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/confluence/confluence.hpp"
#include "codec/confluence/xml.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof {

namespace {

// Preserving mode keeps origins.
Result<Node> read_as(Syntax syntax, std::string_view source, Mode mode, confluence::Events* events = nullptr) {
  if (syntax == Syntax::Markdown) return markdown::read(source, mode);
  if (syntax == Syntax::Storage)
    return (mode == Mode::Preserving ? confluence::read : confluence::read_value)(source, events);
  return read_json(source.substr(source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
}

// Lowering would refuse it too, but knows only the line of its block, and never sees a NUL.
Result<> check_storable(std::string_view markdown) {
  const std::size_t at = confluence::find_forbidden_character(markdown);
  if (at == std::string_view::npos) return {};
  const Place place = place_of(markdown, at);
  return fail("line {}, column {}: storage cannot hold the character {}", place.line, place.column,
              confluence::character_name(markdown.substr(at)));
}

// Leaves `document` as what the storage must read back as.
Result<std::string> write_storage(Node& document, const ConvertOptions& options, Mode mode,
                                  confluence::Events& events) {
  if (options.from != Syntax::Storage) document = TRY(confluence::lower(std::move(document), &events));
  if (!options.base) return confluence::write(document, mode);
  Result<Node> base = confluence::read(*options.base);
  if (!base) return fail("{}{}", kInBasePage, base.error().message);
  document = confluence::reattach(std::move(document), *std::move(base));
  std::string storage = confluence::write(document, mode);
  std::ranges::move(confluence::compare_comments(*options.base, storage), std::back_inserter(events));
  return storage;
}

Result<std::string> write_as(Node& document, const ConvertOptions& options, Mode mode, confluence::Events& events) {
  if (options.to == Syntax::Storage) return write_storage(document, options, mode, events);
  if (options.to == Syntax::Json) return write_json(document, mode) + "\n";
  if (options.from == Syntax::Json) markdown::settle(document);
  return markdown::write(document, options.from == Syntax::Storage ? Mode::Normalising : mode);
}

Result<std::string> difference_on_reading_back(const Node& document, Syntax syntax, std::string_view output) {
  const Result<Node> read = read_as(syntax, output, Mode::Normalising);
  // Each format has its own limits, so a result may pass one that its source did not.
  if (!read && read.error().message.contains("limit")) return fail("in the result, {}", read.error().message);
  if (!read) return "the result cannot be read: " + read.error().message;
  return *read == document ? "" : first_difference(document, *read);
}

}  // namespace

Result<Conversion> convert(std::string_view source, const ConvertOptions& options) {
  if (options.base && options.to != Syntax::Storage) return fail("a base page is only for converting to storage");
  const Mode mode = options.mode.value_or(options.base ? Mode::Preserving : Mode::Normalising);
  const bool lowers_markdown = options.from == Syntax::Markdown && options.to == Syntax::Storage;
  Conversion result;
  // Origins hold the ids of a page, and the lines that the events of lowering name.
  Node document =
      TRY(read_as(options.from, source, options.to == Syntax::Storage ? Mode::Preserving : mode, &result.events));
  if (lowers_markdown) TRY(check_storable(source));
  result.output = TRY(write_as(document, options, mode, result.events));
  // A result that is the source reads as the source did.
  if (options.from != options.to || result.output != source) {
    result.difference = TRY(difference_on_reading_back(document, options.to, result.output));
  }
  if (!result.difference.empty()) result.output.clear();
  result.unchanged = result.difference.empty() && options.base == result.output;
  return result;
}

}  // namespace markproof
