// The views by name, for a caller that needs nothing of Qt.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fernbench::charts {

enum class View {
#define FB_VIEW(Name) Name,
#include "charts/views/views.inc"
#undef FB_VIEW
};

/// As the command line has them, in the order of `View`.
std::vector<std::string> viewNames();
std::optional<View> viewNamed(std::string_view name);

} // namespace fernbench::charts
