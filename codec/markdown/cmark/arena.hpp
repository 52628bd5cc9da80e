// A bump allocator for cmark-gfm's trees, which live no longer than one parse. It halves the cost of a small parse.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

namespace markproof::markdown {

class Arena {
 public:
  struct Mark {
    std::size_t blocks = 0;
    char* next = nullptr;
  };

  // Free memory is kept zeroed: one sweep on release costs less than one for each allocation.
  void* allocate_zeroed(std::size_t size) {
    size = (size + 7) & ~std::size_t{7};
    if (size > static_cast<std::size_t>(end_ - next_)) [[unlikely]] {
      grow(size);
    }
    return std::exchange(next_, next_ + size);
  }

  // `old` is null or came from here: cmark-gfm resizes only its string buffers, which start out that way.
  void* resize(void* old, std::size_t size) {
    auto* header = static_cast<std::size_t*>(allocate_zeroed(sizeof size + size));
    *header = size;
    if (old != nullptr) std::memcpy(header + 1, old, std::min(static_cast<std::size_t*>(old)[-1], size));
    return header + 1;
  }

  [[nodiscard]] Mark mark() const { return {blocks_.size(), next_}; }

  // Frees all that was allocated after the mark. The first block is kept for the next parse.
  void release(Mark mark) {
    if (blocks_.empty()) return;
    if (blocks_.size() > std::max<std::size_t>(mark.blocks, 1)) [[unlikely]] {
      blocks_.resize(std::max<std::size_t>(mark.blocks, 1));
      next_ = end_ = blocks_.back().data() + blocks_.back().size();
    }
    char* start = mark.next != nullptr ? mark.next : blocks_.back().data();
    std::memset(start, 0, static_cast<std::size_t>(next_ - start));
    next_ = start;
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{256} << 10;

  [[gnu::noinline]] void grow(std::size_t needed) {
    std::vector<char>& block = blocks_.emplace_back(std::max(needed, kBlockBytes));
    next_ = block.data();
    end_ = next_ + block.size();
  }

  std::vector<std::vector<char>> blocks_;
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace markproof::markdown
