#include "landing/spool/submission.hpp"

#include "base/error.hpp"

namespace wadi::landing {

void Submission::fail_too_large() const {
  fail(Fault::TooLarge, "the request is larger than the whole buffer ({} records, {} bytes); send it in parts",
       capacity_.records, capacity_.bytes);
}

}  // namespace wadi::landing
