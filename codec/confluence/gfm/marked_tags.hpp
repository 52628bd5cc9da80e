// The tags that have a `data-confluence` attribute. It holds a macro's name, or one of the words below.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/confluence/model/macro.hpp"

namespace markproof::confluence {

namespace marks {
inline constexpr std::string_view kMacro = "macro";  // whose name is one of these words, or no plain word
inline constexpr std::string_view kAdf = "adf";
inline constexpr std::string_view kAdfNode = "adf-node";
inline constexpr std::string_view kCallout = "callout";  // in an alert: its parameters
inline constexpr std::string_view kCodeOptions = "code-options";
inline constexpr std::string_view kTitle = "title";
inline constexpr std::string_view kEmoticon = "emoticon";
inline constexpr std::string_view kEmoji = "emoji";
inline constexpr std::string_view kPlaceholder = "placeholder";
inline constexpr std::string_view kXml = "xml";
inline constexpr std::string_view kDate = "date";
inline constexpr std::string_view kLiteral = "literal";  // around what publishing must leave as it is
}  // namespace marks

// On a part of a layout that is not as Confluence makes them, and is to stay so.
inline constexpr std::string_view kLooseKey = "loose";
// At the end of a code fence's info: the language stays, though Confluence is not known to have it.
inline constexpr std::string_view kKeepLanguage = " keep";

// An Element or a Span. The call's name is the mark, and each parameter is a `data-` attribute.
Node marked_tag(Kind kind, std::string_view tag, const Call& call);
Attributes data_attributes(const Attributes& parameters);
// The reverse. It fails on any other attribute.
Result<Call> call_in_tag(const Node& tag);

// A macro's call with its name as a mark; and a mark as the macro that it names.
Call as_mark(Call macro);
Result<Call> as_macro(Call mark);

// The parameter that a macro shows as its text.
std::string_view label_key(std::string_view macro);
// Takes that parameter out of the call, as text to show. One that wrapping lines could change also stays in it.
std::string take_label(Call& call, std::string_view key);
Result<> put_label(Call& call, std::string_view key, const std::vector<Node>& label);

// The text that XML holds, on one line.
std::string text_in_xml(std::string_view xml);
// The word of the alert that shows a container, or "".
std::string_view alert_for(const Node& container);

}  // namespace markproof::confluence
