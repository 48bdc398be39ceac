#pragma once

// Flows as YAML and SCXML files. Link `sceneflow::files`.

#include <filesystem>
#include <string>
#include <string_view>

#include <sceneflow/detail/load.hpp>
#include <sceneflow/diagram.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/flow_watcher.hpp>
#include <sceneflow/registry.hpp>
#include <sceneflow/result.hpp>

namespace sceneflow {

/// Reads a flow file and those that it includes. The content, not the file's ending, tells YAML
/// from SCXML. Whatever is wrong, a missing file too, comes back as problems.
template <class C>
Result<Flow<C>> load_flow(const std::filesystem::path& path, const Registry<C>& registry) {
  return detail::as_flow<C>(detail::load_definition(path, detail::Access::impl(registry)));
}

/// The same for text. Problems name `path`, and included files are found relative to it.
template <class C>
Result<Flow<C>> parse_flow(std::string_view text, const Registry<C>& registry,
                           const std::filesystem::path& path = "<text>") {
  return detail::as_flow<C>(detail::parse_definition(text, path, detail::Access::impl(registry)));
}

/// Text that `parse_flow` reads back as the same flow. What the format cannot say, such as a guard
/// that is not `named`, is refused with its place, as by `Result::value()`.
[[nodiscard]] std::string to_yaml(const AnyFlow& flow);

/// As `to_yaml`, for SCXML.
[[nodiscard]] std::string to_scxml(const AnyFlow& flow);

}  // namespace sceneflow
