#include "codec/confluence/push/push.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/gfm/gfm.hpp"
#include "codec/confluence/gfm/record.hpp"
#include "codec/confluence/lower/lowering.hpp"
#include "codec/confluence/merge/merge.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/steps.hpp"
#include "codec/confluence/model/styles.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/publish/targets.hpp"
#include "codec/confluence/push/catch_up.hpp"
#include "codec/confluence/push/guards.hpp"
#include "codec/confluence/read/fragments.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

Result<Node> publish(Node document, Publishing& publishing) {
  TRY(unspell(document, publishing));
  document = TRY(lower_model(std::move(document), publishing.events));
  if (publish_targets(document, publishing)) normalise_layout(document);
  TRY(publish_layout(document, publishing));
  return document;
}

Result<Node> page_in(std::string_view markdown, bool recorded, const Node* base, const Site& site, Events* events) {
  // Only events need the lines that preserving mode gives.
  Node document = TRY(markdown::read(markdown, events != nullptr ? Mode::Preserving : Mode::Normalising));
  // Lowering would refuse it too, but knows only the line of its block, and never sees a NUL.
  if (const std::size_t at = find_forbidden_character(markdown); at != std::string_view::npos) {
    const Place place = place_of(markdown, at);
    return fail("line {}, column {}: storage cannot hold the character {}", place.line, place.column,
                character_name(markdown.substr(at)));
  }
  const Precedents precedents = base != nullptr ? Precedents(*base) : Precedents();
  Publishing publishing{.source = markdown, .site = site, .base = precedents, .recorded = recorded, .events = events};
  return publish(std::move(document), publishing);
}

// Markdown without a record may be an export of version 0.1.0, which showed no styles.
Result<Node> read_as_known(std::string_view storage, bool recorded) {
  return recorded ? read(storage) : read_without_styles(storage);
}

// Reattaches the result's document to the base, if there is one, and writes it.
void write_onto(std::optional<Node> base, const PushOptions& options, Pushed& result, Events* events) {
  Node& document = result.document;
  if (base)
    document = reattach(std::move(document), *std::move(base), events != nullptr ? &result.report.changes : nullptr);
  // Styles that the document did not show stay on the page, and will show when that is read.
  const bool styled = involves_styles(document);
  if (styled) {
    unfold_tables(document);
    hide_styles(document);
  }
  result.storage = write(document, options.mode);
  if (styled) {
    show_styles(document);
    fold_tables(document);
    normalise_layout(document);
  }
  if (options.base && events != nullptr)
    std::ranges::move(compare_comments(*options.base, result.storage), std::back_inserter(*events));
}

std::string version_as_markdown(std::vector<Node> blocks) {
  Node document{.children = std::move(blocks)};
  // An item, a row or a cell is shown in a list or a table of its own.
  const auto enclose = [&](Kind kind, std::string tag) {
    document.children = {{kind, std::move(tag), {}, std::exchange(document.children, {})}};
  };
  if (document.children.empty()) return {};
  if (document.children.front().kind == Kind::Item) enclose(Kind::List, "");
  if (is_cell_element(document.children.front())) enclose(Kind::Element, "tr");
  if (is_element(document.children.front(), "tr")) enclose(Kind::Element, "table");
  fold_tables(document);
  return markdown::write(spell(std::move(document), {}));
}

class Push {
 public:
  Push(std::string_view markdown, const PushOptions& options, Events* events)
      : markdown_(markdown), options_(options), events_(events) {}

  Result<Pushed> run() && {
    record_ = TRY(in_source(find_record(markdown_)));
    if (options_.base) TRY(read_pages());
    TRY(in_source(read_edit()));
    if (ancestor_) TRY(in_source(merge_with_base()));
    if (!result_.report.conflicts.empty()) return std::move(result_);
    result_.report.unchecked = base_ && !record_ && !options_.ancestor;
    write_onto(std::move(base_), options_, result_, events_);
    if (result_.report.merged) {
      result_.report.markdown = TRY(in_source(caught_up()));
    } else if (record_ && options_.base) {
      note_in_record();
    }
    return std::move(result_);
  }

