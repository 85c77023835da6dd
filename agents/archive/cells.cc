#include "playprobe/agents/archive/cells.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <string>

#include "playprobe/agents/archive/words.h"

namespace playprobe {
namespace {

Hash key_of(CellKind kind, std::uint64_t what) { return mix(static_cast<Hash>(kind), what); }

// A position on a grid of 8 to 16 squares a side, which stays put while the known range grows.
std::uint64_t square(Value value, const FactProfile& profile) {
  if (value.is_text() || !std::isfinite(profile.highest - profile.lowest)) return 0;
  const int scale = std::max(1, std::ilogb(profile.highest - profile.lowest) - 3);
  return mix(scale, std::bit_cast<std::uint64_t>(std::floor(std::ldexp(value.number(), -scale))));
}

}  // namespace

std::span<const Cell> CellFinder::find(const Driver& driver, const Situation& situation,
                                       bool broad) {
  cells_.clear();
  const Outcome& now = driver.now();
  const bool whole = !driver.stepped() || situation.gain() > 0;
  if (whole) {
    // The shortest route keeps this one, so the start is never lost, and no game is without a cell.
    cells_.push_back({.key = key_of(CellKind::kStart, 0),
                      .kind = CellKind::kStart,
                      .record = -static_cast<double>(driver.route().actions.size())});
    for (const Fact& fact : now.facts.all()) add_value(fact.id, fact.value, now.facts, situation);
  }
  for (const FactChange& change : driver.changes()) {
    if (!whole || !change.after) add_value(change.id, change.after, now.facts, situation);
    if (driver.changes().size() >= kCrowd) continue;
    add_record(change, situation.profiles()[change.id]);
    if (change.after) add_tally(driver, change);
  }
  // Many actions are mostly synonyms, and each would get a cell for the same effect.
  if (driver.vocabulary().listed_actions <= kFewActions && driver.changes().size() < kCrowd) {
    for (const Hash effect : situation.effects()) cells_.push_back({effect, CellKind::kEffect});
  }
  if (driver.stepped()) {
    add_code(now.trace);
    // Where lines are traced, a message that comes with no change seldom tells more than they do.
    if (!now.text.empty() && (broad || situation.changed() || now.trace.lines.empty()))
      add_text(driver);
  }
  return cells_;
}

void CellFinder::add_value(FactId id, Value value, const Facts& facts, const Situation& situation) {
  const FactProfiles& profiles = situation.profiles();
  const FactProfile& fact = profiles[id];
  const bool sight = value && (fact.role == FactRole::kMode ||
                               (fact.role == FactRole::kStock && fact.highest - fact.lowest <= 1));
  cells_.push_back({situation.feature(id, value), sight ? CellKind::kSight : CellKind::kValue, id});
  if (profiles[id].role != FactRole::kPosition) return;
  const FactId other = profiles.partner(id);
  if (other == id) return;
  const Hash place =
      mix(id, square(value, profiles[id])) + mix(other, square(facts[other], profiles[other]));
  cells_.push_back({key_of(CellKind::kPlace, place), CellKind::kPlace});
}

// Large numbers share cells, so a slow counter needs a cell of its own to climb one at a time.
void CellFinder::add_record(const FactChange& change, const FactProfile& profile) {
  if (profile.text || profile.role == FactRole::kClock || profile.role == FactRole::kSignal) return;
  const double value = change.after.number();
  const bool up = rises(change);
  if (value != (up ? profile.highest : profile.lowest)) return;
  cells_.push_back({key_of(CellKind::kRecord, 2ULL * change.id + (up ? 1 : 0)), CellKind::kRecord,
                    change.id, up ? value : -value});
}

// A board that is full, or holds one thing alone, is many steps from any single square's news.
void CellFinder::add_tally(const Driver& driver, const FactChange& change) {
  constexpr std::uint32_t kLeastSquares = 8;
  for (const Names& names = driver.vocabulary().facts; boards_.size() < names.size();) {
    std::string name = names.all()[boards_.size()];
    std::erase_if(name, [](unsigned char c) { return std::isdigit(c) != 0; });
    ++board_sizes_[boards_.emplace_back(hash_text(name))];
  }
  const Hash board = boards_[change.id];
  if (board_sizes_[board] < kLeastSquares) return;
  std::uint64_t alike = 0;
  bool alone = true;
  for (const Fact& fact : driver.now().facts.all()) {
    if (boards_[fact.id] != board) continue;
    alike += fact.value == change.after ? 1 : 0;
    alone &= fact.value == change.after;
  }
  if (alike < 2) return;
  const Hash tally = mix(mix(board, change.after.hash()), alone ? 1 : 0);
  cells_.push_back(
      {key_of(CellKind::kRecord, tally), CellKind::kRecord, change.id, static_cast<double>(alike)});
}

void CellFinder::add_code(const Trace& trace) {
  for (const CallPathId call : trace.calls) {
    cells_.push_back({key_of(CellKind::kCode, 2ULL * call), CellKind::kCode});
  }
  for (const LineId line : trace.lines) {
    cells_.push_back({key_of(CellKind::kCode, 2ULL * line + 1), CellKind::kCode});
  }
}

// A message counts without its numbers and without the words that it echoes from the action.
void CellFinder::add_text(const Driver& driver) {
  const std::string& text = driver.now().text;
  if (!texts_.add(mix(0, hash_text(text)))) return;
  std::vector<Hash> echoes;
  for_each_word(driver.vocabulary().actions[driver.route().actions.back()],
                [&](Hash word) { echoes.push_back(word); });
  Hash message = 0;
  for_each_word(text, [&](Hash word) {
    if (std::find(echoes.begin(), echoes.end(), word) == echoes.end()) message = mix(message, word);
  });
  cells_.push_back({key_of(CellKind::kText, message), CellKind::kText});
}

}  // namespace playprobe
