#include "jobs/rules/engine/difference.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/clipped.hpp"
#include "base/text.hpp"

namespace markproof {

namespace {

using Json = nlohmann::json;

constexpr std::size_t kShownValueBytes = 200;
constexpr std::size_t kShownTextBytes = 400;

// JavaScript can write a lone surrogate, which the JSON library rejects. Such escapes are compared as plain text.
std::string with_surrogates_as_text(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      const std::string escape = ascii_lower(text.substr(at + 1, 3));
      if (escape >= "ud8" && escape <= "udf") out += '\\';
      out += text[at++];
    }
    if (at < text.size()) out += text[at];
  }
  return out;
}

Json read_value(std::string_view text) {
  Json value = Json::parse(text, nullptr, false);
  if (value.is_discarded()) value = Json::parse(with_surrogates_as_text(text), nullptr, false);
  return value.is_discarded() ? Json(text) : value;
}

std::string_view string_at(const Json& value, std::string_view key) {
  const auto found = value.find(key);
  return found != value.end() && found->is_string() ? found->get_ref<const std::string&>() : std::string_view();
}

// The key that holds a text node's text, or "" for any other value.
std::string text_key_of(const Json& value) {
  if (!value.is_object() || (value.contains("type") && string_at(value, "type") != "text")) return "";
  for (const char* key : {"text", "value", "content"}) {
    if (value.contains(key) && value[key].is_string()) return key;
  }
  return "";
}

// Joins `next` to `last` if both are text with the same marks.
bool join_text(Json& last, const Json& next) {
  const std::string key = text_key_of(last);
  if (key.empty() || text_key_of(next) != key) return false;
  Json alike = next;
  alike[key] = last[key];
  if (alike != last) return false;
  last[key].get_ref<std::string&>() += string_at(next, key);
  return true;
}

// Rewrites one document so that those declared equal become the same.
class Relaxer {
 public:
  explicit Relaxer(const Equality& equality) : equality_(equality) {}

  void relax(Json& value) {
    if (value.is_object()) relax_object(value);
    if (value.is_array()) relax_array(value);
    if (value.is_string() && equality_.line_endings) {
      value = replace_all(replace_all(value.get_ref<std::string&>(), "\r\n", "\n"), "\r", "\n");
    }
  }

 private:
  void relax_object(Json& object) {
    for (const std::string& key : equality_.ignore_keys) object.erase(key);
    for (auto& [key, value] : object.get_ref<Json::object_t&>()) {
      if (value.is_primitive() && !value.is_null() && std::ranges::count(equality_.id_keys, key) > 0) {
        value = fmt::format("#{}", ids_.try_emplace(value, ids_.size() + 1).first->second);
      } else {
        relax(value);
      }
    }
  }

  void relax_array(Json& array) {
    Json kept = Json::array();
    for (Json& item : array) {
      relax(item);
      if (!equality_.merge_text || kept.empty() || !join_text(kept.back(), item)) kept.push_back(std::move(item));
    }
    array = std::move(kept);
  }

  const Equality& equality_;
  std::map<Json, std::size_t> ids_;
};

Json read_relaxed(std::string_view text, const Equality& equality) {
  Json value = read_value(text);
  if (!equality.exact()) Relaxer(equality).relax(value);
  return value;
}

// What a value is as a node of a document, or "" if it is none. Pandoc calls the type "t"; Slate's text has none.
std::string_view type_of(const Json* value) {
  if (value == nullptr || !value->is_object()) return "";
  for (const char* key : {"type", "t"}) {
    if (is_type_name(string_at(*value, key))) return string_at(*value, key);
  }
  return value->contains("text") ? "text" : "";
}

std::string_view how_text_changed(std::string before, std::string after) {
  std::erase_if(before, is_space);
  std::erase_if(after, is_space);
  if (before == after) return "changed in whitespace";
  if (survives_in(after, before)) return "lost characters";
  return survives_in(before, after) ? "gained characters" : "changed";
}

// Descends to the first value that differs. A null pointer is a value that is absent.
class Descent {
 public:
  Descent(const Json& expected, const Json& actual) : expected_(&expected), actual_(&actual) {
    while (step()) {
    }
  }

  [[nodiscard]] Difference difference() const {
    return {path_.empty() ? "the root" : path_, key_, shown(expected_), shown(actual_), signature()};
  }

