#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/box.hpp>
#include <sceneflow/detail/event_name.hpp>

namespace sceneflow {

class Event;

namespace detail {

template <class E>
concept EventType = requires { std::string_view{E::event_name}; };

/// What an event's name is looked up by.
struct NameHashes {
  std::uint32_t whole;
  std::uint32_t first_word_bit;  // one bit, chosen by what comes before the first dot
};

SCENEFLOW_FOLDED constexpr NameHashes hash_name(std::string_view name) noexcept {
  std::uint32_t hash = 0;
  const auto add = [&hash](char letter) { hash = hash * 31U + static_cast<unsigned char>(letter); };
  const auto mixed = [&hash] { return hash * 0x9e3779b1U; };
  std::size_t i = 0;
  for (; i < name.size() && name[i] != '.'; ++i) add(name[i]);
  const std::uint32_t first_word_bit = 1U << (mixed() >> 27U);
  for (; i < name.size(); ++i) add(name[i]);
  return {mixed() ^ (mixed() >> 16U), first_word_bit};
}

/// What the engine knows of an event type.
struct EventKind {
  std::string_view name;
  NameHashes hashes;
  TypeId type;
  bool empty;                                           // the bare name stands for it
  std::optional<Event> (*from_text)(std::string_view);  // null if the type has no text form
  std::string (*to_text)(const Event&);                 // likewise
  Event (*blank)() = nullptr;                           // null unless the type is empty
  const Event& (*stand_in)() = nullptr;  // null unless all events of the type are the same
};

template <class E>
constexpr EventKind describe_event();

template <class E>
inline constexpr EventKind event_kind = describe_event<E>();

/// The payload of a restored event whose type its flow does not know, read as `kind`. Null for any
/// other event.
SCENEFLOW_API const void* read_payload_as(const EventKind& kind, const Event& event) noexcept;

}  // namespace detail

/// A name and an optional payload.
///
/// An event type is a struct with `static constexpr auto event_name = "player.died";`. To appear in
/// scripts and recordings, one with data also has `std::string to_text() const` and
/// `static std::optional<E> from_text(std::string_view)`.
class Event {
 public:
  /// A bare name, which is copied. Dots make it a name below another, as in "player.died".
  SCENEFLOW_FOLDED explicit Event(std::string_view name)
      : impl_{nullptr, detail::hash_name(name), {}, detail::EventName{name}} {}

  /// An event whose name is only known at run time, with a payload of any type.
  template <class T>
  Event(std::string_view name, T&& payload)
      : impl_{nullptr, detail::hash_name(name), detail::box(std::forward<T>(payload)),
              detail::EventName{name}} {}

  /// An event type's value as the payload, under the type's `event_name`.
  template <detail::EventType E>
  Event(E event)
      : impl_{&detail::event_kind<E>,
              detail::event_kind<E>.hashes,
              detail::box(std::move(event)),
              {}} {}

  /// It lasts as long as this event.
  [[nodiscard]] std::string_view name() const noexcept {
    return impl_.kind != nullptr ? impl_.kind->name : impl_.name.view();
  }

  /// Null unless the payload is a `T`. An empty event type is also found under its bare name.
  template <class T>
  [[nodiscard]] const T* payload() const noexcept {
    if (const T* found = impl_.payload.get<T>()) return found;
    if constexpr (detail::EventType<T> && std::is_empty_v<T>) {
      static const T blank{};
      if (impl_.payload.empty() && name() == T::event_name) return &blank;
    } else if constexpr (detail::EventType<T> && requires { T::from_text(std::string_view{}); }) {
      return static_cast<const T*>(
          detail::read_payload_as(detail::event_kind<std::remove_cv_t<T>>, *this));
    }
    return nullptr;
  }

 private:
  friend struct detail::Access;

  struct Parts {
    const detail::EventKind* kind;
    detail::NameHashes hashes;  // for a type or a literal, the compiler works them out
    detail::Box payload;
    detail::EventName name;  // unused with a kind
  };
  Parts impl_;
};

/// What became of a sent event.
enum class Delivery : unsigned char {
  handled,  ///< A transition or a waiting command took it.
  ignored,  ///< Nothing took it.
  queued,   ///< It waits: the machine is in a macrostep or paused, or a state deferred it.
  refused,  ///< The machine is not running, or its queue is full.
};

namespace detail {

template <class E>
constexpr EventKind describe_event() {
  constexpr bool has_event_name = EventType<E>;  // a concept in the assertion doubles its message
  static_assert(has_event_name,
                "sceneflow: an event type needs a name. Add to it: "
                "static constexpr auto event_name = \"its.name\";");
  EventKind kind{{}, {}, type_id<E>, std::is_empty_v<E>, nullptr, nullptr};
  if constexpr (has_event_name) kind.name = E::event_name;
  kind.hashes = hash_name(kind.name);
  if constexpr (requires(std::string_view text) { E::from_text(text); }) {
    kind.from_text = [](std::string_view text) -> std::optional<Event> {
      std::optional<E> event = E::from_text(text);
      if (!event) return std::nullopt;
      return Event{std::move(*event)};
    };
  }
  if constexpr (requires(const E& event) { event.to_text(); }) {
    kind.to_text = [](const Event& event) -> std::string { return event.payload<E>()->to_text(); };
  }
  if constexpr (has_event_name && std::is_empty_v<E> && std::is_default_constructible_v<E>) {
    kind.blank = [] { return Event{E{}}; };
    if constexpr (std::is_trivial_v<E> && std::is_copy_constructible_v<E>) {
      kind.stand_in = []() -> const Event& {
        alignas(Event) static std::byte room[sizeof(Event)];
        static const Event& lasting = *::new (room) Event{E{}};  // a machine may end after main
        return lasting;
      };
    }
  }
  return kind;
}

/// What `send` and `post` take: an event type's value, an `Event`, or a name.
template <class E>
SCENEFLOW_FOLDED inline decltype(auto) as_event(E&& event) {
  using Plain = std::remove_cvref_t<E>;
  if constexpr (std::is_same_v<Plain, Event>) {
    return std::as_const(event);
  } else if constexpr (EventType<Plain>) {
    return Event{std::forward<E>(event)};
  } else if constexpr (std::is_convertible_v<E, std::string_view>) {
    return Event{std::string_view{event}};
  } else {
    return Event{event_kind<Plain>.name};  // only to show the message of describe_event
  }
}

/// Whether `as_event` is given, or makes, an event whose payload the engine had better take over.
template <class E>
concept GivesPayload =
    std::is_same_v<E, Event> ||
    (EventType<std::remove_cvref_t<E>> && Box::is_worth_moving_with<std::remove_cvref_t<E>>);

/// The events that a transition or a waiting command takes.
struct SCENEFLOW_API EventPattern {
  std::string_view name;            // matches itself and names below it; "*" matches all
  const EventKind* kind = nullptr;  // if set, only that type matches

  [[nodiscard]] bool matches(const Event& event) const noexcept {
    return (kind != nullptr && kind == Access::impl(event).kind) || matches_by_name(event);
  }
  [[nodiscard]] bool matches_by_name(const Event& event) const noexcept;
  [[nodiscard]] bool needs_payload() const noexcept { return kind != nullptr && !kind->empty; }
};

}  // namespace detail
}  // namespace sceneflow
