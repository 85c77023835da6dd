#include "playprobe/verify/workers/determinism.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/envs/core/shapes.h"
#include "playprobe/verify/oracles/symptom.h"
#include "playprobe/verify/oracles/text_masks.h"

namespace playprobe {
namespace {

constexpr int kMaxAttempts = 10;
// Text in which ever more lines vary is made by chance as a whole, and masked as a whole.
constexpr int kRoundsOfLineMasks = 6;
constexpr std::size_t kMaxLineMasks = 50;
// A choice among a few lines is used up in these. A gap would hide other lines that start so.
constexpr int kRoundsWithoutGaps = 2;
// Suspects that fail to replay for no reason found, before snapshots get the blame.
constexpr int kMaxUnexplained = 3;

std::string subject(const WorkerPool& pool, Side side) { return "version " + pool.name(side); }

// Masks are for the odd clock or counter. Where they would cover most facts, chance runs the game.
bool leaves_enough(const Episode& episode, const std::set<std::string>& varying) {
  constexpr std::size_t kOdd = 2;
  std::set<std::string> lost;
  std::set<std::string> left;
  for (const std::string& fact : varying) {
    if (!is_text_mask(fact) && !subject_of_shape(fact)) lost.insert(family_of(fact));
  }
  for (FactId id = kTruncated + 1; id < episode.fact_names.size(); ++id) {
    const std::string& fact = episode.fact_names[id];
    if (!varying.contains(fact) && !subject_of_shape(fact)) left.insert(family_of(fact));
  }
  if (left.empty()) return lost.empty();
  return lost.size() <= std::max(kOdd, left.size() / 2);
}

// Counts in `rounds` how often text has had to be masked.
std::set<std::string> masks_for(const Repeatability& repeatability, int& rounds) {
  std::set<std::string> masks;
  std::set<std::string> lines;
  for (const std::string& name : repeatability.varying)
    (is_text_mask(name) ? lines : masks).insert(name);
  if (lines.empty()) return masks;
  const auto will_do = [](const std::set<std::string>& some) {
    return some.size() <= kMaxLineMasks && !some.contains(std::string(kTextName));
  };
  if (++rounds <= kRoundsWithoutGaps && will_do(repeatability.varying_lines)) {
    lines = repeatability.varying_lines;
  }
  if (rounds > kRoundsOfLineMasks || !will_do(lines)) lines = {std::string(kTextName)};
  masks.merge(lines);
  return masks;
}

}  // namespace

void Determinism::establish() {
  if (pool_.options().live_model) return;
  settle([&](Side side) { return vet(pool_, side); }, true);
}

bool Determinism::reconsider(const Script& script) {
  if (pool_.options().live_model) return false;
  if (settle([&](Side side) { return vet(pool_, side, script); }, false)) return true;
  if (++unexplained_ != kMaxUnexplained) return false;
  bool changed = false;
  for (const Side side : pool_.sides())
    changed |= std::exchange(pool_.run_mode(side).snapshots, false);
  if (changed) {
    notices_.emplace_back(
        "Snapshots were given up after several suspects did not replay. Check that they hold the "
        "game's whole state.");
    pool_.dismiss();
  }
  return changed;
}

bool Determinism::settle(const std::function<Repeatability(Side)>& vet_side, bool first) {
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    Both<Repeatability> vettings;
    pool_.each_side([&](Side side) { vettings[side] = vet_side(side); });
    bool changed = false;
    for (const Side side : pool_.sides()) changed |= act_on(side, vettings[side], first);
    if (!changed) return attempt > 0;
    pool_.dismiss();
  }
  throw Error(fmt::format(
      "the game is not repeatable: more facts vary each time others are masked ({}). Draw all "
      "chance from the seed given to reset(); `playprobe doctor` shows where plays part",
      masked_.empty() ? "none yet" : masked_.begin()->second.how));
}

// Says whether workers have to start over.
bool Determinism::act_on(Side side, const Repeatability& repeatability, bool first) {
  RunMode& run_mode = pool_.run_mode(side);
  run_mode.limits.slowest_step_seconds =
      std::max(run_mode.limits.slowest_step_seconds, repeatability.played.slowest_step_seconds);
  if (repeatability.unrepeatable) {
    mask(side, repeatability);
    return true;
  }
  if (repeatability.leak) {
    if (run_mode.isolation == Isolation::kEachEpisode) {
      throw Error(fmt::format(
          "{} is not repeatable, even with a new process for each episode ({}). Keep its state "
          "out of files beyond its own folder and home, and draw all chance from the seed",
          subject(pool_, side), *repeatability.leak));
    }
    run_mode.isolation = Isolation::kEachEpisode;
    run_mode.snapshots = false;
    notices_.push_back(fmt::format(
        "State leaks across resets in {} ({}). Each episode got a new process, which is slower.",
        subject(pool_, side), *repeatability.leak));
    return true;
  }
  const bool exact = repeatability.has_snapshots && !repeatability.inexact;
  if (repeatability.inexact && (first || run_mode.snapshots)) {
    const std::string notice = fmt::format(
        "Snapshots of {} do not replay exactly ({}). States were regained by replay, which is "
        "slower.",
        subject(pool_, side), *repeatability.inexact);
    if (std::find(notices_.begin(), notices_.end(), notice) == notices_.end())
      notices_.push_back(notice);
  }
  if (first) run_mode.snapshots = exact;
  const Played& played = repeatability.played;
  if (first && exact && played.reset_seconds > kSlowReset && !pool_.options().steps) {
    costly_starts_[side] = {.script = {played.episode.seed, {}}};
    if (played.snapshots.contains(0)) costly_starts_[side]->snapshot = played.snapshots.at(0);
  }
  return !first && repeatability.inexact && std::exchange(run_mode.snapshots, false);
}

void Determinism::mask(Side side, const Repeatability& repeatability) {
  const std::string how = repeatability.unrepeatable.value_or("");
  std::set<std::string> varying = repeatability.varying;
  for (const auto& [fact, earlier] : masked_) varying.insert(fact);
  if (repeatability.varying_course || !leaves_enough(repeatability.played.episode, varying)) {
    throw Error(fmt::format(
        "{} is not repeatable, so nothing found in it could be trusted. Two processes differ at "
        "{}. "
        "Draw all chance from the seed given to reset(), and keep clocks and the order of sets out "
        "of the game",
        subject(pool_, side), how));
  }
  if (masked_.empty()) {
    notices_.emplace_back(
        "No change to a masked fact can be found. To keep it in, draw all chance from the seed "
        "given to reset(); `playprobe doctor` shows where plays part.");
  }
  for (const std::string& name : masks_for(repeatability, rounds_of_text_masks_[side])) {
    const auto [entry, added] =
        masked_.emplace(name, Mask{how, script_of(repeatability.played.episode)});
    entry->second.varies[side] = true;
    if (added) pool_.masks().push_back(name);
  }
  drop_covered_masks();
}

void Determinism::drop_covered_masks() {
  for (auto narrow = masked_.begin(); narrow != masked_.end();) {
    const auto wide = std::ranges::find_if(
        masked_, [&](const auto& entry) { return covers(entry.first, narrow->first); });
    if (wide == masked_.end()) {
      ++narrow;
      continue;
    }
    for (const Side side : {kOld, kNew}) wide->second.varies[side] |= narrow->second.varies[side];
    std::erase(pool_.masks(), narrow->first);
    narrow = masked_.erase(narrow);
  }
}

}  // namespace playprobe
