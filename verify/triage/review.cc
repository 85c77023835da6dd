#include "playprobe/verify/triage/review.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/triage/changes.h"
#include "playprobe/verify/triage/faults.h"
#include "playprobe/verify/triage/steadiness.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t kMaxSampleBytes = std::size_t{64} << 20U;
constexpr std::size_t kSamplesPerEdit = 24;
constexpr std::uint64_t kStepsOfSamples = 6000;
constexpr std::uint64_t kSightingsOfMix = 3;
constexpr int kMaxDoubtsOfFault = 3;
constexpr std::size_t kMaxEffects = 100;  // Of an opaque edit.

// A changed price also changes when the action is allowed.
bool follows_from_change(const Finding& legality, const std::vector<Finding>& findings) {
  return legality.symptom.kind == Kind::kLegal &&
         std::ranges::all_of(legality.all_actions, [&](const std::string& action) {
           return std::ranges::any_of(findings, [&](const Finding& change) {
             const bool earlier = change.symptom.kind == Kind::kLegal && &change < &legality;
             return earlier ? change.all_actions.contains(action)
                            : change.symptom.kind == Kind::kFacts && change.effect.action == action;
           });
         });
}

// An effect may be judged after one action before play has shown that it comes after any.
bool has_wider(const Finding& narrow, const std::vector<Finding>& findings) {
  const auto amount = [](const Gap& gap) { return std::tie(gap.family, gap.size); };
  return narrow.symptom.kind == Kind::kFacts && !narrow.effect.any_action &&
         std::ranges::any_of(findings, [&](const Finding& wide) {
           return wide.effect.any_action && wide.effect.action == narrow.effect.action &&
                  std::ranges::equal(wide.symptom.gaps, narrow.symptom.gaps, {}, amount, amount);
         });
}

}  // namespace

Review::Review(Hybrids& hybrids, const JobOptions& options, const Budget& budget,
               ReplayTotals& totals, Suspects& faults, std::function<TriageContext()> context)
    : hybrids_(hybrids),
      options_(options),
      budget_(budget),
      totals_(totals),
      faults_(faults),
      context_(std::move(context)),
      samples_by_edit_(hybrids.update().edits.size()) {}

void Review::add(Cause cause, std::vector<Script> spares) {
  Case& entry = cases_.emplace_back();
  entry.cause = std::move(cause);
  entry.spares = std::move(spares);
  if (!hybrids_.update().is_opaque(entry.cause.undone)) return;
  entry.comparer.emplace(hybrids_, options_, totals_, entry.cause.undone,
                         ReplayMode::kEveryDifference);
  for (const Stretch& stretch : samples_.all()) entry.comparer->backlog().push_back(stretch);
}

void Review::add(std::span<const Stretch> stretches) {
  for (const Stretch& stretch : stretches) {
    for (Case& entry : cases_) {
      if (entry.comparer) entry.comparer->backlog().push_back(stretch);
    }
    samples_.push_back(stretch);
    for (const std::uint32_t edit : stretch.branch->edits) {
      std::vector<Stretch>& own = samples_by_edit_[edit];
      if (own.size() < kSamplesPerEdit && !stretch.branch->snapshots.empty())
        own.push_back(stretch);
    }
  }
  samples_.thin_out(kMaxSampleBytes);
}

bool Review::wants_play() const {
  return std::ranges::any_of(
      cases_, [](const Case& entry) { return entry.comparer || entry.stage != Stage::kClosed; });
}

bool Review::is_full() const {
  return std::ranges::any_of(
      cases_, [](const Case& entry) { return entry.comparer && entry.comparer->is_full(); });
}

void Review::restart() {
  std::erase_if(cases_, [](const Case& entry) { return entry.study.doubtful.has_value(); });
  std::erase_if(fault_cases_, [](const auto& entry) { return !entry.second.finding; });

  samples_ = {};
  for (std::vector<Stretch>& own : samples_by_edit_) own.clear();
  for (Case& entry : cases_) {
    if (!entry.comparer) continue;
    entry.comparer->become(entry.cause.undone);
    entry.comparer->backlog() = {};
    entry.suspects = {};
    entry.steady.clear();
    entry.tried.clear();
  }
}

