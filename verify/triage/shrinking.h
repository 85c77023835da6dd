// The shrinker, set up for experiments on hybrids.
#pragma once

#include <functional>
#include <optional>

#include "playprobe/envs/core/shrinker.h"
#include "playprobe/verify/triage/hybrids.h"

namespace playprobe {

// `episode` is the new version's play of `script`. So is what `test` returns for a candidate that
// still shows the same, up to the step that does.
inline Script shrink_on(Hybrids& hybrids, const Script& script, const Episode& episode,
                        std::function<bool()> out_of_budget,
                        const std::function<std::optional<Episode>(const Script&)>& test) {
  constexpr std::size_t kMaxShortcuts = 64;
  const Seed seed = script.seed;
  ShrinkOptions options{.out_of_budget = std::move(out_of_budget)};
  if (hybrids.new_actions().size() <= kMaxShortcuts) options.shortcuts = hybrids.new_actions();
  options.test = [&](const Script& candidate) -> std::optional<Witness> {
    if (candidate.seed != seed && hybrids.slow_resets()) return std::nullopt;
    const std::optional<Episode> shown = test(candidate);
    if (!shown) return std::nullopt;
    return Witness{script_of(*shown), states_of(*shown, shown->length())};
  };
  return shrink({script, states_of(episode, episode.length())}, options);
}

}  // namespace playprobe