 private:
  template <typename T>
  [[nodiscard]] Result<T> in_source(Result<T> result) const {
    return in_file(options_.names.source, std::move(result));
  }

  // Leaves an ancestor only if there is something to merge.
  Result<> read_pages() {
    base_ = TRY(in_file(options_.names.base, read_as_known(*options_.base, record_.has_value()), kInBasePage));
    if (record_ || options_.ancestor)
      base_version_ = fingerprint_of(record_ ? *base_ : TRY(read_value(*options_.base)));
    if (record_ && record_->record.knows(base_version_)) return {};
    if (options_.ancestor)
      ancestor_ = TRY(in_file(options_.names.ancestor, read_as_known(*options_.ancestor, record_.has_value()),
                              "in the ancestor, "));
    if (ancestor_ && !record_ && *ancestor_ == *base_) ancestor_.reset();
    if (!record_ || options_.force || (ancestor_ && record_->record.knows(fingerprint_of(*ancestor_)))) return {};
    return in_source<void>(fail("{}", ancestor_
                                          ? "the Markdown was exported neither from the base page nor from the "
                                            "ancestor. To merge with this ancestor all the same, push with --force"
                                          : "the base page is not the one that the Markdown was exported from: it has "
                                            "been edited since, or is another page. "
                                            "To merge, name the page as it was exported with --ancestor. To replace "
                                            "what it says now, push with --force"));
  }

  Result<> read_edit() {
    const Node* known = ancestor_ ? &*ancestor_ : base_ ? &*base_ : nullptr;
    if (!options_.force) TRY(check_for_conflict_markers(markdown_, known));
    result_.document = TRY(page_in(markdown_, record_.has_value(), known, options_.site, events_));
    if (options_.force || known == nullptr || result_.document == *known) return {};
    if (result_.document.children.empty())
      return fail("the Markdown is empty, so the push would delete the whole page. To do that, push with --force");
    if (record_) return {};
    if (ancestor_ && !check_belongs_to(*base_, *ancestor_))
      return fail(
          "the base page does not seem to be a later version of the ancestor. To merge all the same, push with "
          "--force");
    return check_belongs_to(result_.document, *known);
  }

  Result<> merge_with_base() {
    std::vector<Clash> clashes;
    ours_ = result_.document;
    Node merged = merge_documents(*std::move(ancestor_), std::move(result_.document), *base_, clashes);
    for (Clash& clash : clashes)
      result_.report.conflicts.push_back(
          {version_as_markdown(std::move(clash.ours)), version_as_markdown(std::move(clash.theirs))});
    result_.document = TRY(lower_model(std::move(merged)));
    result_.report.merged = clashes.empty();
    return {};
  }

  void note_in_record() {
    if (result_.storage == *options_.base && record_->record.knows(base_version_)) return;
    Record record = record_->record;
    const std::uint64_t version = fingerprint_of(result_.document);
    if (version == base_version_ && record.knows(version)) return;
    // A forced push does not make the Markdown contain the base.
    record.note_push(record.knows(base_version_) ? base_version_ : record.from, version);
    const std::string text = write_record(record);
    if (text != record_->text)
      result_.report.markdown =
          std::string(markdown_).replace(record_->text.data() - markdown_.data(), record_->text.size(), text);
  }

  // If the blocks that are kept do not add up to the page, the whole export takes their place.
  [[nodiscard]] Result<std::string> caught_up() const {
    Record record = record_ ? record_->record : Record{.page = options_.site.page, .title = options_.site.title};
    record.note_push(base_version_, fingerprint_of(result_.document));
    Site site = options_.site;
    site.page = record.page;
    const std::string after = export_markdown(result_.document, site);
    std::string text = TRY(catch_up(markdown_, export_markdown(ours_, site), after, write_record(record)));
    const Result<Node> again = page_in(text, true, &result_.document, options_.site, nullptr);
    if (again && *again == result_.document) return text;
    return catch_up(markdown_, markdown_, after, write_record(record));
  }

