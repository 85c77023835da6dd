#include "playprobe/verify/triage/changes.h"

#include <algorithm>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/triage/describing.h"
#include "playprobe/verify/triage/difference.h"
#include "playprobe/verify/triage/shrinking.h"

namespace playprobe {
namespace {

// Of the allowance. The rest is for a scenario that also plays on the old version.
constexpr double kShareOfFirstShrink = 0.7;

using Kind = Symptom::Kind;

constexpr std::size_t kMaxListedApart = 12;
constexpr std::size_t kSparesTried = 8;
constexpr Seed kOtherSeedsTried = 200;
constexpr std::size_t kMostRepeats = 4;

// A play of the new version, and one without the edits, whose last steps show an effect.
struct Sighting {
  Script script;
  Symptom symptom;
  Both<Episode> episodes;
};

// Another edit may have made some step yield more or cost less, so that the old version needs more
// of it.
Script with_steps_repeated(const Script& script, std::size_t times) {
  Script longer{script.seed, {}};
  for (std::size_t i = 0; i < script.actions.size(); ++i) {
    longer.actions.insert(longer.actions.end(), i + 1 < script.actions.size() ? times : 1,
                          script.actions[i]);
  }
  return longer;
}

class ChangeJudge {
 public:
  ChangeJudge(Hybrids& hybrids, const Cause& cause, const DistinctEffect& effect,
              const Allowance& allowance)
      : hybrids_(hybrids), cause_(cause), effect_(effect), allowance_(allowance) {}

  Judgement run(std::span<const Script> spares) {
    std::optional<Sighting> best;
    for (const Script& script : effect_.scripts) {
      if ((best = sight(script))) break;
    }
    // A step from a snapshot may have differed only by what had gone unseen since then.
    if (!best) return effect_.symptom.restored ? Judgement() : doubt(effect_.scripts.front());
    best = shrunk(*best, std::nullopt, kShareOfFirstShrink);

    std::vector<Script> ways{best->script};
    for (std::size_t times = 2; times <= kMostRepeats; ++times) {
      ways.push_back(with_steps_repeated(best->script, times));
    }
    ways.insert(ways.end(), effect_.scripts.begin(), effect_.scripts.end());
    std::ranges::copy_if(
        spares, std::back_inserter(ways), [&, taken = std::size_t{0}](const Script& spare) mutable {
          return !spare.actions.empty() && spare.actions.back() == effect_.symptom.action &&
                 taken++ < kSparesTried;
        });
    // With other luck the old version may get there too.
    for (Seed seed = 0;
         seed < kOtherSeedsTried && !hybrids_.slow_resets() && !effect_.symptom.restored; ++seed) {
      ways.push_back({seed, ways[seed % 2].actions});
    }
    for (const EditSet& passing : {hybrids_.old(), cause_.undone}) {
      if (passing != hybrids_.old() && plays_new_action(best->script) && passes(*best, passing))
        return confirm_unavailable(*best);
      for (std::size_t i = 0; i < ways.size() && (i == 0 || allowance_(steps_) < 1.5); ++i) {
        if (passing == hybrids_.old() && plays_new_action(ways[i])) continue;
        const auto found = sight(ways[i]);
        if (!found || !passes(*found, passing)) continue;
        return confirm(i == 0 ? *found : shrunk(*found, passing, 1.5), passing);
      }
    }
    // With nothing to undo, one step from the new version's state is all the proof there can be.
    return hybrids_.update().is_opaque(cause_.undone) ? confirm_from_snapshot(*best) : Judgement();
  }

 private:
  Judgement doubt(const Script& script) const {
    return {.doubtful = Suspect{effect_.symptom, script, 1}};
  }

  Played play(const EditSet& undone, PlayRequest request) {
    Played played = hybrids_.play(undone, std::move(request));
    steps_ += cost_of(played);
    return played;
  }

  std::optional<Sighting> sight(const Script& script, bool detailed = false) {
    const auto wanted = [&](const Symptom& seen) { return effect_.shown_by(seen); };
    Played is = play({}, {.script = script, .skip_unavailable = true, .detailed = detailed});
    const Script played = script_of(is.episode);
    Played was;
    if (!effect_.in_one_step) was = play(cause_.undone, {.script = played, .detailed = detailed});
    if (const auto found = effect_.in_one_step ? std::nullopt : find_difference(was, is, wanted);
        found && found->step <= was.episode.length()) {
      for (Episode* episode : {&was.episode, &is.episode}) {
        if (episode->length() > found->step) episode->crash.reset();
        episode->steps.resize(found->step + 1);
      }
      return Sighting{prefix(played, found->step), found->symptom, {was.episode, is.episode}};
    }
    if (!effect_.symptom.restored) return std::nullopt;

    const std::optional<Played> last = hybrids_.play_last_step(cause_.undone, played, 1, detailed);
    steps_ += cost_of(is) + (last ? cost_of(*last) : 0);
    const auto found =
        last ? find_difference(*last, is, wanted, played.actions.size() - 1) : std::nullopt;
    if (!found) return std::nullopt;
    return Sighting{
        played, found->symptom, {with_last_step(is.episode, last->episode), is.episode}};
  }

