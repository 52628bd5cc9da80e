// markproof convert: one file, standard input, a folder or a space export.
#include <cstdio>
#include <map>

#include "base/files.hpp"
#include "base/platform/child.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "cli/allocator.hpp"
#include "cli/command.hpp"
#include "cli/convert/plan.hpp"

namespace markproof::cli {

namespace {

Syntax syntax_named(std::string_view name) {
  return name == "markdown" ? Syntax::Markdown : name == "storage" ? Syntax::Storage : Syntax::Json;
}

void tell(std::string_view lines) { std::fputs(printable(lines).c_str(), stderr); }

// What became of one document of a folder travels as one byte, which is an Arrival or this, and then its messages.
constexpr char kNotConverted = 0x7F;

std::string convert_planned(const PlannedRoute& planned, const Folders& folders, FileConverter& converter) {
  const Route& route = planned.route;
  if (!planned.refusal.empty()) return kNotConverted + planned.refusal + "\n";
  std::string messages;
  if (folders.base && !route.base)
    messages = fmt::format("{}: no base page in {}, so it is a new page\n", route.input.name, *folders.base);
  if (route.base && route.base->key != route.input.key)
    messages = fmt::format("{}: by its record, its page is {}\n", route.input.name, route.base->name);
  const Result<Arrival> arrival = converter.convert_file(route, messages);
  return arrival ? static_cast<char>(*arrival) + messages : kNotConverted + messages + arrival.error().message + "\n";
}

// A bad file does not stop the others. The Markdown reader takes one caller at a time, so each core gets a process,
// which takes every nth document; their messages are shown in the order of the documents.
Result<Verdict> convert_folder(const Folders& folders, const ConvertOptions& options) {
  const std::vector<PlannedRoute> plan = TRY(plan_routes(folders, options));
  const std::size_t shares = std::min(usable_cores(), plan.size());
  FileConverter converter(options);
  std::vector<Child> children;
  for (std::size_t share = 0; share < shares && shares > 1; ++share) {
    children.push_back(TRY(Child::start(Child::Group::Parents, [&](int socket) {
      for (std::size_t at = share; at < plan.size(); at += shares) {
        if (!write_frame(socket, convert_planned(plan[at], folders, converter))) return 1;
      }
      return 0;
    })));
  }
  std::map<char, std::size_t> counts;
  for (std::size_t at = 0; at < plan.size(); ++at) {
    const auto report =
        children.empty() ? convert_planned(plan[at], folders, converter) : read_frame(children[at % shares].socket());
    if (!report)
      return fail("{}: the process that was converting it {}", plan[at].route.input.name,
                  describe_status(children[at % shares].kill()));
    ++counts[report->front()];
    tell(std::string_view(*report).substr(1));
  }
  const auto count = [&](Arrival arrival) { return counts[static_cast<char>(arrival)]; };
  tell(fmt::format("Wrote {} of {} files to {}{}.\n", count(Arrival::Converted) + count(Arrival::Unchanged),
                   plan.size(), folders.out,
                   folders.base ? fmt::format("; {} differ from their base pages", count(Arrival::Converted)) : ""));
  if (counts[kNotConverted] > 0)
    return fail("{} of {} files could not be converted", counts[kNotConverted], plan.size());
  return count(Arrival::Differs) > 0 ? Verdict::Fail : Verdict::Pass;
}

class Convert : public Command {
 public:
  std::vector<Flag> flags() override {
    const std::vector<std::string> syntaxes{"markdown", "storage", "json"};
    return {
        {"input", &input_, "A file, a folder, a space export, or - for standard input", "PATH", {}, true},
        {"--from", &from_, "The input's format", "FORMAT", syntaxes, true},
        {"--to", &to_, "The output's format", "FORMAT", syntaxes, true},
        {"--mode",
         &mode_,
         "Write one canonical spelling (the default), or keep the source's (the default with --base)",
         "MODE",
         {"normalising", "preserving"}},
        {"--base", &base_, "The page to push onto, as it is now; for a folder, the folder of pages", "PAGE.xhtml"},
        {"--ancestor", &ancestor_, "That page as it was exported, to merge with what others have changed since",
         "PAGE.xhtml"},
        {"--out", &out_, "The file to write in place of standard output; for a folder, the folder to write", "PATH"},
        {"--force", &force_, "Replace files and push Markdown even where that may lose somebody's work"},
    };
  }

  Result<Verdict> run() override {
    if (base_ && to_ != "storage") return fail("--base needs --to=storage");
    if (ancestor_ && (!base_ || from_ != "markdown")) return fail("--ancestor needs --from=markdown and --base");
    if ((input_ == "-" ? 1 : 0) + (base_ == "-" ? 1 : 0) + (ancestor_ == "-" ? 1 : 0) > 1)
      return fail("only one of the input, --base and --ancestor can be standard input");
    prefer_huge_pages();
    ConvertOptions options{.from = syntax_named(from_), .to = syntax_named(to_), .force = force_};
    if (mode_) options.mode = mode_ == "preserving" ? Mode::Preserving : Mode::Normalising;
    const bool is_folder = holds_documents(input_, options.from);
    for (const std::optional<std::string>& pages : {base_, ancestor_}) {
      if (!pages || holds_documents(*pages, Syntax::Storage) == is_folder) continue;
      return is_folder ? fail("{} is a folder, so {} must be the folder of its pages or a space export", input_, *pages)
                       : fail("{} holds many pages, so the input must be a folder", *pages);
    }
    if (!is_folder) return convert_one(options);
    if (!out_ || is_stream(*out_))
      return fail("{} holds many documents, so name the folder to write with --out=DIR", input_);
    return convert_folder({input_, *out_, base_, ancestor_}, options);
  }

 private:
  [[nodiscard]] Result<Verdict> convert_one(const ConvertOptions& options) const {
    Route route{.input = document_in_file(input_), .output = out_.value_or("-")};
    if (base_) route.base = document_in_file(*base_);
    if (ancestor_) route.ancestor = document_in_file(*ancestor_);
    std::string messages;
    const Result<Arrival> arrival = FileConverter(options).convert_file(route, messages);
    tell(messages);
    return TRY(arrival) == Arrival::Differs ? Verdict::Fail : Verdict::Pass;
  }

  std::string input_;
  std::string from_;
  std::string to_;
  std::optional<std::string> mode_;
  std::optional<std::string> base_;
  std::optional<std::string> ancestor_;
  std::optional<std::string> out_;
  bool force_ = false;
};

const Register<Convert> kConvert("convert", "Convert between Markdown, Confluence storage and JSON, losing nothing",
                                 "markproof convert --from=markdown --to=storage --base=page.xhtml page.md");

}  // namespace
}  // namespace markproof::cli
