#include "codec/confluence/confluence.hpp"

#include <array>
#include <unordered_map>

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

// The text that each comment is anchored on, by its ref. One comment may have several markers.
struct Anchors {
  std::vector<std::string> refs;
  std::unordered_map<std::string, std::string> texts;

  void collect(const XmlNode& node) {
    if (node.name == "ac:adf-fallback") return;
    if (node.name == kCommentMarker) {
      const auto [entry, is_first] = texts.try_emplace(node.get("ac:ref"));
      if (is_first) refs.push_back(entry->first);
      entry->second += node.text();
    }
    for (const XmlNode& child : node.children()) collect(child);
  }
};

Anchors anchors_of(std::string_view storage) {
  Anchors anchors;
  if (const auto xml = Xml::parse(storage)) anchors.collect(xml->root());
  return anchors;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, is_space);
  return text;
}

}  // namespace

std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 10> kNames{"raw-block",       "raw-inline",   "front-matter", "definition",
                                                    "footnote",        "math",         "html",         "rewritten",
                                                    "comment-removed", "comment-moved"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Events compare_comments(std::string_view base, std::string_view result) {
  Events events;
  if (base == result || !base.contains(kCommentMarker)) return events;
  const Anchors before = anchors_of(base);
  const Anchors after = anchors_of(result);
  for (const std::string& ref : before.refs) {
    const std::string& text = before.texts.at(ref);
    const auto now = after.texts.find(ref);
    if (now == after.texts.end()) {
      events.push_back(
          {EventKind::CommentRemoved, 0,
           fmt::format("the edit removes the anchor of the inline comment {}, on {}", ref, json_quote(text))});
    } else if (without_spaces(now->second) != without_spaces(text)) {
      events.push_back({EventKind::CommentMoved, 0,
                        fmt::format("the edit changes the anchor of the inline comment {} from {} to {}", ref,
                                    json_quote(text), json_quote(now->second))});
    }
  }
  return events;
}

Result<std::string> to_markdown(std::string_view storage, Events* events) {
  return markdown::write(TRY(read_value(storage, events)));
}

Result<Node> read_markdown(std::string_view markdown, Events* events) {
  // Only events need the lines that preserving mode gives.
  Node document = TRY(markdown::read(markdown, events != nullptr ? Mode::Preserving : Mode::Normalising));
  // Lowering would refuse it too, but knows only the line of its block, and never sees a NUL.
  if (const std::size_t at = find_forbidden_character(markdown); at != std::string_view::npos) {
    const Place place = place_of(markdown, at);
    return fail("line {}, column {}: storage cannot hold the character {}", place.line, place.column,
                character_name(markdown.substr(at)));
  }
  return lower(std::move(document), events);
}

Result<std::string> push(Node& document, std::optional<std::string_view> base, Mode mode, Events* events) {
  if (!base) return write(document, mode);
  document = reattach(std::move(document), TRY(read(*base)));
  std::string storage = write(document, mode);
  if (events != nullptr) std::ranges::move(compare_comments(*base, storage), std::back_inserter(*events));
  return storage;
}

Result<std::string> to_storage(std::string_view markdown, std::optional<std::string_view> base, Mode mode,
                               Events* events) {
  Node document = TRY(read_markdown(markdown, events));
  return push(document, base, mode, events);
}

}  // namespace markproof::confluence
