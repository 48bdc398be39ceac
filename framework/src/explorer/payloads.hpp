#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "expression/term.hpp"
#include "flow/definition.hpp"

namespace sceneflow::detail::exploring {

/// The values that variables have had, by name.
using SeenValues = std::map<std::string, std::vector<Value>, std::less<>>;

/// Chooses the payloads with which an event is tried: the literals and variables that its payload
/// is compared with, those next to them where order counts, and one other.
class Payloads {
 public:
  static constexpr std::size_t most = 1000;  // for one event

  explicit Payloads(std::span<const Definition* const> flows);

  /// As a `send` step has them, and nothing for the bare event. Past `most`, there is one more.
  [[nodiscard]] std::vector<std::optional<std::string>> of(const std::string& event,
                                                           const SeenValues& seen) const;

  /// The variables that stand in an expression with a payload.
  [[nodiscard]] const std::set<std::string>& variables() const noexcept { return variables_; }

 private:
  /// An expression that reads a payload.
  struct Reader {
    const Term* term;
    std::vector<EventPattern> events;
    bool is_action;  // the payload may go anywhere from there, and must not be missing
  };

  void add(const Expression& expression, std::vector<EventPattern> events, bool is_action);
  void add(std::span<const Guard> guards, const std::vector<EventPattern>& events);
  void add(std::span<const Action> actions, const std::vector<EventPattern>& events);
  [[nodiscard]] std::vector<Value> candidates(const Reader& reader, ValueType type,
                                              const SeenValues& seen) const;

  std::vector<Reader> readers_;
  std::vector<const Value*> literals_;  // of all conditions
  std::set<std::string> variables_;
};

}  // namespace sceneflow::detail::exploring
