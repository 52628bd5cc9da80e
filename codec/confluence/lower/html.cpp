#include "codec/confluence/lower/html.hpp"

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

void skip_space(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
}

// HTML has no letter case in names, but Confluence's own have.
std::string take_html_name(std::string_view& text) {
  const std::string_view name = take_until(text, " \t\r\n/<>=\"'");
  return name.contains(':') ? std::string(name) : ascii_lower(name);
}

bool is_void_tag(std::string_view name) {
  return is_one_of(
      name, {"br", "hr", "img", "col", "area", "base", "embed", "input", "link", "meta", "source", "track", "wbr"});
}

bool is_known_tag(std::string_view name) { return is_void_tag(name) || flow_of({.name = name}) != Flow::Floating; }

}  // namespace

struct HtmlTidier::Tag {
  std::string name;
  Attributes attributes;
  bool closing = false;
  bool empty = false;

  // Takes the tag that the text starts with; false if it starts with none.
  bool take(std::string_view& text) {
    closing = text.starts_with("</");
    text.remove_prefix(closing ? 2 : 1);
    name = take_html_name(text);
    if (!is_xml_name(name)) return false;
    for (skip_space(text); !text.starts_with('>'); skip_space(text)) {
      empty = text.starts_with('/');
      if (empty) text.remove_prefix(1);
      if (!empty && !take_attribute(text)) return false;
    }
    text.remove_prefix(1);
    return true;
  }

  bool take_attribute(std::string_view& text) {
    const std::string key = take_html_name(text);
    if (key.empty() || attributes.size() == kMaxAttributes) return false;
    std::string_view raw;
    if (skip_space(text); text.starts_with('=')) {
      text.remove_prefix(1);
      skip_space(text);
      const std::string_view quote = text.starts_with('"') ? "\"" : text.starts_with('\'') ? "'" : "";
      text.remove_prefix(quote.size());
      raw = take_until(text, quote.empty() ? " \t\r\n<>" : quote);
      if (text.empty()) return false;
      text.remove_prefix(quote.size());
    }
    if (is_xml_name(key) && !attributes.has(key)) attributes.set(key, XmlAttribute{.raw = raw}.value());
    return true;
  }
};

HtmlTidier::HtmlTidier(const std::vector<Node>& siblings) {
  for (const Node& node : siblings) {
    if (node.kind != Kind::Html && node.kind != Kind::HtmlBlock) continue;
    std::string_view rest = node.text;
    for (std::size_t at = 0; (at = rest.find("</")) != std::string_view::npos;) {
      rest.remove_prefix(at + 2);
      closed_names_.insert(take_html_name(rest));
    }
  }
}

void HtmlTidier::add_html(std::string_view html) {
  missing_.clear();
  while (!html.empty()) {
    append_xml_text(out_, take_until(html, "<&"));
    if (html.empty()) return;
    std::string character;
    const std::size_t length = html.front() == '&' ? decode_reference(html, character) : add_markup(html);
    append_xml_text(out_, length > 0 ? character : html.substr(0, 1));
    html.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

// The length of the markup that was taken, or 0 if the `<` is text.
std::size_t HtmlTidier::add_markup(std::string_view html) {
  if (html.starts_with("<!--")) return add_delimited(html, "-->");
  if (html.starts_with("<![CDATA[")) return add_delimited(html, "]]>");
  if (html.starts_with("<?")) return add_delimited(html, "?>");
  std::string_view rest = html;
  Tag tag;
  return tag.take(rest) && add_tag(tag) ? html.size() - rest.size() : 0;
}

std::size_t HtmlTidier::add_delimited(std::string_view html, std::string_view closer) {
  const std::size_t end = missing_.contains(closer) ? std::string_view::npos : html.find(closer, 2);
  if (end == std::string_view::npos) {
    missing_.insert(closer);
    return 0;
  }
  std::string whole(html.substr(0, end + closer.size()));
  if (closer == "-->" && !Xml::parse(whole)) {
    const std::string_view comment = html.substr(4, std::max<std::size_t>(end, 4) - 4);
    whole = "<!--" + replace_all(replace_all(comment, "--", "- -"), "--", "- -") + " -->";
  }
  const auto xml = Xml::parse(whole);
  out_ += xml && xml->root().child_count == 1 ? whole : xml_text(whole);
  return end + closer.size();
}

// An unknown tag that is never closed, as in `List<String>`, was meant as text.
bool HtmlTidier::add_tag(const Tag& tag) {
  if (tag.closing) {
    const auto found = std::find(open_.rbegin(), open_.rend(), tag.name);
    if (found == open_.rend()) return is_known_tag(tag.name);
    close_down_to(open_.rend() - found - 1);
    return true;
  }
  if (!tag.empty && !is_known_tag(tag.name) && !closed_names_.contains(tag.name)) return false;
  close_implied_by(tag.name);
  out_ += tag.name == "details" ? fmt::format("<div {}=\"\"", kDetailsMark) : "<" + tag.name;
  for (const auto& [name, value] : tag.attributes) {
    const bool aligns = name == "align" && !tag.attributes.has("style") &&
                        (heading_level(tag.name) > 0 || is_one_of(tag.name, {"p", "td", "th"}));
    if (aligns) append_xml_attribute(out_, "style", concat({"text-align: ", ascii_lower(value), ";"}));
    if (!aligns && name != kDetailsMark) append_xml_attribute(out_, name, value);
  }
  // Past the limit the result is refused anyway, and the stack that each end tag searches stays short.
  const bool empty = tag.empty || is_void_tag(tag.name) || open_.size() > kMaxXmlDepth;
  out_ += empty ? " />" : ">";
  if (!empty) open_.push_back(tag.name);
  return true;
}

// HTML lets the end tags of paragraphs, items, cells and rows be left out.
void HtmlTidier::close_implied_by(std::string_view name) {
  const auto close_if = [&](bool implied, std::initializer_list<std::string_view> names) {
    if (implied && !open_.empty() && is_one_of(open_.back(), names)) close_down_to(open_.size() - 1);
  };
  const bool section = is_one_of(name, {"thead", "tbody", "tfoot"});
  close_if(flow_of({.name = name}) == Flow::Solid, {"p"});
  close_if(name == "li", {"li"});
  close_if(name == "dt" || name == "dd", {"dt", "dd"});
  close_if(section || is_one_of(name, {"td", "th", "tr"}), {"td", "th"});
  close_if(section || name == "tr", {"tr"});
  close_if(section, {"thead", "tbody", "tfoot"});
}

void HtmlTidier::close_down_to(std::size_t depth) {
  for (; open_.size() > depth; open_.pop_back())
    out_ += fmt::format("</{}>", open_.back() == "details" ? "div" : open_.back());
}

std::string HtmlTidier::finish() {
  close_down_to(0);
  return std::exchange(out_, {});
}

}  // namespace markproof::confluence
