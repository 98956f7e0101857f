#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace wadi {

/// Checks a RapidCheck property on the same cases in every run.
void expect_always(const auto& property) {
  const rc::detail::TestParams parameters{.seed = 1, .maxSuccess = 500};
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace wadi
