#include "base/memory.hpp"

#include <malloc.h>

namespace wadi {

void keep_freed_memory() {
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread yet
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
  // The heaps of further arenas are unmapped as they empty, whatever the threshold.
  mallopt(M_ARENA_MAX, 1);
  // NOLINTEND(concurrency-mt-unsafe)
}

void release_freed_memory() { malloc_trim(0); }

}  // namespace wadi
