#include "playprobe/verify/jobs/softlocks.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>

#include "playprobe/kg/rules/rule.h"
#include "playprobe/verify/triage/faults.h"
#include "playprobe/verify/triage/shrinking.h"
#include "playprobe/verify/workers/determinism.h"

namespace playprobe {
namespace {

using Tasks = std::set<std::string>;

constexpr double kLeastSoftlockShare = 0.04;
constexpr double kMostSoftlockShare = 0.35;
constexpr std::size_t kMaxPartings = 12;
constexpr Seed kSeedsAsked = 12;
// Without a proof, a state gets this many times the steps that finished the task from a like one,
// and at least kLeastSteps.
constexpr std::uint64_t kEffortFactor = 20;
constexpr std::uint64_t kLeastSteps = 3000;
constexpr std::uint64_t kSecondEffort = 4;  // Times as many, if those still met new things.
// In a game of many states only a small trap can be gone through, which takes few steps.
constexpr std::uint64_t kStepsForTrap = 600;
constexpr std::uint64_t kStepsForScenario = 200'000;
constexpr double kShareOfOneState = 0.3;
constexpr double kOvertimeToConfirm = 2;  // Times the allowance, once a lock is in sight.

bool has_done(const Episode& episode, const std::string& task) {
  return static_cast<bool>(value_in(named_facts(episode, episode.length()), task));
}

TaskSearch search_tasks(WorkerPool& pool, Side side, const TaskSearchRequest& request) {
  TaskSearch result;
  try {
    pool.use(side, 0, [&](Worker& worker) { result = worker.task_search(request); });
  } catch (const WorkerDied&) {
    return {.cut_short = true};
  }
  return result;
}

class SoftlockSearch {
 public:
  SoftlockSearch(const SoftlockQuestion& question, WorkerPool& pool, const TriageContext& context)
      : question_(question), pool_(pool), context_(context), hybrids_(context.hybrids) {
    for (const auto& [task, done] : question.evidence.coverage[kNew].tasks) tasks_.insert(task);
  }

  OracleResult run() {
    const auto& coverage = question_.evidence.coverage[kNew].tasks;
    for (const auto& [task, done] : coverage) {
      if (done) possible_.insert(task);
    }
    for (const Script& state : pool_.comparing() ? partings() : std::vector<Script>()) {
      if (!tasks_.empty() && spent() < 0.5 && (has_many_states() || !examine(state)))
        compare(state);
    }
    if (has_many_states())
      std::erase_if(tasks_, [&](const std::string& task) { return !possible_.contains(task); });
    const std::vector<Script> states = candidates();
    std::size_t settled = 0;
    for (const Script& state : states)
      settled += tasks_.empty() || (spent() < 1 && examine(state)) ? 1 : 0;

    const std::size_t undone = coverage.size() - possible_.size();
    if (settled < states.size())
      doubts_.push_back(
          fmt::format("search gave up on {} of the {} states and seeds that it asked about",
                      states.size() - settled, states.size()));
    if (undone > 0)
      doubts_.push_back(
          fmt::format("play never finished {} of the {} tasks", undone, coverage.size()));
    if (!doubts_.empty())
      result_.doubt =
          fmt::format("Soft-locks are not ruled out: {}.", fmt::join(doubts_, ", and "));
    return std::move(result_);
  }

 private:
  bool has_many_states() const { return softlock_share(question_.evidence) <= kLeastSoftlockShare; }

  double spent() const {
    if (context_.out_of_time()) return HUGE_VAL;
    return pool_.options().steps
               ? static_cast<double>(steps_) / static_cast<double>(question_.steps)
               : stopwatch_.seconds() / question_.seconds;
  }

