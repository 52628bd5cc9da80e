#include "codec/markdown/syntax/bare_links.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

namespace {

bool is_mailbox_char(char c) { return is_alnum(c) || c == '.' || c == '+' || c == '-' || c == '_'; }

// The length of the scheme that the text ends with as a word of its own, or 0.
std::size_t mail_scheme_length(std::string_view text) {
  for (const std::string_view scheme : {"mailto:", "xmpp:"}) {
    if (!text.ends_with(scheme)) continue;
    if (text.size() == scheme.size() || !is_alnum(text[text.size() - scheme.size() - 1])) return scheme.size();
  }
  return 0;
}

bool is_host_letter(std::string_view text) {
  return !is_continuation(text[0]) && (text[0] == '\v' || class_of(text) == CharClass::Letter);
}

// `rest` starts with the host. As in cmark-gfm, its first and last characters are not looked at.
bool has_linkable_host(std::string_view rest, bool needs_dot) {
  std::size_t dots = 0;
  std::optional<std::size_t> dots_before_underscore;
  for (std::size_t at = 1; at + 1 < rest.size(); ++at) {
    if (rest[at] == '_') {
      dots_before_underscore = dots;
    } else if (rest[at] == '.') {
      ++dots;
    } else if (rest[at] != '-' && !is_host_letter(rest.substr(at))) {
      break;
    }
  }
  return (dots > 0 || !needs_dot) && (!dots_before_underscore || dots >= *dots_before_underscore + 2);
}

// Takes off closing punctuation, parentheses that nothing opened, and what looks like an entity.
std::string_view without_closing_punctuation(std::string_view word) {
  auto unopened = std::ranges::count(word, ')') - std::ranges::count(word, '(');
  while (!(word = without_trailing(word, "?!.,:*_~'\"")).empty()) {
    if (word.back() != ';' && (word.back() != ')' || unopened-- <= 0)) break;
    std::size_t name = word.size() - 1;
    while (word.back() == ';' && name > 1 && is_alpha(word[name - 1])) --name;
    word = word.substr(0, name < word.size() - 1 && word[name - 1] == '&' ? name - 1 : word.size() - 1);
  }
  return word;
}

// GFM allows no underscore in a host's last two labels, but counts full stops after the link as further labels.
bool links_only_before_dots(std::string_view url) {
  if (const std::size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  if (has_any(url, "/:?#")) return false;
  const std::size_t underscore = url.rfind('_');
  return underscore != std::string_view::npos && std::ranges::count(url.substr(underscore), '.') < 2;
}

bool is_plain_before(const Node& link, const Node& previous) {
  if (previous.kind != Kind::Text) return false;
  const std::string_view text = previous.text;
  // A lone space may be written as an entity.
  if (text.ends_with(' ') || text.ends_with('\n')) return text.size() > 1 && !is_space(text[text.size() - 2]);
  const bool www = link.children[0].text.starts_with("www");
  return text.ends_with('(') || (!www && std::string_view("<\"'").contains(text.back()));
}

bool is_plain_after(std::span<const Node> following, bool in_paragraph) {
  if (following.empty()) return true;
  if (following[0].kind != Kind::Text) return false;
  std::string_view text = following[0].text;
  // Punctuation that GFM leaves out of a link and that is never escaped here.
  text = without_leading(text, ".,:?!)\"'");
  if (text.empty()) return following.size() == 1;
  const bool last = text.size() == 1 && following.size() == 1;
  if (text[0] == '\n') return in_paragraph && !last;
  return text[0] == ' ' && !last && !text.starts_with(" \n");
}

}  // namespace

std::optional<EmailMatch> match_email(std::string_view text, std::size_t at) {
  std::size_t begin = at;
  while (begin > 0 && is_mailbox_char(text[begin - 1])) --begin;
  if (begin == at) return std::nullopt;
  const std::size_t scheme = mail_scheme_length(text.substr(0, begin));
  begin -= scheme;
  const bool xmpp = text.substr(begin, scheme) == "xmpp:";
  bool dotted = false;
  std::size_t end = at + 1;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    if (c == '@') return std::nullopt;
    const bool dot = c == '.' && end + 1 < text.size() && is_alnum(text[end + 1]);
    if (!dot && !is_alnum(c) && c != '-' && c != '_' && !(xmpp && c == '/')) break;
    dotted = dotted || dot;
  }
  if (!dotted || !is_alpha(text[end - 1])) return std::nullopt;
  return EmailMatch{begin, end, (scheme == 0 ? "mailto:" : "") + std::string(text.substr(begin, end - begin))};
}

bool needs_email_shield(char before, std::string_view after, bool is_source) {
  std::string address{before, '@'};
  for (; !after.empty(); after.remove_prefix(1)) {
    // Unless it is inside a word, it ends a mark.
    if (is_source && after[0] == '_' && (after.size() == 1 || !is_alnum(after[1]))) break;
    if (is_source && after.size() > 1 && after[0] == '\\' && !is_alnum(after[1])) after.remove_prefix(1);
    if (!is_mailbox_char(after[0])) break;
    address += after[0];
  }
  return match_email(address, 1).has_value();
}

std::string_view match_bare_url(std::string_view text, std::size_t at) {
  std::size_t begin = at;
  if (text[at] == 'w') {
    if ((at > 0 && !CharSet("*_~( \t\n").has(text[at - 1])) || !has_linkable_host(text.substr(at), true)) return "";
  } else {
    while (begin > 0 && is_alpha(text[begin - 1])) --begin;
    const std::string scheme = ascii_lower(text.substr(begin, at - begin));
    const std::string_view host = text.substr(at + 3);
    if (scheme != "http" && scheme != "https" && scheme != "ftp") return "";
    if (host.empty() || !is_host_letter(host) || !has_linkable_host(host, false)) return "";
  }
  return text.substr(begin, at - begin + without_closing_punctuation(span_until(text.substr(at), " \t\n<")).size());
}

bool is_bare_email(const Node& link) {
  const std::string_view url = link.attributes.get("url");
  return url.starts_with("mailto:") || url.starts_with("xmpp:");
}

bool can_stand_bare(std::span<const Node> inlines, std::size_t index, bool in_paragraph) {
  const Node& link = inlines[index];
  if (link.children.size() != 1 || link.children[0].kind != Kind::Text || link.attributes.has("title")) return false;
  const std::string_view text = link.children[0].text;
  const std::string_view url = link.attributes.get("url");
  if (!url.ends_with(text)) return false;
  const std::string_view implied = url.substr(0, url.size() - text.size());
  if (!implied.empty() && implied != (text.contains('@') && is_bare_email(link) ? "mailto:" : "http://")) return false;
  // These could pair with other syntax before the link is seen, or draw an escape into it.
  if (has_any(text, "`$\\]")) return false;
  if (!is_bare_email(link) && links_only_before_dots(url)) return false;
  if (text.ends_with("www") || (text.contains("www.") && is_bare_email(link))) return false;
  return (index == 0 || is_plain_before(link, inlines[index - 1])) &&
         is_plain_after(inlines.subspan(index + 1), in_paragraph);
}

void settle_bare_links(Node& leaf) {
  for (std::size_t index = 0; index < leaf.children.size(); ++index) {
    Node& child = leaf.children[index];
    const bool stays = child.kind == Kind::Link && child.attributes.has("bare") &&
                       can_stand_bare(leaf.children, index, leaf.kind == Kind::Paragraph);
    if (stays) continue;
    for_each_node(child, [](Node& node) {
      if (node.kind == Kind::Link) node.attributes.erase("bare");
    });
  }
}

}  // namespace markproof::markdown
