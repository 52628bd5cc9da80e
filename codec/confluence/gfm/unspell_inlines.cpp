// Reads the spelling of macros, links and emoji within text.
#include <algorithm>

#include "base/text.hpp"
#include "codec/confluence/gfm/unspelling.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/publish/targets.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::confluence {

namespace {

void append_inline(std::vector<Node>& out, Node node) {
  node.kind == Kind::Text ? append_text(out, node.text) : out.push_back(std::move(node));
}

// Text that only shows what an attribute says cannot be edited by itself.
Result<> check_shown(const std::vector<Node>& label, std::string_view shown, std::string_view key) {
  const std::string text = plain_text(label);
  if (text.empty() || without_spaces(text) == without_spaces(std::string(shown))) return {};
  return fail(
      "the text {} only shows what the tag's {} says. Change that, and make the text match it or delete the text",
      json_quote(one_line(text)), key);
}

Result<> check_emoticon_keys(const Call& call) {
  return check_keys(call, {"name", "emoji-shortname", "emoji-fallback", "emoji-id", "local-id"});
}

Result<Node> unspell_emoticon(Call mark, const std::vector<Node>& label) {
  TRY(check_emoticon_keys(mark));
  Attributes& given = mark.parameters;
  if (given.empty()) {
    const std::string_view name = emoticon_with_picture(trim(plain_text(label)));
    if (name.empty())
      return fail("{} is none of Confluence's emoticons; write an emoji without a tag", json_quote(plain_text(label)));
    given.set("name", name);
  } else if (given.has("name")) {
    const std::string_view key = given.has("emoji-shortname") ? "emoji-shortname" : "name";
    TRY(check_shown(label, given.get(key), concat({"data-", key})));
  } else {
    given.set("name", kAnyEmoji);
    TRY(put_label(mark, "emoji-fallback", label));
  }
  return Node{Kind::Macro, std::string(kEmoticon), std::move(given)};
}

Result<Node> unspell_marked_span(Call mark, const std::vector<Node>& label) {
  if (mark.name == marks::kEmoticon) return unspell_emoticon(std::move(mark), label);
  if (mark.name == marks::kXml) {
    TRY(check_keys(mark, {"source"}));
    TRY(check_shown(label, text_in_xml(mark.parameters.get("source")), "data-source"));
    return Node{Kind::Macro, std::string(kRawMacro), std::move(mark.parameters)};
  }
  if (mark.name == marks::kPlaceholder) {
    TRY(check_keys(mark, {"content"}));
    TRY(put_label(mark, "content", label));
    return Node{Kind::Macro, std::string(kPlaceholder), std::move(mark.parameters)};
  }
  if (mark.name == marks::kDate || mark.name == marks::kEmoji) {
    TRY(check_keys(mark, {}));
    const std::string text = one_line(plain_text(label));
    if (mark.name == marks::kDate) return Node{Kind::Span, "time", {{"datetime", text}}};
    if (text.size() < 3 || !text.starts_with(':') || !text.ends_with(':'))
      return fail("an emoji's tag holds its shortcode, such as :tada:");
    return Node{Kind::Emoji, text.substr(1, text.size() - 2)};
  }
  Call call = TRY(as_macro(std::move(mark)));
  const bool stands_in = label.size() == 1 && label.front().kind == Kind::Span && label.front().text == "i";
  TRY(stands_in ? check_shown(label, call.name, kTagMark) : put_label(call, label_key(call.name), label));
  return as_inline_macro(std::move(call));
}

// `<a name="top"></a>` is an anchor.
std::optional<Node> anchor_in(const Node& open, const Node& close) {
  const auto tag = open.kind == Kind::Html && close.kind == Kind::Html && close.text == "</a>"
                       ? markdown::read_tag(open.text)
                       : std::nullopt;
  if (!tag || tag->name != "a" || tag->attributes.size() != 1) return std::nullopt;
  const Attribute& name = *tag->attributes.begin();
  return is_one_of(name.name, {"name", "id"}) ? std::optional(as_inline_macro({"anchor", {{"_", name.value}}}))
                                              : std::nullopt;
}

// A shortcode that the base does not have becomes an emoji that Confluence can show, or stays text.
Node publish_emoji(Node emoji, Unspelling& unspelling) {
  if (unspelling.publishing.base.emoji.contains(emoji.text)) return emoji;
  const std::string shortname = ":" + emoji.text + ":";
  const std::string_view picture = emoji_for(emoji.text);
  if (picture.empty()) {
    unspelling.publishing.raise(EventKind::Emoji, unspelling.others.next(shortname),
                                shortname + " is no emoji that markproof knows, and stays text");
    return {Kind::Text, shortname};
  }
  // The last three have no character of their own, and only borrow one.
  const std::string name(emoticon_with_picture(picture));
  if (!name.empty() && !is_one_of(name, {"red-star", "green-star", kAnyEmoji}))
    return {Kind::Macro, std::string(kEmoticon), {{"name", name}}};
  return {Kind::Macro,
          std::string(kEmoticon),
          {{"name", std::string(kAnyEmoji)}, {"emoji-shortname", shortname}, {"emoji-fallback", std::string(picture)}}};
}

Result<> unspell_url(Node& node, Unspelling& unspelling) {
  const std::string url(node.attributes.get("url"));
  const std::string_view fragment = parameters_in_fragment(url, node.kind != Kind::Link);
  const Precedents& base = unspelling.publishing.base;
  if ((!url.starts_with("confluence-") && fragment.empty()) || url.starts_with(kLiteralUrl) || base.urls.contains(url))
    return {};
  std::optional<Address> address = parse_address(without_marked_keys(url));
  const std::string key = unknown_key(address ? url : concat({";", fragment}));
  const bool has_scheme = url.starts_with("confluence-") && url.find(':') < url.find_first_of("/.#");
  if (!address && has_scheme)
    return refuse_at(unspelling.others.peek(url),
                     fmt::format("{} is no kind of address", url.substr(0, url.find(':') + 1)));
  if (!key.empty() && !base.keys.contains(key))
    return refuse_at(unspelling.others.peek(key + "="),
                     fmt::format("the address {} has the unknown key {}", json_quote(url), json_quote(key)));
  if (!address) return {};
  node.attributes.set("url", without_marked_keys(url));
  if (address->scheme != "image-url") return {};
  address->target.insert(0, kLiteralUrl);
  node.attributes.set("url", to_url(*address));
  return {};
}

// A plain span around all of a link's text says that the link has none. That holds for as long as the text is the name
// of the target; a page or a heading is known by name only after publishing, which compares them.
void note_stand_in(Node& link) {
  const bool stands_in = link.children.size() == 1 &&
                         link.children.front() == Node{Kind::Span, "span", {}, link.children.front().children};
  if (stands_in) link.children.front().attributes.set(kStandIn, "");
}

class InlineUnspeller {
 public:
  explicit InlineUnspeller(Unspelling& unspelling) : unspelling_(unspelling) {}