  // With no `steps`, for as long as one state deserves.
  TaskSearch search(Side side, const Script& state, const Tasks& tasks, std::uint64_t steps = 0) {
    TaskSearchRequest request{state, tasks, steps};
    const bool timed = !pool_.options().steps;
    if (timed)
      request.seconds =
          question_.seconds *
          (steps > 0 ? std::max(kOvertimeToConfirm - spent(), kShareOfOneState) : kShareOfOneState);
    if (steps == 0) {
      const auto own =
          static_cast<std::uint64_t>(kShareOfOneState * static_cast<double>(question_.steps));
      request.steps = has_many_states() ? kStepsForTrap : timed ? kStepsForScenario : own;
    }
    TaskSearch result = search_tasks(pool_, side, request);
    steps_ += result.steps;
    for (const auto& [task, way] : result.finished) {
      if (side == kNew) possible_.insert(task);
    }
    return result;
  }

  std::vector<Script> partings() const {
    std::vector<Script> states{{}};
    for (const Finding& finding : question_.known) {
      if (finding.in_both || finding.episodes[kNew].crash || finding.episodes[kOld].crash) continue;
      for (const Script& state : {prefix(finding.script, 0), finding.script}) {
        if (std::ranges::find(states, state) == states.end()) states.push_back(state);
      }
    }
    std::ranges::sort(states, simpler);
    states.resize(std::min(states.size(), kMaxPartings));
    std::erase_if(states, [&](const Script& state) {
      return state.actions.empty() && is_won(state.seed, tasks_);
    });
    return states;
  }

  std::vector<Script> candidates() const {
    const std::vector<Script>& turns = question_.books[kNew].turning_points;
    std::vector<Script> states;
    for (std::size_t i = 0; i < std::max<std::size_t>(turns.size(), kSeedsAsked); ++i) {
      if (i < kSeedsAsked && !hybrids_.slow_resets()) states.push_back({static_cast<Seed>(i), {}});
      if (i < turns.size()) states.push_back(turns[i]);
    }
    return states;
  }

  bool is_won(Seed seed, const Tasks& tasks) const {
    return std::ranges::all_of(tasks, [&](const std::string& task) {
      return question_.books[kNew].tasks_by_seed.contains({seed, task});
    });
  }

  // `needed` steps finished the tasks from a state like this one. Leaves those that are locked.
  std::optional<TaskSearch> confirm(const Script& state, Tasks& tasks, std::uint64_t needed) {
    const std::uint64_t least = std::max(kLeastSteps, kEffortFactor * needed);
    for (const std::uint64_t steps : {least, kSecondEffort * least}) {
      TaskSearch is = search(kNew, state, tasks, steps);
      tasks = is.open;
      if (tasks.empty() || !is.goes_on || (!is.proved && is.steps < steps)) break;
      // A search that was still meeting new things proves nothing by stopping.
      if (is.proved || is.last_news * 2 <= is.steps) return is;
      if (spent() > 1) break;
    }
    return std::nullopt;
  }

  // With the old version as the measure of what can be done, even in a game of many states.
  bool compare(const Script& state) {
    const TaskSearch was = search(kOld, state, tasks_);
    Tasks tasks;
    std::uint64_t needed = 0;
    for (const auto& [task, way] : was.finished) {
      // Mostly the old version's way works in the new one too, which costs no search.
      const Episode episode = hybrids_.play({}, {.script = way.first}).episode;
      if (episode.crash || has_done(episode, task)) continue;
      tasks.insert(task);
      needed = std::max(needed, way.second);
    }
    const auto is = tasks.empty() ? std::nullopt : confirm(state, tasks, needed);
    return is && report_against_old(described(state, tasks, *is), was);
  }

