// Searches one seed after another, each with an archive of its own. There, what other seeds have
// reached is new again, so it leads on to what only this seed has.
#pragma once

#include <cstdint>
#include <span>

#include "playprobe/agents/archive/archive.h"

namespace playprobe {

class SeedTour {
 public:
  explicit SeedTour(KeptStates& states) : states_(states), archive_(states) {}

  // Lets go of the present seed's states and draws another seed.
  void move_on(Driver& driver, Random& random);
  Seed seed() const { return seed_; }
  // Every other seed is searched state by state, the rest as deep as it goes.
  bool thorough() const { return count_ % 2 == 0; }

  void offer(std::span<const Cell> cells, Driver& driver, const Situation& situation);
  // kNoState once this seed has had its effort, or has nothing left to try.
  StateId pick(Random& random);
  void charge(double effort) { effort_left_ -= effort; }
  // The effort that a seed may take without finding anything. A deeper game needs more.
  double glance() const;

 private:
  KeptStates& states_;
  Archive archive_;
  Seed seed_ = 0;
  std::uint32_t count_ = 0;
  double effort_left_ = 0;
  double reserve_ = 0;  // More effort, handed out for as long as new cells turn up.
};

}  // namespace playprobe
