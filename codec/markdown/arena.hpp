// A bump allocator for cmark-gfm's trees, which live no longer than one parse. It halves the cost of a small parse.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

namespace markproof::markdown {

class Arena {
 public:
  struct Mark {
    std::size_t blocks = 0;
    char* next = nullptr;
  };

  void* allocate(std::size_t size) {
    const std::size_t needed = kHeader + ((size + 7) & ~std::size_t{7});
    if (needed > static_cast<std::size_t>(end_ - next_)) grow(needed);
    std::memcpy(next_, &size, kHeader);
    char* memory = next_ + kHeader;
    next_ += needed;
    return memory;
  }

  void* resize(void* old, std::size_t size) {
    void* memory = allocate(size);
    if (old == nullptr) return memory;
    std::size_t old_size = 0;
    std::memcpy(&old_size, static_cast<char*>(old) - kHeader, kHeader);
    return std::memcpy(memory, old, std::min(old_size, size));
  }

  [[nodiscard]] Mark mark() const { return {blocks_.size(), next_}; }

  // Frees all that was allocated after the mark. The first block is kept for the next parse.
  void release(Mark mark) {
    if (blocks_.empty()) return;
    blocks_.resize(std::max<std::size_t>(mark.blocks, 1));
    next_ = mark.next != nullptr ? mark.next : blocks_.back().memory.get();
    end_ = blocks_.back().memory.get() + blocks_.back().size;
  }

 private:
  static constexpr std::size_t kHeader = sizeof(std::size_t);
  static constexpr std::size_t kBlockBytes = std::size_t{120} << 10;

  struct Block {
    std::unique_ptr<char[]> memory;
    std::size_t size = 0;
  };

  void grow(std::size_t needed) {
    const std::size_t size = std::max(needed, kBlockBytes);
    blocks_.push_back({std::make_unique_for_overwrite<char[]>(size), size});
    next_ = blocks_.back().memory.get();
    end_ = next_ + size;
  }

  std::vector<Block> blocks_;
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace markproof::markdown
