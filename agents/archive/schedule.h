// Shares a search's steps between its pursuits: deep while it is finding things, broad when not.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace playprobe {

enum class Pursuit : std::uint8_t {
  kAdvance,  // Play on from the states that are worth most.
  kVisit,    // Take one of those to where something rare was seen.
  kWiden,    // Play on from rare cells, however poor their states.
  kSweep,    // Try the next untried action from a kept state.
  kEndure,   // Play one long stretch, often of the same action.
  kClimb,    // Push a number past its record.
  kCombine,  // Try actions where two facts have met for the first time.
  kReseed,   // Search a new seed.
};

// Effort is counted in steps that change something. One that changes nothing counts for less the
// more actions there are to get through.
class Schedule {
 public:
  Schedule();

  // `depth` is the length of a typical kept route. A deeper game has longer waits between finds.
  Pursuit next(double depth);
  void charge(Pursuit pursuit, double steps, double effort);
  void found() { idle_ = 0; }

  // Whether the search is stale or old.
  bool broad() const { return breadth_ > 0.5F; }

 private:
  static constexpr std::size_t kPursuits = static_cast<std::size_t>(Pursuit::kReseed) + 1;

  std::array<double, kPursuits> due_{};  // The lowest goes next.
  double effort_ = 0;
  double idle_ = 0;    // Effort since the last find.
  float breadth_ = 0;  // From 0 for the deep shares to 1 for the broad ones.
};

}  // namespace playprobe
