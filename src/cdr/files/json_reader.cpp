#include <functional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cdr/files/row_reader.hpp"
#include "landing/json/records.hpp"

namespace wadi::cdr {
namespace {

class JsonReader final : public RowReader {
 public:
  JsonReader(char line_end, const Profile& profile)
      : profile_(profile),
        line_end_(line_end),
        derives_id_(!profile.columns.empty() && !profile.columns.contains(Member::RawId)) {}

  Row cut(std::string_view text) override {
    const std::string_view line = first_line(text, line_end_);
    line_.truncate(0);
    line_.append(line);
    return {.text = line};
  }

  void read(const std::function<void(const Fields&)>& take) override {
    if (trim(line_.view()).starts_with('[')) landing::reject("invalid", "a line must be one JSON object");
    landing::read_json_records(
        line_, {.take = [&](const landing::Field& record) { take(fields_of(record)); },
                .reject = [](std::size_t, const landing::Rejection& rejection, std::string_view) { throw rejection; }});
  }

 private:
  Fields fields_of(const landing::Field& record) {
    Fields fields = members_.read(record);
    for (const auto& [member, name] : profile_.columns) {
      std::string_view& text = fields[member] = {};
      record.for_each_member([&, wanted = std::string_view(name)](const landing::Field& given) {
        if (given.name() == wanted) text = trim(given.label());
      });
    }
    if (derives_id_ && fields[Member::RawId].empty()) fields[Member::RawId] = id_ = derive_raw_id(record.text());
    profile_.complete(fields);
    return fields;
  }

  const Profile& profile_;
  char line_end_;
  bool derives_id_;
  Bytes line_;
  JsonFields members_;
  std::string id_;
};

}  // namespace

std::unique_ptr<RowReader> make_json_reader(std::string_view head, char line_end, const Profile& profile) {
  const std::string_view line = trim(first_line(trim(head), line_end));
  if (line.starts_with('[') || line == "{") {
    fail(Fault::Invalid, "it is one JSON document, not one record a line; `jq -c '.[]' FILE` converts an array");
  }
  return std::make_unique<JsonReader>(line_end, profile);
}

}  // namespace wadi::cdr
