#include <absl/time/time.h>

#include "cdc/mirror/cell.hpp"
#include "cdc/mirror/version.hpp"
#include "cdc/postgres/values.hpp"
#include "landing/reject.hpp"
#include "property.hpp"

namespace wadi::cdc {
namespace {

std::string cell_of(std::string_view type, const std::function<void(Cell&)>& write) {
  const Column column{.name = "c", .declared = Type::parse(type), .type = Type::parse(type)};
  Bytes bytes;
  std::uint64_t stand_ins = 0;
  Cell cell(column, bytes, stand_ins);
  write(cell);
  return std::string(bytes.view());
}

std::string cell_of(std::string_view type, std::string_view text) {
  return cell_of(type, [&](Cell& cell) { postgres::write_value(text, {}, cell); });
}

template <typename Number>
std::string bytes_of(Number number) {
  const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
  return {bytes.begin(), bytes.end()};
}

TEST(Cells, ADecimalIsTheSameFromTextAndFromDebeziumsBytes) {
  expect_always([](std::int64_t cents) {
    const auto size = cents < 0 ? -static_cast<std::uint64_t>(cents) : static_cast<std::uint64_t>(cents);
    const std::string text = fmt::format("{}{}.{:02}", cents < 0 ? "-" : "", size / 100, size % 100);
    const auto from_bytes = [&](Cell& cell) { cell.decimal(bytes_of(std::byteswap(cents)), 2); };
    RC_ASSERT(cell_of("Decimal(38, 2)", text) == bytes_of(static_cast<__int128>(cents)));
    RC_ASSERT(cell_of("Decimal(38, 2)", from_bytes) == cell_of("Decimal(38, 2)", text));
    RC_ASSERT(cell_of("Decimal(76, 30)", from_bytes) == cell_of("Decimal(76, 30)", text));
  });
}

TEST(Cells, AnInstantIsTheSameFromTextAndFromTicks) {
  expect_always([] {
    const auto micros =
        *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(-62'135'596'800'000'000, 253'402'300'799'999'999));
    const std::string text =
        absl::FormatTime("%E4Y-%m-%d %H:%M:%E*S%Ez", absl::FromUnixMicros(micros), absl::FixedTimeZone(19'800));
    RC_ASSERT(cell_of("DateTime64(6)", text) == bytes_of(micros));
    RC_ASSERT(cell_of("DateTime64(6)", [&](Cell& cell) { cell.ticks(micros, 6); }) == bytes_of(micros));
  });
}

TEST(Cells, AnyTextGivesOneWholeCellOrIsRefused) {
  const std::vector<std::string> types{"Int8",
                                       "UInt64",
                                       "Float32",
                                       "Bool",
                                       "UUID",
                                       "Date32",
                                       "Time64(6)",
                                       "DateTime64(9)",
                                       "Nullable(Decimal(9, 2))",
                                       "Array(Nullable(Int32))",
                                       "Array(Nullable(String))"};
  expect_always([&] {
    const std::string type = *rc::gen::elementOf(types);
    const auto text =
        *rc::gen::scale(0.15, rc::gen::container<std::string>(rc::gen::elementOf(std::string("00119-:.e{},\"\\ T"))));
    try {
      const std::string cell = cell_of(type, text);
      ByteReader cells(cell);
      RC_ASSERT(Type::parse(type).take_cell(cells) == cell);
    } catch (const landing::Rejection& rejection) {
      RC_ASSERT(std::string_view(rejection.what()).starts_with("column c is"));
    } catch (const Misfit& misfit) {
      RC_ASSERT(misfit.wider != Type::parse(type));
    }
  });
}

TEST(Versions, KeepTheOrderOfGenerationsAndPositions) {
  const auto any = [] {
    const auto wide = [] {
      return (Wide{*rc::gen::element<std::uint16_t>(0, 1, 0xFFFF)} << 64U) |
             *rc::gen::element<std::uint64_t>(0, 1, ~0ULL);
    };
    return std::pair(*rc::gen::inRange<std::uint32_t>(0, 3),
                     Position{wide(), wide(), *rc::gen::element<std::uint64_t>(0, (1ULL << 40U) - 1)});
  };
  expect_always([&] {
    const auto left = any();
    const auto right = any();
    const Version version(left.first, left.second);
    const bool survives = std::pair(version.generation(), version.position()) == left;
    const bool keeps_order = (version <=> Version(right.first, right.second)) == (left <=> right);
    RC_ASSERT(survives && keeps_order);
  });
}

}  // namespace
}  // namespace wadi::cdc
