#include <algorithm>
#include <map>
#include <set>

#include "base/hash.hpp"
#include "camel/ingest/feeds.hpp"
#include "camel/storage/small_rows.hpp"
#include "camel/storage/sum_rows.hpp"

// The feeds that say which routes exist, and what they look like.
namespace wadi::camel {

void Diagram::encode(Bytes& bytes) const {
  sender.encode(bytes);
  bytes.put_string(route_id);
  bytes.put_string(definition);
}

landing::Tally DiagramFeed::land(const Landing& landing, Records records) {
  landing::Tally tally;
  DiagramRows definitions;
  DiagramUseRows uses;
  std::set<std::string> hashes;
  for (const auto& record : records) {
    ByteReader in(record.bytes);
    const Diagram diagram{Sender::decode(in), in.string(), in.string()};
    const auto generation = dismissals.generation(diagram.sender, record.received_at);
    ++(generation ? tally.stored : tally.rejected);
    if (!generation) continue;

    const std::string hash = sha256(diagram.definition);
    // The identity orders the uses that one request reports.
    uses.begin_row({landing, record.received_at, *generation, tally.stored}, diagram.sender);
    uses.route_id.add(diagram.route_id);
    uses.content_hash.add(hash);
    if (!hashes.insert(hash).second) continue;
    definitions.begin_row(landing, record.received_at);
    definitions.content_hash.add(hash);
    definitions.definition.add(diagram.definition);
  }
  definitions.store(landing, tables.diagram_definitions, 0);
  uses.store(landing, tables.diagram_uses, 0);
  return tally;
}

landing::Tally SightingFeed::land(const Landing& landing, Records records) {
  using Route = std::tuple<std::string_view, std::string_view, Millis, std::string_view>;
  std::map<Route, std::pair<Millis, Millis>> seen;
  landing::Tally tally;
  for (const auto& record : records) {
    ByteReader in(record.bytes);
    const auto sender = Sender::decode(in);
    const Millis time = record.received_at;
    const auto generation = dismissals.generation(sender, time);
    ++(generation ? tally.stored : tally.rejected);
    while (generation && !in.done()) {
      const Route route{sender.environment, sender.application, *generation, in.string()};
      auto& [first, last] = seen.try_emplace(route, time, time).first->second;
      first = std::min(first, time);
      last = std::max(last, time);
    }
  }
  SightingRows rows;
  for (const auto& [route, life] : seen) {
    const auto& [environment, application, generation, route_id] = route;
    rows.add(landing, {environment, application, generation, route_id}, life.first, life.second);
  }
  rows.store(landing, tables.route_sightings, 0);
  return tally;
}

}  // namespace wadi::camel
