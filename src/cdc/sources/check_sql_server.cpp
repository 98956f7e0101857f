#include <absl/strings/str_replace.h>
#include <sybdb.h>

#include <mutex>

#include "base/text.hpp"
#include "cdc/connector/capture.hpp"
#include "cdc/sources/check.hpp"

namespace wadi::cdc {
namespace {

constexpr int login_patience_seconds = 5;
constexpr int query_patience_seconds = 60;
constexpr int lowest_error_severity = 11;

/// FreeTDS reports through handlers for the whole process, on the thread of the call that failed.
thread_local std::string first_error;

int note_library_error(DBPROCESS* /*process*/, int /*severity*/, int /*code*/, int /*system_code*/, char* text,
                       char* /*system_text*/) {  // NOLINT(readability-non-const-parameter): FreeTDS's type
  if (first_error.empty()) first_error = text;
  return INT_CANCEL;
}

int note_server_message(DBPROCESS* /*process*/, DBINT /*code*/, int /*state*/, int severity, char* text,
                        char* /*server*/, char* /*procedure*/,
                        int /*line*/) {  // NOLINT(readability-non-const-parameter)
  if (severity >= lowest_error_severity && first_error.empty()) first_error = text;
  return 0;
}

class SqlServer {
 public:
  SqlServer(const ConnectorFile& file, const std::string& database) : process_(nullptr, dbclose) {
    static std::once_flag initialised;
    std::call_once(initialised, [] {
      dbinit();
      dberrhandle(note_library_error);
      dbmsghandle(note_server_message);
      dbsetlogintime(login_patience_seconds);
      dbsettime(query_patience_seconds);
    });
    first_error.clear();
    const std::unique_ptr<LOGINREC, void (*)(LOGINREC*)> login(dblogin(), dbloginfree);
    DBSETLUSER(login.get(), file.required("database.user").c_str());
    DBSETLPWD(login.get(), file.get("database.password").c_str());
    DBSETLDBNAME(login.get(), database.c_str());
    DBSETLCHARSET(login.get(), "UTF-8");
    DBSETLVERSION(login.get(), DBVERSION_74);
    const std::string address = file.required("database.hostname") + ":" + file.get("database.port", "1433");
    process_.reset(tdsdbopen(login.get(), address.c_str(), /*msdblib=*/1));
    require(process_ != nullptr);
  }

  /// Every column must be text.
  std::vector<std::vector<std::string>> query(const char* sql) {
    DBPROCESS* process = process_.get();
    require(dbcmd(process, sql) == SUCCEED && dbsqlexec(process) == SUCCEED);
    std::vector<std::vector<std::string>> rows;
    while (dbresults(process) == SUCCEED) {
      while (dbnextrow(process) == REG_ROW) {
        rows.emplace_back();
        for (int column = 1; column <= dbnumcols(process); ++column) {
          const BYTE* data = dbdata(process, column);
          rows.back().emplace_back(data, data + dbdatlen(process, column));
        }
      }
    }
    require(first_error.empty());
    return rows;
  }

 private:
  static void require(bool succeeded) {
    if (!succeeded) fail(Fault::Unavailable, "SQL Server: {}", valid_utf8(first_error));
  }

  std::unique_ptr<DBPROCESS, void (*)(DBPROCESS*)> process_;
};

std::string bracketed(const std::string& name) { return "[" + absl::StrReplaceAll(name, {{"]", "]]"}}) + "]"; }

std::string literal(const std::string& text) { return "N'" + absl::StrReplaceAll(text, {{"'", "''"}}) + "'"; }

void check_database(const ConnectorFile& file, const std::string& database, Findings& findings) {
  SqlServer server(file, database);
  const std::string use = fmt::format("USE {}; ", bracketed(database));
  const std::string user = bracketed(file.get("database.user"));
  const auto state = server
                         .query(R"(
      SELECT CONVERT(varchar, is_cdc_enabled), CONVERT(varchar, HAS_PERMS_BY_NAME('cdc', 'SCHEMA', 'SELECT'))
      FROM sys.databases WHERE database_id = DB_ID())")
                         .at(0);
  if (state[0] != "1")
    findings.push_back({"change data capture is off in " + database, use + "EXEC sys.sp_cdc_enable_db;"});
  if (state[1] != "1") {
    findings.push_back({"the user may not read the change tables of " + database,
                        fmt::format("{}GRANT SELECT ON SCHEMA::cdc TO {};", use, user)});
  }

  const Capture capture(file);
  bool has_table = false;
  bool has_tracked_table = false;
  for (const auto& row : server.query(R"(
      SELECT s.name, t.name, CONVERT(varchar, t.is_tracked_by_cdc),
             CONVERT(varchar, HAS_PERMS_BY_NAME(QUOTENAME(s.name) + '.' + QUOTENAME(t.name), 'OBJECT', 'SELECT')),
             CONVERT(varchar, (SELECT COUNT(*) FROM sys.indexes i WHERE i.object_id = t.object_id AND i.is_unique = 1))
      FROM sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE t.is_ms_shipped = 0)")) {
    const TableName table{row[0], row[1]};
    if (!capture.includes(table)) continue;
    has_table = true;
    has_tracked_table |= row[2] == "1";
    const std::string name = bracketed(table.schema) + "." + bracketed(table.name);
    if (row[2] != "1") {
      findings.push_back(
          {"change data capture is off for " + table.text(),
           fmt::format("{}EXEC sys.sp_cdc_enable_table @source_schema = {}, @source_name = {}, @role_name = NULL;", use,
                       literal(table.schema), literal(table.name))});
    }
    if (row[3] != "1")
      findings.push_back(
          {"the user may not read " + table.text(), fmt::format("{}GRANT SELECT ON {} TO {};", use, name, user)});
    if (row[4] == "0") {
      findings.push_back(
          {table.text() + " has no key, and SQL Server leaves large values out of a changed row's old image",
           fmt::format("{}ALTER TABLE {} ADD row_id bigint IDENTITY PRIMARY KEY;", use, name)});
    }
  }
  if (!has_table)
    findings.push_back(
        {"no table of " + database + " is captured", "-- Correct table.include.list, or grant SELECT on the tables"});
  if (has_tracked_table && server.query("SELECT CONVERT(varchar, sys.fn_cdc_get_max_lsn(), 2)").at(0).at(0).empty()) {
    findings.push_back({"the capture job of " + database + " has never run", "-- Start SQL Server Agent"});
  }
}

}  // namespace

void check_sql_server(const ConnectorFile& file, Findings& findings) {
  for (const std::string& database : split(file.required("database.names"), ","))
    check_database(file, database, findings);
}

}  // namespace wadi::cdc
