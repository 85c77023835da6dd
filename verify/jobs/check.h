// The `check` job: searches the new version, and explains each difference from the old by an edit.
#pragma once

#include <deque>

#include "playprobe/verify/jobs/search_job.h"
#include "playprobe/verify/triage/reference.h"

namespace playprobe {

class CheckJob final : public SearchJob {
 public:
  CheckJob(std::vector<Version> versions, Update update, const JobOptions& options,
           Control& control);
  // For versions that differ by one opaque edit.
  CheckJob(const std::vector<Version>& versions, const JobOptions& options, Control& control);

 private:
  // One version's part of the search.
  struct Searchers {
    std::vector<bool> busy;  // By lane.
    std::uint64_t steps = 0;
    std::deque<Script> leads;  // What the other version's search found, to be played here too.
    double lead_credit = 0;    // In steps.
  };

  void work(bool only_search) override;
  void introduce() override;
  void take_in(const SearchResult& found) override;
  void add_to(SearchResult& found) const override;
  void interpret() override;
  bool judge_creation(const CreationError& error) override;
  void add_to(JobResult& result) const override;
  TriageContext context() override { return reference_.context(); }
  void restart(const EditSet& reopened) override;

  Task next_task();
  Task replay(bool beside_another);
  Task judge(bool search_is_over);
  Task search(bool beside_another);
  Task search_turn(Side side, std::uint32_t lane);
  void pass_on(const SearchTurn& turn);
  bool is_search_over() const;
  double search_share() const;
  double share_for_balance() const;
  double share_for_release() const;
  void judge_notes();
  // Saves, speed, memory and balance.
  void measure_release();
  void play_matches();
  double time_for(double of_budget, double of_rest) const;
  std::vector<std::string> edit_statuses(const std::vector<Finding>& findings) const;
  std::vector<std::string> notices() const;

  std::vector<Doubt> doubts_;
  Reference reference_;
  Both<Searchers> searchers_;
  std::uint64_t steps_promised_ = 0;  // To turns that are running.
  bool only_search_ = false;
  bool has_opaque_edit_ = false;
  double next_review_;
  double last_cause_seconds_ = 0;
  Both<bool> lone_actions_{};
  std::set<std::string> old_faults_;  // Those passed on.
  int late_attempts_ = 0;
  int idle_old_turns_ = 0;
  bool unmined_ = false;
  bool uncreated_ = false;  // The new version.
};

}  // namespace playprobe
