#pragma once

#include <functional>

#include "cdr/files/input_file.hpp"
#include "cdr/files/row_reader.hpp"
#include "http/api_client.hpp"
#include "landing/record_buffer.hpp"
#include "landing/reject.hpp"

namespace wadi::cdr {

/// Reads and normalises files here, and has the API store them in large batches.
class Importer {
 public:
  struct Account {
    /// Counted once they are in the table.
    std::uint64_t loaded = 0;
    std::uint64_t rejected = 0;
  };

  struct Listener {
    std::function<void(std::string_view note)> note;
    /// The reason begins with the file and the line.
    std::function<void(std::string_view reason)> reject;
    std::function<void(std::uint64_t lines, std::optional<double> share)> progress;
  };

  /// The server's conventions fill the gaps in the profile's.
  Importer(http::ApiClient& api, Profile profile, Listener listener);

  /// Throws for a file that cannot be read on; what came before that stays waiting for `flush`.
  void read(const std::string& path);

  /// Stores what is waiting.
  void flush();

  [[nodiscard]] const Account& account() const { return account_; }

 private:
  void read_rows(InputFile& file, const std::string& name);
  const Normaliser& normaliser_for(RowReader& reader, std::string_view head);
  void keep_reject(std::string_view name, std::uint64_t line, const landing::Rejection& rejection,
                   std::string_view row);

  http::ApiClient& api_;
  Profile profile_;
  Listener listener_;
  clickhouse::Retention retention_{"cdr.ttl-days", 0};
  /// By date format. Each keeps what it has learnt about numbers from file to file.
  std::map<std::string, Normaliser> normalisers_;

  landing::RecordBuffer waiting_;
  std::uint64_t waiting_rejects_ = 0;
  Account account_;
};

}  // namespace wadi::cdr
