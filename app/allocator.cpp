#include "app/allocator.h"

#include "engine/base/bytes.h"

#include <dlfcn.h>

namespace fernbench::app {
namespace {

void setAllocatorProperty(const char* name, std::size_t value) {
    using Setter = int (*)(const char*, std::size_t);
    if (const auto set =
            reinterpret_cast<Setter>(::dlsym(RTLD_DEFAULT, "MallocExtension_SetNumericProperty"))) {
        set(name, value);
    }
}

} // namespace

void limitAllocatorCaches() {
    setAllocatorProperty("tcmalloc.max_total_thread_cache_bytes", 4 * mebibyte);
}

void returnFreedMemory() {
    setAllocatorProperty("tcmalloc.aggressive_memory_decommit", 1);
}

} // namespace fernbench::app
