#include "playprobe/agents/archive/archive.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace playprobe {
namespace {

constexpr std::uint16_t kMostCellsOfFact = 256;
constexpr FactId kEarlyFacts = 512;

constexpr float kSameWorth = 1e-3F;
constexpr float kMoreWorth = 0.05F;
constexpr float kFreshWorth = 0.7F;  // A cell that gains this much is worth exploring afresh.
constexpr std::size_t kDraws = 48;

bool shows_fact(const Cell& cell) {
  return cell.kind == CellKind::kValue || cell.kind == CellKind::kSight;
}

// Each kind has its own limit, so that one that never stops cannot crowd out the others. Nor can
// endless new names crowd out the facts that a game has shown from the start.
std::uint32_t most_cells(const Cell& cell) {
  if (shows_fact(cell)) return cell.fact < kEarlyFacts ? 4096 : 2048;
  return cell.kind == CellKind::kCode ? 32768 : 1024;
}

// Within 0.09 of log2(1 + count).
float doublings(std::uint32_t count) {
  const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(count) + 1);
  return static_cast<float>(bits) * 0x1p-23F - 127;
}

}  // namespace

Archive::Finds Archive::offer(std::span<const Cell> cells, Driver& driver,
                              const Situation& situation) {
  const std::size_t length = driver.route().actions.size();
  Finds finds;
  for (const Cell& cell : cells) {
    std::uint32_t slot = slot_of(cell.key);
    if (slot == 0) {
      if (!add(cell)) continue;
      slot = static_cast<std::uint32_t>(entries_.size());
      finds.any = true;
      finds.code |= cell.kind == CellKind::kCode;
    }
    Entry& entry = entries_[slot - 1];
    ++entry.visits;
    entry.kind = cell.kind;  // A value turns into a sight as its fact becomes known.
    if (entry.state == kNoState || improves(entry, cell, situation, length)) {
      hand_over(slot - 1, cell, driver, situation);
    }
  }
  return finds;
}

// A snapshot can cost many steps, so being better by a hair is not enough.
bool Archive::improves(const Entry& entry, const Cell& cell, const Situation& situation,
                       std::size_t length) const {
  if (cell.record != entry.record) return cell.record > entry.record;
  const KeptState& held = states_[entry.state];
  const float lead = situation.worth() - held.worth;
  if (lead < -kSameWorth) return false;
  if (cell.kind == CellKind::kCode && !situation.changed()) return 4 * length < held.length;
  return lead > kMoreWorth || 8 * length < 7 * held.length;
}

void Archive::hand_over(std::uint32_t index, const Cell& cell, Driver& driver,
                        const Situation& situation) {
  Entry& entry = entries_[index];
  const StateId before = entry.state;
  entry.state = states_.hold(driver, situation);
  if (before != kNoState) {
    const KeptState& winner = states_[entry.state];
    const KeptState& loser = states_[before];
    if (cell.record > entry.record || winner.worth > loser.worth + kFreshWorth) entry.picks = 0;
    entry.lap = winner.length - std::min(winner.length, loser.length);
    states_.let_go(before, driver);
  }
  entry.record = cell.record;
  if (!entry.in_unswept) unswept_.push_back(index);
  entry.in_unswept = true;
}

std::uint32_t& Archive::slot_of(Hash key) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = key & mask;
  while (slots_[place] != 0 && entries_[slots_[place] - 1].key != key) place = (place + 1) & mask;
  return slots_[place];
}

// False if there is no room for the cell.
bool Archive::add(const Cell& cell) {
  std::uint32_t& of_kind = cells_of_kind_[static_cast<std::size_t>(cell.kind)];
  if (of_kind >= most_cells(cell)) return false;
  if (shows_fact(cell)) {
    if (cell.fact >= cells_of_fact_.size()) cells_of_fact_.resize(cell.fact + 1);
    if (cells_of_fact_[cell.fact] >= kMostCellsOfFact) return false;
    ++cells_of_fact_[cell.fact];
  }
  ++of_kind;

  const auto index = static_cast<std::uint32_t>(entries_.size());
  if (3 * entries_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (std::uint32_t i = 0; i < index; ++i) slot_of(entries_[i].key) = i + 1;
  }
  entries_.push_back({.key = cell.key});
  slot_of(cell.key) = index + 1;
  if (cell.kind == CellKind::kRecord) records_.push_back(index);
  return true;
}

