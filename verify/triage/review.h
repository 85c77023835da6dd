// Turns causes and faults into findings, and keeps the record of what has been judged.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <unordered_set>

#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/triage/comparer.h"
#include "playprobe/verify/triage/fault_groups.h"
#include "playprobe/verify/triage/study.h"

namespace playprobe {

// A suspect that did not replay, and the edits that were closed for its sake.
struct Doubt {
  Suspect suspect;
  EditSet edits;
};

class Review {
 public:
  // `faults` are those that search has met. `context` gives what is known of the edits just now.
  Review(Hybrids& hybrids, const JobOptions& options, const Budget& budget, ReplayTotals& totals,
         Suspects& faults, std::function<TriageContext()> context);

  void add(Cause cause, std::vector<Script> spares);
  void add(std::span<const Stretch> stretches);
  // Whether it replays all play, or at least wants samples of it.
  bool wants_play() const;
  bool is_full() const;
  // Forgets all play, and the causes that gave no finding. Only while none of its tasks runs.
  void restart();

  // Each gives no task if there is nothing of the kind to do now.
  Task study();
  Task replay(bool beside_another);
  // Takes stock of the faults and effects seen so far, and lines up those that are new.
  void line_up();
  Task judge();
  std::size_t waiting() const;

  std::vector<Doubt> take_doubts() { return std::exchange(doubts_, {}); }
  bool has_doubts() const { return !doubts_.empty(); }

  bool has_findings() const;
  std::vector<Finding> findings() const;
  EditSet moving_chance() const;
  // Causes and effects that were seen, and that there was no time or no way to make a finding of.
  std::uint64_t unjudged() const;
  // Of the play that opaque edits were to be compared on, the share that could not be.
  double share_not_compared() const;

 private:
  enum class Stage : std::uint8_t { kFound, kBusy, kStudied, kClosed };
  struct Case {
    Cause cause;
    std::vector<Script> spares;
    Stage stage = Stage::kFound;
    Study study;
    // An opaque cause is watched for as long as play goes on.
    std::optional<Comparer> comparer;
    Suspects suspects;
    // Of those that luck seems to explain: the ones tried on other seeds, and the steady ones.
    std::unordered_set<Hash> tried;
    std::vector<Suspect> steady;
    std::uint64_t steps_offered = 0;
    std::uint64_t steps_compared = 0;
    std::uint64_t effects_left_out = 0;
  };
  struct FaultCase {
    Hash basis = 0;
    int doubts = 0;
    std::optional<Finding> finding;
  };

  Allowances allowances() const;
  std::vector<Stretch> samples_for(const Cause& cause) const;
  void line_up_faults();
  void line_up_effects(Case& entry);
  Task judge_fault_group(FaultGroup group);
  Task judge_luck(Case& entry, std::vector<Suspect> suspects);
  Task judge_effect(Case& entry, DistinctEffect effect);
  Task judge_other_effects(Case& entry);

  Hybrids& hybrids_;
  const JobOptions& options_;
  const Budget& budget_;
  ReplayTotals& totals_;
  Suspects& faults_;
  std::function<TriageContext()> context_;
  std::list<Case> cases_;
  std::map<Hash, FaultCase> fault_cases_;
  std::deque<std::function<Task()>> lined_up_;
  bool reviewing_ = false;
  std::vector<Doubt> doubts_;
  Backlog samples_;
  std::vector<std::vector<Stretch>> samples_by_edit_;
};

}  // namespace playprobe
