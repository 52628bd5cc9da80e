#include "jobs/parts/probe.hpp"

#include <algorithm>

#include "jobs/rules/engine/difference.hpp"

namespace markproof {

namespace {

struct Sample {
  Feature feature;
  std::string_view source;
  std::string_view without;  // what the source is to a reader without the feature, spelled so that all read it so
  std::string_view markers;  // the characters that make the source more than text; letters can take their places
  // A formatter that does not know the feature would change the sample as it changes text. Otherwise a formatter that
  // leaves the sample alone shows nothing by that.
  bool tells_formatters_apart = false;
  // The same in core syntax or HTML. A codec that gives the same answer for both reads the feature.
  std::string_view equivalent;
  // Some readers look for the feature in text whose escapes are gone, and so find it in `without` too.
  bool past_escapes = false;
};

// clang-format off
constexpr std::array kSamples{
    Sample{Feature::Html, "a <kbd>b</kbd> c\n\n<div>d</div>", "a \\<kbd>b\\</kbd> c\n\n\\<div>d\\</div>", "<>"},
    Sample{Feature::Tables, "| a |\n| - |\n| b |", "\\| a \\|\n\\| - \\|\n\\| b \\|", "|"},
    Sample{Feature::Tasks, "- [x] a", "- \\[x\\] a", "[]"},
    Sample{Feature::Strikethrough, "a ~~b~~ c", "a \\~\\~b\\~\\~ c", "~", false, "a <del>b</del> c"},
    Sample{Feature::Autolinks, "a https://example.com b", "a https\\://example\\.com b", ":.", false, "a <https://example.com> b", true},
    Sample{Feature::Footnotes, "a[^1]\n\n[^1]: b c", "a\\[^1\\]\n\n\\[^1\\]: b c", "[]^"},
    Sample{Feature::Math, "a $b *c* _d_ e$ f", "a \\$b *c* _d_ e\\$ f", "$", true},
    Sample{Feature::Math, "$$\n* a\n$$", "\\$\\$\n* a\n\\$\\$", "$", true},
    Sample{Feature::FrontMatter, "---\na: b\n---\n\nc", "\n---\na: b\n---\n\nc", ""},
    Sample{Feature::Emoji, "a :smile: b", "a \\:smile\\: b", ":", true, "a 😄 b", true},
    Sample{Feature::Directives, ":::note\n* a\n:::", "\\:\\:\\:note\n* a\n\\:\\:\\:", ":", true},
    Sample{Feature::Confluence, "a {{confluence:toc}} b", "a \\{\\{confluence:toc\\}\\} b", "{}", true},
};
// clang-format on

// Every codec reads this, so it shows whether a codec's answers say anything of what it reads.
constexpr Sample kCoreSample{{}, "a *b* c", "", "*"};

std::string with_letters_for(std::string_view markers, std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (c != '\\') plain += markers.contains(c) ? 'q' : c;
  }
  return plain;
}

class Prober {
 public:
  Prober(Codec& codec, const Equality& equality) : codec_(codec), equality_(equality) {}

  Result<Dialect> run() {
    const Capabilities has = codec_.capabilities();
    constexpr std::array kTelling{Call::Parse,      Call::Render,  Call::ParseSlice,
                                  Call::OpenStream, Call::Reparse, Call::Format};
    const auto* call = std::ranges::find_if(kTelling, [&](Call each) { return has.has(each); });
    if (call == kTelling.end()) return Dialect::all();
    call_ = *call;
    // A document that is only the source again shows nothing, but what is saved from it may.
    opaque_ = call_ == Call::Format || TRY(takes_for_letters(kCoreSample));
    saves_ = opaque_ && call_ == Call::Parse && has.has(Call::Serialize);

    Dialect dialect;
    for (const Sample& sample : kSamples) {
      if (!dialect.has(sample.feature)) dialect.set(sample.feature, TRY(reads(sample)));
    }
    const auto lone = TRY(answer("# a\r\rb"));
    dialect.set(Feature::LoneCr,
                lone ? alike(lone, TRY(answer("# a\n\nb"))) : lone.error().type != Fault::Type::Refused);
    return dialect;
  }

