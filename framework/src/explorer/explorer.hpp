#pragma once

#include <functional>
#include <optional>
#include <string>

#include <sceneflow/detail/explorer.hpp>

#include "explorer/totals.hpp"

// The explorer works in five passes.
// 1. A systematic search tries the ways out of each situation.
// 2. Random walks set out from what it reached, and lean toward what is untried or uncovered.
// 3. For `check_saves` and `check_skips`, more walks are played twice and compared.
// 4. Where a walk could not get to the end afterwards, many more try it.
// 5. The shortest schedule of each failure is shrunk.

namespace sceneflow::detail {

struct SearchProgress : CoverageTotals {
  std::size_t runs_done = 0;
  std::size_t runs = 0;  // grows whenever something new is covered
};

/// How to get to a state.
struct FoundRoute {
  std::string state;                  // with its path, if it is one of an included flow
  std::optional<std::string> script;  // nothing if the state was never entered
};

/// `run_explorer` for the program. `on_progress` is called at most once for each run. After the
/// search, `on_route` is called for each state but the histories, in declaration order and flow by
/// flow.
testing::Report explore_flow(const ExplorerSettings& settings,
                             const std::function<void(const SearchProgress&)>& on_progress,
                             const std::function<void(const FoundRoute&)>& on_route);

}  // namespace sceneflow::detail
