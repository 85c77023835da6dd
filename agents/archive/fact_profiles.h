// Learns what each fact is like from how it changes: a clock, a milestone, a stock, a position.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "playprobe/envs/core/driver.h"

namespace playprobe {

enum class FactRole : std::uint8_t {
  kMilestone,  // A task, or a number that has never fallen.
  kStock,      // Rises and falls now and then. More is taken to be better.
  kVital,      // A stock that starts full, like health. Running out is taken to be bad.
  kMode,       // Text, part of a view, or a busy number with few values.
  kPosition,   // A busy number with many values.
  kClock,      // Ticks whatever is played.
  kSignal,     // The reward and the end of the episode, which describe a step and not a state.
};

// Facts that change this many at a time are a view of the world, not things that the player has.
inline constexpr std::size_t kCrowd = 16;

struct FactProfile {
  FactRole role = FactRole::kMilestone;
  bool task = false;
  bool text = false;
  bool prized = false;
  double initial = 0;                    // The highest value that an episode has started with.
  std::array<std::uint64_t, 2> moves{};  // Falls, then rises. A change of text is a rise.
  std::uint64_t moves_in_crowd = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();

  std::uint64_t first_step = 0;
  std::uint64_t last_step = 0;
  // How often a change was followed by a different action, and how often that changed it again.
  std::uint64_t chances = 0;
  std::uint64_t ticks = 0;

  // Not so a clock that comes round again, such as the tide, which is part of the state.
  bool counts_steps() const { return role == FactRole::kClock && std::ranges::min(moves) == 0; }
};

// The values of the first few positions.
using Place = std::array<float, 3>;

inline float distance(const Place& a, const Place& b) {
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

// Whether a change counts as a rise.
inline bool rises(const FactChange& change) {
  return change.before.is_text() || change.after.is_text() ||
         change.after.number() > change.before.number();
}

// The value to the precision at which search tells values apart: text and small integers exactly,
// other numbers to a few binary digits.
std::uint64_t grade(Value value, FactRole role);

class FactProfiles {
 public:
  // Takes in the driver's present state. `follows` says that it is one step on from the last one.
  void learn(const Driver& driver, bool follows);

  // Each one more of these is then worth as much as the last. It replaces those before.
  void prize(std::span<const FactId> facts);

  const FactProfile& operator[](FactId id) const { return profiles_[id]; }
  std::size_t size() const { return profiles_.size(); }
  // What a fact adds to the worth of a state. A milestone that is not a task adds 1.
  float worth(FactId id, Value value) const;
  // The next position after or before this one, taken to be its other coordinate. Else itself.
  FactId partner(FactId id) const;

  bool has_places() const { return !axes_.empty(); }
  bool is_axis(FactId id) const { return std::find(axes_.begin(), axes_.end(), id) != axes_.end(); }
  // `facts` are in order of id.
  Place place(std::span<const Fact> facts) const;

  std::uint64_t steps() const { return steps_; }
  // Goes up whenever a role changes, which outdates everything derived from roles.
  std::uint64_t revision() const { return revision_; }

 private:
  void meet_new_facts(const Vocabulary& vocabulary);
  void review(FactId id);

  std::vector<FactProfile> profiles_;
  std::vector<FactId> axes_;  // The facts that make up a Place.
  std::vector<FactId> last_changed_;
  ActionId last_action_ = 0;
  std::uint32_t tasks_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace playprobe
