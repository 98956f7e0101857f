#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace wadi {

/// Keeps things that are costly to make, such as connections, between uses. It grows to the number of threads that
/// use it at once.
template <typename Thing>
class Pool {
 public:
  using Lease = std::unique_ptr<Thing, std::function<void(Thing*)>>;

  /// An idle thing, or the std::unique_ptr that `make` returns. It comes back when the lease ends.
  template <typename Make>
  Lease lease(const Make& make) {
    std::unique_ptr<Thing> thing = take_idle();
    if (!thing) thing = make();
    return Lease(thing.release(), [this](Thing* returned) {
      const std::scoped_lock lock(mutex_);
      idle_.emplace_back(returned);
    });
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
  }

 private:
  std::unique_ptr<Thing> take_idle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    auto thing = std::move(idle_.back());
    idle_.pop_back();
    return thing;
  }

  std::mutex mutex_;
  std::vector<std::unique_ptr<Thing>> idle_;
};

}  // namespace wadi
