#include "cli/allocator.hpp"

#ifdef MARKPROOF_SANITIZED

void markproof::cli::prefer_huge_pages() {}

#else

#include <mimalloc.h>

#include <cstdlib>
#include <new>

void markproof::cli::prefer_huge_pages() { mi_option_enable(mi_option_large_os_pages); }

// Debian's mimalloc aborts when `new` fails. This one throws, so that running out of memory ends with a message.
// NOLINTNEXTLINE(misc-new-delete-overloads): mimalloc's `delete` frees what its `malloc` gave.
void* operator new(std::size_t size) {
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}

void* operator new[](std::size_t size) { return operator new(size); }

#endif
