// markproof convert: one file, standard input, or a folder.
#include "codec/convert.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/allocator.hpp"
#include "cli/command.hpp"

namespace markproof::cli {

namespace {

namespace fs = std::filesystem;

struct SyntaxName {
  std::string_view name;
  Syntax syntax;
  std::string_view extension;  // of the files that are written
};
constexpr std::array<SyntaxName, 3> kSyntaxes{
    {{"markdown", Syntax::Markdown, ".md"}, {"storage", Syntax::Storage, ".xhtml"}, {"json", Syntax::Json, ".json"}}};

const SyntaxName& syntax_named(std::string_view name) { return *std::ranges::find(kSyntaxes, name, &SyntaxName::name); }

Result<std::vector<fs::path>> files_in(const fs::path& folder, Syntax syntax) {
  if (syntax == Syntax::Markdown) return find_files(folder, {".md", ".markdown"});
  return syntax == Syntax::Storage ? find_files(folder, {".xhtml", ".xml"}) : find_files(folder, {".json"});
}

bool is_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

void tell(std::string_view message) { std::fprintf(stderr, "%s\n", printable(message).c_str()); }

// One file's way through a conversion. Without an output it goes to standard output.
struct Route {
  fs::path input;
  std::optional<fs::path> base;
  std::optional<fs::path> output;
};

enum class Outcome : std::uint8_t { Converted, Unchanged, Differs };

class Convert : public Command {
 public:
  std::vector<Flag> flags() override {
    const std::vector<std::string> syntaxes{"markdown", "storage", "json"};
    return {
        {"input", &input_, "A file, a folder, or - for standard input", "PATH", {}, true},
        {"--from", &from_, "The input's format", "FORMAT", syntaxes, true},
        {"--to", &to_, "The output's format", "FORMAT", syntaxes, true},
        {"--mode",
         &mode_,
         "Write one canonical spelling (the default), or keep the source's (the default with --base)",
         "MODE",
         {"normalising", "preserving"}},
        {"--base", &base_, "The page that the Markdown was exported from; for a folder, the folder of pages",
         "PAGE.xhtml"},
        {"--out", &out_, "The file to write in place of standard output; for a folder, the folder to write", "PATH"},
    };
  }

  Result<Verdict> run() override {
    if (base_ && to_ != "storage") return fail("--base needs --to=storage");
    if (base_ == "-" && input_ == "-") return fail("the input and --base cannot both be standard input");
    prefer_huge_pages();
    if (is_folder(input_)) return convert_folder();
    return TRY(convert_file({input_, base_, out_})) == Outcome::Differs ? Verdict::Fail : Verdict::Pass;
  }

 private:
  [[nodiscard]] Result<Outcome> convert_file(const Route& route) const {
    const std::string name = route.input == "-" ? "standard input" : route.input.string();
    const std::string source = TRY(read_file(route.input));
    const std::string base = route.base ? TRY(read_file(*route.base)) : "";
    ConvertOptions options{syntax_named(from_).syntax, syntax_named(to_).syntax};
    if (mode_) options.mode = mode_ == "preserving" ? Mode::Preserving : Mode::Normalising;
    if (route.base) options.base = base;
    const std::string base_name = route.base.value_or("").string();
    options.name = name;
    options.base_name = base_name;
    const Conversion result = TRY(convert(source, options));
    for (const confluence::Event& event : result.events) {
      tell(fmt::format("{}{}: {}: {}", name, event.line > 0 ? fmt::format(":{}", event.line) : "", name_of(event.kind),
                       event.message));
    }
    if (!result.difference.empty()) {
      tell(fmt::format("{}: nothing is written, since the result does not read back as the input: {}", name,
                       result.difference));
      return Outcome::Differs;
    }
    if (route.output) {
      TRY(write_file(*route.output, result.output));
    } else {
      std::fwrite(result.output.data(), 1, result.output.size(), stdout);
    }
    if (result.unchanged) tell(name + ": unchanged");
    return result.unchanged ? Outcome::Unchanged : Outcome::Converted;
  }

  [[nodiscard]] Result<std::vector<Route>> plan_folder() const {
    if (!out_) return fail("{} is a folder, so name the folder to write with --out=DIR", input_);
    if (base_ && !is_folder(*base_)) return fail("{} is a folder, so --base must be the folder of its pages", input_);
    std::map<fs::path, fs::path> bases;
    for (const fs::path& page : base_ ? TRY(files_in(*base_, Syntax::Storage)) : std::vector<fs::path>()) {
      bases.emplace(page.lexically_relative(*base_).replace_extension(), page);
    }
    std::vector<Route> routes;
    std::map<fs::path, fs::path> inputs;
    for (const fs::path& file : TRY(files_in(input_, syntax_named(from_).syntax))) {
      const fs::path stem = file.lexically_relative(input_).replace_extension();
      const fs::path output = (*out_ / stem).concat(syntax_named(to_).extension);
      if (const auto [other, is_first] = inputs.emplace(stem, file); !is_first) {
        return fail("{} and {} would both be written to {}", other->second.string(), file.string(), output.string());
      }
      const auto base = bases.find(stem);
      routes.push_back({file, base != bases.end() ? std::optional(base->second) : std::nullopt, output});
    }
    if (routes.empty()) return fail("{} holds no {} files", input_, syntax_named(from_).extension);
    return routes;
  }

  // A bad file does not stop the others.
  [[nodiscard]] Result<Verdict> convert_folder() const {
    const std::vector<Route> routes = TRY(plan_folder());
    std::map<Outcome, std::size_t> counts;
    std::size_t refused = 0;
    for (const Route& route : routes) {
      if (base_ && !route.base)
        tell(fmt::format("{}: no base page in {}, so it is a new page", route.input.string(), *base_));
      const Result<Outcome> outcome = convert_file(route);
      if (!outcome) tell(outcome.error().message);
      ++(outcome ? counts[*outcome] : refused);
    }
    const std::size_t written = counts[Outcome::Converted] + counts[Outcome::Unchanged];
    tell(fmt::format("Wrote {} of {} files to {}{}.", written, routes.size(), *out_,
                     base_ ? fmt::format("; {} differ from their base pages", counts[Outcome::Converted]) : ""));
    if (refused > 0) return fail("{} of {} files could not be converted", refused, routes.size());
    return counts[Outcome::Differs] > 0 ? Verdict::Fail : Verdict::Pass;
  }

  std::string input_;
  std::string from_;
  std::string to_;
  std::optional<std::string> mode_;
  std::optional<std::string> base_;
  std::optional<std::string> out_;
};

const Register<Convert> kConvert("convert", "Convert between Markdown, Confluence storage and JSON, losing nothing",
                                 "markproof convert --from=markdown --to=storage --base=page.xhtml page.md");

}  // namespace
}  // namespace markproof::cli
