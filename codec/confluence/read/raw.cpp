#include "codec/confluence/read/raw.hpp"

#include <unordered_set>

#include "base/align.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/model/words.hpp"
#include "codec/confluence/read/fragments.hpp"

namespace markproof::confluence {

namespace {

struct Cut {
  std::string_view bytes;
  const XmlNode* anchor = nullptr;  // the comment marker, if this is one of its two tags
  bool opens = false;
};

// Id attributes; and with `elements`, the ids and anchors that are elements.
void collect_cuts(const XmlNode& node, bool elements, std::vector<Cut>& cuts) {
  const bool anchor = elements && node.name == kCommentMarker;
  if (elements && is_id_element(node)) return cuts.push_back({node.source});
  if (anchor) cuts.push_back({node.before(node), &node, true});
  for (const XmlAttribute& attribute : node.attributes) {
    if (!anchor && is_id_attribute(attribute.name)) cuts.push_back({attribute.source});
  }
  for (const XmlNode& child : node.children()) collect_cuts(child, elements, cuts);
  if (anchor) cuts.push_back({node.after(node), &node});
}

std::vector<Cut> cuts_of(const XmlNode& node, bool elements) {
  std::vector<Cut> cuts;
  collect_cuts(node, elements, cuts);
  return cuts;
}

// `offsets`, if given, gets the place of each cut in the result.
std::string without_cuts(std::string_view source, const std::vector<Cut>& cuts,
                         std::vector<std::size_t>* offsets = nullptr) {
  std::string shown;
  const char* done = source.begin();
  for (const Cut& cut : cuts) {
    shown += with_newlines({done, cut.bytes.begin()});
    if (offsets != nullptr) offsets->push_back(shown.size());
    done = cut.bytes.end();
  }
  return shown + with_newlines({done, source.end()});
}

// Whether the XML would be read as this one raw node again.
bool stays_raw(const std::string& shown, RawPlace place) {
  const auto xml = Xml::parse(shown);
  if (!xml || xml->only_element() == nullptr) return false;
  Fallbacks silent;
  if (place == RawPlace::Block) {
    const Node document = read_unfolded(*xml, silent);
    return is_raw_block(document.children.front());
  }
  const std::vector<Node> inlines = read_inlines(xml->root().children(), false, silent);
  return inlines.size() == 1 && inlines.front().kind == Kind::Macro && inlines.front().text == kRawMacro &&
         inlines.front().attributes.get("source") == shown;
}

// An anchor can be the very reason why a node is raw. It is then shown.
std::vector<Cut> cuts_in(const XmlNode& node, RawPlace place) {
  std::vector<Cut> all = cuts_of(node, true);
  const bool only_attributes = std::ranges::none_of(all, [](const Cut& cut) { return cut.bytes.starts_with('<'); });
  if (place == RawPlace::Code || only_attributes || stays_raw(without_cuts(node.source, all), place)) return all;
  return cuts_of(node, false);
}

// Finds where a place in one text is in an edit of it.
class Places {
 public:
  Places(std::string_view before, std::string_view after) : before_(split(before)), after_(split(after)) {
    std::vector<std::size_t> partners = align(before_.keys, after_.keys);
    for (const Hunk& hunk : hunks_of(partners, before_.keys.size())) {
      const std::size_t replaced = std::min(hunk.before_end - hunk.before_begin, hunk.after_end - hunk.after_begin);
      for (std::size_t at = 0; at < replaced; ++at) partners[hunk.after_begin + at] = hunk.before_begin + at;
    }
    partners_.assign(before_.keys.size(), kUnpaired);
    for (std::size_t at = 0; at < partners.size(); ++at) {
      if (partners[at] != kUnpaired) partners_[partners[at]] = at;
    }
  }

  // A place that opens something goes with the word after it; any other, with the word before.
  [[nodiscard]] std::size_t find(std::size_t offset, bool opens) const {
    if (offset == 0 && !opens) return 0;
    const std::size_t word =
        std::ranges::upper_bound(before_.starts, opens ? offset : offset - 1) - before_.starts.begin() - 1;
    if (word >= partners_.size() || partners_[word] == kUnpaired) return kUnpaired;
    const std::size_t partner = partners_[word];
    if (before_.keys[word] == after_.keys[partner]) return after_.starts[partner] + offset - before_.starts[word];
    return after_.starts[opens ? partner : partner + 1];
  }

