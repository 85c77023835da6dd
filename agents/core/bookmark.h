// Lets an agent that plays whole episodes go on with one that the driver's limit interrupted.
// Otherwise a slow game or policy would never get further than one round's worth of steps.
#pragma once

#include <optional>
#include <utility>

#include "playprobe/envs/core/driver.h"

namespace playprobe {

class Bookmark {
 public:
  // Marks the present state if only the limit keeps play from going on, and says whether it did.
  bool place(Driver& driver) {
    if (driver.alive() && driver.exhausted()) route_ = driver.save();
    return placed();
  }
  bool placed() const { return route_.has_value(); }
  // Goes back to the marked state, once. False if there is none, or it is out of reach.
  bool resume(Driver& driver) {
    const std::optional<Route> route = std::exchange(route_, std::nullopt);
    return route && driver.go_to(*route) && driver.alive();
  }

 private:
  std::optional<Route> route_;
};

}  // namespace playprobe