  // Says whether the question was settled.
  bool examine(const Script& candidate) {
    if (candidate.actions.empty() && is_won(candidate.seed, tasks_)) return true;
    TaskSearch is = search(kNew, candidate, tasks_);
    if (is.cut_short) return false;
    if (!is.playable || is.open.empty() || (is.closed && !is.goes_on)) return true;
    if (!is.closed) return false;

    // The first state on the way that is shut in, and the effort that it took from the one before.
    Tasks tasks = is.open;
    std::size_t locked = candidate.actions.size();
    std::optional<std::uint64_t> needed;
    for (std::size_t free = 0; free < locked && spent() < kOvertimeToConfirm;) {
      const std::size_t steps =
          locked == candidate.actions.size() && free == 0 ? locked - 1 : (free + locked) / 2;
      TaskSearch earlier = search(kNew, prefix(candidate, steps), tasks);
      if (earlier.closed && earlier.open == tasks) {
        std::tie(locked, is) = std::pair(steps, std::move(earlier));
      } else {
        free = steps + 1;
        needed = earlier.finished.empty() ? std::nullopt : std::optional(earlier.steps);
        std::erase_if(tasks, [&](const std::string& task) {
          return needed && !earlier.finished.contains(task);
        });
      }
    }
    const Script state = prefix(candidate, locked);
    if (locked > 0) drop_choices(state, is, tasks);
    if (tasks.empty()) return true;
    const auto is_possible = [&](const std::string& task) { return possible_.contains(task); };
    if (locked > 0 || std::ranges::any_of(tasks, is_possible))
      std::erase_if(tasks, std::not_fn(is_possible));
    if (tasks.empty()) return false;
    if (locked == 0) {
      // A task that only some worlds offer is no fault of the others.
      const SeedTally seeds = ask_seeds(tasks, state.seed, is.proved);
      if (seeds.won < 2 || 2 * seeds.won < seeds.locked.size()) return false;
      needed = seeds.needed;
    }
    if (!is.proved) {
      const auto again = needed ? confirm(state, tasks, *needed) : std::nullopt;
      if (!again) return tasks.empty();
      is = *again;
    }
    report(state, tasks, is);
    return true;
  }

  // To finish one of two tasks that exclude each other is a choice.
  void drop_choices(const Script& state, const TaskSearch& is, Tasks& tasks) {
    const Episode episode = hybrids_.play({}, {.script = state}).episode;
    for (const auto& [other, done] : question_.evidence.coverage[kNew].tasks) {
      if (!has_done(episode, other) && !is.finished.contains(other)) continue;
      std::erase_if(tasks, [&, &had = other](const std::string& task) {
        return !question_.books[kNew].tasks_together.contains(std::minmax(task, had));
      });
    }
  }

  struct SeedTally {
    std::set<Seed> locked;
    std::size_t won = 0;
    std::optional<std::uint64_t> needed;
  };

  const SeedTally& ask_seeds(const Tasks& tasks, Seed known, bool proved) {
    const auto [entry, added] = seed_tallies_.try_emplace(tasks);
    SeedTally& tally = entry->second;
    tally.locked.insert(known);
    for (Seed seed = 0; added && seed < kSeedsAsked && !hybrids_.slow_resets(); ++seed) {
      const bool won = is_won(seed, tasks) && (proved || tally.needed);
      if (seed == known || (!won && spent() > (tally.won < 2 ? kOvertimeToConfirm : 1))) continue;
      const TaskSearch is = won ? TaskSearch{.playable = true} : search(kNew, {seed, {}}, tasks);
      if (is.closed && is.open == tasks) tally.locked.insert(seed);
      if (!is.playable || !is.open.empty()) continue;
      ++tally.won;
      if (!won) tally.needed = std::max(tally.needed.value_or(0), is.steps);
    }
    return tally;
  }

