#include "loop/pool.hpp"

#include <algorithm>

namespace sceneflow::detail {

Pool::~Pool() {
  while (Chunk* chunk = chunks_) {
    chunks_ = chunk->older;
    mark(chunk, chunk->size, true);
    upstream_.deallocate(chunk, chunk->size, alignment);
  }
}

void* Pool::carve(std::size_t size) {
  constexpr std::size_t largest_chunk = std::size_t{256} * 1024;
  const auto usable = [size](void* block) {
    mark(block, size, true);
    return block;
  };
  if (size > stepped_limit) return usable(add_chunk(std::bit_ceil(size)));

  size = std::max(size_class(size), std::size_t{1}) * alignment;
  if (spare_size_ < size) {
    spare_ = add_chunk(next_chunk_size_);
    spare_size_ = next_chunk_size_;
    next_chunk_size_ = std::min(next_chunk_size_ * 2, largest_chunk);
  }
  spare_size_ -= size;
  return usable(std::exchange(spare_, spare_ + size));
}

std::byte* Pool::add_chunk(std::size_t size) {
  const std::size_t total = sizeof(Chunk) + size;
  chunks_ = ::new (upstream_.allocate(total, alignment)) Chunk{chunks_, total};
  auto* space = reinterpret_cast<std::byte*>(chunks_ + 1);
  mark(space, size, false);
  return space;
}

}  // namespace sceneflow::detail
