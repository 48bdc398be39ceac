#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <sceneflow/detail/result_text.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/result.hpp>

#include "flow/model.hpp"
#include "flow/table.hpp"

namespace sceneflow::detail {

/// Finds states by name, and words the message for a name that is none.
class SCENEFLOW_API StateIndex {
 public:
  /// The model's states must stay where they are. Of two with one name, the first counts.
  explicit StateIndex(const Model& model);

  /// `no_state` if there is none.
  [[nodiscard]] StateId find(std::string_view name) const noexcept;

  /// The same, or else the state that once had the name.
  [[nodiscard]] StateId find_or_former(std::string_view name) const noexcept;

  /// "there is no state 'x'", with the nearest name.
  [[nodiscard]] std::string unknown(std::string_view name) const;

  [[nodiscard]] const std::vector<std::string_view>& names() const noexcept { return names_; }

 private:
  std::unordered_map<std::string_view, StateId> ids_;
  std::unordered_map<std::string_view, StateId> former_ids_;
  std::vector<std::string_view> names_;
};

/// A checked model and the table made from it. This is what a `Flow` shares.
class SCENEFLOW_API Definition final : public EventKinds {
 public:
  /// The model must be sorted and resolved, as `compile` leaves it.
  explicit Definition(Model checked) : model(std::move(checked)), index(model), table(model) {}
  Definition(const Definition&) = delete;
  Definition& operator=(const Definition&) = delete;

  [[nodiscard]] const EventKind* find_event_kind(
      FunctionRef<bool(const EventKind&)> wanted) const override;

  const Model model;
  const StateIndex index;
  const Table table;
  /// The event types that it names, with those of the flows that its states run.
  const std::vector<const EventKind*> event_kinds = event_kinds_in(model);

 private:
  static std::vector<const EventKind*> event_kinds_in(const Model& model);
};

using SharedDefinition = std::shared_ptr<const Definition>;

/// The registry's guards and scores, which expressions call by name.
struct GameNames {
  using Callbacks = std::map<std::string, Callback, std::less<>>;

  const Callbacks* guards = nullptr;
  const Callbacks* scores = nullptr;
  const Callback* stand_in = nullptr;  // without a game: for any name that may be one of those
};

/// Checks a model and makes it runnable. Its findings join those that a reader already has, so
/// that one run reports them all.
SCENEFLOW_API Result<SharedDefinition> compile(Model model, Findings findings = {},
                                               const GameNames& game = {});

inline const SharedDefinition& definition_of(const AnyFlow& flow) { return Access::impl(flow); }

}  // namespace sceneflow::detail
