// The program's use of tcmalloc, where it is linked.
#pragma once

namespace fernbench::app {

/// Stops threads from hoarding freed memory, which would count as an embedded engine's.
void limitAllocatorCaches();
/// Gives freed pages back to the system at once. Each drawing of a growing run needs arrays a
/// little longer than the last, so the freed ones would pile up for hours.
void returnFreedMemory();

} // namespace fernbench::app