  std::string_view markdown_;
  const PushOptions& options_;
  Events* events_;
  std::optional<FoundRecord> record_;
  std::optional<Node> base_;
  std::uint64_t base_version_ = 0;
  std::optional<Node> ancestor_;
  Node ours_;  // before the merge
  Pushed result_;
};

// `title: ...` at the top level of YAML, or `title = ...` of TOML.
std::string title_in(std::string_view front_matter) {
  const std::string lines = concat({"\n", front_matter});
  const std::size_t at = std::min({lines.find("\ntitle:"), lines.find("\ntitle ="), lines.find("\ntitle=")});
  if (at == std::string::npos) return {};
  const std::string_view rest = std::string_view(lines).substr(lines.find_first_of(":=", at) + 1);
  const std::string_view value = trim(rest.substr(0, rest.find('\n')));
  const bool quoted =
      value.size() > 1 && (value.front() == '"' || value.front() == '\'') && value.back() == value.front();
  return std::string(quoted ? value.substr(1, value.size() - 2) : value);
}

}  // namespace

std::string export_markdown(Node page, const Site& site) {
  const std::string record = write_record({.from = fingerprint_of(page), .page = site.page, .title = site.title});
  Node document = spell(std::move(page), site);
  document.children.insert(document.children.begin(), {Kind::HtmlBlock, record});
  return markdown::write(document);
}

Result<Node> lower(Node document, Events* events) {
  const auto is_record = [](const Node& block) {
    return block.kind == Kind::HtmlBlock && spelling_of(block) == nullptr && block.text.starts_with(kRecordStart);
  };
  if (std::ranges::none_of(document.children, is_record)) return lower_model(std::move(document), events);
  const Site site;
  const Precedents none;
  Publishing publishing{.site = site, .base = none, .recorded = true, .events = events};
  return publish(std::move(document), publishing);
}

Result<Node> read_markdown(std::string_view markdown, Events* events, const Site& site) {
  return page_in(markdown, TRY(find_record(markdown)).has_value(), nullptr, site, events);
}

Result<Pushed> push(std::string_view markdown, const PushOptions& options, Events* events) {
  return Push(markdown, options, events).run();
}

Result<Pushed> push_document(Node document, const PushOptions& options, Events* events) {
  std::optional<Node> base;
  if (options.base) base = TRY(in_file(options.names.base, read(*options.base), kInBasePage));
  Pushed result{.document = std::move(document)};
  write_onto(std::move(base), options, result, events);
  return result;
}

bool holds_edits(std::string_view markdown, std::string_view storage, const Site& site) {
  const auto record = find_record(markdown);
  if (!record) return true;
  const Result<Node> page = read_as_known(storage, record->has_value());
  Events events;
  const Result<Node> document = page_in(markdown, record->has_value(), page ? &*page : nullptr, site, &events);
  if (!document) return true;
  // No export has these, and the page would not give them back.
  const auto is_handwritten = [](const Event& event) {
    return event.kind == EventKind::FrontMatter || event.kind == EventKind::Definition ||
           event.kind == EventKind::Footnote || event.kind == EventKind::Math;
  };
  if (std::ranges::any_of(events, is_handwritten)) return true;
  if ((page && *page == *document) || trim(markdown).empty()) return false;
  return !record->has_value() || fingerprint_of(*document) != (*record)->record.from;
}

LinkedPage describe_markdown(std::string_view markdown, std::string_view stem) {
  const Result<Node> document = read_markdown(markdown);
  LinkedPage page{.anchors = document ? anchors_of(*document) : Anchors()};
  if (const auto found = find_record(markdown).value_or(std::nullopt)) {
    const Record& record = found->record;
    page.title = !record.title.empty() ? record.title : record.page.substr(record.page.rfind('/') + 1);
  } else {
    const Node written = markdown::read(markdown).value_or(Node());
    for (const Node& block : written.children) {
      if (block.kind == Kind::FrontMatter) page.title = title_in(block.text);
      if (page.title.empty() && block.kind == Kind::Heading && block.attributes.get("level") == "1")
        page.title = one_line(plain_text(block.children));
      if (!page.title.empty()) break;
    }
  }
  if (page.title.empty()) page.title = stem;
  return page;
}

}  // namespace markproof::confluence
