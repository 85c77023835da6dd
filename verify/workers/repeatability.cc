#include "playprobe/verify/workers/repeatability.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "playprobe/verify/oracles/mismatch.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kRandomSteps = 200;
constexpr std::uint32_t kRandomEpisodes = 8;
// Chance can make two plays of an unrepeatable game agree, but hardly this many.
constexpr int kFreshPlays = 4;

PlayRequest wander(WorkerPool& pool, Seed seed) {
  return {.script = {seed, {}},
          .random_steps = std::min(kRandomSteps, pool.options().max_episode_steps)};
}

// Tells chance from a leak, given that a fresh process disagreed with a used one.
void explain(WorkerPool& pool, Side side, const Episode& fresh, const Episode& used,
             const Script& script, Repeatability& repeatability) {
  for (int i = 1; i < kFreshPlays; ++i) {
    const auto found = mismatch(fresh, pool.play_fresh(side, {.script = script}).episode);
    if (!found) continue;
    if (!repeatability.unrepeatable) repeatability.unrepeatable = describe(*found, fresh);
    repeatability.varying.insert(found->facts.begin(), found->facts.end());
    repeatability.varying_lines.insert(found->lines.begin(), found->lines.end());
    repeatability.varying_course |= found->course;
  }
  const auto found = mismatch(fresh, used);
  if (found && !repeatability.unrepeatable) repeatability.leak = describe(*found, fresh);
}

void try_snapshots(WorkerPool& pool, Side side, Repeatability& repeatability) {
  const Episode& episode = repeatability.played.episode;
  const Script script = script_of(episode);
  repeatability.has_snapshots = !repeatability.played.snapshots.empty();
  for (const auto& [after, snapshot] : repeatability.played.snapshots) {
    repeatability.snapshot_bytes = std::max(repeatability.snapshot_bytes, snapshot.size());
    PlayRequest rest{.script = script, .snapshot = snapshot};
    rest.script.actions.erase(rest.script.actions.begin(), rest.script.actions.begin() + after);
    // Twice, because playing on from a snapshot must not spoil it.
    for (int i = 0; i < 2 && !repeatability.inexact; ++i) {
      if (const auto found = mismatch(episode, pool.play(side, rest).episode, after)) {
        repeatability.inexact =
            fmt::format("restored after step {}, {}", after, describe(*found, episode));
      }
    }
  }
}

// `first` was played by the pool's own worker, on `script`.
Repeatability vet_after(WorkerPool& pool, Side side, const Script& script, const Episode& first) {
  const auto length = static_cast<std::uint32_t>(script.actions.size());
  Repeatability repeatability;
  // The snapshots come from the other process, as they do when workers share states.
  repeatability.played =
      pool.play_fresh(side, {.script = script, .save_after = {0, length / 3, length * 3 / 4}});
  const Episode& fresh = repeatability.played.episode;
  if (mismatch(fresh, first)) {
    explain(pool, side, fresh, first, script, repeatability);
    return repeatability;
  }
  // Where resets are slow, the episodes played from snapshots have to do as the other episode.
  if (repeatability.played.reset_seconds <= kSlowReset || repeatability.played.snapshots.empty() ||
      pool.options().steps) {
    pool.play(side, wander(pool, script.seed + 1));
  }
  if (pool.run_mode(side).isolation != Isolation::kEachEpisode) {
    try {
      try_snapshots(pool, side, repeatability);
    } catch (const Error& error) {
      repeatability.inexact = fmt::format("restored in another process, {}", error.what());
    }
  }
  const Episode again = pool.play(side, {.script = script}).episode;
  if (mismatch(fresh, again)) explain(pool, side, fresh, again, script, repeatability);
  return repeatability;
}

}  // namespace

Repeatability vet(WorkerPool& pool, Side side, const Script& script) {
  return vet_after(pool, side, script, pool.play(side, {.script = script}).episode);
}

Repeatability vet(WorkerPool& pool, Side side) {
  Episode longest;
  std::size_t steps = 0;
  for (Seed seed = 0; seed < kRandomEpisodes && steps < kRandomSteps / 2; ++seed) {
    Episode episode = pool.play(side, wander(pool, seed)).episode;
    // A fatal step would cost a process, or a hang's whole wait, every time it was played.
    const bool fatal = episode.crash && episode.crash->fatal;
    if (fatal && episode.length() > 0) {
      episode.steps.pop_back();
      episode.crash.reset();
    }
    steps += fatal ? kRandomSteps : episode.length();
    if (episode.steps.size() > longest.steps.size()) longest = std::move(episode);
  }
  return vet_after(pool, side, script_of(longest), longest);
}

}  // namespace playprobe
