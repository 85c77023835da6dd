#include "playprobe/verify/jobs/softlocks.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace playprobe {
namespace {

constexpr std::size_t kMaxStuckStates = 12;
// The new version gets this many times the steps that the old one needed, and at least kLeastSteps.
constexpr std::uint64_t kEffortFactor = 20;
constexpr std::uint64_t kLeastSteps = 3000;
// If play always ends sooner than this, the game is lost, which is no soft-lock.
constexpr std::uint64_t kGoesOn = 8;

class SoftlockSearch {
 public:
  SoftlockSearch(WorkerPool& pool, Prover& prover, double seconds)
      : pool_(pool), prover_(prover), seconds_(seconds) {}

  bool out_of_time() const { return !pool_.options().steps && stopwatch_.seconds() >= seconds_; }

  std::optional<Finding> from(const Script& state, std::set<std::string>& tasks,
                              std::uint64_t effort) {
    const TaskSearch was = task_search(kOld, {state, tasks, effort});
    TaskSearchRequest request{state, {}, kLeastSteps};
    for (const auto& [task, way] : was.finished) {
      // Mostly the old version's way works in the new one too, which costs no search.
      const auto episode =
          pool_.play(kNew, {.script = way.first, .reuse_reset = pool_.run_mode(kNew).snapshots})
              .episode;
      if (episode.crash || value_in(named_facts(episode, episode.length()), task)) continue;
      request.tasks.insert(task);
      request.steps = std::max(request.steps, kEffortFactor * way.second);
    }
    if (request.tasks.empty()) return std::nullopt;
    const TaskSearch is = task_search(kNew, request);
    std::erase_if(request.tasks,
                  [&](const std::string& task) { return is.finished.contains(task); });
    // A search that was still meeting new things proves nothing by stopping.
    if (request.tasks.empty() || !is.playable || is.steps < request.steps || is.longest < kGoesOn ||
        is.last_news * 2 > is.steps) {
      return std::nullopt;
    }
    for (const std::string& task : request.tasks) tasks.erase(task);
    return finding(request, was, is);
  }

 private:
  TaskSearch task_search(Side side, TaskSearchRequest request) {
    if (!pool_.options().steps) request.seconds = std::max(seconds_ - stopwatch_.seconds(), 0.01);
    TaskSearch result;
    try {
      pool_.use(side, 0, [&](Worker& worker) { result = worker.task_search(request); });
    } catch (const WorkerDied&) {
      return {};  // A fault that the search has reported already.
    }
    return result;
  }

  std::optional<Finding> finding(const TaskSearchRequest& request, const TaskSearch& was,
                                 const TaskSearch& is) {
    const std::string& task = *request.tasks.begin();
    const auto& [way, needed] = was.finished.at(task);
    const std::size_t depth = request.from.actions.size();
    const auto done = [&](const Episode& episode) {
      return static_cast<bool>(value_in(named_facts(episode, episode.length()), task));
    };
    const auto episode = prover_.shorten(kOld, way, [&](const Episode& played) {
      return done(played) && prefix(script_of(played), depth) == request.from;
    });
    if (!episode) return std::nullopt;
    const Proof proof = proof_of(*episode, {task});

    Finding found;
    found.id = short_id(mix(hash_text("softlock"), hash_text(task)));
    found.kind = "softlock";
    found.summary = fmt::format(
        "{} cannot be finished {}", list_names(request.tasks),
        depth == 0 ? fmt::format("on seed {}", way.seed)
                   : fmt::format("after step {} (`{}`)", depth, request.from.actions.back()));
    found.detail = fmt::format(
        "From there the old version was searched for {} steps before it finished `{}`. The new one "
        "was searched for {} steps, and showed nothing new after the first {}.\n",
        needed, task, is.steps, is.last_news);
    found.script = proof.script;
    found.other_invariants = proof.other_invariants;
    found.facts = {{task, proof.facts.at(task), std::int64_t{0}}};
    return replays(found, prover_) ? std::optional(found) : std::nullopt;
  }

  WorkerPool& pool_;
  Prover& prover_;
  double seconds_;
  Stopwatch stopwatch_;
};

}  // namespace

std::vector<Finding> find_softlocks(const std::vector<Finding>& known, WorkerPool& pool,
                                    Prover& prover, std::uint64_t effort, double seconds) {
  const Knowledge& knowledge = prover.knowledge();
  std::set<std::string> tasks;
  std::ranges::set_intersection(knowledge.mined(kOld).tasks, knowledge.mined(kNew).tasks,
                                std::inserter(tasks, tasks.end()));
  std::vector<Script> states{{}};
  for (const Finding& finding : known) {
    if (finding.in_both || finding.episodes[kNew].crash || finding.episodes[kOld].crash) continue;
    for (const Script& state : {prefix(finding.script, 0), finding.script}) {
      if (std::ranges::find(states, state) == states.end()) states.push_back(state);
    }
  }
  std::ranges::sort(states, simpler);
  states.resize(std::min(states.size(), kMaxStuckStates));

  std::vector<Finding> found;
  SoftlockSearch search(pool, prover, seconds);
  for (const Script& state : states) {
    if (tasks.empty() || search.out_of_time()) break;
    if (auto finding = search.from(state, tasks, effort)) found.push_back(*std::move(finding));
  }
  return found;
}

}  // namespace playprobe
