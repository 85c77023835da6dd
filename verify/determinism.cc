#include "playprobe/verify/determinism.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/verify/mismatch.h"

namespace playprobe {
namespace {

constexpr int kMaxAttempts = 6;
// Suspects that fail to replay for no reason found, before snapshots get the blame.
constexpr int kMaxUnexplained = 3;

std::string subject(const Team& team, Side side) {
  return team.name(side).empty() ? "the game" : "version " + team.name(side);
}

// Whether the episode shows anything that could still be compared if `varying` were masked.
bool leaves_something(const Episode& episode, const std::set<std::string>& varying) {
  for (std::size_t step = 0; step < episode.steps.size(); ++step) {
    for (const auto& [fact, value] : named_facts(episode, step)) {
      if (!varying.contains(fact)) return true;
    }
  }
  return std::any_of(episode.fact_names.begin() + kTruncated + 1, episode.fact_names.end(),
                     [&](const std::string& fact) { return !varying.contains(fact); });
}

}  // namespace

void Determinism::establish() {
  settle([&](Side side) { return vet(team_, side); }, true);
}

bool Determinism::reconsider(const Script& script) {
  if (settle([&](Side side) { return vet(team_, side, script); }, false)) return true;
  if (++unexplained_ != kMaxUnexplained) return false;
  bool changed = false;
  for (const Side side : team_.sides())
    changed |= std::exchange(team_.regime(side).snapshots, false);
  if (changed) {
    notices_.emplace_back(
        "Snapshots were given up after several suspects did not replay. Check that they hold the "
        "game's whole state.");
    team_.dismiss();
  }
  return changed;
}

bool Determinism::settle(const std::function<Vetting(Side)>& vet_side, bool first) {
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    Both<Vetting> vettings;
    team_.each_side([&](Side side) { vettings[side] = vet_side(side); });
    bool changed = false;
    for (const Side side : team_.sides()) changed |= act_on(side, vettings[side], first);
    if (!changed) return attempt > 0;
    team_.dismiss();
  }
  throw Error(fmt::format(
      "the game is not repeatable: more facts vary each time others are masked ({}). Draw all "
      "chance from the seed given to reset(); `playprobe doctor` shows where plays part",
      masked_.empty() ? "none yet" : masked_.begin()->second));
}

// Says whether workers have to start over.
bool Determinism::act_on(Side side, const Vetting& vetting, bool first) {
  Regime& regime = team_.regime(side);
  regime.limits.slowest_step_seconds =
      std::max(regime.limits.slowest_step_seconds, vetting.played.slowest_step_seconds);
  if (vetting.unrepeatable) {
    mask(side, vetting);
    return true;
  }
  if (vetting.leak) {
    if (regime.isolation == Isolation::kEachEpisode) {
      throw Error(fmt::format(
          "{} is not repeatable, even with a new process for each episode ({}). Keep its state "
          "out of files beyond its own folder and home, and draw all chance from the seed",
          subject(team_, side), *vetting.leak));
    }
    regime.isolation = Isolation::kEachEpisode;
    regime.snapshots = false;
    notices_.push_back(fmt::format(
        "State leaks across resets in {} ({}). Each episode got a new process, which is slower.",
        subject(team_, side), *vetting.leak));
    return true;
  }
  const bool exact = vetting.has_snapshots && !vetting.inexact;
  if (vetting.inexact && (first || regime.snapshots)) {
    const std::string notice = fmt::format(
        "Snapshots of {} do not replay exactly ({}). States were regained by replay, which is "
        "slower.",
        subject(team_, side), *vetting.inexact);
    if (std::find(notices_.begin(), notices_.end(), notice) == notices_.end())
      notices_.push_back(notice);
  }
  if (first) regime.snapshots = exact;
  return !first && vetting.inexact && std::exchange(regime.snapshots, false);
}

void Determinism::mask(Side side, const Vetting& vetting) {
  const std::string how = vetting.unrepeatable.value_or("");
  if (vetting.varying_course || !leaves_something(vetting.played.episode, vetting.varying)) {
    throw Error(fmt::format(
        "{} is not repeatable, so nothing found in it could be trusted. Two processes differ at "
        "{}. "
        "Draw all chance from the seed given to reset(), and keep clocks and the order of sets out "
        "of the game",
        subject(team_, side), how));
  }
  for (const std::string& fact : vetting.varying) {
    if (masked_.emplace(fact, how).second) team_.masks().push_back(fact);
  }
}

}  // namespace playprobe