std::size_t Review::waiting() const {
  return lined_up_.size() + std::ranges::count(cases_, Stage::kFound, &Case::stage);
}

Allowances Review::allowances() const { return {budget_, options_.steps.value_or(0), waiting()}; }

Task Review::study() {
  const auto found = std::ranges::find(cases_, Stage::kFound, &Case::stage);
  if (found == cases_.end()) return {};
  Case& entry = *found;
  entry.stage = Stage::kBusy;
  return [this, &entry, context = context_(), allowances = allowances()]() -> Merge {
    const auto study = std::make_shared<Study>(
        entry.comparer ? study_opaque(hybrids_, entry.cause, allowances)
                       : study_first_effect(context, entry.cause, entry.spares, allowances));
    return [this, &entry, study] {
      spdlog::debug("{:.2f} s: studied: {}", budget_.seconds(),
                    study->findings.empty() ? "no finding" : study->findings.front().summary);
      entry.study = std::move(*study);
      const bool has_more =
          entry.comparer || (!entry.study.findings.empty() && !entry.cause.edits.empty());
      entry.stage = has_more ? Stage::kStudied : Stage::kClosed;
      if (entry.study.doubtful) doubts_.push_back({*entry.study.doubtful, entry.cause.edits});
    };
  };
}

Task Review::replay(bool beside_another) {
  for (Case& entry : cases_) {
    if (!entry.comparer || entry.comparer->backlog().empty()) continue;
    if (entry.comparer->running() > 0 && !(beside_another && entry.comparer->lags())) continue;
    return entry.comparer->replay(
        [this, &entry](std::span<const Stretch> stretches, const Replayed& replayed) {
          for (const Stretch& stretch : stretches) entry.steps_offered += stretch.branch->steps();
          entry.steps_compared += replayed.compared;
          for (const Suspect& suspect : replayed.suspects) {
            const Symptom& symptom = suspect.symptom;
            if (symptom.kind == Kind::kFault && symptom.side == kNew) {
              if (symptom.fault.kind != FaultKind::kInvariant) faults_.add(suspect);
            } else if (symptom.kind == Kind::kFacts ? !symptom.gaps.empty() : !symptom.restored) {
              // In a state that only the new version makes, the old may not know what to say or
              // allow.
              entry.suspects.add(suspect);
            }
          }
        });
  }
  return {};
}

void Review::line_up() {
  reviewing_ = true;
  line_up_faults();
  for (Case& entry : cases_) {
    if (entry.comparer && entry.stage == Stage::kStudied) line_up_effects(entry);
  }
}

void Review::line_up_faults() {
  for (const Suspect& crash : hybrids_.take_crashes()) {
    if (!options_.measuring) faults_.add(crash);
  }
  for (FaultGroup& group : group_faults(faults_.all())) {
    const Symptom& symptom = group.suspects.front().symptom;

    // What could change the judgement.
    const Hash basis = 1 + (symptom.fault.fatal ? 4 * group.suspects.size() : 0) +
                       (symptom.compared ? 1 : 0) +
                       (group.suspects.back().symptom.side == kOld ? 2 : 0);
    if (std::exchange(fault_cases_[group.key].basis, basis) == basis) continue;
    lined_up_.emplace_back([this, group = std::move(group)] { return judge_fault_group(group); });
  }
}

