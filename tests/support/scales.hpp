#pragma once

#include <cstddef>
#include <memory_resource>

/// A memory resource that knows how often it was asked, and how much is out.
class Scales final : public std::pmr::memory_resource {
 public:
  std::size_t calls = 0;
  std::size_t bytes = 0;

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    ++calls;
    void* block = std::pmr::new_delete_resource()->allocate(size, alignment);  // may throw
    bytes += size;
    return block;
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    bytes -= size;
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};
