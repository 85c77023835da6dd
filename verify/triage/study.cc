#include "playprobe/verify/triage/study.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "playprobe/verify/triage/changes.h"
#include "playprobe/verify/triage/comparer.h"
#include "playprobe/verify/triage/faults.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

constexpr double kShrinkShare = 1.0 / 40;
constexpr double kChanceShare = 1.0 / 30;
constexpr double kEffectsSeconds = 0.3;
constexpr std::size_t kMaxOtherEffects = 16;
constexpr double kOtherEffectWeight = 0.2;
constexpr double kOpaqueChanceWeight = 0.15;

// An effect is first seen after one action. Later play may show that it comes after any.
void widen(DistinctEffect& effect, Finding& finding, const std::vector<Suspect>& suspects) {
  std::vector<Suspect> alike;
  std::ranges::copy_if(suspects, std::back_inserter(alike), [&](const Suspect& suspect) {
    return std::ranges::equal(suspect.symptom.gaps, effect.symptom.gaps, {}, &Gap::family,
                              &Gap::family);
  });
  const auto wider = distinct_effects(alike, {}, /*by_size=*/false);
  if (wider.empty() || !wider.front().any_action || effect.symptom.action.empty()) return;
  effect.any_action = finding.effect.any_action = true;
  finding.all_actions.insert(wider.front().actions.begin(), wider.front().actions.end());
}

}  // namespace

Allowance Allowances::to_shrink(double weight) const {
  const auto steps =
      static_cast<double>(std::clamp<std::uint64_t>(step_budget / 4, 30'000, 400'000));
  return budget.allowance(kShrinkShare * weight, static_cast<std::uint64_t>(steps * weight),
                          waiting);
}

Allowance Allowances::to_test_chance(double weight) const {
  const auto steps = static_cast<double>(std::clamp<std::uint64_t>(step_budget, 100'000, 400'000));
  return budget.allowance(kChanceShare * weight, static_cast<std::uint64_t>(steps * weight),
                          waiting);
}

Study study_first_effect(const TriageContext& context, const Cause& found,
                         std::span<const Script> spares, const Allowances& allowances) {
  Hybrids& hybrids = context.hybrids;
  const auto difference_on = [&](const Script& script) {
    return first_difference(hybrids.play(found.undone, {.script = script}),
                            hybrids.play({}, {.script = script}));
  };
  auto difference = difference_on(found.script);
  if (!difference) return {.doubtful = Suspect{{}, found.script, 1}};
  Study study;
  const auto take = [&](Judgement judgement) {
    if (judgement.finding) study.findings.push_back(*std::move(judgement.finding));
    study.doubtful = std::move(judgement.doubtful);
  };
  if (difference->symptom.kind == Kind::kLoneAction)
    return {.findings = judge_actions(hybrids, found, false)};
  if (difference->symptom.kind == Kind::kFault && difference->symptom.side == kNew) {
    FaultGroup group{.suspects = {{difference->symptom, found.script, 1}}};
    if (!found.edits.empty()) group.undone = found.undone;
    take(judge_fault(context, group, allowances.to_shrink(2)));
    return study;
  }

  Cause cause = found;
  if (difference->symptom.kind != Kind::kFault) {
    cause = shrink_cause(hybrids, found, allowances.to_shrink());
    difference = difference_on(cause.script);
    if (!difference) return {.doubtful = Suspect{{}, cause.script, 1}};
    const auto chance = std::make_shared<ChanceTest>(hybrids, cause);
    const bool draws = std::ranges::all_of(
        cause.undone, [&](auto edit) { return hybrids.update().edits[edit].may_move_chance; });
    chance->run(allowances.to_test_chance(draws && hybrids.slow_resets() ? 2 : 1));
    study.chance = chance;
    study.moves_chance = chance->only_moves_chance();
    spdlog::debug("{:.2f} s: {} trials differ{}", allowances.budget.seconds(),
                  chance->differing_trials(), study.moves_chance ? ", by chance alone" : "");
    if (study.moves_chance || chance->is_undecided()) return study;
  }
  const DistinctEffect effect{
      difference->symptom, {cause.script, found.script}, {difference->symptom.action}};
  take(judge_change(hybrids, cause, effect, spares, allowances.to_shrink(kWeightOfEffect)));
  if (study.findings.empty()) return study;
  study.effects = {effect};
  if (study.chance) add_odds(study.findings.front(), *study.chance);
  return study;
}

void study_other_effects(Study& study, Hybrids& hybrids, const Cause& cause,
                         std::span<const Stretch> samples, const Allowances& allowances) {
  std::unique_ptr<WorkerPool> hybrid = hybrids.take(cause.undone);
  const ReplayRequest request{.mode = ReplayMode::kFromSnapshots,
                              .snapshots = hybrids.snapshots(),
                              .afresh = true,
                              .seconds = allowances.budget.by_steps() ? 0 : kEffectsSeconds};
  std::vector<Suspect> suspects = replay_on(hybrid.get(), samples, request).suspects;
  std::erase_if(suspects, [&](const Suspect& suspect) {
    const Symptom& symptom = suspect.symptom;
    if (symptom.kind == Kind::kFault && symptom.side == kNew) study.faults.push_back(suspect);
    // A hybrid may fail on a state that it would never have made.
    if (symptom.kind == Kind::kFault) return symptom.side == kNew || symptom.restored;
    return symptom.gaps.empty() || (study.chance && study.chance->goes_both_ways(symptom));
  });
  if (hybrid) hybrids.give_back(cause.undone, std::move(hybrid));
  std::ranges::stable_sort(suspects, simpler, &Suspect::script);
  if (!study.effects.empty()) widen(study.effects.front(), study.findings.front(), suspects);

  std::vector<DistinctEffect> more = distinct_effects(suspects, study.effects, /*by_size=*/false);
  study.effects_left_out = more.size() - std::min(more.size(), kMaxOtherEffects);
  more.resize(more.size() - study.effects_left_out);
  for (DistinctEffect& effect : more) {
    if (allowances.budget.overdue()) {
      ++study.effects_left_out;
      continue;
    }
    effect.in_one_step = effect.symptom.restored;
    Judgement judgement =
        judge_change(hybrids, cause, effect, {}, allowances.to_shrink(kOtherEffectWeight));
    if (!judgement.finding) continue;
    study.findings.push_back(*std::move(judgement.finding));
    study.effects.push_back(std::move(effect));
  }
}

Study study_opaque(Hybrids& hybrids, const Cause& cause, const Allowances& allowances) {
  const auto chance = std::make_shared<ChanceTest>(hybrids, cause);
  chance->run(allowances.to_test_chance(kOpaqueChanceWeight));
  return {.findings = judge_actions(hybrids, cause, /*apart=*/true), .chance = chance};
}

void add_odds(Finding& finding, const ChanceTest& chance) {
  finding.by_chance = chance.goes_both_ways(finding.symptom);
  finding.rates = chance.rates(finding.symptom);
  if (const auto& rates = finding.rates) {
    finding.summary += fmt::format(" ({} on {:.2g}% of tries, was {:.2g}%)", rates->event,
                                   100 * rates->rate[kNew], 100 * rates->rate[kOld]);
  } else if (finding.by_chance && !chance.found_other_odds()) {
    finding.detail += fmt::format(
        "Luck differs both ways. {} trials that differed were too few to tell whether the odds are "
        "the same.\n",
        chance.differing_trials());
  }
}

}  // namespace playprobe
