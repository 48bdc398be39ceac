#pragma once

#include <cstdint>
#include <utility>

#include "loop/pool.hpp"

namespace sceneflow::detail {

enum class PartId : unsigned char {
  event_listeners,
  inner_flows,
  deferred_events,
  histories,
  graceful_exits,
  suspensions,
  overlaps,
  polling,
  deep_stacks,
  final_outcome,
  end_watchers,
  mailbox,
  own_monitor,
  local_monitor,
  journals,
  variables,
  // These belong to a machine as a whole, and so only to its outermost chart.
  instrumentation,
  replaced_flows,
  transition_trail,
  embedded_machines,
  embedding,
  spawned_flows,
  first_stimulus,
};

/// An optional part of a chart, which is made when it is first needed.
class AnyPart {
 public:
  AnyPart(const AnyPart&) = delete;
  AnyPart& operator=(const AnyPart&) = delete;

 protected:
  explicit AnyPart(PartId id) noexcept : id_(id) {}
  ~AnyPart() = default;

 private:
  friend class Parts;
  virtual void destroy(Pool& pool) noexcept = 0;

  AnyPart* next_ = nullptr;
  PartId id_;
};

template <class Self, PartId which>
class Part : public AnyPart {
 public:
  static constexpr PartId part_id = which;

 private:
  friend Self;

  Part() noexcept : AnyPart(part_id) {}
  ~Part() = default;

  void destroy(Pool& pool) noexcept final { pool.destroy(static_cast<Self&>(*this)); }
};

/// The parts that a chart has, as a list. So one that it lacks costs no bytes, and asking for that
/// costs the test of one bit.
class Parts {
 public:
  Parts() noexcept = default;
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() { SCENEFLOW_ASSERT(empty(), "parts are cleared with their pool at hand"); }

  [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }

  /// Whether it has one of those parts, or one of those flags.
  template <class... T>
  [[nodiscard]] bool has_any(unsigned flags = 0) const noexcept {
    return (present_ & (bit_of(T::part_id) | ... | flags)) != 0;
  }

  /// Eight bits of the owner's, kept here so that one test can ask for them and for parts.
  void set_flags(std::uint8_t flags) noexcept { present_ = (present_ & ~0xffU) | flags; }

  /// Null if there is none.
  template <class T>
  [[nodiscard]] T* find() const noexcept {
    if (!has_any<T>()) return nullptr;
    AnyPart* part = first_;
    while (part->id_ != T::part_id) part = part->next_;
    return static_cast<T*>(part);
  }

  template <class T, class... Arguments>
  T& add(Pool& pool, Arguments&&... arguments) {
    SCENEFLOW_ASSERT(!has_any<T>(), "a chart has each part once");
    T& part = pool.make<T>(std::forward<Arguments>(arguments)...);
    part.next_ = std::exchange(first_, &part);
    present_ |= bit_of(T::part_id);
    return part;
  }

  template <class T>
  void remove(Pool& pool) noexcept {
    if (!has_any<T>()) return;
    AnyPart** link = &first_;
    while ((*link)->id_ != T::part_id) link = &(*link)->next_;
    remove(*link, pool);
  }

  /// Newest first.
  void clear(Pool& pool) noexcept {
    while (first_ != nullptr) remove(first_, pool);
  }

 private:
  static constexpr unsigned bit_of(PartId id) noexcept {
    return 0x100U << static_cast<unsigned>(id);
  }

  void remove(AnyPart*& link, Pool& pool) noexcept {
    AnyPart& part = *std::exchange(link, link->next_);
    present_ &= ~bit_of(part.id_);
    part.destroy(pool);
  }

  AnyPart* first_ = nullptr;
  std::uint32_t present_ = 0;
};

}  // namespace sceneflow::detail
