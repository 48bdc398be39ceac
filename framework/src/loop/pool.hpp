#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <memory_resource>
#include <new>
#include <utility>

#include <sceneflow/detail/config.hpp>

#include "core/hints.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define SCENEFLOW_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SCENEFLOW_ASAN
#endif
#endif

#if defined(SCENEFLOW_ASAN)
#include <sanitizer/asan_interface.h>
#endif

namespace sceneflow::detail {

/// Free lists by size, over the game's memory resource. Blocks are aligned to 16 bytes, and go back
/// upstream only when the pool dies.
///
/// The pool deletes itself when it has neither a block out nor a user. So whatever lives in it, a
/// machine or an ended command behind a handle, may outlive the `Loop`.
class SCENEFLOW_API Pool : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t alignment = 16;

  explicit Pool(std::pmr::memory_resource& upstream) noexcept : upstream_(upstream) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  [[nodiscard]] void* take(std::size_t size) {
    Block*& first = free_[size_class(size)];
    ++users_;
    if (first == nullptr) return carve(size);
    mark(first, size, true);
    return std::exchange(first, first->next);
  }

  void give(void* block, std::size_t size) noexcept {
    Block*& first = free_[size_class(size)];
    first = ::new (block) Block{first};
    mark(block, size, false);
    release();
  }

  template <class T, class... Arguments>
  [[nodiscard]] T& make(Arguments&&... arguments) {
    return *::new (take(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  template <class T>
  void destroy(T& object) noexcept {
    object.~T();
    give(&object, sizeof(T));
  }

  void retain() noexcept { ++users_; }
  void release() noexcept {
    if (--users_ == 0) expire();
  }

  [[nodiscard]] std::pmr::memory_resource& upstream() const noexcept { return upstream_; }

 protected:
  ~Pool() override;

 private:
  struct Block {
    Block* next;
  };
  struct alignas(alignment) Chunk {
    Chunk* older;
    std::size_t size;
  };

  // Sizes go in steps of 16 bytes up to here, and double from here on.
  static constexpr std::size_t stepped_limit = 1024;
  static constexpr std::size_t stepped_classes = stepped_limit / alignment;

  static constexpr std::size_t size_class(std::size_t size) noexcept {
    if (size <= stepped_limit) return (size + alignment - 1) / alignment;
    return stepped_classes + static_cast<std::size_t>(std::bit_width((size - 1) / stepped_limit));
  }

  /// Lets AddressSanitizer see a use of a free block.
  static void mark([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size,
                   [[maybe_unused]] bool usable) noexcept {
#if defined(SCENEFLOW_ASAN)
    (usable ? __asan_unpoison_memory_region : __asan_poison_memory_region)(
        block, size < sizeof(Block) ? sizeof(Block) : size);
#endif
  }

  SCENEFLOW_COLD void* carve(std::size_t size);
  SCENEFLOW_COLD void expire() noexcept { delete this; }
  std::byte* add_chunk(std::size_t size);

  void* do_allocate(std::size_t size, std::size_t /*alignment*/) override { return take(size); }
  void do_deallocate(void* block, std::size_t size, std::size_t /*alignment*/) override {
    give(block, size);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::size_t users_ = 1;
  std::array<Block*, stepped_classes + 56> free_{};
  std::pmr::memory_resource& upstream_;
  Chunk* chunks_ = nullptr;
  std::byte* spare_ = nullptr;
  std::size_t spare_size_ = 0;
  std::size_t next_chunk_size_ = 4096;
};

}  // namespace sceneflow::detail
