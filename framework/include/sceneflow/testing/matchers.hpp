#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include <sceneflow/detail/type_id.hpp>
#include <sceneflow/testing/harness.hpp>

namespace sceneflow {
namespace detail {

/// A matcher as GoogleTest wants it. When one fails, GoogleTest prints the harness.
struct HarnessMatcher {
  using is_gtest_matcher = void;

  bool MatchAndExplain(const testing::AnyHarness& harness, std::ostream* explanation) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

  std::string claim;    // "is in play"
  std::string negated;  // "is not in play"
  /// Says in `found` what is so.
  std::function<bool(const testing::AnyHarness&, std::string& found)> holds;
};

HarnessMatcher match_visited(std::vector<std::string> states);
HarnessMatcher match_in(std::vector<std::string> states);
HarnessMatcher match_running(const TypeId& command);

}  // namespace detail

// Matchers for `EXPECT_THAT(harness, ...)`. Each refuses a name that is no state of the flow, so a
// misspelt one cannot pass under `Not`.
namespace testing {

/// Exactly these states were entered, in this order. A state that has children counts only if it is
/// named.
template <class... Names>
detail::HarnessMatcher Visited(const Names&... states) {
  return detail::match_visited({std::string{states}...});
}

/// All of these are active, at any depth and in running inner flows too. After the end, the machine
/// ended in them.
template <class... Names>
detail::HarnessMatcher IsIn(std::string_view state, const Names&... more) {
  return detail::match_in({std::string{state}, std::string{more}...});
}

/// A command of this type has started and not ended, anywhere in the tree.
template <class S>
detail::HarnessMatcher IsRunning() {
  return detail::match_running(detail::type_id<S>);
}

/// The machine has ended in success. Without a flow, the command of `run` has.
detail::HarnessMatcher Succeeded();

/// The same for a fault whose reason contains `text`.
detail::HarnessMatcher Faulted(std::string_view text = {});

}  // namespace testing
}  // namespace sceneflow
