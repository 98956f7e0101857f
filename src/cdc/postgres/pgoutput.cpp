#include "cdc/postgres/pgoutput.hpp"

#include <bit>

namespace wadi::cdc::postgres {
namespace {

/// PostgreSQL counts microseconds from 2000-01-01.
constexpr Millis postgres_epoch = 946'684'800'000;

template <typename Number>
Number get(ByteReader& in) {
  return std::byteswap(in.get<Number>());
}

std::string_view get_name(ByteReader& in) {
  const std::string_view name = in.take(in.rest().find('\0'));
  in.take(1);
  return name;
}

Relation get_relation(ByteReader& in) {
  Relation relation{.oid = get<std::uint32_t>(in)};
  get_name(in);
  get_name(in);
  in.take(1);
  for (auto count = get<std::uint16_t>(in); count > 0; --count) {
    in.take(1);
    relation.attributes.push_back({std::string(get_name(in)), get<std::uint32_t>(in), get<std::int32_t>(in)});
  }
  return relation;
}

TextImage* get_tuple(ByteReader& in, TextImage& image) {
  image.texts.resize(get<std::uint16_t>(in));
  for (TextImage::Text& text : image.texts) {
    const char kind = in.get<char>();
    if (kind == 't') {
      text = {Presence::Value, in.take(get<std::uint32_t>(in))};
    } else if (kind == 'n' || kind == 'u') {
      text.presence = kind == 'n' ? Presence::Null : Presence::Unchanged;
    } else {
      fail(Fault::Internal, "PostgreSQL has sent a value of the unknown kind {:#x}", static_cast<unsigned char>(kind));
    }
  }
  return &image;
}

}  // namespace

void StreamDecoder::decode(std::string_view message, StreamListener& listener) {
  ByteReader in(message);
  const char frame = in.get<char>();
  if (frame == 'k') {
    const auto sent = get<Lsn>(in);
    in.take(8);
    listener.keep_alive(sent, in.get<char>() != 0);
    return;
  }
  if (frame != 'w')
    fail(Fault::Internal, "PostgreSQL has sent the unknown message {:#x}", static_cast<unsigned char>(frame));
  in.take(24);

  switch (const char kind = in.get<char>()) {
    case 'B': {
      const auto commit = get<Lsn>(in);
      listener.begin(commit, postgres_epoch + (get<std::int64_t>(in) / 1000));
      break;
    }
    case 'C':
      in.take(9);
      listener.commit(get<Lsn>(in));
      break;
    case 'R':
      listener.describe(get_relation(in));
      break;
    case 'I':
    case 'U':
    case 'D': {
      const auto relation = get<std::uint32_t>(in);
      TextImage* before = in.get<char>() == 'N' ? nullptr : get_tuple(in, before_);
      if (before != nullptr && kind == 'U') in.take(1);
      listener.change(relation, before, kind == 'D' && before != nullptr ? nullptr : get_tuple(in, after_));
      break;
    }
    case 'T': {
      auto count = get<std::uint32_t>(in);
      for (in.take(1); count > 0; --count) listener.truncate(get<std::uint32_t>(in));
      break;
    }
    case 'O':
    case 'Y':
    case 'M':
      break;
    default:
      fail(Fault::Internal, "pgoutput has sent the unknown message {:#x}", static_cast<unsigned char>(kind));
  }
}

std::string status_update(Lsn stored) {
  Bytes message;
  message.put('r');
  for (int written_flushed_applied = 0; written_flushed_applied < 3; ++written_flushed_applied) {
    message.put(std::byteswap(stored));
  }
  message.put(std::byteswap((now() - postgres_epoch) * 1000));
  message.put(false);
  return std::string(message.view());
}

}  // namespace wadi::cdc::postgres
