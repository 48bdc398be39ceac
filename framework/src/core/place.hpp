#pragma once

#include <memory>
#include <string>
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

 private:
  std::string path_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

struct Place {
  std::shared_ptr<const Source> source;
  int line = 0;
  int column = 0;
};

/// Collects the problems of one run.
class SCENEFLOW_API Findings {
 public:
  void error(const Place& place, std::string message);
  void warn(const Place& place, std::string message);

  [[nodiscard]] bool has_errors() const noexcept { return errors_ > 0; }

  /// All that was found, in the order of the files.
  [[nodiscard]] Result<void> result() const;

 private:
  void add(Problem::Severity severity, const Place& place, std::string message);

  std::vector<Problem> found_;
  std::size_t errors_ = 0;
};

}  // namespace sceneflow::detail
