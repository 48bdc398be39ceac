#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory_resource>
#include <new>
#include <utility>

#include <sceneflow/assert.hpp>

#include "core/attempt.hpp"

namespace sceneflow::detail {

/// Free lists by size, over another memory resource. Blocks go back upstream only when the pool
/// dies, and all must have been given back by then.
///
/// Under AddressSanitizer a free block is poisoned, and waits in a quarantine before it is used
/// again, so that a use after free is seen.
class SCENEFLOW_API Pool final : public std::pmr::memory_resource {
 public:
  /// Of `take`. As a memory resource, the pool gives any alignment.
  static constexpr std::size_t alignment = 16;

  explicit Pool(std::pmr::memory_resource& upstream) noexcept : upstream_(upstream) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() override;

  [[nodiscard]] void* take(std::size_t size) {
    if constexpr (checked) return take_checked(size);
    Block*& first = free_[size_class(size)];
    if (first == nullptr) [[unlikely]] {
      return carve(size);
    }
    return std::exchange(first, first->next);
  }

  /// Null where `take` would have to do more than to unlink a block.
  [[nodiscard]] void* take_if_free(std::size_t size) noexcept {
    if (checked || size > stepped_limit) return nullptr;
    Block*& first = free_[size_class(size)];
    return first != nullptr ? std::exchange(first, first->next) : nullptr;
  }

  void give(void* block, std::size_t size) noexcept {
    if constexpr (checked) return give_checked(block, size);
    Block*& first = free_[size_class(size)];
    first = ::new (block) Block{first};
  }

  template <class T, class... Arguments>
  [[nodiscard]] SCENEFLOW_INLINE T& make(Arguments&&... arguments) {
    static_assert(alignof(T) <= alignment);
    void* block = take(sizeof(T));
    Rollback give_back{[&] { give(block, sizeof(T)); }};
    T& object = *::new (block) T(std::forward<Arguments>(arguments)...);
    give_back.dismiss();
    return object;
  }

  template <class T>
  void destroy(T& object) noexcept {
    object.~T();
    give(&object, sizeof(T));
  }

  /// Whether the address lies in the pool's memory. It looks at each chunk.
  [[nodiscard]] bool contains(const void* address) const noexcept;

  [[nodiscard]] std::pmr::memory_resource& upstream() const noexcept { return upstream_; }

  /// Asserts that each block is either out or free, once. Gives the number of items seen.
  std::size_t validate() const noexcept;

  /// For tests that make an allocation fail. With assertions on, it is called before any pool gives
  /// out a block, and may throw.
  static void (*before_take)();

 private:
  struct Block {
    Block* next;
  };
  struct Quarantined {
    Quarantined* next;
    std::size_t size;
  };
  struct alignas(alignment) Chunk {
    Chunk* older;
    std::size_t size;
  };

#if defined(SCENEFLOW_ASAN)
  static constexpr bool checked = true;
#else
  static constexpr bool checked = SCENEFLOW_DETAIL_ASSERTS;
#endif

  // Sizes go in steps of 16 bytes up to here, and double from here on.
  static constexpr std::size_t stepped_limit = 1024;
  static constexpr std::size_t stepped_classes = stepped_limit / alignment;

  static constexpr std::size_t size_class(std::size_t size) noexcept {
    if (size <= stepped_limit) [[likely]] {
      return (size + alignment - 1) / alignment;
    }
    return stepped_classes + static_cast<std::size_t>(std::bit_width((size - 1) / stepped_limit));
  }

  static constexpr std::size_t block_size(std::size_t size) noexcept {
    if (size > stepped_limit) return std::bit_ceil(size);
    return size == 0 ? alignment : size_class(size) * alignment;
  }

  SCENEFLOW_COLD void* carve(std::size_t size);
  std::byte* add_chunk(std::size_t size);
  void* take_checked(std::size_t size);
  void give_checked(void* block, std::size_t size) noexcept;
  void free_oldest_quarantined() noexcept;

  void* do_allocate(std::size_t size, std::size_t wanted_alignment) override;
  void do_deallocate(void* memory, std::size_t size, std::size_t wanted_alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::array<Block*, stepped_classes + 56> free_{};
  std::pmr::memory_resource& upstream_;
  Chunk* chunks_ = nullptr;
  std::byte* spare_ = nullptr;
  std::size_t spare_size_ = 0;
  std::size_t next_chunk_size_ = 2048;

  // Used only if `checked`.
  std::size_t bytes_carved_ = 0;
  std::size_t bytes_out_ = 0;
  std::size_t bytes_quarantined_ = 0;
  Quarantined* oldest_quarantined_ = nullptr;
  Quarantined* newest_quarantined_ = nullptr;
};

}  // namespace sceneflow::detail
