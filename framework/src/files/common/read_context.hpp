#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/bindings.hpp>

#include "files/common/game_names.hpp"
#include "files/io/limits.hpp"
#include "flow/definition.hpp"

namespace sceneflow::detail {

/// A name or other text from a file, with its place there.
struct Token {
  std::string name;
  Place place;
};

/// The model that a reader fills in. This class looks names up in the registry and enforces the
/// limits, so that a reader only has to know its format. For an unknown name it records an error
/// and returns a placeholder, so that reading can continue.
class ReadContext {
 public:
  /// Loads an included file. On failure it reports the problem and returns null.
  using Include = std::function<SharedDefinition(const Token& file, Findings& findings)>;

  /// Without a game, a `brief` command succeeds at once, and any other waits to be told.
  enum class Role : unsigned char { run, brief };

  ReadContext(const Bindings& bindings, Budgets& remaining, Include include)
      : budgets(remaining), bindings_(bindings), include_(std::move(include)) {}

  /// Invalidates references to the model's states.
  StateId add_state(StateId parent, Token name);

  Transition transition(Trigger trigger, const Place& place);
  Target target(Token state);
  EventSpec event(const Token& descriptor);
  Guard guard(const Token& name, std::optional<Args> args = {});
  Guard condition(const Token& text);
  Guard in_state(Token state);
  Guard constant(bool value, const Place& place);
  Action action(const Token& name, std::optional<Args> args = {});
  Action action(Action::Kind kind, const Place& place);
  Action assignment(Token variable, const Token& value);
  Action send(Action::Kind kind, const Token& event, std::optional<Args> payload);
  Expression expression(const Token& text);
  Callback score(const Token& name);
  CommandSpec command(const Token& name, const Args& args, Role role);
  CommandSpec included_flow(const Token& file, const Args& args = {});
  Duration duration(const Token& text);
  double weight(const Token& text);

  /// The variable that a delay such as `$limit` names. Nothing for any other text.
  std::optional<VariableReference> delay_variable(const Token& text);

  /// The text, which must be printable. `what` is what it names.
  std::string label(std::string_view what, const std::optional<Token>& text);

  /// The lines of a script itself have the depth 1.
  Line line(const Place& place, std::size_t depth);
  void check_line(const Line& line);

  /// Variables come before all that may use them. Invalidates references to the others.
  Variable& add_variable(Token name);
  [[nodiscard]] const VariableNames& variable_names() const noexcept { return variable_names_; }

  [[nodiscard]] bool has_guard(std::string_view name) const {
    return bindings_.guards.contains(name);
  }
  [[nodiscard]] bool has_score(std::string_view name) const {
    return bindings_.scores.contains(name);
  }

  /// Throws `Unreadable` unless this release reads that version of the format.
  void set_version(const Token& version);
  [[nodiscard]] bool is_version_2() const noexcept { return is_version_2_; }

  /// In a file of version 1, reports that `what` is not part of it. The rest is then read as
  /// version 2, so that one missing line gives one error.
  void need_version_2(const Place& place, const std::string& what);

  bool is_sketch = false;           // see scxml/sketch.hpp
  Dialect dialect = Dialect::yaml;  // of the file's expressions
  std::string_view version_2_mark = "'sceneflow: 2' at the top of the file";
  Model model;
  Findings findings;
  Budgets& budgets;

 private:
  bool is_printable(std::string_view what, const Token& name);

  template <class T>
  const T* look_up(const Bindings::ByName<T>& bound, std::string_view what, const Token& name,
                   const T* stand_in);
  Callback callback(const Bindings::ByName<Callback>& bound, std::string_view what,
                    const Token& name);

  const Bindings& bindings_;
  Include include_;
  VariableNames variable_names_;
  bool is_version_2_ = false;
};

}  // namespace sceneflow::detail
