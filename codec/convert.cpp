#include "codec/convert.hpp"

#include "base/text.hpp"
#include "codec/confluence/confluence.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/reads_as.hpp"

namespace markproof {

namespace {

using confluence::in_file;

// Preserving mode keeps origins.
Result<Node> read_as(Syntax syntax, std::string_view source, Mode mode, confluence::Events* events = nullptr) {
  if (syntax == Syntax::Markdown) return markdown::read(source, mode);
  if (syntax == Syntax::Storage)
    return (mode == Mode::Preserving ? confluence::read : confluence::read_value)(source, events);
  return read_json(source);
}

// Markdown would read it as U+FFFD, and so lose it.
Result<> check_for_nul(std::string_view source) {
  const std::size_t at = source.find('\0');
  if (at == std::string_view::npos) return {};
  TRY(check_utf8(source));
  const Place place = place_of(source, at);
  return fail("line {}, column {}: text cannot hold the character U+0000. If the file is UTF-16, save it as UTF-8",
              place.line, place.column);
}

Result<confluence::Pushed> push_source(std::string_view source, const ConvertOptions& options, Mode mode,
                                       confluence::Events& events) {
  const confluence::PushOptions push{options.base, options.ancestor, mode, options.force, options.site, options.names};
  if (options.from == Syntax::Markdown) return confluence::push(source, push, &events);
  Node document = TRY(in_file(options.names.source, read_as(options.from, source, Mode::Preserving, &events)));
  if (options.from == Syntax::Json)
    document = TRY(in_file(options.names.source, confluence::lower(std::move(document), &events)));
  return confluence::push_document(std::move(document), push, &events);
}

// Each of these two sets the result's output, and gives the document that it must read back as.
Result<Node> write_storage(std::string_view source, const ConvertOptions& options, Mode mode, Conversion& result) {
  confluence::Pushed pushed = TRY(push_source(source, options, mode, result.events));
  result.output = std::move(pushed.storage);
  result.push = std::move(pushed.report);
  return std::move(pushed.document);
}

Result<Node> write_text(std::string_view source, const ConvertOptions& options, Mode mode, Conversion& result) {
  Node document = TRY(in_file(options.names.source, read_as(options.from, source, mode, &result.events)));
  if (options.to == Syntax::Json) {
    result.output = write_json(document, mode) + "\n";
  } else if (options.from == Syntax::Storage) {
    result.output = confluence::export_markdown(document, options.site);
  } else {
    if (options.from == Syntax::Json) markdown::settle(document);
    result.output = markdown::write(document, mode);
  }
  return document;
}

Result<std::string> difference_on_reading_back(const Node& document, std::string_view output,
                                               const ConvertOptions& options) {
  const bool is_export = options.from == Syntax::Storage && options.to == Syntax::Markdown;
  if (options.to == Syntax::Markdown && !is_export && markdown::reads_as(output, document)) return "";
  const Result<Node> read = is_export ? confluence::read_markdown(output, nullptr, options.site)
                                      : read_as(options.to, output, Mode::Normalising);
  // Each format has its own limits, so a result may pass one that its source did not. Nothing else keeps the
  // Markdown and JSON that were just written from being read.
  if (!read && (options.to != Syntax::Storage || read.error().past_limit))
    return fail("in the result, {}", read.error().message);
  if (!read) return "the result cannot be read: " + read.error().message;
  return *read == document ? "" : first_difference(document, *read);
}

}  // namespace

Result<Conversion> convert(std::string_view source, const ConvertOptions& options) {
  if (options.base && options.to != Syntax::Storage) return fail("a base page is only for converting to storage");
  if (options.ancestor && (!options.base || options.from != Syntax::Markdown))
    return fail("an ancestor is only for pushing Markdown onto a base page");
  TRY(in_file(options.names.source, check_for_nul(source)));
  const Mode mode = options.mode.value_or(options.base ? Mode::Preserving : Mode::Normalising);
  Conversion result;
  const Node document =
      TRY((options.to == Syntax::Storage ? write_storage : write_text)(source, options, mode, result));
  if (!result.push.conflicts.empty()) {
    result.difference = "the edits conflict with those that the base page has had since the export";
  } else if (options.from != options.to || result.output != source) {  // the source itself reads as it did
    result.difference =
        TRY(in_file(options.names.source, difference_on_reading_back(document, result.output, options)));
  }
  if (!result.difference.empty()) {
    result.output.clear();
    result.push.markdown.reset();
  }
  result.unchanged = result.difference.empty() && options.base == result.output;
  return result;
}

}  // namespace markproof
