// A worker's search: all that exists once its game is loaded.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/search/aimed_play.h"
#include "playprobe/verify/search/bookkeeper.h"
#include "playprobe/verify/search/coverage_tracker.h"
#include "playprobe/verify/search/edit_search.h"
#include "playprobe/verify/search/recorder.h"
#include "playprobe/verify/search/task_search.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

class Search final : Driver::Listener {
 public:
  Search(MaskedGame& game, Vocabulary& vocabulary, const WorkerOptions& options, bool snapshots,
         Journal* journal);
  const std::string* snapshot_of_reset(Seed seed);
  MinedRules mined();
  Books books() const { return bookkeeper_.books(); }
  TaskSearch task_search(const TaskSearchRequest& request);
  Round explore(const ExploreRequest& request);

 private:
  // An agent that takes turns with the main one.
  struct Partner {
    Agent* agent = nullptr;
    double owed = 0;  // In seconds, or under a budget of steps, in steps.
  };

  void take_turn(bool timed);
  void follow(const Script& script);
  void arrived(Driver& driver) override;
  void stepped(Driver& driver) override;
  void kept(const Route& route) override;
  void released(const Route& route) override;
  void observe();
  void adopt(const std::vector<SharedState>& states, std::uint64_t step_limit);
  void share(Round& round);
  void finish(Round& round, std::uint64_t start);

  WorkerOptions options_;
  MaskedGame& game_;
  Driver driver_;
  std::unique_ptr<Agent> agent_;
  CoverageTracker coverage_tracker_;
  Suspects suspects_;
  std::set<std::string> faults_met_;
  EditSearch edit_search_;
  Naming naming_;
  Experience experience_;
  Situation situation_;
  PlayMap map_;
  Bookkeeper bookkeeper_{game_, situation_, map_.geography()};
  std::optional<AimedPlay> aimed_play_;
  std::vector<std::unique_ptr<Agent>> guides_;
  std::vector<Partner> partners_;
  std::optional<Recorder> recorder_;
  bool sharing_ = false;
  std::map<Hash, Route> unshared_;
};

}  // namespace playprobe
