#include "base/bytes.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "base/error.hpp"

namespace wadi {
namespace {

constexpr std::size_t smallest_huge_buffer = 32 << 20;

}  // namespace

void Bytes::grow(std::size_t count) {
  const std::size_t capacity = std::max({size_ + count, capacity_ * 2, std::size_t{256}});
  void* grown = std::realloc(data_, capacity);
  if (grown == nullptr) throw std::bad_alloc();
  data_ = static_cast<char*>(grown);
  if (capacity >= smallest_huge_buffer) {
    // A batch's columns are filled once and freed, so small pages would cost a fault for every few records.
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(data_) % ::getpagesize();
    ::madvise(data_ - into_page, capacity + into_page, MADV_HUGEPAGE);
  }
  capacity_ = capacity;
}

void ByteReader::fail_short() { fail(Fault::Internal, "an encoded value ends early"); }

}  // namespace wadi
