#include "base/bytes.hpp"

#include "base/error.hpp"
#include "property.hpp"

namespace wadi {
namespace {

TEST(Bytes, AreReadBackAsWritten) {
  expect_always([](const std::vector<std::pair<std::uint64_t, std::string>>& entries) {
    Bytes bytes;
    for (const auto& [number, text] : entries) {
      bytes.put_varint(number);
      bytes.put_string(text);
    }
    ByteReader in(bytes.view());
    for (const auto& [number, text] : entries) {
      const std::pair read{in.varint(), std::string(in.string())};
      RC_ASSERT(read == std::pair(number, text));
    }
    RC_ASSERT(in.done());
  });
}

TEST(Bytes, ThatEndEarlyAreAnError) { EXPECT_THROW(ByteReader("\x05hi").string(), Error); }

TEST(ShortText, DiffersInAnyOneByte) {
  for (std::size_t size = 1; size <= 40; ++size) {
    const std::string text(size, 'a');
    EXPECT_TRUE(same_text(text, std::string(size, 'a')));
    for (std::size_t at = 0; at < size; ++at) {
      std::string other = text;
      other[at] = 'b';
      EXPECT_FALSE(same_text(text, other)) << other;
    }
  }
}

}  // namespace
}  // namespace wadi
