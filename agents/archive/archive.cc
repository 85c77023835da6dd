#include "playprobe/agents/archive/archive.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace playprobe {
namespace {

// Each kind has its own limit, so that one that never stops cannot crowd out the others.
constexpr std::uint32_t most_cells(CellKind kind) {
  switch (kind) {
    case CellKind::kValue:
      return 8192;
    case CellKind::kCode:
      return 65536;
    case CellKind::kEffect:
      return 2048;
    default:
      return 1024;
  }
}
constexpr std::uint16_t kMostCellsOfFact = 256;
constexpr float kSameWorth = 1e-3F;

// Within 0.09 of log2(1 + count).
float doublings(std::uint32_t count) {
  return static_cast<float>(std::bit_cast<std::int32_t>(static_cast<float>(count) + 1)) * 0x1p-23F -
         127;
}

}  // namespace

int Archive::offer(std::span<const Cell> cells, Driver& driver, const Situation& situation) {
  const std::size_t length = driver.route().actions.size();
  int added = 0;
  for (const Cell& cell : cells) {
    std::uint32_t slot = slot_of(cell.key);
    if (slot == 0) {
      if (!make_room(cell)) continue;
      entries_.push_back({.key = cell.key, .kind = cell.kind});
      listed_.push_back(false);
      slot = slot_of(cell.key) = static_cast<std::uint32_t>(entries_.size());
      ++added;
    }
    Entry& entry = entries_[slot - 1];
    ++entry.visits;
    const StateId before = entry.state;
    if (before != kNoState && !improves(entry, cell, situation, length)) continue;

    entry.state = states_.hold(driver, situation);
    entry.record = cell.record;
    if (before != kNoState) {
      if (situation.worth() > states_[before].worth + 0.7F) entry.picks = 0;
      states_.let_go(before, driver);
    }
    if (!listed_[slot - 1]) {
      listed_[slot - 1] = true;
      unswept_.push_back(slot - 1);
    }
  }
  return added;
}

bool Archive::improves(const Entry& entry, const Cell& cell, const Situation& situation,
                       std::size_t length) const {
  if (cell.record != entry.record) return cell.record > entry.record;
  const KeptState& held = states_[entry.state];
  const float lead = situation.worth() - held.worth;
  if (lead < -kSameWorth) return false;
  // A snapshot can cost many steps, and a step that changed no fact seldom repays one.
  if (cell.kind == CellKind::kCode && !situation.changed()) return 2 * length < held.length;
  return lead > kSameWorth || length < held.length;
}

std::uint32_t& Archive::slot_of(Hash key) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = key & mask;
  while (slots_[place] != 0 && entries_[slots_[place] - 1].key != key) place = (place + 1) & mask;
  return slots_[place];
}

bool Archive::make_room(const Cell& cell) {
  std::uint32_t& of_kind = cells_of_kind_[static_cast<std::size_t>(cell.kind)];
  if (of_kind >= most_cells(cell.kind)) return false;
  if (cell.kind == CellKind::kValue) {
    if (cell.fact >= cells_of_fact_.size()) cells_of_fact_.resize(cell.fact + 1);
    if (cells_of_fact_[cell.fact] >= kMostCellsOfFact) return false;
    ++cells_of_fact_[cell.fact];
  }
  ++of_kind;
  if (3 * entries_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (std::uint32_t i = 0; i < entries_.size(); ++i) slot_of(entries_[i].key) = i + 1;
  }
  return true;
}

void Archive::clear(Driver& driver) {
  for (const Entry& entry : entries_) states_.let_go(entry.state, driver);
  entries_.clear();
  slots_.assign(kFirstSlots, 0);
  cells_of_kind_.fill(0);
  cells_of_fact_.clear();
  unswept_.clear();
  listed_.clear();
}

StateId Archive::pick(float greed, Dice& dice) {
  const std::size_t draws = std::min<std::size_t>(48, entries_.size() / 2 + 1);
  Entry* best = &entries_.front();
  float highest = -std::numeric_limits<float>::infinity();
  for (std::size_t draw = 0; draw < draws; ++draw) {
    Entry& entry = entries_[dice.below(entries_.size())];
    const KeptState& state = states_[entry.state];
    const float promise = greed * state.worth - 1 * doublings(state.picks) -
                          0.5F * doublings(entry.picks) - 0.5F * doublings(entry.visits) -
                          (state.quiet ? 1 : 0) + (entry.kind == CellKind::kPlace ? 0 : 0) -
                          0 * state.length / 100;
    if (promise > highest) {
      highest = promise;
      best = &entry;
    }
  }
  ++best->picks;
  return best->state;
}

StateId Archive::pick_unswept(Dice& dice) {
  while (!unswept_.empty()) {
    // Half the turns go to the newest, so that a chain of discoveries is followed at once.
    const std::size_t recent = std::min<std::size_t>(unswept_.size(), 4);
    const std::size_t place =
        unswept_.size() - 1 - dice.below(dice.chance(0.5F) ? recent : unswept_.size());
    const std::uint32_t index = unswept_[place];
    if (!states_[entries_[index].state].swept()) return entries_[index].state;
    listed_[index] = false;
    unswept_[place] = unswept_.back();
    unswept_.pop_back();
  }
  return kNoState;
}

}  // namespace playprobe
