#include "playprobe/agents/archive/combinations.h"

#include <algorithm>
#include <array>

namespace playprobe {
namespace {

constexpr std::size_t kRoom = 128;
constexpr std::size_t kRoomForSuccessors = 1024;
constexpr std::size_t kInHand = 8;
constexpr std::size_t kRoomForWholes = 8;
constexpr std::uint32_t kMostPicks = 128;
// A step looks at no more pairs than this, so a game with many facts has them sampled.
constexpr std::size_t kChanges = 2;
constexpr std::size_t kPartners = 32;

bool describes_state(const FactProfile& fact) {
  return fact.role != FactRole::kClock && fact.role != FactRole::kSignal;
}

}  // namespace

void Combinations::offer(Driver& driver, const Situation& situation, bool successor,
                         Random& random) {
  std::vector<StateId>& queue = successor ? successors_ : met_;
  if (queue.size() >= (successor ? kRoomForSuccessors : kRoom) || !driver.stepped()) return;
  bool is_new = situation.changed() && add_pairs(driver, situation, random);
  if (is_new || met_.size() + successors_.size() < kRoomForWholes) {
    is_new |= wholes_.add(mix(situation.state(), 0));
    is_new |= wholes_.add(situation.path());
  }
  if (is_new) queue.push_back(states_.hold(driver, situation));
}

bool Combinations::add_pairs(const Driver& driver, const Situation& situation, Random& random) {
  const FactProfiles& profiles = situation.profiles();
  const auto changes = driver.changes();
  const auto facts = driver.now().facts.all();

  // Partners are a run of ids, not of the facts present, because being zero counts too.
  const auto known = static_cast<FactId>(profiles.size());
  const FactId runs = (known + kPartners - 1) / kPartners;
  const FactId first = random.below(runs) * kPartners;
  const FactId last = std::min<FactId>(first + kPartners, known);
  std::array<Hash, kPartners> partners{};
  std::size_t count = 0;
  auto present = std::partition_point(facts.begin(), facts.end(),
                                      [&](const Fact& fact) { return fact.id < first; });
  for (FactId id = first; id < last; ++id) {
    const Value value = present != facts.end() && present->id == id ? (present++)->value : Value{};
    if (describes_state(profiles[id])) partners[count++] = situation.feature(id, value);
  }

  bool is_new = false;
  const std::size_t offset = random.below(changes.size());
  for (std::size_t i = 0, used = 0; i < changes.size() && used < kChanges; ++i) {
    const FactChange& change = changes[(offset + i) % changes.size()];
    if (!describes_state(profiles[change.id])) continue;
    ++used;
    const Hash feature = situation.feature(change.id, change.after);
    for (std::size_t j = 0; j < count; ++j) is_new |= pairs_.add(feature + partners[j]);
  }
  return is_new;
}

StateId Combinations::pick(Driver& driver, Random& random) {
  while (!met_.empty() || !successors_.empty()) {
    std::vector<StateId>& queue =
        successors_.empty() || (!met_.empty() && random.chance(0.5F)) ? met_ : successors_;
    // Keeping to the oldest few finishes them, which makes room.
    const auto place = queue.begin() + random.below(std::min(queue.size(), kInHand));
    const StateId id = *place;
    if (!states_[id].swept() && states_[id].picks < kMostPicks) return id;
    queue.erase(place);
    states_.let_go(id, driver);
  }
  return kNoState;
}

}  // namespace playprobe
