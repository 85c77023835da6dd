#include "playprobe/verify/triage/faults.h"

#include <algorithm>
#include <ranges>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/triage/bisection.h"
#include "playprobe/verify/triage/ranking.h"
#include "playprobe/verify/triage/shrinking.h"

namespace playprobe {
namespace {

constexpr std::size_t kSuspectsTried = 5;
constexpr std::size_t kSuspectsTriedIfKnown = 24;
// An edit may only have made a step larger, so that the old version needs more of it.
constexpr std::size_t kRepeats = 12;
// Each edit on the way to a fault may lead play elsewhere once it is undone.
constexpr int kMaxDetours = 4;

std::optional<std::size_t> step_of(const Episode& episode, const Fault& wanted) {
  for (std::size_t step = 0; step < episode.steps.size(); ++step) {
    for (const Fault& fault : faults_of(episode, step)) {
      if (fault.signature == wanted.signature) return step;
    }
  }
  return std::nullopt;
}

// What another version does on the way to a fault, from the least telling to the most.
enum class Other : std::uint8_t {
  kFailsEarlier,
  kHasIt,
  kEscapes,           // After play has parted.
  kEscapesFromState,  // Also if it is put in the new version's state before the last step.
  kEscapesAlone       // Nothing else differs on the way.
};

class FaultJudge {
 public:
  FaultJudge(const TriageContext& context, const FaultGroup& group, const Allowance& allowance)
      : context_(context), hybrids_(context.hybrids), group_(group), allowance_(allowance) {}

  Judgement run() {
    hybrids_.expect(fault_, group_.suspects.front().script);
    std::optional<FaultReplay> best;
    const std::size_t most = may_hide_behind_old_bug() ? kSuspectsTriedIfKnown : kSuspectsTried;
    for (const Suspect& suspect : group_.suspects | std::views::take(most)) {
      if (suspect.symptom.side != kNew || (best && best->other == Other::kEscapesAlone)) break;
      auto trial = attempt(suspect.script);
      if (trial && (!best || trial->other > best->other)) best = std::move(trial);
      if (best && fault_.fatal && best->other > Other::kHasIt) break;
    }
    if (!best) return {.doubtful = group_.suspects.front()};

    const Script longer = best->script;
    bool cut_short = false;
    shrink_on(
        hybrids_, longer, best->is.episode, [&] { return cut_short = allowance_(steps_) > 1; },
        [&](const Script& script) -> std::optional<Episode> {
          auto trial = attempt(script);
          if (!trial || trial->other < best->other) return std::nullopt;
          if (simpler(trial->script, best->script)) best = trial;
          return std::move(trial->is.episode);
        });
    auto finding = confirm(*best);
    if (!finding) return {.doubtful = Suspect{group_.suspects.front().symptom, best->script, 1}};
    if (cut_short) finding->detail += "\nShrinking ran out of budget; fewer steps may do.\n";
    return {std::move(finding)};
  }

 private:
  struct FaultReplay {
    Script script;
    Played is;
    Other other = Other::kEscapesAlone;
  };

  Played play(const EditSet& undone, PlayRequest request) {
    Played played = hybrids_.play(undone, std::move(request));
    steps_ += cost_of(played);
    return played;
  }

  std::optional<FaultReplay> attempt(const Script& script) {
    FaultReplay trial{.is = play({}, {.script = script, .skip_unavailable = true})};
    Episode& episode = trial.is.episode;
    const auto step = step_of(episode, fault_);
    if (!step) return std::nullopt;
    if (episode.length() > *step) episode.crash.reset();
    episode.steps.resize(*step + 1);
    trial.script = script_of(episode);
    if (hybrids_.comparing()) {
      trial.other = on(group_.undone.value_or(hybrids_.old()), trial);
    }
    return trial;
  }

  Other on(const EditSet& undone, const FaultReplay& trial) {
    const Played was = play(undone, {.script = trial.script});
    const std::size_t last = trial.script.actions.size();
    for (std::size_t step = 0; step < was.episode.steps.size(); ++step) {
      // A crash on another step is another, unless it is in the very same place.
      const auto faults = faults_of(was.episode, step);
      const bool same_place = std::ranges::any_of(
          faults, [&](const Fault& fault) { return identity_of(fault) == identity_of(fault_); });
      if (same_place || ((step == last || !ends_play(faults)) && shared(fault_, faults)))
        return Other::kHasIt;
    }
    if (broken(was) || (was.episode.crash && was.episode.length() < last))
      return Other::kFailsEarlier;
    const auto is_it = [&](const Symptom& seen) {
      return seen.fault.signature == fault_.signature;
    };
    if (find_difference(was, trial.is, is_it)) return Other::kEscapesAlone;
    if (!may_hide_behind_old_bug() || !hybrids_.snapshots()) return Other::kEscapes;
    const auto from_state = hybrids_.play_last_step(undone, trial.script, kRepeats);
    steps_ += cost_of(trial.is) + kRepeats;
    const bool escapes = from_state && !from_state->episode.crash &&
                         !step_of(from_state->episode, fault_) &&
                         find_difference(*from_state, trial.is, is_it, last - 1);
    return escapes ? Other::kEscapesFromState : Other::kEscapes;
  }

  // A crash is told by its place, but many bugs can break one invariant.
  bool may_hide_behind_old_bug() const {
    return fault_.kind == FaultKind::kInvariant &&
           std::ranges::any_of(group_.suspects,
                               [](const Suspect& each) { return each.symptom.side == kOld; });
  }

