#include "playprobe/verify/examination.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "playprobe/verify/reset_leaks.h"
#include "playprobe/verify/rounds.h"
#include "playprobe/verify/vetting.h"

namespace playprobe {
namespace {

// Shares of a budget of seconds.
constexpr double kSearchShare = 0.3;
constexpr double kResetsShare = 0.5;
constexpr double kResetSecondsUnderSteps = 5;
constexpr std::size_t kLeastDeepEpisodes = 3;
constexpr std::size_t kMostDeepEpisodes = 12;
// Played on from a deep state, because a hidden difference takes a while to reach the facts.
constexpr std::uint32_t kTailSteps = 300;

void take_in(Examination& examination, const Vetting& vetting) {
  if (!examination.unrepeatable) examination.unrepeatable = vetting.unrepeatable;
  if (!examination.leak) examination.leak = vetting.leak;
  if (!examination.inexact) examination.inexact = vetting.inexact;
  examination.varying.insert(vetting.varying.begin(), vetting.varying.end());
  examination.has_snapshots |= !vetting.played.snapshots.empty();
  examination.snapshot_bytes = std::max(examination.snapshot_bytes, vetting.snapshot_bytes);
  ++examination.episodes_vetted;
  examination.steps_vetted += vetting.played.episode.length();
}

}  // namespace

Examination examine(Version version, JobOptions options, Control& control) {
  options.jobs = 1;
  const Stopwatch stopwatch;
  Team team({std::move(version)}, options);
  Examination examination;

  control.phase = "checking that play repeats";
  const Vetting first = vet(team, kNew);
  take_in(examination, first);
  examination.reset_seconds = first.played.reset_seconds;
  examination.info = team.info(kNew);
  team.regime(kNew).snapshots = first.has_snapshots && !first.inexact;

  control.phase = "searching";
  Rounds rounds(team);
  const Evidence& evidence = rounds.evidence();
  const Stopwatch searching;
  for (bool last = false; !last;) {
    const std::uint64_t before = evidence.steps;
    control.spent = options.steps
                        ? static_cast<double>(before) / static_cast<double>(*options.steps)
                        : searching.seconds() / (kSearchShare * options.seconds);
    last = control.spent >= 1 || control.stop;
    rounds.play(options.steps ? *options.steps - before : std::numeric_limits<std::uint32_t>::max(),
                last);
    control.steps = evidence.steps;
    if (options.steps && evidence.steps == before) break;
  }
  examination.steps = evidence.steps;
  examination.steps_per_second = static_cast<double>(evidence.steps) / searching.seconds();
  examination.coverage = evidence.coverage[kNew];
  for (const Suspect& suspect : evidence.faults.all())
    examination.faults.push_back(suspect.symptom.fault.summary);

  control.phase = "checking that deep play repeats";
  std::vector<Script> deep = evidence.landmarks[kNew];
  std::stable_sort(deep.begin(), deep.end(),
                   [](const Script& a, const Script& b) { return simpler(b, a); });
  for (std::size_t i = 0; i < std::min(deep.size(), kMostDeepEpisodes); ++i) {
    const bool late = options.steps || stopwatch.seconds() > (1 - kResetsShare) * options.seconds;
    if (examination.unrepeatable || control.stop || (late && i >= kLeastDeepEpisodes)) break;
    Episode episode = team.play(kNew, {.script = deep[i], .random_steps = kTailSteps}).episode;
    take_in(
        examination,
        vet(team, kNew, prefix(script_of(episode), episode.length() - (episode.crash ? 1 : 0))));
  }
  if (examination.unrepeatable || examination.leak || evidence.steps == 0) return examination;

  control.phase = "trying many resets";
  const double seconds = options.steps ? kResetSecondsUnderSteps
                                       : std::max(kResetsShare * options.seconds,
                                                  options.seconds - stopwatch.seconds());
  ResetTrials trials = try_resets(team, seconds, 1 / examination.steps_per_second, control);
  examination.resets_tried = trials.episodes;
  examination.leak = std::move(trials.leak);
  examination.unrepeatable = std::move(trials.unrepeatable);
  examination.varying.merge(trials.varying);
  return examination;
}

std::set<std::string> shown_facts(Version version, const JobOptions& options) {
  Team team({std::move(version)}, options);
  team.regime(kNew).snapshots = true;
  Rounds rounds(team);
  const Evidence& evidence = rounds.evidence();
  const std::uint64_t budget = options.steps.value_or(0);
  for (std::uint64_t before = budget;
       evidence.steps < budget && evidence.steps != before && evidence.deaths == 0;) {
    before = evidence.steps;
    rounds.play(budget - before);
  }
  return evidence.coverage[kNew].facts;
}

}  // namespace playprobe
