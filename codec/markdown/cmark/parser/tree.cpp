#include "codec/markdown/cmark/parser/tree.hpp"

#include "codec/markdown/cmark/parser/annotation.hpp"

namespace markproof::markdown {

CmarkNode CmarkNode::first_child() const { return node_->first_child; }
CmarkNode CmarkNode::last_child() const { return node_->last_child; }
CmarkNode CmarkNode::previous() const { return node_->prev; }
CmarkNode CmarkNode::next() const { return node_->next; }
Role CmarkNode::role() const { return annotation_of(node_).role; }

Kind CmarkNode::kind() const {
  if (node_->type == CMARK_NODE_TEXT) return Kind::Text;
  if (node_->user_data != nullptr && annotation_of(node_).kind) return *annotation_of(node_).kind;
  switch (node_->type) {
    case CMARK_NODE_DOCUMENT: return Kind::Document;
    case CMARK_NODE_BLOCK_QUOTE: return Kind::Quote;
    case CMARK_NODE_LIST: return Kind::List;
    case CMARK_NODE_ITEM: return Kind::Item;
    case CMARK_NODE_CODE_BLOCK: return Kind::CodeBlock;
    case CMARK_NODE_HTML_BLOCK: return Kind::HtmlBlock;
    case CMARK_NODE_PARAGRAPH: return Kind::Paragraph;
    case CMARK_NODE_HEADING: return Kind::Heading;
    case CMARK_NODE_THEMATIC_BREAK: return Kind::ThematicBreak;
    case CMARK_NODE_FOOTNOTE_DEFINITION: return Kind::FootnoteDefinition;
    case CMARK_NODE_SOFTBREAK: return Kind::Text;
    case CMARK_NODE_LINEBREAK: return Kind::Break;
    case CMARK_NODE_CODE: return Kind::Code;
    case CMARK_NODE_HTML_INLINE: return Kind::Html;
    case CMARK_NODE_EMPH: return Kind::Emphasis;
    case CMARK_NODE_STRONG: return Kind::Strong;
    case CMARK_NODE_LINK: return view(node_->as.link.url) == kReferenceUrl ? Kind::LinkReference : Kind::Link;
    case CMARK_NODE_IMAGE: return view(node_->as.link.url) == kReferenceUrl ? Kind::ImageReference : Kind::Image;
    default: return Kind::Strikethrough;  // its type is numbered at run time
  }
}

std::string_view CmarkNode::text() const {
  if (node_->type == CMARK_NODE_TEXT) return view(node_->as.literal);
  if (!annotation_of(node_).text.empty()) return annotation_of(node_).text;
  switch (node_->type) {
    case CMARK_NODE_PARAGRAPH:
    case CMARK_NODE_HEADING:
    case CMARK_NODE_CUSTOM_BLOCK: return view(node_->content);
    case CMARK_NODE_CODE_BLOCK: return view(node_->as.code.literal);
    case CMARK_NODE_SOFTBREAK: return "\n";
    case CMARK_NODE_LINK:
    case CMARK_NODE_IMAGE: return view(node_->as.link.title);
    default: return view(node_->as.literal);
  }
}

void CmarkNode::copy_attributes(Attributes& attributes) const {
  const auto& as = node_->as;
  if (node_->type == CMARK_NODE_HEADING) {
    attributes.set("level", std::to_string(as.heading.level));
  } else if (node_->type == CMARK_NODE_LIST) {
    if (as.list.list_type == CMARK_ORDERED_LIST) attributes.set("start", std::to_string(as.list.start));
  } else if (node_->type == CMARK_NODE_CODE_BLOCK) {
    if (as.code.info.len > 0) attributes.set("info", view(as.code.info));
  } else if (kind() == Kind::Link || kind() == Kind::Image || kind() == Kind::Definition) {
    attributes.set("url", view(as.link.url));
    if (as.link.title.len > 0) attributes.set("title", view(as.link.title));
  }
}

// The parser counts one line ahead (start_blocks).
std::size_t CmarkNode::line() const { return static_cast<std::size_t>(node_->start_line) - 1; }

// A setext underline or a definition's end moves start_line, but opens nothing: end_line is then behind.
bool CmarkNode::opens_on(std::size_t number) const { return line() == number && node_->end_line >= node_->start_line; }

bool CmarkNode::last_line_is_blank() const { return (node_->flags & CMARK_NODE__LAST_LINE_BLANK) != 0; }

}  // namespace markproof::markdown
