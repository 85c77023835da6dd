#include "playprobe/verify/jobs/doctor.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "playprobe/verify/search/rounds.h"
#include "playprobe/verify/workers/repeatability.h"
#include "playprobe/verify/workers/reset_leaks.h"

namespace playprobe {
namespace {

// Shares of a budget of seconds.
constexpr double kDoctorSearchShare = 0.3;
constexpr double kResetsShare = 0.5;
constexpr double kResetSecondsUnderSteps = 5;
constexpr std::size_t kLeastDeepEpisodes = 3;
constexpr std::size_t kMostDeepEpisodes = 12;
// Played on from a deep state, because a hidden difference takes a while to reach the facts.
constexpr std::uint32_t kTailSteps = 300;

void take_in(DoctorResult& examination, const Repeatability& repeatability) {
  if (!examination.unrepeatable) examination.unrepeatable = repeatability.unrepeatable;
  if (!examination.leak) examination.leak = repeatability.leak;
  if (!examination.inexact) examination.inexact = repeatability.inexact;
  examination.varying.insert(repeatability.varying.begin(), repeatability.varying.end());
  examination.has_snapshots |= !repeatability.played.snapshots.empty();
  examination.snapshot_bytes = std::max(examination.snapshot_bytes, repeatability.snapshot_bytes);
  ++examination.episodes_vetted;
  examination.steps_vetted += repeatability.played.episode.length();
}

}  // namespace

DoctorResult doctor(Version version, JobOptions options, Control& control) {
  options.jobs = 1;
  const Stopwatch stopwatch;
  WorkerPool pool({std::move(version)}, options);
  DoctorResult examination;

  control.phase = "checking that play repeats";
  const Repeatability first = vet(pool, kNew);
  take_in(examination, first);
  examination.reset_seconds = first.played.reset_seconds;
  examination.info = pool.info(kNew);
  pool.run_mode(kNew).snapshots = first.has_snapshots && !first.inexact;

  control.phase = "searching";
  Rounds rounds(pool);
  const Evidence& evidence = rounds.evidence();
  const Stopwatch searching;
  for (bool last = false; !last;) {
    const std::uint64_t before = evidence.steps;
    control.spent = options.steps
                        ? static_cast<double>(before) / static_cast<double>(*options.steps)
                        : searching.seconds() / (kDoctorSearchShare * options.seconds);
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
    Episode episode = pool.play(kNew, {.script = deep[i], .random_steps = kTailSteps}).episode;
    take_in(
        examination,
        vet(pool, kNew, prefix(script_of(episode), episode.length() - (episode.crash ? 1 : 0))));
  }
  if (examination.unrepeatable || examination.leak || evidence.steps == 0) return examination;

  control.phase = "trying many resets";
  const double seconds = options.steps ? kResetSecondsUnderSteps
                                       : std::max(kResetsShare * options.seconds,
                                                  options.seconds - stopwatch.seconds());
  ResetTrials trials = try_resets(pool, seconds, 1 / examination.steps_per_second, control);
  examination.resets_tried = trials.episodes;
  examination.leak = std::move(trials.leak);
  examination.unrepeatable = std::move(trials.unrepeatable);
  examination.varying.merge(trials.varying);
  return examination;
}

std::set<std::string> shown_facts(Version version, const JobOptions& options) {
  WorkerPool pool({std::move(version)}, options);
  pool.run_mode(kNew).snapshots = true;
  Rounds rounds(pool);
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