  StepEffect effect_in(const Sighting& sighting) {
    StepEffect effect = effect_of(sighting.episodes, sighting.symptom);
    effect.any_action = effect_.any_action;
    const Both<const Step*> last{&sighting.episodes[kOld].steps.back(),
                                 &sighting.episodes[kNew].steps.back()};
    const auto goes_on = [](const Step* step) {
      return !step->facts[kDone] && !step->facts[kTruncated];
    };
    if ((!last[kOld]->legal && !last[kNew]->legal) || !std::ranges::all_of(last, goes_on))
      return effect;
    if (!listed_) listed_ = {hybrids_.actions(cause_.undone), hybrids_.actions({})};
    Both<std::set<std::string>> legal = *listed_;
    for (const Side side : {kOld, kNew}) {
      if (const auto& own = last[side]->legal) legal[side] = {own->begin(), own->end()};
    }
    for (const Side side : {kOld, kNew}) {
      const std::set<std::string>& theirs = (*listed_)[other(side)];
      for (const std::string& action : legal[side]) {
        if (legal[other(side)].contains(action) || !(theirs.empty() || theirs.contains(action)))
          continue;
        effect.lone_actions[side].insert(action);
      }
    }
    return effect;
  }

  // Whether, played from a reset, that hybrid shows what the play without the edits did.
  bool passes(const Sighting& sighting, const EditSet& passing) {
    const bool by_legality = sighting.symptom.kind == Kind::kLegal;
    const auto full = by_legality ? sight(sighting.script, true) : sighting;
    if (!full) return false;
    const Played other = play(passing, {.script = full->script, .detailed = by_legality});
    return ends_alike(other.episode, full->episodes, full->symptom, effect_in(*full));
  }

  Sighting shrunk(Sighting best, const std::optional<EditSet>& passing, double share) {
    shrink_on(
        hybrids_, best.script, best.episodes[kNew], [&] { return allowance_(steps_) > share; },
        [&](const Script& script) -> std::optional<Episode> {
          auto found = sight(script);
          if (!found || (passing && !passes(*found, *passing))) return std::nullopt;
          if (simpler(found->script, best.script)) best = *found;
          return std::move(found->episodes[kNew]);
        });
    return best;
  }

  std::optional<Finding> finding_of(const Script& script) {
    const auto seen = sight(script, true);
    if (!seen || seen->script != script || !hybrids_.repeats({}, seen->episodes[kNew]))
      return std::nullopt;
    Finding finding{.id = short_id(effect_.id()), .edits = cause_.edits, .script = script};
    finding.symptom = seen->symptom;
    finding.symptom.gaps.clear();
    std::ranges::copy_if(
        seen->symptom.gaps, std::back_inserter(finding.symptom.gaps), [&](const Gap& gap) {
          return !hybrids_.update().is_opaque(cause_.undone) ||
                 std::ranges::find(effect_.symptom.gaps, gap.family, &Gap::family) !=
                     effect_.symptom.gaps.end();
        });
    finding.all_actions = effect_.actions;
    finding.episodes = seen->episodes;
    finding.effect = effect_in({script, finding.symptom, seen->episodes});
    return finding;
  }

  Judgement confirm(const Sighting& sighting, const EditSet& passing) {
    auto finding = finding_of(sighting.script);
    const Played other = play(passing, {.script = sighting.script, .detailed = true});
    if (!finding ||
        !ends_alike(other.episode, finding->episodes, finding->symptom, finding->effect) ||
        !hybrids_.repeats(passing, other.episode)) {
      return doubt(sighting.script);
    }
    describe_change(*finding, other.episode);
    finding->needs_undo = passing != hybrids_.old();
    finding->after_other_change = differs_earlier(other.episode, finding->episodes[kNew]);
    return {std::move(finding)};
  }

  bool plays_new_action(const Script& script) const {
    return std::ranges::any_of(script.actions, [&](const std::string& action) {
      return hybrids_.lone_actions().contains(action);
    });
  }

  // The scenario passes on the old version by ending at the action that it lacks.
  Judgement confirm_unavailable(const Sighting& sighting) {
    Judgement judgement = confirm(sighting, cause_.undone);
    const Episode old = play(hybrids_.old(), {.script = sighting.script}).episode;
    if (judgement.finding && !old.crash && old.length() < sighting.script.actions.size()) {
      judgement.finding->needs_undo = false;
      judgement.finding->unavailable_step = static_cast<std::uint32_t>(old.length());
    }
    return judgement;
  }

