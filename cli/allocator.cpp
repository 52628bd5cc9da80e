// Debian's mimalloc aborts when `new` fails. This one throws, so that running out of memory ends with a message.
#ifndef MARKPROOF_SANITIZED

#include <cstdlib>
#include <new>

// NOLINTNEXTLINE(misc-new-delete-overloads): mimalloc's `delete` frees what its `malloc` gave.
void* operator new(std::size_t size) {
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}

void* operator new[](std::size_t size) { return operator new(size); }

#endif
