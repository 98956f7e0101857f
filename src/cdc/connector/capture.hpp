#pragma once

#include <functional>
#include <optional>

#include "cdc/connector/connector_file.hpp"

namespace wadi::cdc {

/// Debezium's lists of regular expressions, each of which must match a whole name in any letter case.
class Patterns {
 public:
  /// A wrong one is a Fault::Invalid that names `key`.
  Patterns(const std::string& list, std::string_view key);

  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  [[nodiscard]] bool match(const std::string& name) const;

 private:
  std::vector<std::function<bool(const std::string&)>> patterns_;
};

/// What a connector's file does to a text column's values.
struct Mask {
  enum class Way : std::uint8_t { Asterisks, Cut, Hash } way;
  std::size_t characters = 0;
};

/// Which tables and columns a connector's file captures.
class Capture {
 public:
  explicit Capture(const ConnectorFile& file);

  [[nodiscard]] bool includes(const TableName& table) const;
  [[nodiscard]] bool includes(const TableName& table, const std::string& column) const;
  [[nodiscard]] std::optional<Mask> mask_of(const TableName& table, const std::string& column) const;

 private:
  struct Filter {
    Filter(const ConnectorFile& file, const std::string& subject);
    [[nodiscard]] bool passes(const std::string& name) const {
      return included.empty() ? !excluded.match(name) : included.match(name);
    }

    Patterns included;
    Patterns excluded;
  };

  Filter schemas_;
  Filter tables_;
  Filter columns_;
  std::vector<std::pair<Patterns, Mask>> masks_;
};

}  // namespace wadi::cdc