void Review::line_up_effects(Case& entry) {
  Study& study = entry.study;
  std::vector<Suspect> suspects = entry.suspects.all();
  std::vector<Suspect> untried;
  study.moves_chance |= std::erase_if(suspects, [&](const Suspect& suspect) {
                          if (!study.chance->explains(suspect.symptom)) return false;
                          const std::size_t steps = suspect.script.actions.size();
                          if (suspect.symptom.kind == Kind::kFacts && steps > 0 &&
                              entry.tried.insert(mix(suspect.symptom.key(), steps)).second)
                            untried.push_back(suspect);
                          return true;
                        }) > 0;
  if (!untried.empty() && !hybrids_.slow_resets())
    lined_up_.emplace_back([this, &entry, untried] { return judge_luck(entry, untried); });
  // A long step in which several known effects meet gives a mix that seldom comes twice.
  std::erase_if(suspects, [](const Suspect& suspect) {
    return suspect.symptom.restored && suspect.symptom.gaps.size() > 1 &&
           suspect.count < kSightingsOfMix;
  });
  suspects.insert(suspects.end(), entry.steady.begin(), entry.steady.end());
  entry.effects_left_out = 0;
  for (const DistinctEffect& effect : distinct_effects(suspects, study.effects, /*by_size=*/true)) {
    if (study.effects.size() == kMaxEffects) {
      ++entry.effects_left_out;
      continue;
    }
    study.effects.push_back(effect);
    lined_up_.emplace_back([this, &entry, effect] { return judge_effect(entry, effect); });
  }
}

Task Review::judge() {
  while (!lined_up_.empty()) {
    const std::function<Task()> next = std::move(lined_up_.front());
    lined_up_.pop_front();
    if (Task task = next()) return task;
  }
  for (Case& entry : cases_) {
    // Without notes its other effects decide nothing, and are not worth overtime.
    const bool wanted = reviewing_ && (!options_.notes.empty() || budget_.spent() < 1);
    if (wanted && entry.stage == Stage::kStudied && !entry.comparer)
      return judge_other_effects(entry);
  }
  return {};
}

Task Review::judge_fault_group(FaultGroup group) {
  const auto is_it =
      [identity = identity_of(group.suspects.front().symptom.fault)](const Finding& finding) {
        return finding.kind != "change" && identity_of(finding.symptom.fault) == identity;
      };
  if (std::ranges::any_of(cases_, [&](const Case& entry) {
        return std::ranges::any_of(entry.study.findings, is_it);
      }))
    return {};
  return
      [this, group = std::move(group), context = context_(), allowances = allowances()]() -> Merge {
        return [this, key = group.key,
                judgement = judge_fault(context, group, allowances.to_shrink(2))] {
          spdlog::debug("{:.2f} s: judged a fault: {}", budget_.seconds(),
                        judgement.finding ? judgement.finding->summary : "no finding");
          if (judgement.finding) fault_cases_[key].finding = judgement.finding;
          if (!judgement.doubtful) return;
          doubts_.push_back({*judgement.doubtful, {}});
          if (++fault_cases_[key].doubts < kMaxDoubtsOfFault) fault_cases_[key].basis = 0;
        };
      };
}

Task Review::judge_luck(Case& entry, std::vector<Suspect> suspects) {
  return [this, &entry, suspects = std::move(suspects), allowances = allowances()]() -> Merge {
    return [&entry, steady = steady_among(suspects, hybrids_, entry.cause.undone,
                                          allowances.to_test_chance(kWeightOfEffect))] {
      entry.steady.insert(entry.steady.end(), steady.begin(), steady.end());
    };
  };
}

Task Review::judge_effect(Case& entry, DistinctEffect effect) {
  const bool steady = std::ranges::any_of(
      entry.steady, [&](const Suspect& suspect) { return effect.shown_by(suspect.symptom); });
  return [this, &entry, steady, effect = std::move(effect), allowances = allowances()]() -> Merge {
    Judgement judgement =
        judge_change(hybrids_, entry.cause, effect, {}, allowances.to_shrink(kWeightOfEffect));
    if (judgement.finding && !steady) add_odds(*judgement.finding, *entry.study.chance);
    return [this, &entry, effect, judgement = std::move(judgement)] {
      spdlog::debug("{:.2f} s: judged {}: {}", budget_.seconds(), describe(effect.symptom),
                    judgement.finding ? judgement.finding->summary : "no finding");
      if (judgement.finding) entry.study.findings.push_back(*judgement.finding);
      if (judgement.doubtful) doubts_.push_back({*judgement.doubtful, {}});
    };
  };
}

