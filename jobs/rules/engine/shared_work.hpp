// Results that several rules need, each worked out once, by whichever rule asks first.
#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "base/result.hpp"

namespace markproof {

// Holds at most one value of each type.
class SharedWork {
 public:
  // The value, made by `T::make(context)` unless it is there.
  template <typename T, typename Context>
  Result<T*> get(Context& context) {
    if (T* held = find<T>()) return held;
    return &put<T>(TRY(T::make(context)));
  }

  template <typename T>
  T* find() {
    const auto held = values_.find(typeid(T));
    return held == values_.end() ? nullptr : static_cast<T*>(held->second.get());
  }

  template <typename T>
  T& put(T value) {
    return *static_cast<T*>((values_[typeid(T)] = std::make_shared<T>(std::move(value))).get());
  }

 private:
  std::map<std::type_index, std::shared_ptr<void>> values_;
};

}  // namespace markproof
