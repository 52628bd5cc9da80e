// Rewrites Markdown from standard input in the codec's canonical spelling.
#include <codec/markdown/markdown.hpp>
#include <iostream>
#include <iterator>

int main() {
  const auto document = markproof::markdown::read(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  if (document) std::cout << markproof::markdown::write(*document);
  if (!document) std::cerr << document.error().message << '\n';
  return document ? 0 : 2;
}