  Judgement confirm_from_snapshot(const Sighting& sighting) {
    auto finding = finding_of(sighting.script);
    if (!finding || finding->symptom.kind == Kind::kFault) return {};
    describe_change(*finding, finding->episodes[kOld]);
    if (finding->facts.empty() && !finding->text && finding->legal.empty()) return {};
    finding->after_other_change = true;
    const Episode old = play(hybrids_.old(), {.script = sighting.script}).episode;
    if (old.crash || !expect_of_old(*finding, old)) return {};
    finding->detail +=
        "Other changes keep the old version from getting here. It took the last step from a "
        "snapshot of the new version.\n";
    return {std::move(finding)};
  }

  // The scenario has to pass on the old version all the same: it ends where that cannot go on, or
  // expects what that shows instead.
  static bool expect_of_old(Finding& finding, const Episode& old) {
    const Episode& is = finding.episodes[kNew];
    finding.other_invariants = other_invariants({old, is}, {});
    if (old.length() < is.length()) {
      finding.unavailable_step = static_cast<std::uint32_t>(old.length());
      return true;
    }
    std::vector<Difference> actual = differences(old, old.length(), is, is.length());
    std::erase_if(actual, [&](const Difference& one) {
      return std::ranges::find(finding.facts, one.fact, &Difference::fact) == finding.facts.end();
    });
    finding.facts = std::move(actual);
    return !finding.facts.empty();
  }

  static bool differs_earlier(const Episode& was, const Episode& is) {
    for (std::size_t step = 0; step < is.length(); ++step) {
      const auto gaps = differences(named_facts(was, step), named_facts(is, step));
      if (std::ranges::any_of(gaps, [](const Difference& gap) { return gap.fact != "reward"; }))
        return true;
    }
    return false;
  }

  Hybrids& hybrids_;
  const Cause& cause_;
  const DistinctEffect& effect_;
  const Allowance& allowance_;
  std::optional<Both<std::set<std::string>>> listed_;
  std::uint64_t steps_ = 0;
};

}  // namespace

Cause shrink_cause(Hybrids& hybrids, Cause cause, const Allowance& allowance) {
  std::uint64_t steps = 0;
  const Episode start = hybrids.play({}, {.script = cause.script}).episode;
  cause.script = shrink_on(
      hybrids, cause.script, start, [&] { return allowance(steps) > 1; },
      [&](const Script& script) -> std::optional<Episode> {
        Played is = hybrids.play({}, {.script = script, .skip_unavailable = true});
        const Played was = hybrids.play(cause.undone, {.script = script_of(is.episode)});
        steps += cost_of(is) + cost_of(was);
        const auto found = first_difference(was, is);
        if (!found || found->symptom.kind == Kind::kFault) return std::nullopt;
        is.episode.steps.resize(found->step + 1);
        return std::move(is.episode);
      });
  return cause;
}

Judgement judge_change(Hybrids& hybrids, const Cause& cause, const DistinctEffect& effect,
                       std::span<const Script> spares, const Allowance& allowance) {
  return ChangeJudge(hybrids, cause, effect, allowance).run(spares);
}

std::vector<Finding> judge_actions(Hybrids& hybrids, const Cause& cause, bool apart) {
  const Script start = prefix(cause.script, 0);
  const Both<Episode> resets{hybrids.play(cause.undone, {.script = start}).episode,
                             hybrids.play({}, {.script = start}).episode};
  const Both<std::set<std::string>> listed{hybrids.actions(cause.undone), hybrids.actions({})};
  if (listed[kOld] == listed[kNew] || listed[kOld].empty() || listed[kNew].empty() ||
      resets[kOld].crash) {
    return {};
  }
  std::vector<Both<std::set<std::string>>> groups(apart ? 0 : 1);
  for (const Side side : {kOld, kNew}) {
    std::set<std::string> lone;
    std::ranges::set_difference(listed[side], listed[other(side)], std::inserter(lone, lone.end()));
    if (!apart || lone.size() > kMaxListedApart) {
      (apart ? groups.emplace_back() : groups.front())[side] = lone;
      continue;
    }
    for (const std::string& action : lone) groups.emplace_back()[side] = {action};
  }

  const Episode old = hybrids.play(hybrids.old(), {.script = start}).episode;
  std::vector<Finding> findings;
  for (const auto& lone_actions : groups) {
    Finding& finding = findings.emplace_back();
    finding.edits = cause.edits;
    finding.script = start;
    finding.symptom.kind = Kind::kLoneAction;
    finding.episodes = resets;
    finding.effect.lone_actions = lone_actions;
    finding.needs_undo = old.crash.has_value();
    describe_change(finding, old);
    Hash id = finding.symptom.side;
    for (const std::string& action : finding.all_actions) id = mix(id, hash_text(action));
    finding.id = short_id(id);
  }
  return findings;
}

}  // namespace playprobe
