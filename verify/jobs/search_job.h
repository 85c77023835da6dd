// What `check` and `explore` have in common: workers, search, review, and the result.
#pragma once

#include "playprobe/verify/jobs/oracle_result.h"
#include "playprobe/verify/jobs/result.h"
#include "playprobe/verify/search/rounds.h"
#include "playprobe/verify/triage/review.h"
#include "playprobe/verify/workers/determinism.h"

namespace playprobe {

class SearchJob {
 public:
  SearchJob(const SearchJob&) = delete;
  SearchJob& operator=(const SearchJob&) = delete;
  virtual ~SearchJob() = default;

  // Goes on from the `earlier` searches, and judges their suspects with its own. Throws an Error if
  // the game cannot be played or does not repeat.
  JobResult run(const std::vector<SearchResult>& earlier = {});
  // Only searches, from the landmarks of `earlier`. What it returns does not include them.
  SearchResult search_only(const std::vector<SearchResult>& earlier);

 protected:
  SearchJob(std::vector<Version> versions, Update update, const JobOptions& options,
            Control& control);

  // Searches until the budget is spent, and unless `only_search`, judges what it finds.
  virtual void work(bool only_search) = 0;
  virtual void introduce() {}
  virtual void take_in(const SearchResult& found);
  virtual void add_to(SearchResult& /*found*/) const {}
  virtual void interpret() {}
  // Says whether it was made a finding.
  virtual bool judge_creation(const CreationError& /*error*/) { return false; }
  virtual void add_to(JobResult& /*result*/) const {}
  virtual TriageContext context();
  // The masks or run modes have changed, so all that was played before is void.
  virtual void restart(const EditSet& reopened);

  // Vets the versions, and readies the hybrids.
  void begin(const std::vector<SearchResult>& earlier);
  void enter(const char* phase);
  // After each turn of search, which took so long.
  void note_progress(double seconds);
  std::uint64_t steps_spent() const { return evidence_.steps + replays_.steps; }
  // Whether search has had this share of the seconds, or its steps.
  bool searched(double share) const;
  // Only while no task runs. Says whether it had to `restart`.
  bool settle_doubts(const std::vector<Doubt>& doubts);
  void gather_rules();
  // Adds the findings of the oracles that need play of their own, in so many seconds.
  void consult_oracles(double seconds);
  void take(OracleResult result);
  // What an oracle gets for so much of the budget.
  Portion portion(double share) const;
  double share_for_saves() const;
  void test_saves();
  // Lines up the new version's faults in these matches, for `judge_faults`.
  void suspect_faults(std::span<const Series> matches);
  // An Error in it makes the run fail, but costs none of the findings.
  void sparing(const std::function<void()>& work);
  // Makes findings of the faults that have been met.
  void judge_faults();

  const JobOptions& options_;
  Control& control_;
  Update update_;
  WorkerPool pool_;
  Hybrids hybrids_{pool_, update_};
  Budget budget_{options_, control_, hybrids_};
  Determinism determinism_{pool_};
  Rounds rounds_{pool_};
  Evidence& evidence_ = rounds_.evidence();
  ReplayTotals replays_;
  Review review_{hybrids_, options_,         budget_,
                 replays_, evidence_.faults, [this] { return context(); }};
  JobResult result_;
  Both<GameInfo> infos_;
  Both<Books> books_;

 private:
  void record_episodes();
  JobResult finish();

  std::uint64_t steps_elsewhere_ = 0;
  std::uint64_t steps_at_last_turn_ = 0;
  std::uint64_t turns_ = 0;
  int idle_turns_ = 0;
  int reconsidered_ = 0;
  double searched_seconds_ = 0;  // Not counting the turns that waited out a hang.
  bool mined_ = false;
};

}  // namespace playprobe
