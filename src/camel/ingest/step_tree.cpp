#include "camel/ingest/step_tree.hpp"

#include <absl/container/flat_hash_map.h>

#include "landing/reject.hpp"

namespace wadi::camel {

void link_parents(std::span<Step> steps, std::span<const ParentBySeq> links) {
  absl::flat_hash_map<std::uint32_t, std::uint32_t> place_by_seq;
  for (const auto& [index, seq] : links) {
    // Most senders number their steps from 1, in order.
    if (seq >= 1 && seq <= steps.size() && steps[seq - 1].seq == seq) {
      steps[index].parent = seq;
      continue;
    }
    if (place_by_seq.empty()) {
      for (std::uint32_t place = 1; place <= steps.size(); ++place) place_by_seq.emplace(steps[place - 1].seq, place);
    }
    if (const auto found = place_by_seq.find(seq); found != place_by_seq.end()) steps[index].parent = found->second;
  }
}

void check_depth(std::span<const Step> steps) {
  // A depth of 0 is not known yet.
  std::vector<std::uint16_t> depths(steps.size() + 1);
  for (std::uint32_t place = 1; place <= steps.size(); ++place) {
    std::size_t depth = 0;
    std::uint32_t above = place;
    for (; above != 0 && depths[above] == 0 && depth <= Step::max_depth; above = steps[above - 1].parent) ++depth;
    depth += depths[above];
    if (depth > Step::max_depth) {
      landing::reject("too-deep", "the steps nest more than {} deep, or their parentSeq runs in a circle",
                      Step::max_depth);
    }
    for (std::uint32_t next = place; next != above; next = steps[next - 1].parent) depths[next] = depth--;
  }
}

}  // namespace wadi::camel
