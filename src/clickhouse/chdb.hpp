#pragma once

#include <cstddef>

// The part of libchdb's C interface that Wadi calls. Its package has no header.
extern "C" {

struct ChdbConnection;
struct ChdbResult;
struct ChdbInsert;

void chdb_set_signal_handlers_enabled(int enabled);
ChdbConnection** chdb_connect(int argc, const char* const* argv);
void chdb_close_conn(ChdbConnection** connection);

ChdbResult* chdb_query_with_params_n(ChdbConnection* connection, const char* query, std::size_t query_size,
                                     const char* format, std::size_t format_size, const char* const* names,
                                     const std::size_t* name_sizes, const char* const* values,
                                     const std::size_t* value_sizes, std::size_t count);
const char* chdb_result_error(ChdbResult* result);
const char* chdb_result_buffer(ChdbResult* result);
std::size_t chdb_result_length(ChdbResult* result);
void chdb_destroy_query_result(ChdbResult* result);

ChdbInsert* chdb_stream_insert(ChdbConnection* connection, const char* query, const char* format);
const char* chdb_stream_insert_error(ChdbInsert* insert);
int chdb_stream_append(ChdbInsert* insert, const void* data, std::size_t size);
ChdbResult* chdb_stream_done(ChdbInsert* insert);
void chdb_destroy_insert_stream(ChdbInsert* insert);
}
