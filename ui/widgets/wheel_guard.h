// Keeps the mouse wheel from changing a value.
#pragma once

namespace fernbench::ui {

/// From now on, the wheel over any choice or number box scrolls what holds the box. An open list
/// still scrolls itself.
void keepWheelFromBoxes();

} // namespace fernbench::ui
