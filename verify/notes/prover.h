// Plays what the search found again from a reset, and shortens it, so that it can serve as proof.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/verify/notes/knowledge.h"
#include "playprobe/verify/triage/finding.h"
#include "playprobe/verify/workers/worker_pool.h"

namespace playprobe {

// A scenario: a script, and what must hold after it.
struct Proof {
  Script script;
  NamedFacts facts;
  std::optional<std::string> text;
  std::map<std::string, bool> actions;
  std::vector<std::string> other_invariants;  // Those that break on the way.
};

class Prover {
 public:
  using Shows = std::function<bool(const Episode&)>;  // On its last step.

  // Shrinking stops after `seconds` from now, or under a budget of steps, after so many each.
  Prover(WorkerPool& pool, const Knowledge& knowledge, double seconds);

  // Nothing if the version does not play it to its end.
  std::optional<Episode> play(Side side, const Script& script);
  // The fault on the script's last step, if the version gets that far and fails there.
  std::optional<Fault> crash_of(Side side, const Script& script);
  GameInfo info(Side side) { return pool_.info(side); }
  // The shortest play that it finds to show the same. Nothing if `script` does not.
  std::optional<Episode> shorten(Side side, const Script& script, const Shows& shows);
  // The same for one amount of a rule.
  std::optional<Episode> shorten(Side side, const Rule& rule, const Amount& amount);

  Moment last(Side side, const Episode& episode) const {
    return knowledge_.moment(side, episode, episode.length());
  }
  const Knowledge& knowledge() const { return knowledge_; }
  bool out_of_time() const { return !pool_.options().steps && stopwatch_.seconds() > seconds_; }

 private:
  WorkerPool& pool_;
  const Knowledge& knowledge_;
  double seconds_;
  Stopwatch stopwatch_;
};

// Expects these facts to be as they are at the episode's end.
Proof proof_of(const Episode& episode, const std::vector<std::string>& facts);

}  // namespace playprobe