  Result<> run(std::vector<Node>& inlines) {
    if (std::ranges::all_of(inlines, [](const Node& node) { return node.kind == Kind::Text; })) return {};
    std::vector<Node> out;
    out.reserve(inlines.size());
    for (std::size_t at = 0; at < inlines.size(); ++at) {
      Node& node = inlines[at];
      if (auto anchor = at + 1 < inlines.size() ? anchor_in(node, inlines[at + 1]) : std::nullopt) {
        out.push_back(*std::move(anchor));
        ++at;
      } else if (node.kind == Kind::Span && node.attributes.has(kTagMark)) {
        TRY(add_marked(std::move(node), out));
      } else {
        TRY(unspell_plain(node));
        append_inline(out, std::move(node));
      }
    }
    inlines = std::move(out);
    return {};
  }

 private:
  Result<> add_marked(Node span, std::vector<Node>& out) {
    std::uint32_t line = 0;
    Call mark = TRY(unspelling_.enter(span, line));
    if (mark.name != marks::kLiteral) {
      out.push_back(TRY(at_line(line, unspell_marked_span(std::move(mark), span.children))));
      return {};
    }
    for (Node& node : span.children) {
      if (node.kind == Kind::Link || node.kind == Kind::Image)
        node.attributes.set("url", concat({kLiteralUrl, node.attributes.get("url")}));
    }
    TRY(run(span.children));
    for (Node& node : span.children) append_inline(out, std::move(node));
    return {};
  }

  Result<> unspell_plain(Node& node) {
    if (node.kind == Kind::Emoji) node = publish_emoji(std::move(node), unspelling_);
    if (node.kind == Kind::Span && node.text == "s" && node.attributes.get("style").contains("line-through"))
      node.text = "span";
    if (node.kind == Kind::Macro && node.text == kEmoticon)
      TRY(at_line(unspelling_.others.next(kEmoticon), check_emoticon_keys(call_of(node))));
    if (node.kind == Kind::Link || node.kind == Kind::Image) TRY(unspell_url(node, unspelling_));
    if (node.kind == Kind::Link) note_stand_in(node);
    return node.kind == Kind::Image || node.kind == Kind::ImageReference ? Result<>() : run(node.children);
  }

  Unspelling& unspelling_;
};

}  // namespace

Result<Call> Unspelling::enter(const Node& tag, std::uint32_t& line) {
  line = tags.next(kTagMark);
  return at_line(line, call_in_tag(tag));
}

Result<> check_keys(const Call& call, std::initializer_list<std::string_view> keys) {
  for (const auto& [key, value] : call.parameters) {
    if (!is_one_of(key, keys)) return fail("{} has the unknown key {}", call.name, json_quote(key));
  }
  return {};
}

Result<> unspell_inlines(std::vector<Node>& inlines, Unspelling& unspelling) {
  return InlineUnspeller(unspelling).run(inlines);
}

}  // namespace markproof::confluence
