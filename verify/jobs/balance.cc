#include "playprobe/verify/jobs/balance.h"

#include "playprobe/verify/balance/causes.h"

namespace playprobe {

BalanceJob::BalanceJob(std::vector<Version> versions, Update update, const JobOptions& options,
                       Control& control, std::vector<Series> earlier)
    : SearchJob(std::move(versions), std::move(update), options, control),
      earlier_(std::move(earlier)) {}

std::vector<Series> BalanceJob::plan_only() {
  begin({});
  tournament_.plan(portion(1));
  return tournament_.series();
}

std::vector<Series> BalanceJob::play_only(std::uint32_t first_number) {
  begin({});
  tournament_.adopt(earlier_, first_number);
  tournament_.play(portion(std::max(1 - budget_.spent(), 0.5)));
  return tournament_.series();
}

void BalanceJob::work(bool /*only_search*/) {
  constexpr double kLeastShare = 0.5;  // Even if loading and vetting took all the time.
  pool_.dismiss();                     // Those that vetted. Hybrids have workers of their own.
  enter("playing matches");
  earlier_.empty() ? tournament_.plan(portion(1)) : tournament_.adopt(earlier_);
  BalanceResult found =
      find_shifts(context(), tournament_, portion(std::max(1 - budget_.spent(), kLeastShare)),
                  /*headline=*/false);
  result_.balance = std::move(found.standings);
  shifts_ = std::move(found.findings);
  evidence_.steps = tournament_.steps();
  evidence_.sound_steps[kNew] = tournament_.moves();
  note_progress(0);
  suspect_faults(tournament_.series());
  judge_faults();
}

void BalanceJob::interpret() { take({std::move(shifts_), {}}); }

TriageContext BalanceJob::context() {
  return {hybrids_, std::vector<std::uint64_t>(update_.edits.size()),
          [this] { return budget_.overdue(); }};
}

void BalanceJob::add_to(JobResult& result) const {
  result.edits.assign(update_.edits.size(), "undecided");
  for (const Finding& finding : result.findings) {
    for (const std::uint32_t edit : finding.edits) result.edits[edit] = "changes_play";
  }
  result.hybrids = hybrids_.count();
  result.actions = {infos_[kOld].actions, infos_[kNew].actions};
}

std::optional<double> statistic_in(Version version, const BalanceTest& test,
                                   const JobOptions& options) {
  WorkerPool pool({std::move(version)}, options);
  Ratio total;
  for (std::uint32_t number = 0; number < test.blocks; ++number) {
    pool.use_surely(kNew, [&](Worker& worker) {
      total += worker.play_matches({test.lineup, number}).of(test.statistic);
    });
  }
  return total.count > 0 ? std::optional(total.value()) : std::nullopt;
}

}  // namespace playprobe
