#include "codec/convert.hpp"

#include "codec/confluence/confluence.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof {

namespace {

// Preserving mode keeps origins.
Result<Node> read_as(Syntax syntax, std::string_view source, Mode mode, confluence::Events* events = nullptr) {
  if (syntax == Syntax::Markdown) return markdown::read(source, mode);
  if (syntax == Syntax::Storage)
    return (mode == Mode::Preserving ? confluence::read : confluence::read_value)(source, events);
  return read_json(source);
}

// A document that is bound for storage is lowered. Its origins hold ids, and the lines that events name.
Result<Node> read_source(std::string_view source, const ConvertOptions& options, Mode mode,
                         confluence::Events& events) {
  if (options.to != Syntax::Storage) return read_as(options.from, source, mode, &events);
  if (options.from == Syntax::Markdown) return confluence::read_markdown(source, &events);
  Node document = TRY(read_as(options.from, source, Mode::Preserving, &events));
  return options.from == Syntax::Json ? confluence::lower(std::move(document), &events) : std::move(document);
}

Result<std::string> write_as(Node& document, const ConvertOptions& options, Mode mode, confluence::Events& events) {
  if (options.to == Syntax::Storage) return confluence::push(document, options.base, mode, &events);
  if (options.to == Syntax::Json) return write_json(document, mode) + "\n";
  if (options.from == Syntax::Json) markdown::settle(document);
  return markdown::write(document, options.from == Syntax::Storage ? Mode::Normalising : mode);
}

// Puts the name of the file at fault, if it has one, before an error.
template <typename T>
Result<T> named(std::string_view name, Result<T> result, std::string_view place = "") {
  if (!result) return fail("{}{}{}{}", name, name.empty() ? "" : ": ", place, result.error().message);
  return result;
}

Result<std::string> difference_on_reading_back(const Node& document, Syntax syntax, std::string_view output) {
  const Result<Node> read = read_as(syntax, output, Mode::Normalising);
  // Each format has its own limits, so a result may pass one that its source did not. Nothing else keeps the
  // Markdown and JSON that were just written from being read.
  if (!read && (syntax != Syntax::Storage || read.error().past_limit))
    return fail("in the result, {}", read.error().message);
  if (!read) return "the result cannot be read: " + read.error().message;
  return *read == document ? "" : first_difference(document, *read);
}

}  // namespace

Result<Conversion> convert(std::string_view source, const ConvertOptions& options) {
  if (options.base && options.to != Syntax::Storage) return fail("a base page is only for converting to storage");
  const Mode mode = options.mode.value_or(options.base ? Mode::Preserving : Mode::Normalising);
  Conversion result;
  Node document = TRY(named(options.name, read_source(source, options, mode, result.events)));
  result.output = TRY(named(options.base_name, write_as(document, options, mode, result.events), kInBasePage));
  // A result that is the source reads as the source did.
  if (options.from != options.to || result.output != source)
    result.difference = TRY(named(options.name, difference_on_reading_back(document, options.to, result.output)));
  if (!result.difference.empty()) result.output.clear();
  result.unchanged = result.difference.empty() && options.base == result.output;
  return result;
}

}  // namespace markproof
