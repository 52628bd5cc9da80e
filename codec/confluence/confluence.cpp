#include "codec/confluence/confluence.hpp"

namespace markproof::confluence {

Result<std::string> to_markdown(std::string_view storage, Events* events) {
  return export_markdown(TRY(read_value(storage, events)));
}

Result<std::string> to_storage(std::string_view markdown, std::optional<std::string_view> base, Mode mode,
                               Events* events) {
  return TRY(push(markdown, {.base = base, .mode = mode, .force = true}, events)).storage;
}

Result<Merged> merge(std::string_view markdown, std::string_view ancestor, std::string_view base) {
  Pushed pushed = TRY(push(markdown, {.base = base, .ancestor = ancestor, .mode = Mode::Preserving}));
  return Merged{std::move(pushed.storage), std::move(pushed.report.conflicts)};
}

}  // namespace markproof::confluence
