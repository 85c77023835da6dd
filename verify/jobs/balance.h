// The `balance` job: plays matches on both versions, and says which edit moved which statistic.
#pragma once

#include "playprobe/verify/balance/tournament.h"
#include "playprobe/verify/jobs/search_job.h"

namespace playprobe {

class BalanceJob final : public SearchJob {
 public:
  // `earlier` is what other machines have played, if anything.
  BalanceJob(std::vector<Version> versions, Update update, const JobOptions& options,
             Control& control, std::vector<Series> earlier = {});

  // For other machines: lineups with no blocks, and then a share of the blocks of those.
  std::vector<Series> plan_only();
  std::vector<Series> play_only(std::uint32_t first_number);

 private:
  void work(bool only_search) override;
  void interpret() override;
  void add_to(JobResult& result) const override;
  TriageContext context() override;

  std::vector<Series> earlier_;
  Tournament tournament_{hybrids_, options_, control_};
  std::vector<Finding> shifts_;
};

// For a scenario: the value of its statistic in one version. Nothing if it has none.
std::optional<double> statistic_in(Version version, const BalanceTest& test,
                                   const JobOptions& options);

}  // namespace playprobe
