#include "playprobe/agents/archive/schedule.h"

#include <algorithm>

namespace playprobe {
namespace {

// Percent of steps, in the order of Pursuit.
constexpr std::array<float, 8> kDeepShares{50, 25, 8, 7, 3, 2, 2, 3};
constexpr std::array<float, 8> kBroadShares{10, 4, 4, 10, 10, 4, 18, 40};

constexpr double kLeastPatience = 200;
constexpr double kPatiencePerDepth = 30;
// Finds never quite stop in a large game, so a search is half broad by this effort in any case.
constexpr double kMiddleAge = 150'000;
// A reset can cost thousands of steps, so a search that is finding things waits for its second.
constexpr double kStepsOnFirstSeed = 20'000;

}  // namespace

Schedule::Schedule() { due_.back() = kStepsOnFirstSeed / 100; }

Pursuit Schedule::next(double depth) {
  const bool stale = idle_ > kLeastPatience + kPatiencePerDepth * depth;
  const double age = effort_ / kMiddleAge;
  const bool was_broad = broad();
  breadth_ = static_cast<float>(stale ? 1 : age * age / (1 + age * age));
  // What a pursuit overspent at a small share must not hold it back at a large one.
  if (broad() && !was_broad) due_.fill(0);
  return static_cast<Pursuit>(std::min_element(due_.begin(), due_.end()) - due_.begin());
}

void Schedule::charge(Pursuit pursuit, double steps, double effort) {
  const auto i = static_cast<std::size_t>(pursuit);
  due_[i] += steps / (kDeepShares[i] + breadth_ * (kBroadShares[i] - kDeepShares[i]));
  effort_ += effort;
  idle_ += effort;
}

}  // namespace playprobe
