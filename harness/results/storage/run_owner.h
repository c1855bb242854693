// Tells a run that is under way from one whose process, or machine, has gone.
#pragma once

#include <string>

namespace fernbench::results {

/// This process's id, with the time at which it started and the boot: no other will share them.
std::string thisOwner();
bool isAlive(const std::string& owner);

} // namespace fernbench::results
