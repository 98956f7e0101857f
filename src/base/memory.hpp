#pragma once

namespace wadi {

/// Makes the allocator keep what is freed. Each batch needs the same hundreds of megabytes as the one before, and
/// getting them from the kernel again costs a tenth of the ingest's time. Call it before any thread starts.
void keep_freed_memory();

/// Gives that memory back.
void release_freed_memory();

}  // namespace wadi
