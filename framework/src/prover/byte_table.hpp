#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sceneflow::detail::proving {

/// Numbers strings of bytes from 0, in the order in which they first come. It keeps them side by
/// side, so that each costs about 24 bytes more than its length.
class ByteTable {
 public:
  /// Its number, and whether it is new.
  std::pair<std::uint32_t, bool> add(std::string_view bytes);

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view bytes) const noexcept;

  /// Valid until the next `add`.
  [[nodiscard]] std::string_view operator[](std::uint32_t id) const noexcept {
    return std::string_view{bytes_}.substr(starts_[id], starts_[id + 1] - starts_[id]);
  }

  [[nodiscard]] std::uint32_t size() const noexcept {
    return static_cast<std::uint32_t>(starts_.size() - 1);
  }
  [[nodiscard]] std::size_t memory() const noexcept {
    return bytes_.capacity() + starts_.capacity() * sizeof(std::size_t) +
           slots_.size() * sizeof(Slot);
  }

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = vacant;
  };

  /// Where it is, or else where it belongs.
  [[nodiscard]] std::size_t slot_for(std::string_view bytes, std::uint32_t hash) const noexcept;
  void grow();

  std::string bytes_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(16);  // a power of two, and at most half full
};

/// Seven bits to a byte, so that a small number takes one.
inline void put_number(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  bytes += static_cast<char>(number);
}

inline std::uint64_t take_number(std::string_view& bytes) noexcept {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
}

inline std::uint32_t take_id(std::string_view& bytes) noexcept {
  return static_cast<std::uint32_t>(take_number(bytes));
}

}  // namespace sceneflow::detail::proving
