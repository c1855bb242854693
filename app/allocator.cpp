#include "app/allocator.h"

#include "engine/base/bytes.h"

#include <dlfcn.h>

namespace fernbench::app {

void limitAllocatorCaches() {
    using Setter = int (*)(const char*, std::size_t);
    if (const auto set =
            reinterpret_cast<Setter>(::dlsym(RTLD_DEFAULT, "MallocExtension_SetNumericProperty"))) {
        set("tcmalloc.max_total_thread_cache_bytes", 4 * mebibyte);
    }
}

} // namespace fernbench::app