 private:
  static std::string shown(const Json* value) {
    if (value == nullptr) return "nothing";
    return printable(clipped(value->dump(-1, ' ', false, Json::error_handler_t::replace), kShownValueBytes));
  }

  bool step() {
    if (expected_ == nullptr || actual_ == nullptr || expected_->type() != actual_->type()) return false;
    if (type_of(expected_) != type_of(actual_)) return false;
    if (!type_of(expected_).empty()) owner_ = type_of(expected_);
    return expected_->is_array() ? step_into_array() : expected_->is_object() && step_into_object();
  }

  bool step_into_array() {
    const auto [left, right] =
        std::ranges::mismatch(expected_->get_ref<const Json::array_t&>(), actual_->get_ref<const Json::array_t&>());
    const auto at = static_cast<std::size_t>(left - expected_->get_ref<const Json::array_t&>().begin());
    if (at == expected_->size() && at == actual_->size()) return false;
    path_ += fmt::format("[{}]", at);
    if (shift_.empty()) shift_ = shift_at(*expected_, *actual_, at, "lost");
    if (shift_.empty()) shift_ = shift_at(*actual_, *expected_, at, "added");
    expected_ = at < expected_->size() ? &*left : nullptr;
    actual_ = at < actual_->size() ? &*right : nullptr;
    return true;
  }

  // If one node more in `longer` moved the next one along, that is the difference, whatever now stands in its place.
  static std::string shift_at(const Json& longer, const Json& shorter, std::size_t at, std::string_view verb) {
    if (longer.size() <= shorter.size() || at >= shorter.size() || longer[at + 1] != shorter[at]) return "";
    return type_of(&longer[at]).empty() ? "" : fmt::format("{} is {}", type_of(&longer[at]), verb);
  }

  // A node's own fields come before its children.
  bool step_into_object() {
    const auto member = [](const Json* object, const std::string& key) {
      return object->contains(key) ? &(*object)[key] : nullptr;
    };
    std::set<std::pair<bool, std::string>> differing;
    for (const auto& [one, other] : {std::pair(expected_, actual_), std::pair(actual_, expected_)}) {
      for (const auto& [key, value] : one->get_ref<const Json::object_t&>()) {
        if (!other->contains(key) || (*other)[key] != value) differing.emplace(value.is_array(), key);
      }
    }
    if (differing.empty()) return false;
    key_ = differing.begin()->second;
    path_ += (path_.empty() ? "" : ".") + printable(key_);
    expected_ = member(expected_, key_);
    actual_ = member(actual_, key_);
    return true;
  }

  // A list of children that is absent on one side stands for its first child.
  static std::string_view node_type(const Json* value) {
    return type_of(value != nullptr && value->is_array() && !value->empty() ? &value->front() : value);
  }

  [[nodiscard]] std::string signature() const {
    if (!shift_.empty()) return shift_;
    const std::string_view before = node_type(expected_);
    const std::string_view after = node_type(actual_);
    if (!before.empty() && !after.empty()) return fmt::format("{} became {}", before, after);
    if (!before.empty()) return fmt::format("{} is lost", before);
    if (!after.empty()) return fmt::format("{} is added", after);
    const std::string field = is_type_name(key_) && key_ != owner_ ? fmt::format("{}.{}", owner_, key_) : owner_;
    if (actual_ == nullptr) return field + " is lost";
    if (expected_ == nullptr) return field + " is added";
    if (!expected_->is_string() || !actual_->is_string()) return field + " changed";
    return fmt::format("{} {}", field, how_text_changed(*expected_, *actual_));
  }

  const Json* expected_;
  const Json* actual_;
  std::string path_;
  std::string key_;
  std::string shift_;
  std::string owner_ = "document";  // the type of the nearest node above
};

}  // namespace

bool equal_as_declared(std::string_view expected, std::string_view actual, const Equality& equality) {
  return read_relaxed(expected, equality) == read_relaxed(actual, equality);
}

Difference find_difference(std::string_view expected, std::string_view actual, const Equality& equality) {
  return Descent(read_relaxed(expected, equality), read_relaxed(actual, equality)).difference();
}

bool survives_in(std::string_view part, std::string_view whole) {
  for (const char c : whole) {
    if (part.starts_with(c)) part.remove_prefix(1);
  }
  return part.empty();
}

std::string excerpt(std::string_view text) { return json_quote(clipped(text, kShownTextBytes)); }

bool is_type_name(std::string_view name) {
  return !name.empty() && name.size() <= 40 &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; });
}

}  // namespace markproof
