// What `check` and `explore` have in common: workers, search, review, and the result.
#pragma once

#include "playprobe/verify/determinism.h"
#include "playprobe/verify/hunt.h"
#include "playprobe/verify/rounds.h"
#include "playprobe/verify/triage/review.h"

namespace playprobe {

class SearchJob {
 public:
  SearchJob(const SearchJob&) = delete;
  SearchJob& operator=(const SearchJob&) = delete;
  virtual ~SearchJob() = default;

  HuntResult run(const std::vector<Haul>& hauls);
  Haul scout(const std::vector<Haul>& hauls);

 protected:
  SearchJob(std::vector<Version> versions, Update update, const JobOptions& options,
            Control& control);

  // Searches until the budget is spent, and unless it is only `scouting`, judges what it finds.
  virtual void work(bool scouting) = 0;
  virtual void introduce() {}
  virtual void take_in(const Haul& haul);
  virtual void add_to(Haul& /*haul*/) const {}
  virtual void interpret() {}
  // Says whether it was made a finding.
  virtual bool judge_creation(const CreationError& /*error*/) { return false; }
  virtual void add_to(HuntResult& /*result*/) const {}
  virtual Inquiry inquiry();
  // The masks or regimes have changed, so all that was played before is void.
  virtual void restart(const EditSet& reopened);

  void enter(const char* phase);
  // After each turn of search, which took so long.
  void note_progress(double seconds);
  std::uint64_t steps_spent() const { return evidence_.steps + replays_.steps; }
  // Whether search has had this share of the seconds, or its steps.
  bool searched(double share) const;
  // Only while no task runs. Says whether it had to `restart`.
  bool settle_doubts(const std::vector<Doubt>& doubts);
  void gather_lore();

  const JobOptions& options_;
  Control& control_;
  Update update_;
  Team team_;
  Hybrids hybrids_{team_, update_};
  Budget budget_{options_, control_, hybrids_};
  Determinism determinism_{team_};
  Rounds rounds_{team_};
  Evidence& evidence_ = rounds_.evidence();
  ReplayTotals replays_;
  Review review_{hybrids_, options_,         budget_,
                 replays_, evidence_.faults, [this] { return inquiry(); }};
  HuntResult result_;
  Both<GameInfo> infos_;

 private:
  void begin(const std::vector<Haul>& hauls);
  void record_episodes();
  HuntResult finish();

  std::uint64_t steps_elsewhere_ = 0;
  std::uint64_t steps_at_last_turn_ = 0;
  std::uint64_t turns_ = 0;
  int idle_turns_ = 0;
  int reconsidered_ = 0;
  double searched_seconds_ = 0;  // Not counting the turns that waited out a hang.
  bool mined_ = false;
};

}  // namespace playprobe
