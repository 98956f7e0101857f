#include "camel/routes.hpp"

#include <protozero/pbf_writer.hpp>

#include "base/text.hpp"
#include "camel/otlp/export.hpp"
#include "camel/otlp/from_json.hpp"

namespace wadi::camel::otlp {
namespace {

constexpr std::string_view path_prefix = "/v1/";
constexpr std::string_view json_type = "application/json";
constexpr std::string_view protobuf_type = "application/x-protobuf";

struct Signal {
  std::string_view name;
  const MessageType& request_type;
  void (*read)(Export& output, std::string_view request);
  /// The member of `partialSuccess` that counts what was rejected.
  std::string_view rejected_name;
  const landing::Feed& feed;
};

std::string media_type(const http::Request& request) {
  const std::string_view header = request.header("content-type");
  return lower_ascii(trim(header.substr(0, header.find(';'))));
}

/// An Export*ServiceResponse. The three differ only in a name.
http::Response success(const Signal& signal, const Export& output, bool as_json) {
  const std::string message = fmt::format("{} rejected, and kept in the table `rejects`. The first: {}",
                                          output.rejected(), output.first_reason());
  if (as_json) {
    json::object body;
    if (output.rejected() > 0) {
      body["partialSuccess"] = {{signal.rejected_name, std::to_string(output.rejected())}, {"errorMessage", message}};
    }
    return http::json_response(body);
  }
  http::Response response{.content_type = std::string(protobuf_type)};
  if (output.rejected() > 0) {
    protozero::pbf_writer body(response.body);
    protozero::pbf_writer partial_success(body, 1);
    partial_success.add_uint64(1, output.rejected());
    partial_success.add_string(2, message);
  }
  return response;
}

/// Gives an error response the body that OTLP asks for: a google.rpc.Status in the request's encoding.
void write_as_status(const http::Request& request, const std::string& message, http::Response& response) {
  if (media_type(request) == json_type) {
    response.body = readable_json(json::object{{"message", message}});
    return;
  }
  response.content_type = protobuf_type;
  response.body.clear();
  protozero::pbf_writer(response.body).add_string(2, message);
}

class Receiver {
 public:
  Receiver(const Signal& signal, landing::Intake& intake, const clickhouse::Retention& retention)
      : signal_(signal), intake_(intake), retention_(retention) {}

  void operator()(http::Request& request, const http::Reply& reply) const {
    const std::string type = media_type(request);
    if (type != json_type && type != protobuf_type) {
      fail(Fault::Unsupported, "Content-Type must be {} or {}; OTLP over gRPC is not served", protobuf_type, json_type);
    }
    request.decompress();
    try {
      Export output(intake_, signal_.feed, retention_, request.caller);
      const std::string converted = type == json_type ? protobuf_from_json(request.body, signal_.request_type) : "";
      signal_.read(output, type == json_type ? converted : request.body.view());
      submit(output, success(signal_, output, type == json_type), reply);
    } catch (const landing::Rejection& rejection) {
      refuse(rejection, request, reply);
    } catch (const protozero::exception& error) {
      refuse(Export::damage(error), request, reply);
    }
  }

 private:
  /// The body itself is not kept: without its structure, its secrets cannot be found.
  void refuse(const landing::Rejection& rejection, const http::Request& request, const http::Reply& reply) const {
    Export output(intake_, signal_.feed, retention_, request.caller);
    output.add_reject(rejection, fmt::format("({} bytes of {})", request.body.size(), media_type(request)));
    submit(output, http::error_response(400, output.first_reason()), reply);
  }

  void submit(Export& output, http::Response response, const http::Reply& reply) const {
    if (output.submission().records() == 0) {
      reply(std::move(response));
      return;
    }
    intake_.submit(std::move(output.submission()), std::move(response), reply);
  }

  Signal signal_;
  landing::Intake& intake_;
  const clickhouse::Retention& retention_;
};

}  // namespace
}  // namespace wadi::camel::otlp

void wadi::camel::add_otlp_routes(http::Router& router, landing::Intake& intake, const Feeds& feeds) {
  using namespace otlp;
  router.add_error_format(path_prefix, write_as_status);
  for (const Signal& signal : {Signal{"traces", traces_request_type, read_spans, "rejectedSpans", feeds.spans},
                               {"logs", logs_request_type, read_logs, "rejectedLogRecords", feeds.logs},
                               {"metrics", metrics_request_type, read_metrics, "rejectedDataPoints", feeds.metrics}}) {
    router.add({.method = "POST",
                .path = fmt::format("{}{}", path_prefix, signal.name),
                .summary = fmt::format("Sending data: Store OpenTelemetry {}: OTLP as protobuf or JSON", signal.name),
                .body = fmt::format("any {}", protobuf_type),
                .response = fmt::format("any {}", protobuf_type),
                .failure = fmt::format("OtlpStatus {}", protobuf_type),
                .lane = http::Lane::Ingest,
                .role = http::Role::Agent,
                .handler = Receiver(signal, intake, feeds.spans.tables.raw_retention)});
  }
}
