#include "playprobe/verify/triage/attribution.h"

#include <algorithm>
#include <numeric>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/triage/bisection.h"
#include "playprobe/verify/triage/ranking.h"

namespace playprobe {
namespace {

constexpr std::size_t kOtherScriptsTried = 6;
constexpr std::uint32_t kStepsOnward = 60;

class Attribution {
 public:
  Attribution(const TriageContext& context, const EditSet& reference, const EditSet& open)
      : context_(context), hybrids_(context.hybrids), reference_(reference), open_(open) {}

  Explanation run(std::span<const Script> scripts) {
    if (!reproduce(scripts.front())) return {.repeats = false};
    if (open_.empty()) return of_the_rest();
    const auto needed = needed_to_agree();
    if (!needed) return {.causes = {{{}, reference_, script_}}};

    Explanation explanation{.closed = *needed};
    EditSet joint = *needed;
    for (const std::uint32_t edit : *needed) {
      const auto script =
          context_.out_of_time() ? std::nullopt : showing_alone(edit, *needed, scripts);
      if (!script) continue;
      explanation.causes.push_back({{edit}, {edit}, *script});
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
  // The fewest open edits with which the reference plays as the new version does.
  std::optional<EditSet> needed_to_agree() {
    // If the reference differs even from the new version's reset, no hybrid needs a slow one.
    std::optional<std::string> start = hybrids_.find_reset({}, script_.seed);
    EditSet likely;
    if (start &&
        !first_difference(hybrids_.play(reference_, {.script = script_, .snapshot = start}), is_)) {
      start.reset();
      likely = hybrids_.acting_at_reset(open_);
    }
    const auto agrees = [&](const EditSet& applied) {
      const EditSet undone = without(open_, applied);
      return !first_difference(
          start ? hybrids_.play(undone, {.script = script_, .snapshot = start}) : play(undone),
          is_);
    };
    return fewest_edits(
        rank_edits(hybrids_.update(), open_, is_.episode, difference_, context_.agreed, likely),
        agrees, context_.out_of_time);
  }

  // A script on which undoing this edit alone changes play, and otherwise than undoing all
  // `needed`. On one short script that may be down to luck, so the longest of the others are tried
  // too.
  std::optional<Script> showing_alone(std::uint32_t edit, const EditSet& needed,
                                      std::span<const Script> scripts) {
    if (differs({edit}) &&
        (needed.size() == 1 || first_difference(play(needed), play({edit})) || !differs(needed))) {
      return cause({edit}).script;
    }
    if (broken(play({edit}))) return std::nullopt;
    for (std::size_t i = 0; i < kOtherScriptsTried; ++i) {
      const PlayRequest onward{.script = scripts[scripts.size() - 1 - i % scripts.size()],
                               .random_steps = kStepsOnward,
                               .policy_seed = i};
      const Played is = hybrids_.play({}, onward);
      const PlayRequest request{.script = script_of(is.episode)};
      const Played was = hybrids_.play({edit}, request);
      const auto found = first_difference(was, is);
      if (found && found->symptom.kind == Symptom::Kind::kFault && found->symptom.side == kOld)
        break;
      if (found && (needed.size() == 1 || first_difference(hybrids_.play(needed, request), was))) {
        return prefix(request.script, found->step);
      }
    }
    return std::nullopt;
  }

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
    return rank_edits(hybrids_.update(), candidates, is_.episode, difference_, context_.agreed);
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
    // A closed edit may crash the reference, where an open one keeps the new version from it.
    const std::optional<Fault>& crash = play(reference_).episode.crash;
    return (old_crash && shared(symptom.fault, {&*old_crash, 1})) ||
           (crash && crash->signature == symptom.fault.signature);
  }

  // With the edits that these cannot be undone without, or that do the same and so stand in for
  // them.
  std::optional<EditSet> completed(const EditSet& edits) {
    const EditTest test = [&](const EditSet& undone) { return differs(undone); };
    if (differs(edits)) return edits;
    EditSet among = differs(open_) ? open_ : context_.all_edits();
    if (!differs(among)) return std::nullopt;
    const auto more = fewest_edits(
        ranked(without(among, edits)),
        [&](const EditSet& others) { return differs(with(edits, others)); }, context_.out_of_time);
    if (!more) return among;
    return pare_down(with(edits, *more), test, context_.out_of_time);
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

  const TriageContext& context_;
  Hybrids& hybrids_;
  const EditSet& reference_;
  const EditSet& open_;
  Script script_;
  StepDifference difference_;
  Played is_;
  std::map<EditSet, Played> plays_;
};

}  // namespace

EditSet TriageContext::all_edits() const {
  EditSet all(hybrids.update().edits.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Explanation explain(const TriageContext& context, const EditSet& reference, const EditSet& open,
                    std::span<const Script> scripts) {
  return Attribution(context, reference, open).run(scripts);
}

}  // namespace playprobe
