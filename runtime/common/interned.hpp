#pragma once

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <mutex>
#include <set>
#include <span>
#include <utility>

namespace kindred {

// A text, or a list of numbers, that recurs so often that all its holders share one copy. Copies last until the program
// ends. It reads like the value itself.
template <class Value>
class Interned {
 public:
  Interned() = default;
  template <std::convertible_to<Value> Given>
    requires(!std::same_as<std::remove_cvref_t<Given>, Interned>)
  Interned(Given&& given) : value_(only_copy(std::forward<Given>(given))) {}
  Interned(std::initializer_list<typename Value::value_type> parts) : value_(only_copy(parts)) {}

  const Value& operator*() const { return *value_; }
  operator const Value&() const { return *value_; }
  [[nodiscard]] bool empty() const { return value_->empty(); }
  [[nodiscard]] std::size_t size() const { return value_->size(); }
  [[nodiscard]] auto begin() const { return value_->begin(); }
  [[nodiscard]] auto end() const { return value_->end(); }
  auto operator[](std::size_t index) const { return value_->at(index); }

  // The other holders keep what they have.
  void change(const std::invocable<Value&> auto& edit) {
    Value own = *value_;
    edit(own);
    value_ = only_copy(std::move(own));
  }

  friend bool operator==(const Interned& one, const Interned& other) { return *one == *other; }
  friend auto operator<=>(const Interned& one, const Interned& other) { return *one <=> *other; }
  template <class Other>
    requires(!std::same_as<Other, Interned> && std::constructible_from<Value, const Other&>)
  friend bool operator==(const Interned& one, const Other& other) {
    return *one == other;
  }

 private:
  // By bytes, so that 0 and -0 stay apart.
  struct Before {
    bool operator()(const Value& one, const Value& other) const {
      return std::ranges::lexicographical_compare(std::as_bytes(std::span(one)), std::as_bytes(std::span(other)));
    }
  };

  static const Value* only_copy(Value value) {
    if (value.empty()) return &nothing();
    static std::mutex guard;
    static std::set<Value, Before> known;
    const std::scoped_lock lock(guard);
    return &*known.insert(std::move(value)).first;
  }

  static const Value& nothing() {
    static const Value empty;
    return empty;
  }

  const Value* value_ = &nothing();
};

}  // namespace kindred
