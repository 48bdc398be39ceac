#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <sceneflow/result.hpp>

namespace sceneflow::detail {

/// A file that problems point into.
class SCENEFLOW_API Source {
 public:
  /// `text` is UTF-8. It is empty for a C++ file, of which only the path is known.
  explicit Source(std::string path, std::string text = {});

  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  [[nodiscard]] const std::string& text() const noexcept { return text_; }

  /// The line of that number, counted from 1, without its ending. Empty if there is none.
  [[nodiscard]] std::string_view line(int number) const noexcept;

  /// The number of the line that holds this byte, and the byte's number in it, both from 1.
  [[nodiscard]] std::pair<int, int> locate(std::size_t offset) const noexcept;

 private:
  std::string path_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

struct Place {
  std::shared_ptr<const Source> source;
  int line = 0;
  int column = 0;  // from 1, in bytes; a `Problem` counts characters
};

/// A file as a whole.
inline Place place_of_file(std::string path) { return {std::make_shared<Source>(std::move(path))}; }

/// The place of a byte of the source's text.
SCENEFLOW_API Place place_at(const std::shared_ptr<const Source>& source, std::size_t offset);

SCENEFLOW_API Problem problem_at(const Place& place, Problem::Severity severity,
                                 std::string message);

/// One error, which has no place unless it is given one.
SCENEFLOW_API Result<void> failure(std::string message, const Place& place = {});

/// The problems, and then the warnings.
SCENEFLOW_API std::vector<Problem> findings_in(const Result<void>& result);

/// The problems and warnings of both.
SCENEFLOW_API Result<void> joined(const Result<void>& one, const Result<void>& other);

/// Collects the problems of one run. Of each severity it keeps the first `most_kept`, and counts
/// the others.
class SCENEFLOW_API Findings {
 public:
  static constexpr std::size_t most_kept = 100;

  void error(const Place& place, std::string message);
  void warn(const Place& place, std::string message);

  [[nodiscard]] bool has_errors() const noexcept { return errors_ > 0; }
  [[nodiscard]] std::size_t error_count() const noexcept { return errors_; }

  /// Whether further errors are only counted, so that their wording is not worth any work.
  [[nodiscard]] bool is_full() const noexcept { return errors_ >= most_kept; }

  /// All that was found, in the order of the files.
  [[nodiscard]] Result<void> result() const;

 private:
  std::vector<Problem> found_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

}  // namespace sceneflow::detail
