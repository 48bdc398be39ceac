#include "prover/byte_table.hpp"

#include <functional>

namespace sceneflow::detail::proving {
namespace {

std::uint32_t hash_of(std::string_view bytes) noexcept {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(bytes));
}

}  // namespace

std::size_t ByteTable::slot_for(std::string_view bytes, std::uint32_t hash) const noexcept {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  while (slots_[at].id != vacant && (slots_[at].hash != hash || (*this)[slots_[at].id] != bytes)) {
    at = (at + 1) & mask;
  }
  return at;
}

std::optional<std::uint32_t> ByteTable::find(std::string_view bytes) const noexcept {
  const std::uint32_t id = slots_[slot_for(bytes, hash_of(bytes))].id;
  return id != vacant ? std::optional{id} : std::nullopt;
}

std::pair<std::uint32_t, bool> ByteTable::add(std::string_view bytes) {
  const std::uint32_t hash = hash_of(bytes);
  const std::size_t at = slot_for(bytes, hash);
  if (slots_[at].id != vacant) return {slots_[at].id, false};
  const std::uint32_t id = size();
  bytes_ += bytes;
  starts_.push_back(bytes_.size());
  slots_[at] = {hash, id};
  if (size() > slots_.size() / 2) grow();
  return {id, true};
}

void ByteTable::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.id == vacant) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].id != vacant) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

}  // namespace sceneflow::detail::proving
