#include "playprobe/verify/jobs/reach.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "playprobe/envs/core/shrinker.h"
#include "playprobe/verify/jobs/lost_actions.h"
#include "playprobe/verify/notes/slicing.h"
#include "playprobe/verify/search/rounds.h"
#include "playprobe/verify/workers/determinism.h"

namespace playprobe {
namespace {

constexpr double kLeastShrinkSeconds = 0.5;  // Even past the budget, a way is made short.

// Of a budget of seconds. The rest is for shrinking, which one way needs less of than many.
constexpr double kSearchShare = 0.75;
constexpr double kSearchShareForOne = 0.95;
constexpr float kPioneeringInReach = 0.6F;
constexpr std::uint64_t kReachShrinkSteps = 30'000;

bool is_named(const std::string& name, const std::string& wanted) {
  return name == wanted || name.ends_with('.' + wanted) || name.ends_with("::" + wanted);
}

// `place` has a file, and either a function or a line.
bool matches(const Target& target, const Target& place) {
  return (target.file.empty() || target.file == place.file) && target.line == place.line &&
         (target.line != 0 || target.function == place.function ||
          (target.file.empty() && is_named(place.function, target.function)));
}

// The first step on which each function and line ran.
std::map<Target, std::size_t> first_steps(const Episode& episode, bool lines) {
  std::map<Target, std::size_t> steps;
  std::vector<bool> entered(episode.functions.size());
  std::vector<bool> run(episode.lines.size());
  for (std::size_t step = 0; step < episode.steps.size() - (episode.crash ? 1 : 0); ++step) {
    const auto enter = [&](FunctionId id) {
      if (!entered[id])
        steps.emplace(Target{episode.functions[id].file, episode.functions[id].name}, step);
      entered[id] = true;
    };
    const Trace& trace = episode.steps[step].trace;
    for (const CallPathId path : trace.calls) enter(episode.call_paths[path].function);
    for (const LineId id : trace.lines) {
      const Line& line = episode.lines[id];
      enter(line.function);
      if (lines && !run[id])
        steps.emplace(Target{episode.functions[line.function].file, "", line.number}, step);
      run[id] = true;
    }
  }
  return steps;
}

class ReachJob {
 public:
  ReachJob(Version version, std::set<Target> targets, bool everything, const JobOptions& options,
           Control& control)
      : targets_(std::move(targets)),
        everything_(everything),
        lines_(std::ranges::any_of(targets_, [](const Target& each) { return each.line != 0; })),
        options_(options),
        control_(control),
        pool_({std::move(version)}, options) {}

  ReachResult run() {
    control_.phase = "checking that play repeats";
    Determinism determinism(pool_);
    determinism.establish();
    if (const auto& start = determinism.costly_start(kNew)) rounds_.begin_at(kNew, *start);
    ReachResult result{.notices = determinism.notices()};

    control_.phase = "searching";
    const Stopwatch searching;
    search();
    result.search_seconds = searching.seconds();
    const GameInfo info = pool_.info(kNew);
    std::ranges::copy(info.notices, std::back_inserter(result.notices));
    if (auto notice = on_lost_actions(options_, info)) result.notices.push_back(*std::move(notice));
    control_.phase = "shrinking and confirming";
    if (everything_) follow_shortcuts();
    result.arrivals = cover();
    result.coverage = evidence_.coverage[kNew];
    result.deepest = deepest_play(evidence_);
    result.steps = evidence_.steps;
    result.seconds = stopwatch_.seconds();
    return result;
  }

 private:
  void search() {
    const auto spent = [&] {
      return options_.steps
                 ? static_cast<double>(evidence_.steps) / static_cast<double>(*options_.steps)
                 : stopwatch_.seconds() /
                       ((everything_ ? kSearchShare : kSearchShareForOne) * options_.seconds);
    };
    int idle = 0;
    do {
      const std::uint64_t before = evidence_.steps;
      rounds_.play(options_.steps ? *options_.steps - before
                                  : std::numeric_limits<std::uint32_t>::max());
      idle = evidence_.steps == before ? idle + 1 : 0;
      follow_landmarks();
      control_.steps = evidence_.steps;
      control_.functions = evidence_.coverage[kNew].function_count();
      control_.spent = spent();
    } while (spent() < 1 && !control_.stop && idle < kMaxIdleRounds && !finished());
  }

  bool finished() const {
    if (targets_.empty()) return false;
    // Play that leaves the listed files, as for an installed package, has no known end.
    const auto listed = [&](const auto& file) {
      return std::ranges::any_of(targets_,
                                 [&](const Target& each) { return each.file == file.first; });
    };
    if (everything_ && !std::ranges::all_of(evidence_.coverage[kNew].functions, listed))
      return false;
    return std::ranges::all_of(targets_, [&](const Target& each) { return has_way(each); });
  }

  bool wanted(const Target& place) const {
    return (everything_ && place.line == 0) ||
           std::ranges::any_of(targets_, [&](const Target& each) { return matches(each, place); });
  }

  bool has_way(const Target& target) const {
    return std::ranges::any_of(ways_, [&](const auto& way) { return matches(target, way.first); });
  }

