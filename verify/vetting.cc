#include "playprobe/verify/vetting.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "playprobe/verify/mismatch.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kRandomSteps = 200;
constexpr std::uint32_t kRandomEpisodes = 8;
// Chance can make two plays of an unrepeatable game agree, but hardly this many.
constexpr int kFreshPlays = 4;

PlayRequest wander(Team& team, Seed seed) {
  return {.script = {seed, {}},
          .random_steps = std::min(kRandomSteps, team.options().max_episode_steps)};
}

// Tells chance from a leak, given that a fresh process disagreed with a used one.
void explain(Team& team, Side side, const Episode& fresh, const Episode& used, const Script& script,
             Vetting& vetting) {
  for (int i = 1; i < kFreshPlays; ++i) {
    const auto found = mismatch(fresh, team.play_fresh(side, {.script = script}).episode);
    if (!found) continue;
    if (!vetting.unrepeatable) vetting.unrepeatable = describe(*found, fresh);
    vetting.varying.insert(found->facts.begin(), found->facts.end());
    vetting.varying_lines.insert(found->lines.begin(), found->lines.end());
    vetting.varying_course |= found->course;
  }
  const auto found = mismatch(fresh, used);
  if (found && !vetting.unrepeatable) vetting.leak = describe(*found, fresh);
}

void try_snapshots(Team& team, Side side, Vetting& vetting) {
  const Episode& episode = vetting.played.episode;
  const Script script = script_of(episode);
  vetting.has_snapshots = !vetting.played.snapshots.empty();
  for (const auto& [after, snapshot] : vetting.played.snapshots) {
    vetting.snapshot_bytes = std::max(vetting.snapshot_bytes, snapshot.size());
    PlayRequest rest{.script = script, .snapshot = snapshot};
    rest.script.actions.erase(rest.script.actions.begin(), rest.script.actions.begin() + after);
    // Twice, because playing on from a snapshot must not spoil it.
    for (int i = 0; i < 2 && !vetting.inexact; ++i) {
      if (const auto found = mismatch(episode, team.play(side, rest).episode, after)) {
        vetting.inexact =
            fmt::format("restored after step {}, {}", after, describe(*found, episode));
      }
    }
  }
}

// `first` was played by the team's own worker, on `script`.
Vetting vet_after(Team& team, Side side, const Script& script, const Episode& first) {
  const auto length = static_cast<std::uint32_t>(script.actions.size());
  Vetting vetting;
  // The snapshots come from the other process, as they do when workers share states.
  vetting.played =
      team.play_fresh(side, {.script = script, .save_after = {0, length / 3, length * 3 / 4}});
  const Episode& fresh = vetting.played.episode;
  if (mismatch(fresh, first)) {
    explain(team, side, fresh, first, script, vetting);
    return vetting;
  }
  // Where resets are slow, the episodes played from snapshots have to do as the other episode.
  if (vetting.played.reset_seconds <= kSlowReset || vetting.played.snapshots.empty() ||
      team.options().steps) {
    team.play(side, wander(team, script.seed + 1));
  }
  if (team.regime(side).isolation != Isolation::kEachEpisode) {
    try {
      try_snapshots(team, side, vetting);
    } catch (const Error& error) {
      vetting.inexact = fmt::format("restored in another process, {}", error.what());
    }
  }
  const Episode again = team.play(side, {.script = script}).episode;
  if (mismatch(fresh, again)) explain(team, side, fresh, again, script, vetting);
  return vetting;
}

}  // namespace

Vetting vet(Team& team, Side side, const Script& script) {
  return vet_after(team, side, script, team.play(side, {.script = script}).episode);
}

Vetting vet(Team& team, Side side) {
  Episode longest;
  std::size_t steps = 0;
  for (Seed seed = 0; seed < kRandomEpisodes && steps < kRandomSteps / 2; ++seed) {
    Episode episode = team.play(side, wander(team, seed)).episode;
    // A fatal step would cost a process, or a hang's whole wait, every time it was played.
    const bool fatal = episode.crash && episode.crash->fatal;
    if (fatal && episode.length() > 0) {
      episode.steps.pop_back();
      episode.crash.reset();
    }
    steps += fatal ? kRandomSteps : episode.length();
    if (episode.steps.size() > longest.steps.size()) longest = std::move(episode);
  }
  return vet_after(team, side, script_of(longest), longest);
}

}  // namespace playprobe
