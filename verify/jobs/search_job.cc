#include "playprobe/verify/jobs/search_job.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "playprobe/verify/jobs/bounds.h"
#include "playprobe/verify/jobs/exploits.h"
#include "playprobe/verify/jobs/lost_actions.h"
#include "playprobe/verify/jobs/saves.h"
#include "playprobe/verify/jobs/softlocks.h"

namespace playprobe {
namespace {

// Search gets this share of the seconds even if loading, vetting or waiting out hangs took them
// all.
constexpr double kLeastSearch = 0.3;
constexpr double kHangsAllowedFor = 6;
constexpr std::uint64_t kMaxStoredSteps = 10'000;
constexpr std::size_t kMaxUnconfirmed = 50;
constexpr int kMaxReconsidered = 12;

JobOptions with_edits(JobOptions options, const Update& update) {
  const auto has_lines = [](const Edit& edit) {
    return !edit.lines.runs.empty() || !edit.lines.near.empty();
  };
  if (std::ranges::none_of(update.edits, has_lines)) return options;
  for (const Edit& edit : update.edits) options.edits.push_back(edit.lines);
  return options;
}

}  // namespace

SearchJob::SearchJob(std::vector<Version> versions, Update update, const JobOptions& options,
                     Control& control)
    : options_(options),
      control_(control),
      update_(std::move(update)),
      pool_(std::move(versions), with_edits(options, update_)) {}

JobResult SearchJob::run(const std::vector<SearchResult>& earlier) {
  try {
    begin(earlier);
    for (const SearchResult& found : earlier) take_in(found);
    for (const Suspect& suspect : options_.suspects) evidence_.faults.add(suspect);
    work(/*only_search=*/false);
    gather_rules();
    result_.findings = review_.findings();
    interpret();
    const bool wanted = pool_.comparing() ? options_.keep_episodes : !options_.measuring;
    if (wanted && !control_.stop) record_episodes();
  } catch (const CreationError& error) {
    if (!judge_creation(error)) throw;
  } catch (const Aborted&) {
    control_.stop = true;
    if (result_.findings.empty()) result_.findings = review_.findings();
  }
  return finish();
}

SearchResult SearchJob::search_only(const std::vector<SearchResult>& earlier) {
  begin(earlier);
  work(/*only_search=*/true);
  gather_rules();
  SearchResult found{evidence_.faults.all(), {},
                     evidence_.coverage,     evidence_.landmarks,
                     result_.mined,          books_,
                     steps_spent(),          replays_.compared,
                     evidence_.sound_steps,  evidence_.deaths + replays_.deaths};
  add_to(found);
  return found;
}

void SearchJob::begin(const std::vector<SearchResult>& earlier) {
  enter("checking that play repeats");
  determinism_.establish();
  pool_.each_side([&](Side side) { infos_[side] = pool_.info(side); });
  introduce();
  hybrids_.restart(infos_[kNew].actions, determinism_.costly_start(kNew).has_value());
  for (const Side side : pool_.sides()) {
    if (const auto& start = determinism_.costly_start(side)) {
      rounds_.begin_at(side, *start);
      if (start->snapshot)
        hybrids_.add_reset(side == kNew ? EditSet() : hybrids_.old(), start->script.seed,
                           *start->snapshot);
    }
    for (const Suspect& crash : pool_.take_crashes(side)) {
      if (!options_.measuring) evidence_.faults.add(crash);  // An agent is credited with its own.
    }
    evidence_.landmarks[side] = merged_landmarks(earlier, side);
  }
  enter("searching");
}

void SearchJob::take_in(const SearchResult& found) {
  for (const Suspect& suspect : found.faults) evidence_.faults.add(suspect);
  for (const Side side : pool_.sides()) {
    evidence_.coverage[side].merge(found.coverage[side]);
    evidence_.sound_steps[side] += found.sound_steps[side];
    result_.mined[side].merge(found.mined[side]);
    books_[side].merge(found.books[side]);
  }
  replays_.compared += found.compared_steps;
  evidence_.deaths += found.deaths;
  steps_elsewhere_ += found.steps;
  note_progress(0);
  idle_turns_ = 0;
}

TriageContext SearchJob::context() {
  return {hybrids_, {}, [this] { return budget_.overdue(); }};
}

void SearchJob::restart(const EditSet& /*reopened*/) {
  hybrids_.restart(infos_[kNew].actions, hybrids_.slow_resets());
  review_.restart();
}

void SearchJob::enter(const char* phase) {
  spdlog::debug("{:.2f} s: {}", budget_.seconds(), phase);
  control_.phase = phase;
}

void SearchJob::note_progress(double seconds) {
  const bool idle = std::exchange(steps_at_last_turn_, evidence_.steps) == evidence_.steps;
  idle_turns_ = idle && (options_.steps || evidence_.steps == 0) ? idle_turns_ + 1 : 0;
  spdlog::debug("round {}: {} steps so far", turns_++, steps_spent());
  result_.search_seconds += seconds;
  if (seconds < options_.limits.step_seconds) searched_seconds_ += seconds;

  const Coverage& reached = evidence_.coverage[kNew];
  Milestone now{steps_elsewhere_ + steps_spent(), reached.function_count()};
  for (const auto& [file, numbers] : reached.lines) now.lines += numbers.size();
  std::vector<Milestone>& all = result_.timeline;
  if (all.empty() || now.functions + now.lines > all.back().functions + all.back().lines)
    all.push_back(now);
  control_.steps = steps_spent();
  control_.functions = now.functions;
  control_.spent = options_.steps
                       ? static_cast<double>(steps_spent()) / static_cast<double>(*options_.steps)
                       : budget_.spent();
}

bool SearchJob::searched(double share) const {
  if (control_.stop || idle_turns_ >= kMaxIdleRounds * static_cast<int>(pool_.sides().size()))
    return true;
  if (options_.steps) return steps_spent() >= *options_.steps;
  if (evidence_.steps == 0) return false;  // Loading an agent may have used up a short budget.
  if (options_.measuring) return result_.search_seconds >= options_.seconds;
  const double latest = 2 * options_.seconds + kHangsAllowedFor * options_.limits.step_seconds;
  return budget_.seconds() >= latest ||
         (budget_.spent() >= share && searched_seconds_ >= kLeastSearch * options_.seconds);
}

bool SearchJob::settle_doubts(const std::vector<Doubt>& doubts) {
  bool changed = false;
  EditSet reopened;
  for (const auto& [suspect, edits] : doubts) {
    reopened = with(reopened, edits);
    changed = changed || (!control_.stop && ++reconsidered_ <= kMaxReconsidered &&
                          determinism_.reconsider(suspect.script));
    const std::string summary = describe(suspect.symptom);
    std::vector<Unconfirmed>& all = result_.unconfirmed;
    if (std::ranges::find(all, summary, &Unconfirmed::summary) == all.end() &&
        all.size() < kMaxUnconfirmed) {
      all.push_back({summary, "it did not replay in a fresh process", suspect.script});
    }
    evidence_.faults.erase(suspect);
  }
  if (changed) restart(reopened);
  return changed;
}

// Before the workers that searched replay anything, since that may cost one its life and its mined
// rules.
void SearchJob::gather_rules() {
  if (options_.measuring || std::exchange(mined_, true)) return;
  enter("mining rules");
  pool_.each_side([&](Side side) {
    for (std::uint32_t lane = 0; lane < pool_.lanes(); ++lane) {
      if (pool_.tenure(side, lane) == 0) continue;
      try {
        pool_.use(side, lane, [&](Worker& worker) {
          result_.mined[side].merge(worker.mined());
          books_[side].merge(worker.books());
          std::ranges::move(worker.info().notices, std::back_inserter(infos_[side].notices));
        });
      } catch (const WorkerDied&) {
        continue;  // The others' rules will have to do.
      }
    }
  });
}

void SearchJob::consult_oracles(double seconds) {
  constexpr double kShareOfShrinking = 0.03;
  constexpr std::uint64_t kStepsOfShrinking = 6000;
  constexpr std::uint64_t kLeastSoftlockSteps = 4000;
  constexpr double kStepsForShare = 6;  // They are not traced, recorded or replayed.
  if (options_.measuring || options_.live_model || control_.stop) return;
  std::vector<Finding>& findings = result_.findings;
  const auto allowance = [&] { return budget_.allowance(kShareOfShrinking, kStepsOfShrinking, 0); };
  const Stopwatch stopwatch;
  enter("looking for broken bounds and exploits");
  if (pool_.comparing())
    take(find_broken_bounds(context(), books_, options_.notes, findings, allowance()));
  take(find_exploits(context(), books_, allowance()));

  enter("looking for soft-locks");
  const auto steps = static_cast<std::uint64_t>(kStepsForShare * softlock_share(evidence_) *
                                                static_cast<double>(steps_spent()));
  take(find_softlocks(
      {books_, evidence_, findings, std::max(seconds - stopwatch.seconds(), seconds / 2),
       std::max(steps, kLeastSoftlockSteps)},
      pool_, context()));
}

void SearchJob::take(OracleResult result) {
  std::ranges::move(result.findings, std::back_inserter(result_.findings));
  if (!result.doubt.empty()) result_.notices.push_back(std::move(result.doubt));
}

Portion SearchJob::portion(double share) const {
  if (!options_.steps) return {.seconds = share * options_.seconds};
  return {.steps = 1 + static_cast<std::uint64_t>(share * static_cast<double>(*options_.steps))};
}

double SearchJob::share_for_saves() const {
  constexpr double kShare = 0.1;
  return infos_[kOld].check_saves || infos_[kNew].check_saves ? kShare : 0;
}

void SearchJob::test_saves() {
  if (share_for_saves() == 0 || options_.measuring || control_.stop) return;
  enter("saving and loading");
  sparing([&] {
    take(find_broken_saves(context(), evidence_, result_.findings, portion(share_for_saves())));
  });
}

void SearchJob::suspect_faults(std::span<const Series> matches) {
  for (const Series& series : matches) {
    for (const Suspect& fault : series.faults) {
      if (fault.symptom.side == kNew) evidence_.faults.add(fault);
    }
  }
}

void SearchJob::sparing(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    result_.failures.push_back(fmt::format("While {}: {}", control_.phase.load(), error.what()));
  }
}

