// Tells an edit that only moves the random stream from one that changes rules or odds.
//
// Both sides play the same trials, and each event is counted over a whole trial. Counting first
// differences would not do: a side that is one draw ahead meets each event first.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "playprobe/verify/triage/hybrids.h"
#include "playprobe/verify/triage/sequential_test.h"

namespace playprobe {

class ChanceTest {
 public:
  ChanceTest(Hybrids& hybrids, Cause cause) : hybrids_(hybrids), cause_(std::move(cause)) {}

  // `spent` is told the steps played so far, and gives the share of the test's budget that is gone.
  // A close call may take a few times the budget.
  void run(const std::function<double(std::uint64_t)>& spent);

  // The sides differ often, both ways, and in the odds of nothing. In doubt it is false.
  bool only_moves_chance() const;
  // The edits are mere draws and no odds were seen to differ, but the trials were too few to tell.
  bool is_undecided() const;
  // Whether chance alone gives such a difference, whatever else the edits do.
  bool explains(const Symptom& symptom) const;
  // Whether each side at times does what the other does in this symptom.
  bool goes_both_ways(const Symptom& symptom) const;
  // Of the event in this symptom whose odds differ most surely, if it happens on both sides.
  std::optional<Rates> rates(const Symptom& symptom) const;
  bool found_other_odds() const { return test_.rejected(); }
  std::uint32_t differing_trials() const { return differing_; }

 private:
  // What an event that is counted after one action stands for.
  struct Label {
    Hash event = 0;
    std::string action;
    std::string family;
    std::string change;
  };

  bool is_same_on_other_seeds();
  void fresh_trial();
  void nearby_trial();
  void count(const Both<Played>& plays, bool from_reset, bool fresh);
  void count_side(Side side, const Episode& episode, bool from_reset,
                  SequentialTest::Counts& counts);
  std::vector<std::pair<Hash, FactChange>> events_at(const Episode& episode, std::size_t step);
  bool is_settled(double spent) const;
  bool is_unanimous() const;
  std::uint32_t trials_to_acquit() const;

  Hybrids& hybrids_;
  Cause cause_;
  SequentialTest test_;
  std::unordered_map<Hash, Label> labels_;
  std::unordered_map<std::string, Both<std::uint64_t>> tries_;  // By action.
  std::unordered_map<std::string, Hash> families_;              // By fact.
  Both<std::unordered_set<Hash>> on_last_step_;  // Events, of the cause's script on any seed.
  std::unordered_set<Hash> nearby_outcomes_;
  std::uint64_t steps_ = 0;
  std::uint32_t trials_ = 0;
  std::uint32_t differing_ = 0;
};

}  // namespace playprobe
