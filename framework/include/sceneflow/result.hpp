#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/detail/refuse.hpp>

namespace sceneflow {

/// Something wrong with a flow, a script or a save, and where.
struct Problem {
  /// Whether it makes a `Result` fail.
  enum class Severity : unsigned char {
    error,    ///< It does, and is among the `problems()`.
    warning,  ///< It does not, and is among the `warnings()`.
  };

  Severity severity = Severity::error;  ///< Which list of a `Result` it goes to.
  std::string message;                  ///< Without the place, which `to_string` adds.
  std::string file;                     ///< Empty if no file is at fault.
  int line = 0;                         ///< From 1; 0 if unknown.
  int column = 0;                       ///< From 1, in characters; 0 if unknown.
  std::string excerpt;                  ///< The line itself, if the text is at hand.
};

/// `file:line:column: error: message`, then the excerpt with a mark under the column.
SCENEFLOW_API std::string to_string(const Problem& problem);

template <class T>
class Result;

/// Success, or the problems that stood in its way. Either may come with warnings.
template <>
class [[nodiscard]] SCENEFLOW_API Result<void> {
 public:
  /// Success, without warnings.
  Result() noexcept;
  /// Sorts the findings into problems and warnings.
  explicit Result(std::vector<Problem> findings);
  Result(const Result& other);
  Result(Result&& other) noexcept;
  Result& operator=(const Result& other);
  Result& operator=(Result&& other) noexcept;
  ~Result();

  /// True unless there is a problem. Warnings do not count.
  explicit operator bool() const noexcept { return problems_.empty(); }

  /// The errors. Empty for a success.
  [[nodiscard]] const std::vector<Problem>& problems() const noexcept { return problems_; }

  /// What did not stand in the way, and is probably a mistake.
  [[nodiscard]] const std::vector<Problem>& warnings() const noexcept { return warnings_; }

  /// All problems and then all warnings, as a compiler would print them.
  [[nodiscard]] std::string message() const;

  /// If there are problems, throws `std::invalid_argument` with `message()`. Without exceptions it
  /// prints that and aborts.
  void value() const;

 private:
  std::vector<Problem> problems_;
  std::vector<Problem> warnings_;
};

/// A value, or the problems that stood in its way. It is a `Result<void>` too, which has the test
/// for success, the problems, the warnings and the message.
template <class T>
class [[nodiscard]] Result : public Result<void> {
 public:
  /// Success, without warnings.
  Result(T value) : value_(std::move(value)) {}

  /// The value counts only if `findings` has no problem.
  Result(T value, Result<void> findings)
      : Result<void>(std::move(findings)), value_(std::move(value)) {}

  /// A failure. `findings` must have a problem.
  explicit Result(Result<void> findings) : Result<void>(std::move(findings)) {
    if (*this) detail::refuse("a Result needs a value or a problem");
  }

  /// If there are problems, throws `std::invalid_argument` with `message()`. Without exceptions it
  /// prints that and aborts.
  [[nodiscard]] const T& value() const& {
    Result<void>::value();
    return *value_;
  }

  /// The same, and moves the value out.
  [[nodiscard]] T value() && {
    Result<void>::value();
    return std::move(*value_);
  }

 private:
  std::optional<T> value_;
};

}  // namespace sceneflow