void SearchJob::judge_faults() {
  // Setting a suspect aside brings the next of its group to the front.
  constexpr int kMaxPasses = 4;
  enter("shrinking and confirming");
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    review_.line_up();
    run_tasks(options_.jobs, budget_.by_steps(), [&] { return review_.judge(); });
    if (!review_.has_doubts()) return;
    settle_doubts(review_.take_doubts());
  }
}

// The latest landmarks are the deepest, and pass through many of the earlier ones.
void SearchJob::record_episodes() {
  control_.phase = "recording episodes";
  const std::uint64_t allowance = std::min(kMaxStoredSteps, steps_spent() / 10);
  const auto& landmarks = evidence_.landmarks[kNew];
  std::set<Script> recorded;
  std::uint64_t steps = 0;
  for (auto script = landmarks.rbegin(); script != landmarks.rend() && steps <= allowance;
       ++script) {
    const auto longer = recorded.lower_bound(*script);
    if (longer != recorded.end() && prefix(*longer, script->actions.size()) == *script) continue;
    recorded.insert(*script);
    const PlayRequest request{
        .script = *script, .reuse_reset = pool_.run_mode(kNew).snapshots, .detailed = true};
    result_.episodes.push_back(pool_.play(kNew, request).episode);
    steps += result_.episodes.back().steps.size();
  }
}

