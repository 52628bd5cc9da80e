// Tells what a push does to inline comments.
#include <unordered_map>

#include "base/text.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/push/push.hpp"

namespace markproof::confluence {

namespace {

// The text that each comment is anchored on, by its ref. One comment may have several markers.
struct CommentedTexts {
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

CommentedTexts commented_texts(std::string_view storage) {
  CommentedTexts anchors;
  if (const auto xml = Xml::parse(storage)) anchors.collect(xml->root());
  return anchors;
}

}  // namespace

Events compare_comments(std::string_view base, std::string_view result) {
  Events events;
  if (base == result || !base.contains(kCommentMarker)) return events;
  const CommentedTexts before = commented_texts(base);
  const CommentedTexts after = commented_texts(result);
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

}  // namespace markproof::confluence
