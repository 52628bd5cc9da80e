// How the program uses mimalloc.
#pragma once

namespace markproof::cli {

// Asks for huge pages beyond the first 32 MB, which makes a large document a tenth faster. Not for a process that
// forks: a child would copy whole pages.
void prefer_huge_pages();

}  // namespace markproof::cli
