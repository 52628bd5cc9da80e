// Any line from an external codec is refused or read; a document that is read survives being sent back.
#include "base/text.hpp"
#include "codec/external/protocol.hpp"
#include "support/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace markproof;
  const std::string_view line = fuzz_text(data, size);
  if (!external::is_message(line)) return 0;
  if (const auto hello = external::parse_hello(line); hello && !hello->capabilities.external) abort_on("not external");
  const auto reply = external::parse_reply(line);
  if (!reply) return 0;
  if (reply->fault && !check_utf8(reply->fault->message)) abort_on("a fault's message is not UTF-8");
  if (!reply->document) return 0;
  std::string echo = "{\"document\":";
  external::append_document(echo, *reply->document);
  const auto again = external::parse_reply(echo + "}");
  if (!again || !again->document || !again->document->equals(*reply->document)) abort_on("it changed: " + echo);
  return 0;
}
