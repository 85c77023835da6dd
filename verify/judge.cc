#include "playprobe/verify/judge.h"

#include <algorithm>
#include <utility>

#include "playprobe/verify/determinism.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t kSuspectsTried = 5;
// Shrinking favours luck, so what comes out must repeat. Cheap scripts are repeated more.
constexpr int kMaxRepeats = 10;
constexpr double kRepeatSeconds = 0.2;
// What a play costs beyond its steps, in steps.
constexpr std::uint64_t kPlayOverhead = 10;

}  // namespace

Judge::Judge(Team& team, const Evidence& evidence, const std::vector<std::string>& shortcuts)
    : team_(team), spotter_(evidence.coverage), shortcuts_(shortcuts) {}

Ruling Judge::rule(const Group& group, const std::function<bool(std::uint64_t)>& out_of_budget) {
  Ruling ruling;
  if (group.symptom().kind == Kind::kLoneAction) {
    Both<Episode> resets;
    team_.each_side([&](Side side) {
      resets[side] = team_.play(side, {.reuse_reset = team_.regime(side).snapshots}).episode;
    });
    // No scenario could pass on an old version that does not start.
    if (!resets[kOld].crash) ruling.finding = make_finding(group, resets);
    return ruling;
  }
  steps_ = 0;
  auto chosen = choose(group, ruling);
  if (!chosen) return ruling;

  Sighting best = chosen->sighting;
  const Side lead = leader(best.symptom);
  bool cut_short = false;
  ShrinkOptions options{.out_of_budget = [&] { return cut_short = out_of_budget(steps_); },
                        .shortcuts = shortcuts_};
  options.test = [&](const Script& script) -> std::optional<Witness> {
    auto trial = attempt(group, lead, script);
    if (!trial || trial->sighting.symptom.in_both != best.symptom.in_both) return std::nullopt;
    if (rank(trial->sighting) < rank(best)) return std::nullopt;
    if (simpler(trial->sighting.script, best.script)) best = trial->sighting;
    return Witness{trial->sighting.script, std::move(trial->states)};
  };
  shrink({best.script, chosen->states}, options);

  ruling.finding = confirm(group, best);
  if (ruling.finding) {
    ruling.best = {best.symptom, best.script, 1};
    if (cut_short) ruling.finding->detail += "\nShrinking ran out of budget; fewer steps may do.\n";
  } else {
    ruling.unreplayed.insert(ruling.unreplayed.end(), group.suspects.begin(), group.suspects.end());
    ruling.doubtful = best.script;
  }
  return ruling;
}

Episode Judge::play(Side side, const Script& script, bool leads) {
  const PlayRequest request{
      .script = script, .skip_unavailable = leads, .reuse_reset = team_.regime(side).snapshots};
  Episode episode = team_.play(side, request).episode;
  steps_ += episode.length() + kPlayOverhead;
  return episode;
}

std::optional<Judge::Trial> Judge::attempt(const Group& group, Side lead, const Script& script) {
  const Episode led = play(lead, script, /*leads=*/true);
  Script played = script_of(led);
  if (group.symptom().kind == Kind::kFault) {
    const auto step = step_of_fault(led, group.symptom().fault.signature);
    if (!step) return std::nullopt;
    played = prefix(played, *step);
  }
  std::optional<Episode> followed;
  if (team_.comparing()) followed = play(other(lead), played, /*leads=*/false);
  auto sighting = spotter_.spot(group, lead, led, followed ? &*followed : nullptr);
  if (!sighting) return std::nullopt;
  auto states = states_of(led, sighting->script.actions.size());
  return Trial{*std::move(sighting), std::move(states)};
}

// How much a sighting is worth reporting, if at all.
int Judge::rank(const Sighting& sighting) const {
  const Symptom& symptom = sighting.symptom;
  if (symptom.kind != Kind::kFault) return symptom.apart ? 1 : 2;
  if (symptom.side == kOld) return sighting.symptom.in_both || symptom.apart ? 0 : 3;
  if (sighting.symptom.in_both) return 2;
  // Where the versions had parted, the old one escaping proves little if it has the fault
  // elsewhere.
  return symptom.apart && old_way_ ? 1 : 4;
}

std::optional<Judge::Trial> Judge::choose(const Group& group, Ruling& ruling) {
  old_way_.reset();
  for (const auto& [symptom, script, count, key] : group.suspects) {
    if (symptom.kind != Kind::kFault || symptom.side != kOld || old_way_) continue;
    // Played on the old version alone, since the new one may meet the fault sooner.
    const Episode episode = play(kOld, script, /*leads=*/true);
    if (const auto step = step_of_fault(episode, symptom.fault.signature))
      old_way_ = prefix(script_of(episode), *step);
  }
  std::optional<Trial> chosen;
  for (std::size_t i = 0; i < std::min(group.suspects.size(), kSuspectsTried); ++i) {
    const Suspect& suspect = group.suspects[i];
    auto trial = attempt(group, leader(suspect.symptom), suspect.script);

    if (!trial) {
      ruling.unreplayed.push_back(suspect);
      if (!ruling.doubtful) ruling.doubtful = suspect.script;
    } else if (rank(trial->sighting) > (chosen ? rank(chosen->sighting) : 0)) {
      chosen = std::move(trial);
      if (suspect.symptom.kind != Kind::kFault) break;
    }
  }
  return chosen;
}

std::optional<Finding> Judge::confirm(const Group& group, const Sighting& sighting) {
  Both<Episode> episodes;
  Both<bool> repeats{true, true};
  team_.each_side([&](Side side) {
    Played fresh = team_.play_fresh(side, {.script = sighting.script, .detailed = true});
    episodes[side] = std::move(fresh.episode);
    const PlayRequest request{.script = sighting.script,
                              .reuse_reset = fresh.reset_seconds > kSlowReset &&
                                             team_.regime(side).snapshots &&
                                             !team_.options().steps};
    // A hang has shown in the worker already, and costs the whole wait each time.
    if (const auto& crash = episodes[side].crash; crash && crash->kind == FaultKind::kHang) return;
    const Stopwatch stopwatch;
    for (int i = 0;
         i < kMaxRepeats && repeats[side] && (i == 0 || stopwatch.seconds() < kRepeatSeconds);
         ++i) {
      repeats[side] = !mismatch(episodes[side], team_.play(side, request).episode);
    }
  });
  if (!repeats[kOld] || !repeats[kNew]) return std::nullopt;

  const Side lead = leader(sighting.symptom);
  const auto seen = spotter_.spot(group, lead, episodes[lead],
                                  team_.comparing() ? &episodes[other(lead)] : nullptr);
  if (!seen || seen->script != sighting.script || seen->symptom.in_both != sighting.symptom.in_both)
    return std::nullopt;
  Finding finding = make_finding(group, *seen, episodes);
  if (old_way_ && seen->symptom.kind == Kind::kFault && rank(*seen) == 1) {
    finding.in_both = true;
    finding.after_other_change = false;
    finding.old_script = old_way_;
  }
  return finding;
}

}  // namespace playprobe
