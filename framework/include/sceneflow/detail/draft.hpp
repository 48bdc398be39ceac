#pragma once

#include <cstdint>
#include <memory>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/callback.hpp>
#include <sceneflow/detail/command_spec.hpp>
#include <sceneflow/detail/model_terms.hpp>
#include <sceneflow/detail/value.hpp>
#include <sceneflow/duration.hpp>
#include <sceneflow/event.hpp>
#include <sceneflow/result.hpp>

// The untyped calls behind the builders.

namespace sceneflow::detail {

/// A parameter that takes any string, and remembers where it was written.
struct Name {
  template <class Text>
    requires std::is_convertible_v<const Text&, std::string_view>
  Name(const Text& name, std::source_location location = std::source_location::current()) noexcept
      : text(name), where(location) {}

  std::string_view text;
  std::source_location where;
};

/// One of the targets of `to_best` or `to_random`.
struct Candidate {
  Candidate(const Name& target, double chance, Callback worth)
      : name(target.text), where(target.where), weight(chance), score(std::move(worth)) {}

  std::string name;
  std::source_location where;
  double weight;
  Callback score;
};

/// A flow that is being described.
class Draft;

struct SCENEFLOW_API DraftDeleter {
  void operator()(Draft* draft) const noexcept;
};

using OwnedDraft = std::unique_ptr<Draft, DraftDeleter>;

SCENEFLOW_API OwnedDraft make_draft(std::string_view name, std::source_location where);
SCENEFLOW_API void add_variable(Draft& draft, const Name& name, Value&& first);
SCENEFLOW_API Result<std::shared_ptr<const Definition>> build_draft(const Draft& draft,
                                                                    const TypeId& controller);

struct TransitionDraft;

struct SCENEFLOW_API StateDraft {
  StateDraft add_state(const Name& name, StateKind kind) const;
  TransitionDraft add_transition(Trigger trigger, std::source_location where,
                                 EventPattern event = {}, Duration delay = {}) const;
  void set_command(CommandSpec&& command) const;
  void add_with(CommandSpec&& command) const;
  void set_exit_via(CommandSpec&& command) const;
  void add_action(Moment moment, Callback&& action) const;
  void add_defer(EventPattern event) const;
  void add_former_name(const Name& name) const;
  void set_initial(const Name& name) const;
  void set_final() const;
  void set_rebuild() const;
  void set_meta(Args&& meta) const;

  Draft* draft;
  StateId id;
};

struct SCENEFLOW_API TransitionDraft {
  void add_guard(Callback&& guard) const;
  void add_state_guard(const Name& state, bool negated) const;
  void add_action(Callback&& action) const;
  void set_via(CommandSpec&& command) const;
  void set_overlap(CommandSpec&& command) const;
  void set_keep_running() const;
  void set_reenter() const;
  void set_consume() const;
  void set_move(Move move) const;
  void add_target(const Name& target) const;
  void add_candidate(const Candidate& candidate) const;

  StateDraft source;
  std::uint32_t index;
};

}  // namespace sceneflow::detail
