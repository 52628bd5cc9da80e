// Export and push, with all that keeps a push from undoing other people's work.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/confluence/model/events.hpp"
#include "codec/confluence/model/site.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// The Markdown of a page that was read, with its record.
std::string export_markdown(Node page, const Site& site = {});

// The page that Markdown stands for, lowered and published.
Result<Node> read_markdown(std::string_view markdown, Events* events = nullptr, const Site& site = {});

// The names of the files. If they are given, an error starts with that of the one at fault.
struct FileNames {
  std::string_view source;
  std::string_view base;
  std::string_view ancestor;
};

template <typename T>
Result<T> in_file(std::string_view name, Result<T> result, std::string_view part = "") {
  if (!result) return fail("{}{}{}{}", name, name.empty() ? "" : ": ", part, result.error().message);
  return result;
}

// How the message of an error goes on if the base page is at fault.
inline constexpr std::string_view kInBasePage = "in the base page, ";

struct PushOptions {
  std::optional<std::string_view> base;      // the page as it is now
  std::optional<std::string_view> ancestor;  // the page as it was exported, if others have changed it since
  Mode mode = Mode::Normalising;
  bool force = false;  // push Markdown that is empty, holds conflict markers, or was not exported from the base
  Site site;
  FileNames names;
};

struct PushReport {
  std::vector<Conflict> conflicts;
  Changes changes;
  bool merged = false;     // the result has edits that the Markdown lacked
  bool unchecked = false;  // nothing told whether the base is the page that was exported
  // What the Markdown must become for the next push to work: its record knows the result, and it has what was merged.
  std::optional<std::string> markdown;
};

struct Pushed {
  std::string storage;  // empty if there are conflicts
  Node document;        // what the storage must read back as
  PushReport report;
};

Result<Pushed> push(std::string_view markdown, const PushOptions& options, Events* events = nullptr);
// The same for a document that was read from storage or lowered. It has no record, so nothing is checked or merged.
Result<Pushed> push_document(Node document, const PushOptions& options, Events* events = nullptr);

// An event for each inline comment of the page `base` whose anchor is gone from `result`, or holds other text there.
Events compare_comments(std::string_view base, std::string_view result);

// Whether replacing the Markdown by a new export of the page `storage` would lose something that was written in it.
bool holds_edits(std::string_view markdown, std::string_view storage, const Site& site);

// The title and the anchors by which other pages link to that of a Markdown file. `stem` is its name without extension.
LinkedPage describe_markdown(std::string_view markdown, std::string_view stem);

}  // namespace markproof::confluence
