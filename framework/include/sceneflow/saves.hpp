#pragma once

// Snapshots as JSON. Link `sceneflow::files`.

#include <filesystem>
#include <string>
#include <string_view>

#include <sceneflow/result.hpp>
#include <sceneflow/snapshot.hpp>

namespace sceneflow {

/// One line of UTF-8, to go into the game's own save file. It fails for an empty snapshot, and
/// for one that `parse_snapshot` would refuse, such as one over 16 MiB.
Result<std::string> to_json(const Snapshot& snapshot);

/// Reads what `to_json` wrote in this release or an earlier one. Problems name `path`. Whether the
/// snapshot fits a flow is for `restore` to say.
Result<Snapshot> parse_snapshot(std::string_view text,
                                const std::filesystem::path& path = "<text>");

/// Writes beside `path`, flushes to the disk and renames. After a failure or a crash, the file
/// that was there is still whole.
Result<void> save_snapshot(const Snapshot& snapshot, const std::filesystem::path& path);

/// Whatever is wrong, a missing file too, comes back as a problem.
Result<Snapshot> load_snapshot(const std::filesystem::path& path);

}  // namespace sceneflow