  // An edit whose undoing changes nothing before the fault is preferred to one that only leads
  // there.
  std::pair<EditSet, Other> attribute(const FaultReplay& trial, const Episode& traced) {
    if (group_.undone) return {without(*group_.undone, hybrids_.old()), trial.other};
    std::map<EditSet, Other> known;
    const EditTest removes = [&](const EditSet& undone) {
      if (!known.contains(undone)) known[undone] = on(undone, trial);
      return known[undone] >= Other::kEscapes;
    };
    const StepDifference where{
        traced.length(), {.action = traced.steps.back().action, .fault = *faults_at_end(traced)}};
    std::optional<EditSet> first;
    std::pair<bool, std::size_t> closest;  // It is no mere draw, and how late it parts play.
    EditSet candidates = context_.all_edits();
    for (int i = 0; i < kMaxDetours && !candidates.empty() && removes(candidates); ++i) {
      const auto edits =
          fewest_edits(rank_edits(hybrids_.update(), candidates, traced, where, context_.agreed),
                       removes, context_.out_of_time);
      if (!edits) break;
      if (removes(*edits) && known[*edits] == Other::kEscapesAlone)
        return {*edits, Other::kEscapesAlone};
      const auto only_draws = [&](auto edit) {
        return hybrids_.update().edits[edit].may_move_chance;
      };
      const auto parting = first_difference(play(*edits, {.script = trial.script}), trial.is);
      const std::pair closeness(!std::ranges::all_of(*edits, only_draws),
                                parting ? parting->step : 0);
      if (!first || closeness > closest) std::tie(first, closest) = std::pair(edits, closeness);
      candidates = without(candidates, *edits);
    }
    return {first.value_or(EditSet()),
            std::min(trial.other, first ? Other::kEscapesFromState : trial.other)};
  }

  std::optional<Fault> faults_at_end(const Episode& episode) const {
    for (const Fault& fault : faults_of(episode, episode.length())) {
      if (fault.signature == fault_.signature) return fault;
    }
    return std::nullopt;
  }

  // Played on the old version alone, since the new one may meet the fault sooner.
  std::optional<Script> old_way() {
    for (const auto& [symptom, script, count] : group_.suspects) {
      if (symptom.side != kOld) continue;
      const Episode episode =
          play(hybrids_.old(), {.script = script, .skip_unavailable = true}).episode;
      if (const auto step = step_of(episode, fault_)) return prefix(script_of(episode), *step);
    }
    return std::nullopt;
  }

  std::optional<Finding> confirm(const FaultReplay& trial) {
    Finding finding{.script = trial.script, .symptom = group_.suspects.front().symptom};
    const Episode& is = finding.episodes[kNew] =
        play({}, {.script = trial.script, .detailed = true}).episode;
    const auto fault = faults_at_end(is);
    if (!fault || is.length() != trial.script.actions.size() || !hybrids_.repeats({}, is))
      return std::nullopt;
    constexpr std::array kKinds{"crash", "hang", "invariant"};
    finding.kind = kKinds[static_cast<std::size_t>(fault->kind)];
    finding.symptom.fault = *fault;
    finding.summary = fault->summary;
    finding.detail = fault->detail;
    if (hybrids_.comparing() && !compare(trial, finding)) return std::nullopt;
    finding.other_invariants = other_invariants(finding.episodes, fault_.signature);
    return finding;
  }

  bool compare(const FaultReplay& trial, Finding& finding) {
    const Other on_old = group_.undone ? on(hybrids_.old(), trial) : trial.other;
    Episode& old = finding.episodes[kOld] =
        play(hybrids_.old(), {.script = trial.script, .detailed = true}).episode;
    const bool hangs = old.crash && old.crash->kind == FaultKind::kHang;
    if (!hangs && !hybrids_.repeats(hybrids_.old(), old)) return false;
    finding.in_both = trial.other == Other::kHasIt;
    if (finding.in_both) return true;

    const auto [edits, without_them] = attribute(trial, finding.episodes[kNew]);
    // Where play had parted before, escaping proves little if the old version has the fault
    // elsewhere.
    if (without_them < Other::kEscapesFromState && (finding.old_script = old_way())) {
      finding.in_both = true;
      return true;
    }
    finding.edits = edits;
    finding.after_other_change = on_old != Other::kEscapesAlone;
    finding.needs_undo =
        on_old < Other::kEscapes && !edits.empty() && !hybrids_.update().is_opaque(edits);
    if (finding.needs_undo) old = play(edits, {.script = trial.script, .detailed = true}).episode;
    if (old.crash) {
      finding.fault = failure_of(*old.crash);
      finding.detail += "\nThe old version fails there in another way: " + old.crash->summary;
    } else if (old.length() < trial.script.actions.size()) {
      finding.unavailable_step = static_cast<std::uint32_t>(old.length());
    }
    return true;
  }

  const TriageContext& context_;
  Hybrids& hybrids_;
  const FaultGroup& group_;
  const Allowance& allowance_;
  const Fault& fault_ = group_.suspects.front().symptom.fault;
  std::uint64_t steps_ = 0;
};

}  // namespace

Judgement judge_fault(const TriageContext& context, const FaultGroup& group,
                      const Allowance& allowance) {
  return FaultJudge(context, group, allowance).run();
}

EditSet blame(const TriageContext& context, const Script& script,
              const std::function<bool(const EditSet&)>& mends) {
  const EditSet all = context.all_edits();
  if (all.empty() || !mends(all)) return {};
  const Episode is = context.hybrids.play({}, {.script = script, .detailed = true}).episode;
  const auto ranked =
      rank_edits(context.hybrids.update(), all, is, {is.length(), {}}, context.agreed);
  return fewest_edits(ranked, mends, context.out_of_time).value_or(EditSet());
}

}  // namespace playprobe
