#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>

// The words of a script's line. Double quotes take escapes, other quotes take none, and a '#' at
// the start of a word begins a comment.

namespace sceneflow::detail {

/// Reads a line from left to right, and keeps only its first mistake.
class Words {
 public:
  struct Mistake {
    std::size_t offset;
    std::string message;
  };

  explicit Words(std::string_view line);

  [[nodiscard]] bool at_end() const noexcept { return rest_.empty() || mistake_; }

  [[nodiscard]] bool is_at_quote() const noexcept;

  /// The next word. Without one, the mistake is that `wanted` is missing.
  std::string word(std::string_view wanted);

  /// All that is left of the line, which needs no quotes around its spaces.
  std::string remainder(std::string_view wanted);

  /// Records a mistake at the word that was taken last.
  void reject(std::string message);

  [[nodiscard]] std::size_t offset() const noexcept { return line_.size() - rest_.size(); }
  [[nodiscard]] const std::optional<Mistake>& mistake() const noexcept { return mistake_; }

 private:
  void skip_blanks();
  std::string_view take_bare();
  std::optional<std::string> take_quoted();
  void take_escape(std::string& text);

  std::string_view line_;
  std::string_view rest_;
  std::size_t last_ = 0;
  std::optional<Mistake> mistake_;
};

/// What `Words::word` reads back as `text`. It is quoted only if need be.
SCENEFLOW_API std::string as_word(std::string_view text);

/// The same, always in quotes.
std::string as_quoted_word(std::string_view text);

/// The same for `Words::remainder`.
std::string as_remainder(std::string_view text);

}  // namespace sceneflow::detail