  // Whether search has been somewhere wanted that no script is known to lead to.
  bool way_missing() const {
    const Coverage& coverage = evidence_.coverage[kNew];
    for (const auto& [file, names] : coverage.functions) {
      for (const std::string& name : names) {
        if (const Target place{file, name}; !ways_.contains(place) && wanted(place)) return true;
      }
    }
    return std::ranges::any_of(targets_, [&](const Target& target) {
      const auto file = coverage.lines.find(target.file);
      return file != coverage.lines.end() && file->second.contains(target.line) && !has_way(target);
    });
  }

  // A landmark says only that something was new on its way, so it is played again to see what.
  void follow_landmarks() {
    const bool needed = way_missing();
    for (const Script& landmark : evidence_.landmarks[kNew]) {
      if (!met_.insert(landmark).second) continue;
      if (needed) {
        follow(landmark);
      } else {
        unfollowed_.push_back(landmark);
      }
    }
  }

  // The rest may be shorter ways, which is worth a part of the time that is left.
  void follow_shortcuts() {
    std::ranges::sort(unfollowed_, simpler);
    const double end = (3 * stopwatch_.seconds() + options_.seconds) / 4;
    std::size_t longest = 0;
    for (const auto& [place, way] : ways_) longest = std::max(longest, way.actions.size());
    std::uint64_t steps = 0;
    for (const Script& landmark : unfollowed_) {
      const bool spent = options_.steps ? steps > kReachShrinkSteps : stopwatch_.seconds() > end;
      if (spent || control_.stop || landmark.actions.size() >= longest) return;
      follow(landmark);
      steps += landmark.actions.size();
    }
  }

  void follow(const Script& landmark) {
    for (const auto& [place, step] : first_steps(play(landmark), lines_)) {
      if (!wanted(place)) continue;
      const auto [way, added] = ways_.try_emplace(place, prefix(landmark, step));
      if (!added && step < way->second.actions.size()) way->second = prefix(landmark, step);
    }
  }

  Episode play(const Script& script) {
    const PlayRequest request{.script = script,
                              .skip_unavailable = true,
                              .reuse_reset = false,  // A snapshot has no trace of its reset.
                              .detailed = true};
    return pool_.play(kNew, request).episode;
  }

  const MinedRules& rules() {
    if (rules_) return *rules_;
    try {
      pool_.use(kNew, 0, [&](Worker& worker) { rules_ = worker.mined(); });
    } catch (const WorkerDied&) {
      rules_.emplace();  // Shrinking can do without.
    }
    return *rules_;
  }

  Script shorten(const Target& place, const Script& script, double seconds) {
    std::uint64_t steps = 0;
    const Stopwatch own;
    ShrinkOptions options;
    options.out_of_budget = [&] {
      return control_.stop ||
             (options_.steps ? steps > kReachShrinkSteps : own.seconds() > seconds);
    };
    options.test = [&](const Script& candidate) -> std::optional<Witness> {
      const Episode episode = play(candidate);
      steps += episode.steps.size();
      const auto reached = first_steps(episode, lines_);
      const auto found = reached.find(place);
      if (found == reached.end()) return std::nullopt;
      return Witness{prefix(script_of(episode), found->second), states_of(episode, found->second)};
    };
    auto start = options.test(script);
    if (!start) return script;
    if (auto sliced = options.test(slice(play(start->script), rules()))) start = std::move(sliced);
    return shrink(*std::move(start), options);
  }

  // The deepest places first, since the ways to them pass most of the others.
  std::vector<Arrival> cover() {
    std::vector<std::pair<Target, Script>> ways(ways_.begin(), ways_.end());
    std::ranges::stable_sort(
        ways, [](const auto& a, const auto& b) { return simpler(b.second, a.second); });
    std::vector<Arrival> arrivals;
    std::set<Target> covered;
    for (const auto& [place, script] : ways) {
      if (covered.contains(place)) continue;
      const double left = std::max(options_.seconds - stopwatch_.seconds(), kLeastShrinkSeconds);
      const Script shortest = shorten(place, script, left / (ways.size() > 1 ? 6 : 1.5));
      const Episode episode =
          pool_.play_fresh(kNew, {.script = shortest, .detailed = true}).episode;
      const auto reached = first_steps(episode, lines_);
      if (episode.crash || !reached.contains(place)) continue;
      Arrival& arrival = arrivals.emplace_back();
      arrival.script = shortest;
      arrival.episode = episode;
      arrival.reached.resize(episode.steps.size());
      for (const auto& [passed, step] : reached) {
        if (wanted(passed) && covered.insert(passed).second)
          arrival.reached[step].push_back(passed);
      }
      for (const Step& step : episode.steps)
        arrival.broken.insert(step.broken.begin(), step.broken.end());
    }
    return arrivals;
  }

  std::set<Target> targets_;
  bool everything_;
  bool lines_;
  const JobOptions& options_;
  Control& control_;
  Stopwatch stopwatch_;
  WorkerPool pool_;
  Rounds rounds_{pool_};
  Evidence& evidence_ = rounds_.evidence();
  std::optional<MinedRules> rules_;
  std::set<Script> met_;  // Landmarks.
  std::vector<Script> unfollowed_;
  std::map<Target, Script> ways_;  // The shortest seen to each place that is wanted.
};

}  // namespace

ReachResult reach(Version version, std::set<Target> targets, bool everything,
                  const JobOptions& options, Control& control) {
  JobOptions own = options;
  if (own.aims) {
    own.aims->pioneering = kPioneeringInReach;
    own.aims->shortcuts = true;
  }
  return ReachJob(std::move(version), std::move(targets), everything, own, control).run();
}

}  // namespace playprobe
