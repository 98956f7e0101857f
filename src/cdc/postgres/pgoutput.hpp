#pragma once

#include "cdc/postgres/values.hpp"

// The streaming replication protocol, and version 1 of pgoutput's messages within it.

namespace wadi::cdc::postgres {

struct Relation {
  struct Attribute {
    std::string name;
    std::uint32_t type = 0;
    int modifier = 0;
  };

  std::uint32_t oid = 0;
  std::vector<Attribute> attributes;
};

class StreamListener {
 public:
  virtual ~StreamListener() = default;

  /// The server has sent all that was committed before `sent`.
  virtual void keep_alive(Lsn sent, bool wants_reply) = 0;
  virtual void begin(Lsn commit, Millis committed_at) = 0;
  virtual void commit(Lsn end) = 0;
  /// Comes before a relation's first change, and again after it has been altered.
  virtual void describe(Relation relation) = 0;
  /// `before` is there for a delete, a change of key, and any update under a full replica identity.
  virtual void change(std::uint32_t relation, TextImage* before, TextImage* after) = 0;
  virtual void truncate(std::uint32_t relation) = 0;
};

class StreamDecoder {
 public:
  /// A message that is not of the protocol throws an Error.
  void decode(std::string_view message, StreamListener& listener);

 private:
  TextImage before_;
  TextImage after_;
};

/// Tells the server that it may let go of the log before `stored`.
std::string status_update(Lsn stored);

}  // namespace wadi::cdc::postgres
