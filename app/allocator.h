// The program's use of tcmalloc, where it is linked.
#pragma once

namespace fernbench::app {

/// Stops threads from hoarding freed memory, which would count as an embedded engine's.
void limitAllocatorCaches();

} // namespace fernbench::app
