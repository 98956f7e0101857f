#pragma once

#include <cstdint>
#include <span>

#include "camel/storage/execution.hpp"

namespace wadi::camel {

/// The step at `index` named its parent by this seq.
struct ParentBySeq {
  std::uint32_t index = 0;
  std::uint32_t seq = 0;
};

/// Links steps to the parents that they named. One whose parent is not among them stays where it is.
void link_parents(std::span<Step> steps, std::span<const ParentBySeq> links);

/// Rejects steps that are their own ancestors, or nest deeper than Step::max_depth.
void check_depth(std::span<const Step> steps);

}  // namespace wadi::camel
