#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <sceneflow/detail/load.hpp>

#include "files/common/read_context.hpp"
#include "files/io/text_file.hpp"

namespace sceneflow::detail {

/// Loads one flow, with the files that it includes. Each of those is read once.
class Loader {
 public:
  using ReadBytes = std::function<Result<std::string>(const std::filesystem::path&)>;

  explicit Loader(const Bindings& bindings, ReadBytes read_bytes = read_file)
      : bindings_(bindings), read_bytes_(std::move(read_bytes)) {}

  Loaded load(const std::filesystem::path& path) &&;

  /// Reads each script of an SCXML file as a mere name. The flow is only fit to be drawn.
  Loaded sketch(const std::filesystem::path& path) &&;

  Loaded parse(std::string_view bytes, const std::filesystem::path& path) &&;

 private:
  struct OpenFile {
    std::filesystem::path path;
    std::filesystem::path identity;
  };

  SharedDefinition compile_file(std::string_view bytes, const OpenFile& file);
  SharedDefinition include(const Token& file, Findings& findings);
  void add_problems(const Result<void>& findings);

  const Bindings& bindings_;
  ReadBytes read_bytes_;
  Budgets budgets_;
  std::vector<OpenFile> open_files_;  // from the outermost file inwards
  std::map<std::filesystem::path, SharedDefinition> loaded_files_;  // null for one with problems
  std::vector<Problem> problems_;
  bool is_sketch_ = false;
};

}  // namespace sceneflow::detail