 private:
  Result<bool> reads(const Sample& sample) {
    const auto given = TRY(answer(sample.source));
    if (!given) return given.error().type != Fault::Type::Refused;
    if (!sample.equivalent.empty() && alike(given, TRY(answer(sample.equivalent)))) return true;
    if ((opaque_ || !sample.past_escapes) && alike(given, TRY(answer(sample.without)))) return false;
    // Not every parser reads escapes, and some documents keep them.
    const bool letters_tell = !sample.markers.empty() && (!opaque_ || sample.tells_formatters_apart);
    return !letters_tell || !TRY(takes_for_letters(sample));
  }

  // Whether the answer for the sample is that for letters in place of its markers, but for those characters.
  Result<bool> takes_for_letters(const Sample& sample) {
    const auto given = TRY(answer(sample.source));
    const auto control = TRY(answer(with_letters_for(sample.markers, sample.source)));
    return given && control && with_letters_for(sample.markers, *given) == with_letters_for(sample.markers, *control);
  }

  [[nodiscard]] bool alike(const Outcome<std::string>& one, const Outcome<std::string>& other) const {
    if (!one || !other) return false;
    const bool is_json = !saves_ && call_ != Call::Render && call_ != Call::Format;
    return *one == *other || (is_json && equal_as_declared(*one, *other, equality_));
  }

  // Once a call has hung, the rest would only waste time: they count as having hung too.
  Result<Outcome<std::string>> answer(std::string_view source) {
    if (hung_) return Outcome<std::string>(std::unexpected(Fault{Fault::Type::TimedOut}));
    Outcome<std::string> given = TRY(ask(source));
    hung_ = !given && given.error().type == Fault::Type::TimedOut;
    return given;
  }

  Result<Outcome<std::string>> ask(std::string_view source) {
    if (call_ == Call::Render || call_ == Call::Format) return TRY(codec_.transform(call_, std::array{source})).front();
    const Outcome<DocumentPtr> document = TRY(document_of(source));
    if (document && saves_) return TRY(codec_.write(Call::Serialize, std::array{*document})).front();
    if (!document) return Outcome<std::string>(std::unexpected(document.error()));
    return Outcome<std::string>((*document)->json());
  }

  Result<Outcome<DocumentPtr>> document_of(std::string_view source) {
    if (call_ == Call::Parse) return TRY(codec_.read(call_, std::array{source})).front();
    if (call_ == Call::Reparse) return TRY(codec_.reparse(std::array{ReparseRequest{source}})).front();
    if (call_ == Call::ParseSlice)
      return document_in(TRY(codec_.parse_slice(std::array{SliceRequest{source}})).front());
    const Outcome<Replay> replay = TRY(codec_.replay(std::array{ReplayRequest{{source}}})).front();
    if (!replay) return Outcome<DocumentPtr>(std::unexpected(replay.error()));
    return replay->ended ? *replay->ended : document_in(replay->previews.back());
  }

  static Outcome<DocumentPtr> document_in(const Outcome<Snapshot>& snapshot) {
    return snapshot ? Outcome<DocumentPtr>(snapshot->document) : std::unexpected(snapshot.error());
  }

  Codec& codec_;
  const Equality& equality_;
  Call call_ = Call::Parse;
  bool opaque_ = false;  // its answers are Markdown, or as good as
  bool saves_ = false;   // its answers are what it serializes
  bool hung_ = false;
};

}  // namespace

Result<Dialect> probe_dialect(Codec& codec, const Job& job) { return Prober(codec, job.equality).run(); }

bool needs_probe(const Job& job) {
  if (job.dialect) return false;
  if (!job.codec.format_command.empty() || !job.codec.render_command.empty()) return true;
  const auto meaning = job.rules.find("markdown-meaning");
  return (meaning != job.rules.end() && meaning->second) || std::ranges::count(job.parts, "standard", &Part::kind) > 0;
}

}  // namespace markproof
