#include "playprobe/verify/triage/attribution.h"

#include <algorithm>
#include <numeric>

#include "playprobe/verify/oracles.h"
#include "playprobe/verify/triage/bisection.h"
#include "playprobe/verify/triage/ranking.h"

namespace playprobe {
namespace {

class Attribution {
 public:
  Attribution(const Inquiry& inquiry, const EditSet& reference, const EditSet& open)
      : inquiry_(inquiry), hybrids_(inquiry.hybrids), reference_(reference), open_(open) {}

  Explanation run(const Script& script) {
    if (!reproduce(script)) return {.repeats = false};
    if (open_.empty()) return of_the_rest();
    const auto agrees = [&](const EditSet& applied) {
      return !first_difference(play(without(open_, applied)), is_);
    };
    const auto needed = fewest_edits(ranked(open_), agrees, inquiry_.out_of_time);
    if (!needed) return {.causes = {{{}, reference_, script_}}};

    Explanation explanation{.closed = *needed};
    EditSet joint = *needed;
    for (const std::uint32_t edit : needed->size() > 1 ? *needed : EditSet()) {
      if (inquiry_.out_of_time() || !acts_alone(edit, *needed)) continue;
      explanation.causes.push_back(cause({edit}));
      joint = without(joint, {edit});
    }
    if (joint.empty()) return explanation;
    const std::optional<EditSet> edits = completed(joint);
    if (!edits) return explanation.causes.empty() ? of_the_rest() : explanation;
    explanation.causes.push_back(cause(*edits));
    explanation.closed = with(explanation.closed, *edits);
    return explanation;
  }

 private:
  bool reproduce(const Script& script) {
    const Played whole = hybrids_.play({}, {.script = script});
    const auto found =
        first_difference(hybrids_.play(reference_, {.script = script_of(whole.episode)}), whole);
    if (!found) return false;
    difference_ = *found;
    script_ = prefix(script_of(whole.episode), found->step);
    is_ = hybrids_.play({}, {.script = script_, .detailed = true});
    const auto again = first_difference(play(reference_), is_);
    return again && again->step == found->step && again->symptom.key() == found->symptom.key();
  }

  const Played& play(const EditSet& undone) {
    if (undone.empty()) return is_;
    const auto [place, added] = plays_.try_emplace(undone);
    if (added) place->second = hybrids_.play(undone, {.script = script_});
    return place->second;
  }

  std::vector<std::uint32_t> ranked(const EditSet& candidates) const {
    return rank_edits(hybrids_.update(), candidates, is_.episode, difference_, inquiry_.agreed);
  }

  // Whether undoing these changes play, other than by failing as neither version does.
  bool differs(const EditSet& undone) {
    const Played& hybrid = play(undone);
    const auto found = first_difference(hybrid, is_);
    if (!found || broken(hybrid)) return false;
    const Symptom& symptom = found->symptom;
    if (symptom.kind != Symptom::Kind::kFault || symptom.side == kNew ||
        symptom.fault.kind == FaultKind::kInvariant) {
      return true;
    }
    const std::optional<Fault>& old_crash = play(hybrids_.old()).episode.crash;
    const std::optional<Fault>& crash = play(reference_).episode.crash;
    return (old_crash && shared(symptom.fault, {&*old_crash, 1})) ||
           (crash && crash->signature == symptom.fault.signature && undone == open_);
  }

  // Edits that matter only together give the same play whichever of them is undone.
  bool acts_alone(std::uint32_t edit, const EditSet& needed) {
    return differs({edit}) && (first_difference(play(needed), play({edit})) || !differs(needed));
  }

  // With the edits that these cannot be undone without, or that do the same and so stand in for
  // them.
  std::optional<EditSet> completed(const EditSet& edits) {
    const EditTest test = [&](const EditSet& undone) { return differs(undone); };
    if (differs(edits)) return edits;
    if (!differs(inquiry_.all_edits())) return std::nullopt;
    const auto more = fewest_edits(
        ranked(without(inquiry_.all_edits(), edits)),
        [&](const EditSet& others) { return differs(with(edits, others)); }, inquiry_.out_of_time);
    if (!more) return differs(open_) ? open_ : inquiry_.all_edits();
    return pare_down(with(edits, *more), test, inquiry_.out_of_time);
  }

  Cause cause(const EditSet& edits) {
    const auto found = first_difference(play(edits), is_);
    return {edits, edits, prefix(script_, found ? found->step : difference_.step)};
  }

  // Undoing every edit does not give the old version's play.
  Explanation of_the_rest() const {
    if (reference_ != hybrids_.old()) return {.causes = {{{}, reference_, script_}}};
    return {.causes = {{{}, reference_, script_}}, .closed = reference_};
  }

  const Inquiry& inquiry_;
  Hybrids& hybrids_;
  const EditSet& reference_;
  const EditSet& open_;
  Script script_;
  StepDifference difference_;
  Played is_;
  std::map<EditSet, Played> plays_;
};

}  // namespace

EditSet Inquiry::all_edits() const {
  EditSet all(hybrids.update().edits.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Explanation explain(const Inquiry& inquiry, const EditSet& reference, const EditSet& open,
                    const Script& script) {
  return Attribution(inquiry, reference, open).run(script);
}

}  // namespace playprobe
