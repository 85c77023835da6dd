#include "playprobe/verify/notes/prover.h"

#include <algorithm>
#include <set>

#include "playprobe/envs/core/shrinker.h"
#include "playprobe/verify/notes/slicing.h"

namespace playprobe {
namespace {

constexpr std::uint64_t kShrinkSteps = 6000;
constexpr double kShareOfTime = 0.1;  // For one script.

}  // namespace

Prover::Prover(WorkerPool& pool, const Knowledge& knowledge, double seconds)
    : pool_(pool), knowledge_(knowledge), seconds_(seconds) {}

std::optional<Episode> Prover::play(Side side, const Script& script) {
  const PlayRequest request{
      .script = script, .reuse_reset = pool_.run_mode(side).snapshots, .detailed = true};
  Episode episode = pool_.play(side, request).episode;
  if (episode.crash || episode.length() < script.actions.size()) return std::nullopt;
  return episode;
}

std::optional<Fault> Prover::crash_of(Side side, const Script& script) {
  const Episode episode = pool_.play(side, {.script = script}).episode;
  return episode.length() == script.actions.size() ? episode.crash : std::nullopt;
}

std::optional<Episode> Prover::shorten(Side side, const Script& script, const Shows& shows) {
  const std::optional<Episode> first = play(side, script);
  if (!first || !shows(*first)) return std::nullopt;
  std::uint64_t steps = 0;
  const Stopwatch own;
  ShrinkOptions options;
  options.out_of_budget = [&] {
    return out_of_time() || steps > kShrinkSteps ||
           (!pool_.options().steps && own.seconds() > kShareOfTime * seconds_);
  };
  options.test = [&](const Script& candidate) -> std::optional<Witness> {
    // Another seed may take long to reset, and a proof is as good with any.
    if (candidate.seed != script.seed) return std::nullopt;
    const PlayRequest request{.script = candidate,
                              .skip_unavailable = true,
                              .reuse_reset = pool_.run_mode(side).snapshots};
    const Episode episode = pool_.play(side, request).episode;
    steps += episode.length() + 1;
    if (episode.crash || !shows(episode)) return std::nullopt;
    return Witness{script_of(episode), states_of(episode, episode.length())};
  };
  Witness start{script, states_of(*first, first->length())};
  if (auto sliced = options.test(slice(*first, knowledge_.mined(side)))) start = *std::move(sliced);
  const Script shortest = shrink(std::move(start), options);
  return shortest == script ? first : play(side, shortest);
}

std::optional<Episode> Prover::shorten(Side side, const Rule& rule, const Amount& amount) {
  return shorten(side, amount.witness, [&](const Episode& episode) {
    const std::size_t last = episode.length();
    if (last == 0 || episode.steps[last].action != rule.action) return false;
    Moment moment{.before = named_facts(episode, last - 1), .after = named_facts(episode, last)};
    moment.before.erase("reward");
    const std::string& fact = rule.effect.fact;
    return moment.moves(fact) && about_equal(moment.delta(fact), amount.size) &&
           rule.applies(moment.before) &&
           (!rule.effect.is_text() ||
            value_in(moment.after, fact) == rule_value(rule.effect.value));
  });
}

Proof proof_of(const Episode& episode, const std::vector<std::string>& facts) {
  Proof proof{script_of(episode)};
  NamedFacts last = named_facts(episode, episode.length());
  for (const std::string& fact : facts) proof.facts[fact] = last[fact];
  std::set<std::string> broken;
  for (const Step& step : episode.steps) broken.insert(step.broken.begin(), step.broken.end());
  proof.other_invariants.assign(broken.begin(), broken.end());
  return proof;
}

}  // namespace playprobe
