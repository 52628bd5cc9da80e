// Uses the library as docs/convert.md and docs/markdown.md have shown it since 0.1.0. It must go on compiling
// unchanged.
#include <iostream>

#include "codec/confluence/confluence.hpp"
#include "codec/convert.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/stream.hpp"

using namespace markproof;

namespace {

constexpr std::string_view kPage = R"(<p local-id="7">one</p><p>two</p>)";

std::string push(std::string_view markdown) {
  const Result<Conversion> pushed = convert(markdown, {.from = Syntax::Markdown, .to = Syntax::Storage, .base = kPage});
  if (!pushed) return pushed.error().message;
  if (!pushed->difference.empty()) return pushed->difference;
  for (const confluence::Event& event : pushed->events) std::cerr << event.line << event.message;
  return pushed->unchanged ? "unchanged" : pushed->output;
}

std::string push_by_steps(std::string_view text) {
  Node edited = confluence::lower(markdown::read(text).value()).value();
  return confluence::write(confluence::reattach(std::move(edited), confluence::read(kPage).value()), Mode::Preserving);
}

std::string stream() {
  using markdown::Slice, markdown::Strictness;
  std::string text;
  Slice preview;
  for (const std::string_view chunk : {"# a", "\n\nb", "c\n"}) {
    text += chunk;
    preview = Slice::parse(text, Strictness::Preview, &preview).value();
  }
  const auto result = Slice::parse(text, Strictness::Strict, &preview);
  const auto blocks = result.value().blocks();
  return std::to_string(blocks.size()) + " " + blocks[1][0].text;
}

}  // namespace

int main() {
  std::cout << push("one\n\ntwo\n") << '\n'
            << push("one!\n\ntwo\n") << '\n'
            << push_by_steps("one!\n\ntwo\n") << '\n'
            << stream() << '\n';
}