// Those that ran the edits come first, then an even spread of all play.
std::vector<Stretch> Review::samples_for(const Cause& cause) const {
  std::vector<Stretch> chosen;
  bool traced = true;
  for (const std::uint32_t edit : cause.edits) {
    chosen.insert(chosen.end(), samples_by_edit_[edit].begin(), samples_by_edit_[edit].end());
    traced &= !samples_by_edit_[edit].empty();
  }
  std::vector<Stretch> others;
  std::uint64_t steps = 0;
  for (const Stretch& stretch : samples_.all()) {
    if (traced && without(cause.edits, stretch.branch->edits) == cause.edits) continue;
    if (hybrids_.snapshots() && stretch.branch->snapshots.empty()) continue;
    others.push_back(stretch);
    steps += stretch.branch->steps();
  }
  for (std::size_t i = 0; i < others.size(); i += steps / kStepsOfSamples + 1)
    chosen.push_back(others[i]);
  return chosen;
}

Task Review::judge_other_effects(Case& entry) {
  entry.stage = Stage::kBusy;
  const auto study = std::make_shared<Study>(entry.study);
  return [this, &entry, study, samples = samples_for(entry.cause),
          allowances = allowances()]() -> Merge {
    if (!samples.empty()) study_other_effects(*study, hybrids_, entry.cause, samples, allowances);
    return [this, &entry, study] {
      spdlog::debug("{:.2f} s: {} effects in all", budget_.seconds(), study->findings.size());
      entry.study = std::move(*study);
      entry.stage = Stage::kClosed;
      for (const Suspect& suspect : entry.study.faults) faults_.add(suspect);
    };
  };
}

bool Review::has_findings() const {
  return std::ranges::any_of(cases_,
                             [](const Case& entry) { return !entry.study.findings.empty(); }) ||
         std::ranges::any_of(fault_cases_, [](const auto& entry) {
           return entry.second.finding && !entry.second.finding->in_both;
         });
}

std::vector<Finding> Review::findings() const {
  std::vector<Finding> all;
  std::vector<Finding> changes;
  for (const auto& [key, entry] : fault_cases_) {
    if (entry.finding) all.push_back(*entry.finding);
  }
  for (const Case& entry : cases_) {
    for (const Finding& finding : entry.study.findings) {
      if (entry.comparer && (follows_from_change(finding, entry.study.findings) ||
                             has_wider(finding, entry.study.findings)))
        continue;
      Finding& kept = (finding.kind == "change" ? changes : all).emplace_back(finding);
      std::set<std::string> others = kept.all_actions;
      others.erase(kept.effect.action);
      if (kept.effect.any_action) kept.summary += fmt::format(" (also {})", list_names(others));
    }
  }
  settle_faults(all);
  std::ranges::move(changes, std::back_inserter(all));
  return all;
}

EditSet Review::moving_chance() const {
  EditSet edits;
  for (const Case& entry : cases_) {
    if (entry.study.moves_chance) edits = with(edits, entry.cause.edits);
  }
  return edits;
}

std::uint64_t Review::unjudged() const {
  std::uint64_t count = lined_up_.size();
  for (const Case& entry : cases_) {
    const bool has_fault = std::ranges::any_of(fault_cases_, [&](const auto& fault) {
      const std::optional<Finding>& finding = fault.second.finding;
      return finding && !finding->in_both &&
             (entry.comparer || finding->edits == entry.cause.edits);
    });
    const bool explained = !entry.study.findings.empty() || entry.study.moves_chance || has_fault;
    // A note may declare the one effect that is known, and not the others.
    const bool has_more =
        (entry.stage == Stage::kStudied && !entry.comparer) || entry.study.effects_left_out > 0;
    const bool unfinished = has_more && !options_.notes.empty();
    count += entry.effects_left_out + (explained && !unfinished ? 0 : 1);
  }
  return count;
}

double Review::share_not_compared() const {
  double share = 0;
  for (const Case& entry : cases_) {
    if (entry.steps_offered == 0) continue;
    share = std::max(share, 1 - static_cast<double>(entry.steps_compared) /
                                    static_cast<double>(entry.steps_offered));
  }
  return share;
}

}  // namespace playprobe