void Archive::clear(Driver& driver) {
  for (const Entry& entry : entries_) states_.let_go(entry.state, driver);
  entries_.clear();
  slots_.assign(kFirstSlots, 0);
  cells_of_kind_.fill(0);
  cells_of_fact_.clear();
  records_.clear();
  unswept_.clear();
}

// The best of a few draws needs no index, so nothing has to be kept in order as worths change.
// Promise is in doublings: one more makes up for having been picked twice as often.
StateId Archive::pick(float greed, Random& random, const KeptState* goal) {
  constexpr float kPerStep = 0.0005F;
  constexpr float kPerDistance = 0.2F;
  constexpr float kOtherSeed = 1000;
  Entry* best = &entries_.front();
  float highest = -std::numeric_limits<float>::infinity();
  for (std::size_t draws = std::min(kDraws, entries_.size() / 2 + 1); draws > 0; --draws) {
    Entry& entry = entries_[random.below(entries_.size())];
    const KeptState& state = states_[entry.state];
    float promise = greed * state.worth - doublings(state.picks) -
                    (doublings(entry.picks) + doublings(entry.visits)) / 2 -
                    kPerStep * static_cast<float>(state.length);
    if (state.quiet) promise -= 1;
    if (entry.kind == CellKind::kPlace) promise += 1;
    if (goal != nullptr) {
      const bool same_world = state.route.seed == goal->route.seed;
      promise -= same_world ? kPerDistance * distance(state.place, goal->place) : kOtherSeed;
    }
    if (promise > highest) {
      highest = promise;
      best = &entry;
    }
  }
  ++best->picks;
  return best->state;
}

StateId Archive::pick_sight(Random& random) {
  constexpr float kMostLag = 2;
  Entry* best = nullptr;
  float highest = -std::numeric_limits<float>::infinity();
  for (std::size_t draws = std::min(4 * kDraws, entries_.size()); draws > 0; --draws) {
    Entry& entry = entries_[random.below(entries_.size())];
    if (entry.kind != CellKind::kSight) continue;
    const float lag = std::min(states_.best_worth() - states_[entry.state].worth, kMostLag);
    const float promise = lag - doublings(entry.visits) / 2 - doublings(entry.sought);
    if (promise > highest) {
      highest = promise;
      best = &entry;
    }
  }
  if (best == nullptr) return kNoState;
  ++best->sought;
  return best->state;
}

Archive::Record Archive::pick_record(Random& random) {
  if (records_.empty()) return {};
  Entry* best = &entries_[random.one_of(records_)];
  for (std::size_t draw = 0; draw < std::min<std::size_t>(records_.size(), 16); ++draw) {
    Entry& entry = entries_[random.one_of(records_)];
    if (entry.picks < best->picks) best = &entry;
  }
  ++best->picks;
  return {best->state, best->lap};
}

StateId Archive::pick_unswept(Random& random) {
  while (!unswept_.empty()) {
    // Half the turns go to the newest, so that a chain of discoveries is followed at once.
    const std::size_t recent = std::min<std::size_t>(unswept_.size(), 4);
    const std::size_t place =
        unswept_.size() - 1 - random.below(random.chance(0.5F) ? recent : unswept_.size());
    const std::uint32_t index = unswept_[place];
    if (!states_[entries_[index].state].swept()) return entries_[index].state;
    entries_[index].in_unswept = false;
    unswept_[place] = unswept_.back();
    unswept_.pop_back();
  }
  return kNoState;
}

}  // namespace playprobe