 private:
  struct Words {
    std::vector<std::uint64_t> keys;
    std::vector<std::size_t> starts{0};
  };

  static Words split(std::string_view text) {
    Words words;
    for_each_word(text, [&](std::string_view word) {
      words.keys.push_back(hash_text(word));
      words.starts.push_back(words.starts.back() + word.size());
    });
    return words;
  }

  Words before_;
  Words after_;
  std::vector<std::size_t> partners_;
};

std::string put_back(const std::vector<Cut>& cuts, const std::vector<std::size_t>& places, std::string_view edited,
                     bool anchors) {
  std::unordered_set<const XmlNode*> homeless;
  for (std::size_t at = 0; at < cuts.size(); ++at) {
    const XmlNode* anchor = cuts[at].anchor;
    if (anchor == nullptr) continue;
    const bool emptied = !cuts[at].opens && !anchor->inner.empty() && at > 0 && cuts[at - 1].anchor == anchor &&
                         places[at - 1] >= places[at];
    if (!anchors || places[at] == kUnpaired || emptied) homeless.insert(anchor);
  }
  std::string out;
  std::size_t done = 0;
  for (std::size_t at = 0; at < cuts.size(); ++at) {
    if (places[at] == kUnpaired || homeless.contains(cuts[at].anchor)) continue;
    const std::size_t place = std::max(done, places[at]);
    out.append(edited, done, place - done).append(cuts[at].bytes);
    done = place;
  }
  return out.append(edited, done);
}

const XmlNode& raw_node_of(const Xml& xml) { return xml.only_element() != nullptr ? *xml.only_element() : xml.root(); }

bool append_code_text(const XmlNode& body, std::string& text) {
  return std::ranges::all_of(body.children(), [&](const XmlNode& child) {
    if (child.is_text()) text += child.text();
    if (child.name == "br") text += '\n';
    if (child.is_text() || (child.name == "br" && child.child_count == 0)) return true;
    return (child.name == kCommentMarker || (child.name == "span" && child.attributes.empty())) &&
           append_code_text(child, text);
  });
}

}  // namespace

std::string conceal(const XmlNode& node, RawPlace place) { return without_cuts(node.source, cuts_in(node, place)); }

std::string reveal(std::string_view source, std::string_view edited, RawPlace place) {
  const auto xml = Xml::parse(source);
  const std::vector<Cut> cuts = xml ? cuts_in(raw_node_of(*xml), place) : std::vector<Cut>();
  if (cuts.empty()) return std::string(edited);
  std::vector<std::size_t> places;
  const Places moved(without_cuts(source, cuts, &places), edited);
  for (std::size_t at = 0; at < cuts.size(); ++at) {
    const std::size_t found = moved.find(places[at], cuts[at].opens);
    places[at] = found == kUnpaired && cuts[at].anchor != nullptr ? moved.find(places[at], !cuts[at].opens) : found;
  }
  for (const bool anchors : {true, false}) {
    std::string revealed = put_back(cuts, places, edited, anchors);
    if (const auto result = Xml::parse(revealed); result && conceal(raw_node_of(*result), place) == edited)
      return revealed;
  }
  return std::string(edited);
}

bool is_plain_comment(std::string_view xml) {
  return xml.starts_with("<!--") && !xml.starts_with("<!-->") && !xml.starts_with("<!--->") &&
         xml.find("--", 4) + 3 == xml.size() && xml.ends_with("-->") &&
         xml.find_first_of("\r\n") == std::string_view::npos;
}

std::optional<std::string> read_code_text(const XmlNode& body) {
  std::string text;
  if (!append_code_text(body, text)) return std::nullopt;
  if (text.contains('\r')) text = with_newlines(text);
  return text;
}

}  // namespace markproof::confluence