  Finding described(const Script& state, const Tasks& tasks, const TaskSearch& is) {
    Finding found{.id = short_id(mix(hash_text("softlock"), hash_text(*tasks.begin()))),
                  .kind = "softlock",
                  .script = state};
    found.can_finish = tasks;
    std::string where;
    if (state.actions.empty()) {
      const SeedTally& seeds = ask_seeds(tasks, state.seed, is.proved);
      const std::size_t asked = seeds.locked.size() + seeds.won;
      where = fmt::format("on seed{} {}", seeds.locked.size() > 1 ? "s" : "",
                          fmt::join(seeds.locked, ", "));
      if (asked > 1) where += fmt::format(" ({} of {} tried)", seeds.locked.size(), asked);
    } else {
      where = fmt::format("after step {} (`{}`)", state.actions.size(), state.actions.back());
    }
    found.summary = fmt::format("{} cannot be finished {}", list_names(tasks), where);
    found.detail = is.proved
                       ? fmt::format(
                             "From there the game was searched for {} steps, in which every action "
                             "was played in each of the {} states that can be reached.\n",
                             is.steps, is.states)
                       : fmt::format(
                             "From there the game was searched for {} steps, and showed nothing "
                             "new after the first {}.\n",
                             is.steps, is.last_news);
    for (const std::string& task : tasks) tasks_.erase(task);
    return found;
  }

  // Any way to the same facts will do.
  Script shortened(const Script& state) {
    const Episode whole = hybrids_.play({}, {.script = state}).episode;
    const Hash end = states_of(whole, whole.length()).back();
    std::uint64_t steps = 0;
    const auto out_of_budget = [&] { return steps > kLeastSteps || spent() > kOvertimeToConfirm; };
    return shrink_on(
        hybrids_, state, whole, out_of_budget, [&](const Script& script) -> std::optional<Episode> {
          if (script.seed != state.seed) return std::nullopt;
          Episode episode = hybrids_.play({}, {.script = script, .skip_unavailable = true}).episode;
          steps += episode.steps.size();
          const bool alike =
              named_facts(episode, episode.length()) == named_facts(whole, whole.length()) ||
              states_of(episode, episode.length()).back() == end;
          return alike && !episode.crash ? std::optional(std::move(episode)) : std::nullopt;
        });
  }

  void report(Script state, const Tasks& tasks, const TaskSearch& is) {
    if (const Script shorter = state.actions.empty() ? state : shortened(state); shorter != state) {
      TaskSearch again = search(kNew, shorter, tasks);
      if (again.closed && again.goes_on && again.open == tasks && again.proved == is.proved)
        state = shorter;
    }
    Finding found = described(state, tasks, is);
    found.episodes[kNew] = hybrids_.play({}, {.script = state}).episode;
    if (!hybrids_.repeats({}, found.episodes[kNew])) return;
    if (pool_.comparing()) {
      const std::uint64_t steps = std::max(kLeastSteps, 4 * is.steps);
      const TaskSearch was = search(kOld, state, tasks, steps);
      if (report_against_old(found, was)) return;
      if (was.cut_short || (!was.closed && !was.open.empty() && was.steps < steps)) {
        doubts_.push_back(found.summary + ", with no time left to ask the old version");
        return;
      }
      found.in_both = was.closed && !was.open.empty();
      found.episodes[kOld] = hybrids_.play(hybrids_.old(), {.script = state}).episode;
      if (!was.playable) {
        found.edits = blame(context_, state, [&](const EditSet& undone) {
          return hybrids_.play(undone, {.script = state}).episode.length() < state.actions.size();
        });
      }
    }
    found.other_invariants = other_invariants(found.episodes, {});
    result_.findings.push_back(std::move(found));
  }

