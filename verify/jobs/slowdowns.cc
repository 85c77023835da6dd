#include "playprobe/verify/jobs/slowdowns.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/verify/triage/faults.h"
#include "playprobe/verify/triage/shrinking.h"

namespace playprobe {
namespace {

// A neighbour on the same core halves a process's speed, so a smaller ratio would say nothing.
constexpr double kTimesSlower = 3;
// A few more lines can triple a step that did next to nothing. Twenty steps with this much more
// take a millisecond. A step that now does something else may well take longer, up to that.
constexpr double kLeastMoreSeconds = 50e-6;
constexpr double kLeastMoreForOtherResult = 1e-3;
// Noise only ever adds time, so the least of several plays is taken.
constexpr std::uint32_t kTimingsToScreen = 2;
constexpr std::uint32_t kTimingsToJudge = 3;
constexpr int kPairedRounds = 3;
constexpr std::uint32_t kStepsToScreen = 200;  // In one random play.
constexpr std::size_t kMostActionsJudged = 4;
constexpr std::size_t kLeastSamples = 3;

bool is_slower(const Both<double>& seconds, double least_more) {
  return seconds[kNew] >= kTimesSlower * seconds[kOld] &&
         seconds[kNew] >= seconds[kOld] + least_more;
}

std::optional<double> last_step_of(const Played& played, const Script& script) {
  const bool whole = !played.episode.crash && played.seconds.size() == script.actions.size() + 1;
  return whole ? std::optional(played.seconds.back()) : std::nullopt;
}

bool does_the_same(const Episode& was, const Episode& is, std::size_t step) {
  return differences(was, step - 1, is, step - 1).empty() &&
         differences(was, step, is, step).empty();
}

struct SlowStep {
  Script script;
  EditSet baseline;  // The hybrid in which it is quick.
  double ratio = 0;
  double least_more = kLeastMoreSeconds;
};

class Screening {
 public:
  void add(const EditSet& baseline, const Played& was, const Played& is) {
    const Script script = script_of(is.episode);
    for (std::size_t step = 1; step < std::min(was.seconds.size(), is.seconds.size()); ++step) {
      const Both<double> seconds{was.seconds[step], is.seconds[step]};
      Action& action = actions_[{script.actions[step - 1], baseline}];
      action.slowest_before = std::max(action.slowest_before, seconds[kOld]);
      action.now.push_back(seconds[kNew]);
      if (!is_slower(seconds, kLeastMoreSeconds)) continue;
      const bool alike = does_the_same(was.episode, is.episode, step);
      std::optional<SlowStep>& best = alike ? action.alike : action.unlike;
      const double ratio = seconds[kNew] / seconds[kOld];
      if (!best || ratio > best->ratio) {
        best = {prefix(script, step), baseline, ratio,
                alike ? kLeastMoreSeconds : kLeastMoreForOtherResult};
      }
    }
  }

  // The worst first. Where the versions are in other states, one may just have met a dearer case.
  // So such a step counts only if the action is now mostly slower than it ever was.
  std::vector<SlowStep> suspects() {
    std::vector<SlowStep> all;
    for (auto& [key, action] : actions_) {
      std::ranges::sort(action.now);
      const double median = action.now[(action.now.size() - 1) / 2];
      if (action.alike) {
        all.push_back(*action.alike);
      } else if (action.unlike && action.now.size() >= kLeastSamples &&
                 is_slower({action.slowest_before, median}, kLeastMoreForOtherResult)) {
        all.push_back(*action.unlike);
      }
    }
    std::ranges::sort(all, std::greater(), &SlowStep::ratio);
    return all;
  }

 private:
  struct Action {
    double slowest_before = 0;
    std::vector<double> now;
    std::optional<SlowStep> alike;
    std::optional<SlowStep> unlike;
  };

  std::map<std::pair<std::string, EditSet>, Action> actions_;
};

class SlowStepJudge {
 public:
  SlowStepJudge(const TriageContext& context, SlowStep slow)
      : context_(context), hybrids_(context.hybrids), slow_(std::move(slow)) {}

  std::optional<Finding> run(double seconds_to_shrink) {
    Script script = slow_.script;
    std::optional<Both<double>> seconds = in_pairs(script);
    if (!seconds) return std::nullopt;
    const Script shorter =
        shrunk(std::sqrt((*seconds)[kOld] * (*seconds)[kNew]), seconds_to_shrink);
    if (const auto again = shorter == script ? std::nullopt : in_pairs(shorter)) {
      script = shorter;
      seconds = again;
    }
    // Two processes may differ for good, as by the cores that they are on.
    const PlayRequest request{.script = script, .timings = kTimingsToJudge};
    const auto was = last_step_of(hybrids_.play_fresh(slow_.baseline, request), script);
    const auto is = last_step_of(hybrids_.play_fresh({}, request), script);
    if (!was || !is || !is_slower({*was, *is}, slow_.least_more)) return std::nullopt;

    const double between = std::sqrt((*seconds)[kOld] * (*seconds)[kNew]);
    const auto is_quick = [&](const EditSet& undone) {
      const auto own = last_step_of(hybrids_.play(undone, request), script);
      return own && *own < between;
    };
    const bool against_old = slow_.baseline == hybrids_.old();
    Finding finding{.kind = "slowdown", .script = script, .cost = Cost{*seconds}};
    finding.edits = blame(context_, script, [&](const EditSet& undone) {
      return undone == context_.all_edits() ? !against_old || is_quick(undone) : is_quick(undone);
    });
    finding.needs_undo = !against_old && !finding.edits.empty() && !is_quick(hybrids_.old());
    finding.id = short_id(hash_text("slowdown " + script.actions.back()));
    const auto in_ms = [&](Side side) {
      const double ms = 1000 * (*seconds)[side];
      return ms < 10 ? fmt::format("{:.2g}", ms) : fmt::format("{:.0f}", ms);
    };
    finding.summary = fmt::format("`{}` takes {} ms, and took {} ms", script.actions.back(),
                                  in_ms(kNew), in_ms(kOld));
    finding.detail =
        fmt::format("That is {:.0f} times as long, by the least of {} plays each.\n",
                    (*seconds)[kNew] / (*seconds)[kOld], kPairedRounds * kTimingsToJudge);
    finding.other_invariants = other_invariants(episodes_, {});
    return finding;
  }

