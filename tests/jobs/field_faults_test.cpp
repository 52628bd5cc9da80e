// Kinds of fault that users have reported against other codecs. Each is planted in the built-in codec, and the wide job
// must catch it at its default bound. To keep the test short, only the index of one source that shows it is checked.
#include <gmock/gmock.h>

#include <map>
#include <regex>

#include "base/text.hpp"
#include "planted_codec.hpp"

namespace markproof {
namespace {

struct FieldFault {
  std::string kind;
  std::string part;
  std::string source;
  Plant plant;
};

auto rewriting(const char* pattern, const char* replacement) {
  return [=, compiled = std::regex(pattern)](std::string_view text) {
    return std::regex_replace(std::string(text), compiled, replacement);
  };
}
Plant saves(const char* pattern, const char* replacement) { return {.after_write = rewriting(pattern, replacement)}; }
Plant loads(const char* pattern, const char* replacement) { return {.before_parse = rewriting(pattern, replacement)}; }

bool starts_with_a(const Node& node, Kind kind) { return !node.children.empty() && node.children[0].kind == kind; }

// On load, a node of the outer kind that opens with one of the inner kind gives way to its children.
Plant unwraps(Kind outer, Kind inner) {
  return {.after_parse = [=](Node& node) {
    for (Node& child : node.children) {
      if (child.kind == outer && child.children.size() == 1 && starts_with_a(child, inner))
        child = Node(child.children[0]);
    }
  }};
}

Plant streams(const std::function<std::string(std::string_view)>& rewrite) {
  return {.streamed_text = [=](std::string_view text, std::string_view) { return rewrite(text); }};
}

// Closes a delimiter that occurs an odd number of times, wherever it stands.
Plant completes(const std::string& delimiter) {
  return streams([=](std::string_view text) {
    const std::size_t count = (text.size() - replace_all(text, delimiter, "").size()) / delimiter.size();
    return std::string(text) + (count % 2 == 1 ? delimiter : "");
  });
}

// A continuation misreads the text if the previous chunk ended at a certain kind of place.
Plant misreads_after(const std::function<bool(std::string_view)>& place, const char* pattern, const char* replacement) {
  Plant plant{.streamed_text = [rewrite = rewriting(pattern, replacement)](
                                   std::string_view text,
                                   std::string_view note) { return note.empty() ? std::string(text) : rewrite(text); },
              .remember = [=](std::string_view text, std::string_view) { return place(text) ? "here" : ""; }};
  plant.capabilities.takes_bytes = true;
  return plant;
}

std::string paragraph(std::string_view inlines) {
  return fmt::format(R"({{"version":1,"type":"document","children":[{{"type":"paragraph","children":[{}]}}]}})",
                     inlines);
}

std::vector<FieldFault> round_trip_faults() {
  const std::string trip = "round-trip";
  return {
      {"a list in a quote loads as another structure", trip, "> - a", unwraps(Kind::Quote, Kind::List)},
      {"a tight list is saved loose", trip, "- a\n- a", saves("\n- ", "\n\n- ")},
      {"an escaped block marker is saved bare", trip, "\\-", saves("^\\\\([-+#])", "$1")},
      {"a fence is not lengthened", trip, "    ```", saves("````+", "```")},
      {"bold around an atom is dropped on load", trip, "**![a](b)**", unwraps(Kind::Strong, Kind::Image)},
      {"a numbered sublist gets too little indent", trip, "1. a\n   1. a", saves("\n   (\\d)", "\n  $1")},
      {"bold spreads past a hard break", trip, "**a**<br/>a", saves("\\*\\*(\\\\\n|<br/>)(\\w+)", "$1$2**")},
      {"backslashes double", trip, "\\", saves("\\\\\\\\", "\\\\\\\\")},
      {"a leading no-break space is trimmed on load", trip, "\u00A0a", loads("^(\u00A0|&nbsp;|&#160;)+", "")},
      {"a break tag is deleted on load", trip, "a<br/>a", loads("<br/>", "")},
      {"escapes are added in a code span", trip, "`*`", saves("`([^`]*)\\*([^`]*)`", "`$1\\*$2`")},
      {"text that starts with > reopens as a quote", trip, "\\>a", saves("^\\\\>", ">")},
      {"text shaped like an entity is decoded again", trip, "&amp;lt;", saves("(\\\\&|&amp;)(\\w+;)", "&$2")},
      {"a space and a break stay inside bold", "document",
       paragraph(
           R"({"type":"strong","children":[{"type":"text","text":"a "},{"type":"break"}]},{"type":"text","text":"a"})"),
       saves("<strong>(.* )<br/></strong>", "**$1**<br/>")},
      {"emphasis that opens with emphasis loses a level",
       trip,
       "_*a*a_",
       {.before_write =
            [](Node& node) {
              if (node.kind == Kind::Emphasis && starts_with_a(node, Kind::Emphasis))
                node.children[0] = Node(node.children[0].children[0]);
            }}},
      {"a run of underscores is escaped in part", trip, "!____", saves("(\\\\_)\\\\_\\\\_\\\\_", "_$1$1_")},
      {"doubled underscores cut emphasis short", trip, "*a__a*",
       saves("\\*(\\w+)(?:__|\\\\_\\\\_)(\\w+)\\*", "_$1_\\_$2_")},
      {"an underscore in code ends the emphasis around it", trip, "_`_`_", loads("_`([^`_]*)_", "<em>\\`$1</em>")},
      {"a list that starts at zero is renumbered", trip, "0. a", loads("^0\\.", "1.")},
      {"an encoded space at the edge of emphasis is saved raw", trip, "*a&#32;*",
       saves("<em>(\\w+) </em>|\\*(\\w+)&#32;\\*", "*$1$2 *")},
      {"emphasis nested mid-word is written with one marker", trip, "_a*a*a_",
       saves("(?:<em>|[*_])(\\w)(?:<em>|[*_])(\\w)(?:</em>|[*_])(\\w)(?:</em>|[*_])", "*$1*$2*$3*")},
      {"text that starts with two hashes is saved as a heading", trip, "\\##", saves("^\\\\#\\\\?#", "##")},
      {"a closing parenthesis in a target is saved bare", trip, "[a](b\\))",
       saves("\\(<?(\\w+)\\\\?\\)>?\\)", "($1))")},
      {"bold edged by CJK punctuation does not parse", "document",
       paragraph(R"({"type":"text","text":"字"},{"type":"strong","children":[{"type":"text","text":"（a）"}]},)"
                 R"({"type":"text","text":"字"})"),
       saves("<strong>(（.*）)</strong>", "**$1**")},
  };
}

std::vector<FieldFault> stream_faults() {
  const auto in_code_span = [](std::string_view text) { return std::ranges::count(text, '`') % 2 == 1; };
  const auto in_character = [](std::string_view text) { return !check_utf8(text); };
  const auto in_open_tag = [](std::string_view head) {
    return head.ends_with("\n\n") && head.starts_with("<div>") && !head.contains("</div>");
  };
  return {
      {"a reference never meets its definition", "stream", "[a]: b\n\n[a]", {.parses_apart = true}},
      {"content after a blank line falls out of its tag",
       "stream",
       "<div>\n\na\n\n</div>",
       {.ends_segment = in_open_tag}},
      {"completion closes a snake-case word", "stream", "a_a", completes("_")},
      {"markers in a fence are completed", "stream", "```\n__\n```", completes("__")},
      {"a code span typed key by key is missing", "stream", "`a `", misreads_after(in_code_span, "`[^`]+`", "")},
      {"a cut inside a character shows garbage", "stream", "a🌲", misreads_after(in_character, "[^ -~\n]+", "\uFFFD")},
  };
}

TEST(Wide, CatchesEachKindOfFieldFault) {
  std::vector<FieldFault> faults = round_trip_faults();
  std::ranges::move(stream_faults(), std::back_inserter(faults));
  ASSERT_EQ(faults.size(), 30);

  const auto workload = workload_of(shipped_job("wide"));
  std::multimap<std::string, const FieldFault*> unseen;
  for (const FieldFault& fault : faults) unseen.emplace(fault.source, &fault);
  const auto sound = make_planted_codec({});
  for (std::uint64_t index = 0; index < workload->size() && !unseen.empty(); ++index) {
    const std::optional<Case> subject = workload->case_at(index).value();
    const auto entry = subject ? unseen.find(subject->source) : unseen.end();
    if (entry == unseen.end() || entry->second->part != name_of(subject->kind)) continue;
    const FieldFault& fault = *entry->second;
    EXPECT_TRUE(workload->check({index, index + 1}, *sound).value().findings.empty()) << fault.kind;
    EXPECT_FALSE(workload->check({index, index + 1}, *make_planted_codec(fault.plant)).value().findings.empty())
        << fault.kind;
    unseen.erase(entry);
  }
  for (const auto& [source, fault] : unseen) ADD_FAILURE() << "not in the space: " << source << " for " << fault->kind;
}

}  // namespace
}  // namespace markproof
