#include "base/bytes.hpp"

#include <new>

#include "base/error.hpp"

namespace wadi {

void Bytes::grow(std::size_t count) {
  const std::size_t capacity = std::max({size_ + count, capacity_ * 2, std::size_t{256}});
  void* grown = std::realloc(data_, capacity);
  if (grown == nullptr) throw std::bad_alloc();
  data_ = static_cast<char*>(grown);
  capacity_ = capacity;
}

void ByteReader::fail_short() { fail(Fault::Internal, "an encoded value ends early"); }

}  // namespace wadi
