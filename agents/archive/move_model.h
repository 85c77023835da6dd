// Learns which way each action moves the player, so that a stretch can head for a place.
#pragma once

#include <cmath>
#include <vector>

#include "playprobe/agents/archive/fact_profiles.h"

namespace playprobe {

class MoveModel {
 public:
  explicit MoveModel(std::size_t actions) : drifts_(actions) {}

  void learn(ActionId action, const Place& before, const Place& after) {
    constexpr float kRate = 0.1F;
    if (before == after) return;
    for (std::size_t axis = 0; axis < before.size(); ++axis) {
      drifts_[action][axis] += kRate * (after[axis] - before[axis] - drifts_[action][axis]);
    }
  }

  // From 1 for an action that leads straight at `goal` to -1 for one that leads straight away, and
  // 0 for one that leads nowhere.
  float bearing(ActionId action, const Place& here, const Place& goal) const {
    float along = 0;
    for (std::size_t axis = 0; axis < here.size(); ++axis) {
      along += drifts_[action][axis] * (goal[axis] - here[axis]);
    }
    if (along == 0) return 0;
    return along / (distance(drifts_[action], {}) * distance(here, goal));
  }

 private:
  std::vector<Place> drifts_;
};

}  // namespace playprobe