 private:
  // The versions take turns, so that what slows the machine for a while slows both.
  std::optional<Both<double>> in_pairs(const Script& script) {
    Both<double> least{HUGE_VAL, HUGE_VAL};
    for (int round = 0; round < kPairedRounds; ++round) {
      for (const Side side : {kOld, kNew}) {
        Played played = hybrids_.play(side == kNew ? EditSet() : slow_.baseline,
                                      {.script = script, .timings = kTimingsToJudge});
        const auto seconds = last_step_of(played, script);
        if (!seconds) return std::nullopt;
        least[side] = std::min(least[side], *seconds);
        episodes_[side] = std::move(played.episode);
      }
      if (!is_slower(least, slow_.least_more)) return std::nullopt;
    }
    const bool fair = slow_.least_more == kLeastMoreForOtherResult ||
                      does_the_same(episodes_[kOld], episodes_[kNew], script.actions.size());
    return fair ? std::optional(least) : std::nullopt;
  }

  Script shrunk(double slow, double seconds) {
    const Stopwatch stopwatch;
    const std::string& action = slow_.script.actions.back();
    return shrink_on(
        hybrids_, slow_.script, episodes_[kNew], [&] { return stopwatch.seconds() > seconds; },
        [&](const Script& candidate) -> std::optional<Episode> {
          Played played = hybrids_.play(
              {}, {.script = candidate, .skip_unavailable = true, .timings = kTimingsToScreen});
          for (std::size_t step = 1; step < played.seconds.size(); ++step) {
            if (played.episode.steps[step].action != action || played.seconds[step] < slow)
              continue;
            played.episode.steps.resize(step + 1);
            played.episode.crash.reset();
            return std::move(played.episode);
          }
          return std::nullopt;
        });
  }

  const TriageContext& context_;
  Hybrids& hybrids_;
  SlowStep slow_;
  Both<Episode> episodes_;
};

}  // namespace

OracleResult find_slowdowns(const TriageContext& context, WorkerPool& pool,
                            std::span<const Script> landmarks, const EditSet& changing,
                            const Portion& portion) {
  constexpr std::size_t kLeastPlays = 2;
  constexpr double kLeastSeconds = 0.3;  // For one play, and for shrinking.
  Hybrids& hybrids = context.hybrids;
  // It plays as the new version does, where the old one soon parts from that.
  const EditSet twin = without(context.all_edits(), changing);
  const double seconds = std::max(portion.seconds / 4, kLeastSeconds);
  const Stopwatch stopwatch;
  std::uint64_t steps = 0;
  Screening screening;
  // The search's workers are at hand, and good enough to raise a suspicion.
  for (std::size_t play = 0; play < kLeastPlays || portion.spent(stopwatch.seconds(), steps) < 1;
       ++play) {
    PlayRequest request{.script = {static_cast<Seed>(play), {}},
                        .random_steps = kStepsToScreen,
                        .reuse_reset = hybrids.snapshots(),
                        .policy_seed = play,
                        .timings = kTimingsToScreen,
                        .most_seconds = seconds};
    if (!landmarks.empty()) {
      const Script& landmark = landmarks[landmarks.size() - 1 - (play / 2) % landmarks.size()];
      if (play % 2 == 1 || hybrids.slow_resets()) request.script.seed = landmark.seed;
      if (play % 2 == 1) request.script.actions = landmark.actions;
    }
    const Played is = pool.play(kNew, request);
    request.script = script_of(is.episode);
    request.random_steps = 0;
    if (is.episode.crash && is.episode.length() > 0) request.script.actions.pop_back();
    const Played was = pool.play(kOld, request);
    screening.add(hybrids.old(), was, is);
    steps += kTimingsToScreen * (cost_of(is) + cost_of(was));
    if (!changing.empty() && !twin.empty() && mismatch(was.episode, is.episode))
      screening.add(twin, hybrids.play(twin, request), is);
    if (context.out_of_time()) break;
  }

  OracleResult result;
  std::set<std::string> slow;
  std::size_t judged = 0;
  for (SlowStep& suspect : screening.suspects()) {
    if (slow.contains(suspect.script.actions.back())) continue;
    ++judged;
    if (judged > kMostActionsJudged || (judged > 1 && context.out_of_time())) {
      result.doubt = fmt::format("`{}` looked slower too, and was not looked into.",
                                 suspect.script.actions.back());
      break;
    }
    auto finding = SlowStepJudge(context, std::move(suspect)).run(seconds);
    if (!finding) continue;
    slow.insert(finding->script.actions.back());
    result.findings.push_back(*std::move(finding));
  }
  return result;
}

std::optional<double> seconds_of_last_step(Version version, const Script& script,
                                           const JobOptions& options) {
  WorkerPool pool({std::move(version)}, options);
  const PlayRequest request{.script = script, .timings = kPairedRounds * kTimingsToJudge};
  return last_step_of(pool.play(kNew, request), script);
}

}  // namespace playprobe