JobResult SearchJob::finish() {
  JobResult result = std::move(result_);
  result.sound_steps = evidence_.sound_steps[kNew];
  result.unjudged += review_.unjudged();
  for (const auto& [name, mask] : determinism_.masked()) result.masked[name] = mask.how;
  const std::vector<std::string> on_chance = determinism_.notices();
  result.notices.insert(result.notices.begin(), on_chance.begin(), on_chance.end());
  if (auto notice = on_lost_actions(options_, infos_[kNew]))
    result.notices.push_back(*std::move(notice));
  result.deepest = deepest_play(evidence_);
  for (const GameInfo& info : infos_) {
    for (const std::string& notice : info.notices) {
      if (std::ranges::find(result.notices, notice) == result.notices.end())
        result.notices.push_back(notice);
    }
  }
  result.origins = {infos_[kOld].origin, infos_[kNew].origin};
  result.coverage = evidence_.coverage;
  result.history = std::move(evidence_.history);
  result.steps = steps_elsewhere_ + steps_spent();
  result.compared_steps = replays_.compared;
  result.worker_deaths = evidence_.deaths + replays_.deaths;
  result.seconds = budget_.wall_seconds();
  result.interrupted = control_.stop;
  add_to(result);
  return result;
}

}  // namespace playprobe
