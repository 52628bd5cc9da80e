// An ordered map whose copies share their nodes: a copy costs nothing, and a change to one costs O(log n).
// It is a treap that copies the shared part of the path to each change.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

namespace markproof::markdown {

template <typename Key, typename Value>
class SharedMap {
 public:
  [[nodiscard]] bool empty() const { return root_ == nullptr; }

  [[nodiscard]] const Value* find(const Key& key) const {
    const Entry* entry = root_.get();
    while (entry != nullptr && entry->key != key) entry = (key < entry->key ? entry->before : entry->after).get();
    return entry != nullptr ? &entry->value : nullptr;
  }

  void set(Key key, Value value) {
    // A fixed sequence of priorities that is random enough to keep the tree shallow.
    priority_ = priority_ * 6364136223846793005U + 1442695040888963407U;
    root_ = with(std::move(root_), std::move(key), std::move(value));
  }

  // Visits the entries from `first` on, in order, while `visit` returns true.
  template <typename Visitor>
  void visit_from(const Key& first, const Visitor& visit) const {
    visit_below(root_.get(), first, visit);
  }

  template <typename Visitor>
  void for_each(const Visitor& visit) const {
    visit_all(root_.get(), visit);
  }

 private:
  struct Entry {
    Key key;
    Value value;
    std::uint64_t priority;
    std::shared_ptr<Entry> before;
    std::shared_ptr<Entry> after;
  };

  // The entry that it returns is shared with no other map, so the caller may change it.
  std::shared_ptr<Entry> with(std::shared_ptr<Entry> entry, Key&& key, Value&& value) const {
    if (entry == nullptr) return std::make_shared<Entry>(std::move(key), std::move(value), priority_);
    if (entry.use_count() > 1) entry = std::make_shared<Entry>(*entry);
    if (key == entry->key) {
      entry->value = std::move(value);
      return entry;
    }
    const auto down = key < entry->key ? &Entry::before : &Entry::after;
    const auto back = key < entry->key ? &Entry::after : &Entry::before;
    auto child = with(std::move((*entry).*down), std::move(key), std::move(value));
    if (child->priority <= entry->priority) {
      (*entry).*down = std::move(child);
      return entry;
    }
    (*entry).*down = std::exchange((*child).*back, entry);
    return child;
  }

  template <typename Visitor>
  static bool visit_below(const Entry* entry, const Key& first, const Visitor& visit) {
    if (entry == nullptr) return true;
    if (!(entry->key < first) && !(visit_below(entry->before.get(), first, visit) && visit(entry->key, entry->value))) {
      return false;
    }
    return visit_below(entry->after.get(), first, visit);
  }

  template <typename Visitor>
  static void visit_all(const Entry* entry, const Visitor& visit) {
    for (; entry != nullptr; entry = entry->after.get()) {
      visit_all(entry->before.get(), visit);
      visit(entry->key, entry->value);
    }
  }

  std::shared_ptr<Entry> root_;
  std::uint64_t priority_ = 0;
};

}  // namespace markproof::markdown
