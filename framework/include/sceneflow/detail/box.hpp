#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/type_id.hpp>

namespace sceneflow::detail {

/// A value of any type, or nothing. A copyable one of up to 32 bytes is stored inline. Any other
/// goes to the heap, where copies of the box share it.
class Box {
  static constexpr std::size_t capacity = 32;

 public:
  Box() noexcept {}  // not defaulted: `Box{}` must not clear the storage

  template <class T, class... Arguments>
  explicit Box(std::in_place_type_t<T> /*type*/, Arguments&&... arguments) : kind_(&kind_of<T>) {
    if constexpr (fits<T>) {
      ::new (static_cast<void*>(storage_)) T(std::forward<Arguments>(arguments)...);
    } else {
      auto* made = new Sharing<T>(std::in_place, std::forward<Arguments>(arguments)...);
      ::new (static_cast<void*>(storage_)) Shared{std::addressof(made->value), made};
    }
  }

  /// Refers to a value that outlives the box and all its copies.
  template <class T>
  static Box borrow(T& value) noexcept {
    static_assert(!fits<T>);
    Box box;
    box.kind_ = &kind_of<T>;
    ::new (static_cast<void*>(box.storage_)) Shared{&value, nullptr};
    return box;
  }

  Box(const Box& other) : kind_(other.kind_) {
    if (kind_ == nullptr) return;
    if (kind_->manage == nullptr) {
      std::memcpy(storage_, other.storage_, capacity);
    } else {
      kind_->manage(Operation::copy, storage_, const_cast<std::byte*>(other.storage_));
    }
  }

  Box(Box&& other) noexcept { take(other); }

  Box& operator=(const Box& other) { return *this = Box{other}; }
  Box& operator=(Box&& other) noexcept {
    if (is_worth_moving()) [[unlikely]] {
      return replace(other);
    }
    if (this != &other) take(other);
    return *this;
  }

  ~Box() { clear(); }

  [[nodiscard]] bool empty() const noexcept { return kind_ == nullptr; }

  /// Null unless the box holds a `T`.
  template <class T>
  [[nodiscard]] T* get() const noexcept {
    if (kind_ == nullptr || kind_->type != type_id<std::remove_cv_t<T>>) return nullptr;
    return static_cast<T*>(address());
  }

  /// Gives the value if it is a `T`. It is copied if it can be, unless `is_own` and no other box
  /// shares it. What is left in the box must not be used again.
  template <class T>
  [[nodiscard]] std::optional<T> extract(bool is_own) const {
    T* value = get<T>();
    if (value == nullptr) return std::nullopt;
    Owners* owners = kind_->shared ? reinterpret_cast<const Shared*>(storage_)->owners : nullptr;
    if constexpr (std::is_copy_constructible_v<T>) {
      if (!is_own || (kind_->shared && (owners == nullptr || owners->count != 1))) {
        return std::as_const(*value);
      }
    } else if (std::exchange(owners->is_taken, true)) {
      return std::nullopt;
    }
    return std::move(*value);
  }

  /// Whether to move it is better than to copy it.
  [[nodiscard]] bool is_worth_moving() const noexcept {
    return kind_ != nullptr && kind_->manage != nullptr;
  }
  template <class T>
  static constexpr bool is_worth_moving_with =
      !std::is_trivially_copyable_v<T> || sizeof(T) > capacity;

  /// The value's type and place. The box must not be empty.
  [[nodiscard]] const TypeId& type() const noexcept { return kind_->type; }
  [[nodiscard]] void* address() const noexcept {
    void* storage = const_cast<std::byte*>(storage_);
    return kind_->shared ? static_cast<Shared*>(storage)->value : storage;
  }

 private:
  struct Owners {
    std::atomic<std::size_t> count{1};
    bool is_taken = false;  // the value has been moved from

    /// True for the last owner. A sole one needs no atomic write.
    bool drop() noexcept { return count == 1 || count.fetch_sub(1) == 1; }
  };

  template <class T>
  struct Sharing : Owners {
    template <class... Arguments>
    explicit Sharing(std::in_place_t /*tag*/, Arguments&&... arguments)
        : value(std::forward<Arguments>(arguments)...) {}

    T value;
  };

  /// Unlike a `shared_ptr`, this moves with its bytes, as a fault does several times on its route.
  struct Shared {
    void* value;
    Owners* owners;  // null if it is borrowed
  };

  enum class Operation : unsigned char { copy, relocate, destroy };

  struct Kind {
    TypeId type;
    void (*manage)(Operation, void* to, void* from);  // null where copying the bytes is enough
    bool shared;
    bool moves_as_bytes;
  };

  template <class T>
  static constexpr bool fits =
      sizeof(T) <= capacity && alignof(T) <= alignof(double) &&  // NOLINT(bugprone-sizeof-*)
      std::is_copy_constructible_v<T> && std::is_nothrow_move_constructible_v<T>;

  template <class T>
  static void manage(Operation operation, void* to, void* from) {
    T& source = *static_cast<T*>(from);
    if (operation == Operation::copy) {
      ::new (to) T(std::as_const(source));
      return;
    }
    if (operation == Operation::relocate) ::new (to) T(std::move(source));
    source.~T();  // NOLINT(bugprone-use-after-move)
  }

  template <class T>
  static void manage_shared(Operation operation, void* to, void* from) {
    const Shared source = *static_cast<Shared*>(from);
    if (operation == Operation::copy) {
      ::new (to) Shared{source};
      if (source.owners != nullptr) ++source.owners->count;
    } else if (source.owners != nullptr && source.owners->drop()) {
      delete static_cast<Sharing<T>*>(source.owners);
    }
  }

  template <class T>
  static constexpr Kind describe() {
    if constexpr (!fits<T>) {
      return {type_id<T>, &manage_shared<T>, true, true};
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      return {type_id<T>, nullptr, false, true};
    } else {
      return {type_id<T>, &manage<T>, false, false};
    }
  }

  template <class T>
  static constexpr Kind kind_of = describe<T>();

  void take(Box& other) noexcept {
    kind_ = std::exchange(other.kind_, nullptr);
    if (kind_ == nullptr) return;
    if (kind_->moves_as_bytes) {
      std::memcpy(storage_, other.storage_, capacity);
    } else {
      kind_->manage(Operation::relocate, storage_, other.storage_);
    }
  }

  /// The old value may own the new one, so that is moved out first.
  Box& replace(Box& other) noexcept {
    Box moved{std::move(other)};
    clear();
    take(moved);
    return *this;
  }

  void clear() noexcept {
    if (kind_ != nullptr && kind_->manage != nullptr) {
      kind_->manage(Operation::destroy, nullptr, storage_);
    }
  }

  const Kind* kind_ = nullptr;
  alignas(double) std::byte storage_[capacity];
};

/// How a user's value is kept. A C string becomes a `std::string`, since its text may not last.
template <class T>
using Kept = std::conditional_t<std::is_same_v<std::decay_t<T>, const char*> ||
                                    std::is_same_v<std::decay_t<T>, char*>,
                                std::string, std::decay_t<T>>;

template <class T>
Box box(T&& value) {
  return Box(std::in_place_type<Kept<T>>, std::forward<T>(value));
}

}  // namespace sceneflow::detail
