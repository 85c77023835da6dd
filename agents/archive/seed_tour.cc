#include "playprobe/agents/archive/seed_tour.h"

#include <algorithm>
#include <array>

namespace playprobe {
namespace {

// The most effort for each seed in turn, in glances. Some faults need many seeds and others one
// seed searched well.
constexpr std::array<double, 16> kAllowances{0.25, 0.25, 1, 0.25, 4, 0.25, 1, 0.25,
                                             0.25, 4,    1, 0.25, 1, 16,   4, 0.25};
constexpr std::uint32_t kMostSeeds = 1U << 24U;
constexpr float kGreed = 2;

}  // namespace

void SeedTour::move_on(Driver& driver, Random& random) {
  archive_.clear(driver);
  ++count_;
  // Drawn, so that workers differ, and from a range that grows, so that seeds are easy to read.
  seed_ = random.below(16 + 8 * std::min(count_, kMostSeeds));
  const double allowance = glance() * kAllowances[count_ % kAllowances.size()];
  effort_left_ = std::min(allowance, glance());
  reserve_ = allowance - effort_left_;
}

double SeedTour::glance() const { return 64 + 8 * std::min(states_.mean_length(), 256.0); }

void SeedTour::offer(std::span<const Cell> cells, Driver& driver, const Situation& situation) {
  if (driver.route().seed != seed_) return;
  if (archive_.offer(cells, driver, situation).any) {
    const double more = std::min(std::max(glance() - effort_left_, 0.0), reserve_);
    effort_left_ += more;
    reserve_ -= more;
  }
  if (thorough()) {
    const Cell whole{mix(situation.state(), 0), CellKind::kState};
    archive_.offer({&whole, 1}, driver, situation);
  }
}

StateId SeedTour::pick(Random& random) {
  if (effort_left_ <= 0) return kNoState;
  const StateId unswept = archive_.pick_unswept(random);
  return unswept == kNoState || thorough() ? unswept : archive_.pick(kGreed, random);
}

}  // namespace playprobe
