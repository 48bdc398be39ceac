#pragma once

#include <cstddef>
#include <string_view>

namespace sceneflow::detail {

/// Visits each name under which a transition takes `event`, except "*": "a.b", and then "a".
void for_each_event_prefix(std::string_view event, const auto& visit) {
  for (std::size_t end = event.size(); end != std::string_view::npos; end = event.rfind('.')) {
    event = event.substr(0, end);
    visit(event);
  }
}

}  // namespace sceneflow::detail
