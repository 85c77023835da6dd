// Learns what each fact is like from how it changes: a clock, a milestone, a stock, a position.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "playprobe/envs/driver.h"

namespace playprobe {

enum class FactRole : std::uint8_t {
  kMilestone,  // A task, or a number that has never fallen.
  kStock,      // Rises and falls now and then. More is taken to be better.
  kMode,       // Text, or a busy number with few values.
  kPosition,   // A busy number with many values.
  kClock,      // Ticks whatever is played.
  kSignal,     // The reward and the end of the episode, which describe a step and not a state.
};

struct FactProfile {
  FactRole role = FactRole::kMilestone;
  bool task = false;
  bool text = false;
  std::array<std::uint64_t, 2> moves{};  // Falls, then rises. A change of text is a rise.
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();

  std::uint64_t first_step = 0;
  std::uint64_t last_step = 0;
  // How often a change was followed by a different action, and how often that changed it again.
  std::uint64_t chances = 0;
  std::uint64_t ticks = 0;
};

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

  const FactProfile& operator[](FactId id) const { return profiles_[id]; }
  std::size_t size() const { return profiles_.size(); }
  // What a fact adds to the worth of a state. A milestone adds 1.
  float worth(FactId id, Value value) const;
  // The next position after or before this one, taken to be its other coordinate. Else itself.
  FactId partner(FactId id) const;

  std::uint64_t steps() const { return steps_; }
  // Goes up whenever a role changes, which outdates everything derived from roles.
  std::uint64_t revision() const { return revision_; }

 private:
  void meet_new_facts(const Vocabulary& vocabulary);
  void review(FactProfile& profile);

  std::vector<FactProfile> profiles_;
  std::vector<FactId> last_changed_;
  ActionId last_action_ = 0;
  std::uint32_t tasks_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace playprobe