  // The scenario is then the old version's way to the task. False if it has none.
  bool report_against_old(Finding found, const TaskSearch& was) {
    const auto finished = std::ranges::find_if(
        was.finished, [&](const auto& each) { return found.can_finish.contains(each.first); });
    if (finished == was.finished.end()) return false;
    const std::string& task = finished->first;
    const Script state = found.script;
    const auto way_in = [&](const Script& script) -> std::optional<Episode> {
      Episode episode =
          hybrids_.play(hybrids_.old(), {.script = script, .skip_unavailable = true}).episode;
      steps_ += episode.steps.size();
      const bool holds = !episode.crash && has_done(episode, task) &&
                         prefix(script_of(episode), state.actions.size()) == state;
      return holds ? std::optional(std::move(episode)) : std::nullopt;
    };
    const std::optional<Episode> first = way_in(finished->second.first);
    if (!first) return false;
    const Stopwatch own;
    const auto out_of_budget = [&, end = steps_ + kLeastSteps] {
      return pool_.options().steps ? steps_ > end
                                   : own.seconds() > kShareOfOneState * question_.seconds;
    };
    found.script = shrink_on(hybrids_, script_of(*first), *first, out_of_budget, way_in);
    found.episodes = {hybrids_.play_fresh(hybrids_.old(), {.script = found.script}).episode,
                      hybrids_.play_fresh({}, {.script = found.script}).episode};
    if (!has_done(found.episodes[kOld], task) || has_done(found.episodes[kNew], task)) return false;
    found.can_finish.clear();
    found.facts = {{task, named_facts(found.episodes[kOld], found.episodes[kOld].length()).at(task),
                    std::int64_t{0}}};
    found.detail +=
        fmt::format("The old version finished `{}` from there after {} steps of search.\n", task,
                    finished->second.second);
    found.other_invariants = other_invariants(found.episodes, {});
    found.edits = blame(context_, found.script, [&](const EditSet& undone) {
      return has_done(hybrids_.play(undone, {.script = found.script}).episode, task);
    });
    result_.findings.push_back(std::move(found));
    return true;
  }

  const SoftlockQuestion& question_;
  WorkerPool& pool_;
  const TriageContext& context_;
  Hybrids& hybrids_;
  Tasks tasks_;     // That no finding is about yet.
  Tasks possible_;  // That some play of the new version has finished.
  std::map<Tasks, SeedTally> seed_tallies_;
  OracleResult result_;
  std::vector<std::string> doubts_;
  Stopwatch stopwatch_;
  std::uint64_t steps_ = 0;
};

}  // namespace

double softlock_share(const Evidence& evidence) {
  constexpr double kManyNew = 0.3;  // Of the steps, the share that lead to a new state.
  if (evidence.coverage[kNew].tasks.empty()) return 0;
  const double news = static_cast<double>(evidence.new_states + 1) /
                      static_cast<double>(evidence.sound_steps[kNew] + 1);
  return kLeastSoftlockShare +
         (kMostSoftlockShare - kLeastSoftlockShare) * std::clamp(2 - 2 * news / kManyNew, 0.0, 1.0);
}

OracleResult find_softlocks(const SoftlockQuestion& question, WorkerPool& pool,
                            const TriageContext& context) {
  if (question.evidence.coverage[kNew].tasks.empty()) return {};
  return SoftlockSearch(question, pool, context).run();
}

std::string why_unfinished(Version version, const Script& script, const Tasks& tasks,
                           const JobOptions& options) {
  JobOptions own = options;
  own.jobs = 1;
  own.steps = kLeastSteps;
  WorkerPool pool({std::move(version)}, own);
  Determinism(pool).establish();
  Rounds rounds(pool);
  while (rounds.evidence().steps < kStepsForTrap) {  // Which shows what only counts the steps.
    const std::uint64_t before = rounds.evidence().steps;
    rounds.play(kStepsForTrap);
    if (rounds.evidence().steps == before) break;
  }
  const TaskSearch is =
      search_tasks(pool, kNew, {script, tasks, kStepsForScenario, options.seconds});
  if (is.cut_short)
    return fmt::format("the search for {} ended early: the game died, or the budget ran out",
                       list_names(tasks));
  if (!is.playable || is.open.empty()) return {};
  return is.closed ? fmt::format("{} cannot be finished from any of the {} states that follow",
                                 list_names(is.open), is.states)
                   : fmt::format("{} was not finished in {} steps of search", list_names(is.open),
                                 is.steps);
}

}  // namespace playprobe
