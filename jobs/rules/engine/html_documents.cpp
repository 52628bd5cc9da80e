#include "jobs/rules/engine/html_documents.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace markproof {

namespace {

std::optional<reference::View> as_html_document(std::string_view json) {
  if (!json.starts_with('"')) return std::nullopt;
  const auto value = nlohmann::json::parse(json, nullptr, false);
  if (!value.is_string()) return std::nullopt;
  const std::string_view html = trim(value.get_ref<const std::string&>());
  if (!html.empty() && !(html.starts_with('<') && html.ends_with('>'))) return std::nullopt;
  return reference::view_of_html(html);
}

}  // namespace

std::optional<std::pair<reference::View, reference::View>> as_html_documents(std::string_view one,
                                                                             std::string_view other) {
  auto first = as_html_document(one);
  auto second = first ? as_html_document(other) : std::nullopt;
  if (!second) return std::nullopt;
  return std::pair(*std::move(first), *std::move(second));
}

}  // namespace markproof
