#include "playprobe/verify/jobs/check.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <limits>

#include "playprobe/envs/core/seats.h"
#include "playprobe/verify/balance/causes.h"
#include "playprobe/verify/jobs/memory_growth.h"
#include "playprobe/verify/jobs/slowdowns.h"
#include "playprobe/verify/jobs/softlocks.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/measuring.h"
#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/triage/creation.h"
#include "playprobe/verify/triage/faults.h"
#include "playprobe/verify/triage/variation.h"

namespace playprobe {
namespace {

// Shares of a budget of seconds. These are left for verdicts on notes, and for
// replaying and judging the last of the search.
constexpr double kVerdicts = 0.08;
constexpr double kLastReplays = 0.05;
constexpr double kTiming = 0.02;
constexpr double kWeighing = 0.01;
constexpr double kBalance = 0.2;
// If search ran late, each phase gets at most this share of what is left, so that the next has
// some.
constexpr double kRestForLastPhase = 0.8;
constexpr double kRestForSoftlocks = 0.7;
constexpr double kRestForVerdicts = 0.6;
constexpr double kLeastPhaseSeconds = 0.2;  // Enough to replay a few short scripts.
// Faults and further effects are judged from here on, when their simplest ways have been seen.
constexpr double kFirstReview = 0.55;
constexpr double kBetweenReviews = 0.15;

// The old version is searched for what was removed, for its own faults and for its rules. It gets a
// step for so many of the new one's: more where only its rules can tell what notes mean.
constexpr std::uint64_t kNewStepsPerOld = 4;
constexpr std::uint64_t kNewStepsPerOldIfOpaque = 2;
constexpr std::uint64_t kNewStepsPerOldIfSlow = 8;
constexpr std::uint64_t kStepsForRules = 6000;  // Fewer give too few rules to judge a note by.
// Of a side's steps, the share that follows what the other side has found.
constexpr double kShareOfLeads = 0.2;
constexpr std::size_t kMaxLeads = 256;
constexpr int kMaxLateAttempts = 3;

}  // namespace

CheckJob::CheckJob(std::vector<Version> versions, Update update, const JobOptions& options,
                   Control& control)
    : SearchJob(std::move(versions), std::move(update), options, control),
      reference_(hybrids_, options_, budget_, replays_,
                 {[this](Cause cause, std::vector<Script> spares) {
                    last_cause_seconds_ = budget_.wall_seconds();
                    review_.add(std::move(cause), std::move(spares));
                  },
                  [this](Suspect suspect) {
                    doubts_.push_back({std::move(suspect), {}});
                  }}),
      has_opaque_edit_(std::ranges::any_of(update_.edits, &Edit::opaque)),
      next_review_(kFirstReview) {
  searchers_[kNew].busy.resize(pool_.lanes());
  searchers_[kOld].busy.resize((pool_.lanes() + kNewStepsPerOld - 1) / kNewStepsPerOld);
}

CheckJob::CheckJob(const std::vector<Version>& versions, const JobOptions& options,
                   Control& control)
    : CheckJob(versions,
               {{{.opaque = true, .always_runs = true}},
                [old = versions.front()](const EditSet&) { return old; }},
               options, control) {}

void CheckJob::introduce() {
  for (const std::string& action : infos_[kNew].actions) {
    if (!options_.renames.contains(action)) continue;
    throw Error(
        fmt::format("[renames] gives the action `{}` a new name, but the new version still has it; "
                    "remove that line",
                    action));
  }
  for (const Side side : {kOld, kNew}) {
    const GameInfo& theirs = infos_[other(side)];
    const std::unordered_set<std::string_view> listed(theirs.actions.begin(), theirs.actions.end());
    for (const std::string& action : infos_[side].actions) {
      if (listed.contains(action) || theirs.free_text) continue;
      pool_.lone_actions().insert(action);
      lone_actions_[side] = true;
    }
  }
  if (!pool_.lone_actions().empty()) pool_.dismiss();
}

void CheckJob::take_in(const SearchResult& found) {
  SearchJob::take_in(found);
  for (const Script& script : found.differences) {
    searchers_[kNew].leads.push_back(script);
    searchers_[kNew].lead_credit += static_cast<double>(script.actions.size());
  }
}

void CheckJob::add_to(SearchResult& found) const {
  for (const Suspect& suspect : reference_.suspects()) {
    if (found.differences.size() < kMaxLeads) found.differences.push_back(suspect.script);
  }
}

void CheckJob::restart(const EditSet& reopened) {
  SearchJob::restart(reopened);
  reference_.restart(reopened);
}

void CheckJob::work(bool only_search) {
  only_search_ = only_search;
  if (!pool_.lone_actions().empty() && !only_search) reference_.suspect_start();
  while (true) {
    run_tasks(options_.jobs, budget_.by_steps(), [&] { return next_task(); });
    std::ranges::move(review_.take_doubts(), std::back_inserter(doubts_));
    if (doubts_.empty()) return;
    const std::vector<Doubt> doubts = std::exchange(doubts_, {});
    if (!settle_doubts(doubts)) continue;
    for (const Doubt& doubt : doubts) {
      if (!doubt.edits.empty()) reference_.suspect(doubt.suspect);
    }
  }
}

double CheckJob::search_share() const {
  if (only_search_) return 1 - kLastReplays;
  return 1 - kLastReplays - softlock_share(evidence_) - (options_.notes.empty() ? 0 : kVerdicts) -
         share_for_release();
}

double CheckJob::share_for_release() const {
  return kTiming + kWeighing + share_for_saves() + share_for_balance();
}

// Odds cannot have shifted unless play has differed.
double CheckJob::share_for_balance() const {
  const bool has_seats = evidence_.coverage[kNew].facts.contains(return_fact(1));
  return has_seats && last_cause_seconds_ > 0 ? kBalance : 0;
}

void CheckJob::measure_release() {
  if (options_.measuring || options_.live_model || control_.stop) return;
  EditSet changing = review_.moving_chance();
  for (const Finding& finding : result_.findings) changing = with(changing, finding.edits);
  test_saves();
  if (update_.edits.empty()) return;
  enter("measuring memory and speed");
  sparing([&] {
    take(find_memory_growth(context(), pool_, portion(kWeighing)));
    take(find_slowdowns(context(), pool_, evidence_.landmarks[kNew], changing, portion(kTiming)));
  });
  if (share_for_balance() > 0 && !budget_.overdue()) sparing([&] { play_matches(); });
}

void CheckJob::play_matches() {
  enter("playing matches");
  Tournament tournament(hybrids_, options_, control_);
  tournament.plan(portion(kBalance));
  BalanceResult found = find_shifts(context(), tournament, portion(kBalance), /*headline=*/true);
  result_.balance = std::move(found.standings);
  take({std::move(found.findings), {}});

  suspect_faults(tournament.series());
  review_.line_up();
  run_tasks(options_.jobs, budget_.by_steps(), [&] { return review_.judge(); });
  for (Finding& finding : review_.findings()) {
    const bool is_known = std::ranges::count(result_.findings, finding.id, &Finding::id) > 0;
    if (finding.kind != "change" && !is_known) result_.findings.push_back(std::move(finding));
  }
}

bool CheckJob::is_search_over() const {
  if (result_.timeline.empty()) return control_.stop;
  const std::uint64_t owed = reference_.comparer().backlog().steps() + steps_promised_;
  return searched(search_share()) ||
         (options_.steps && !reference_.has_leads() && steps_spent() + owed >= *options_.steps);
}

// Naming edits comes first. Then one worker always searches, and the others catch up with it.
Task CheckJob::next_task() {
  if (!doubts_.empty() || review_.has_doubts()) return {};
  const bool over = is_search_over();
  // However late it is, one difference is made a finding.
  const bool in_time =
      !budget_.overdue() || (last_cause_seconds_ == 0 && late_attempts_ < kMaxLateAttempts);
  Task task;
  if (!only_search_ && in_time) task = reference_.attribute();
  late_attempts_ += task && budget_.overdue() ? 1 : 0;
  // Play that differed once is worth overtime for as long as there is nothing to report.
  const bool leads_in_time = !budget_.overdue() && (budget_.spent() < 1 || !review_.has_findings());
  if (!task && reference_.has_leads() && leads_in_time && reference_.comparer().running() == 0)
    task = reference_.replay(false);
  // With one job, or late in the day, search waits for all else.
  const bool search_first =
      options_.jobs > 1 && budget_.spent() < kFirstReview && !budget_.by_steps();
  if (!task && !over && search_first) task = search(false);
  if (!task) task = review_.study();
  if (!task) task = replay(false);
  if (!task && !only_search_) task = judge(over);
  if (!task && !over) task = search(false);
  if (!task) task = replay(true);
  if (!task && !over) task = search(true);
  return task;
}

Task CheckJob::replay(bool beside_another) {
  const bool late =
      budget_.spent() > search_share() + kLastReplays && replays_.compared > 0 && is_search_over();
  if (late || control_.stop) return {};
  const Comparer& comparer = reference_.comparer();
  Task task;
  if (comparer.running() == 0 || (beside_another && comparer.lags()))
    task = reference_.replay(only_search_);
  return task ? task : review_.replay(beside_another);
}

Task CheckJob::judge(bool search_is_over) {
  if (search_is_over ? review_.waiting() == 0 : budget_.spent() >= next_review_) {
    next_review_ = budget_.spent() + kBetweenReviews;
    review_.line_up();
  }
  // Past all overtime, the rest is left unjudged as soon as there is something to report.
  if (budget_.overdue() && review_.has_findings()) return {};
  return review_.judge();
}

Task CheckJob::search(bool beside_another) {
  const auto is_busy = [&](Side side) {
    return std::ranges::count(searchers_[side].busy, true) > 0;
  };
  if (!beside_another && (is_busy(kOld) || is_busy(kNew))) return {};
  if (reference_.comparer().is_full() || review_.is_full()) return {};
  const std::uint64_t ratio = hybrids_.slow_resets() ? kNewStepsPerOldIfSlow
                              : has_opaque_edit_     ? kNewStepsPerOldIfOpaque
                                                     : kNewStepsPerOld;
  const std::uint64_t old_steps = searchers_[kOld].steps;
  const bool needs_rules =
      !options_.notes.empty() && !hybrids_.slow_resets() && old_steps < kStepsForRules;
  const bool old_is_owed = idle_old_turns_ < kMaxIdleRounds &&
                           old_steps * (needs_rules ? 1 : ratio) < searchers_[kNew].steps;
  for (const Side side : {kOld, kNew}) {
    const std::vector<bool>& busy = searchers_[side].busy;
    const auto lane = std::ranges::find(busy, false);
    if (lane != busy.end() && (side == kNew || old_is_owed))
      return search_turn(side, static_cast<std::uint32_t>(lane - busy.begin()));
  }
  return {};
}

Task CheckJob::search_turn(Side side, std::uint32_t lane) {
  Searchers& searchers = searchers_[side];
  const bool record = side == kNew && (reference_.wants_play() || review_.wants_play());
  std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  if (options_.steps)
    most = (*options_.steps - std::min(*options_.steps, steps_spent() + steps_promised_)) /
               (record ? 2 : 1) +
           1;
  const auto turn = std::make_shared<SearchTurn>(rounds_.prepare(side, lane, most));
  ExploreRequest& request = turn->request;
  request.record = record;
  request.record_snapshots = has_opaque_edit_;
  if (side == kNew && !pool_.options().edits.empty()) {
    // A closed edit may still hold a fault, so it is aimed at half as often as an open one.
    request.aimed_edits = context().all_edits();
    std::ranges::copy(reference_.open(), std::back_inserter(request.aimed_edits));
  }
  for (; !searchers.leads.empty() && searchers.lead_credit >= 0; searchers.leads.pop_front()) {
    searchers.lead_credit -= static_cast<double>(searchers.leads.front().actions.size());
    request.follow.push_back(std::move(searchers.leads.front()));
  }
  const std::uint64_t promised = std::min(request.steps, most);
  steps_promised_ += promised;
  searchers.busy[lane] = true;
  return [this, turn, promised]() -> Merge {
    const Stopwatch stopwatch;
    rounds_.take(*turn);
    return [this, turn, promised, seconds = stopwatch.seconds()] {
      steps_promised_ -= promised;
      searchers_[turn->side].busy[turn->lane] = false;
      searchers_[turn->side].steps += turn->round.steps;
      if (turn->side == kOld) idle_old_turns_ = turn->round.steps == 0 ? idle_old_turns_ + 1 : 0;
      rounds_.merge(*turn);
      for (const Suspect& fault : turn->round.suspects)
        hybrids_.expect(fault.symptom.fault, fault.script);
      pass_on(*turn);
      const std::vector<Stretch> stretches = stretches_of(std::move(turn->round.recording));
      reference_.add(stretches);
      review_.add(stretches);
      note_progress(seconds);
    };
  };
}

// Ways to faults go first, then the newest landmarks, which pass through many of the older.
void CheckJob::pass_on(const SearchTurn& turn) {
  Searchers& own = searchers_[turn.side];
  const double earned = kShareOfLeads * static_cast<double>(turn.round.steps);
  own.lead_credit = std::min(own.lead_credit, own.leads.empty() ? 0 : own.lead_credit) + earned;

  std::deque<Script>& leads = searchers_[other(turn.side)].leads;
  const auto offer = [&](const Script& script) {
    const auto& start = determinism_.costly_start(other(turn.side));
    if (!start || start->script.seed == script.seed) leads.push_front(script);
  };
  for (const Script& landmark : turn.round.landmarks) offer(landmark);
  for (const Suspect& suspect : turn.round.suspects) {
    if (turn.side == kOld && old_faults_.insert(identity_of(suspect.symptom.fault)).second)
      offer(suspect.script);
  }
  leads.resize(std::min(leads.size(), kMaxLeads));
}

// A share of the budget, or of what is left of it if that is less.
double CheckJob::time_for(double of_budget, double of_rest) const {
  const double rest = (1 - share_for_release()) * options_.seconds - budget_.seconds();
  return std::max(std::min(of_budget * options_.seconds, of_rest * rest), kLeastPhaseSeconds);
}

bool CheckJob::judge_creation(const CreationError& error) {
  if (!result_.timeline.empty()) return false;  // It has been created before.
  pool_.play(kOld, {});                         // Which throws if the old version is no better.
  infos_[kOld] = pool_.info(kOld);
  hybrids_.restart(infos_[kOld].actions, /*slow_resets=*/false);
  uncreated_ = broken(hybrids_.play({}, {}));
  if (uncreated_) result_.findings = {judge_failed_creation(context(), error)};
  return uncreated_;
}

void CheckJob::interpret() {
  if (!update_.edits.empty() && !control_.stop) {
    NewVariations variations = judge_variations(context(), determinism_.masked());
    std::ranges::move(variations.findings, std::back_inserter(result_.findings));
    result_.unjudged += variations.unjudged;
    result_.steadied = std::move(variations.steadied);
  }
  judge_notes();
  measure_release();
}

// Holds the findings against the notes and the rules.
void CheckJob::judge_notes() {
  std::vector<Finding>& findings = result_.findings;
  // What a version has no rules for would look like what it lacks.
  unmined_ = result_.mined[kOld].actions.empty() || result_.mined[kNew].actions.empty();
  if (unmined_) return;
  const Knowledge knowledge(result_.mined);
  const Declarations declarations(options_.notes, knowledge);
  for (Finding& finding : findings) {
    if (finding.edits.empty() || update_.is_opaque(finding.edits)) declarations.settle(finding);
  }
  if (control_.stop) return;

  consult_oracles(time_for(softlock_share(evidence_),
                           options_.notes.empty() ? kRestForLastPhase : kRestForSoftlocks));

  enter("judging the notes");
  Prover prover(pool_, knowledge, time_for(kVerdicts, kRestForVerdicts));
  std::set<EditSet> measured;
  for (Finding& finding : findings) {
    // An edit's first effect is its simplest, and the others get no more play once time is up.
    const bool plays = measured.insert(finding.edits).second || !prover.out_of_time();
    finding.measurements = measure(finding, update_, knowledge, plays ? &hybrids_ : nullptr);
  }
  std::vector<Verdict> verdicts;
  verdicts.reserve(options_.notes.size());
  for (const Note& note : options_.notes) verdicts.push_back(verdict_on(note, findings, prover));
  result_.verdicts = std::move(verdicts);
  enter("writing tests");
  result_.reaches = aim_tests(options_.notes, prover);
}

void CheckJob::add_to(JobResult& result) const {
  result.edits = edit_statuses(result.findings);
  const bool uncompared =
      reference_.wants_play() && replays_.compared == 0 && !reference_.open().empty();
  result.unjudged += !reference_.suspects().empty() || reference_.has_leads() ||
                             reference_.has_given_up() || uncompared
                         ? 1
                         : 0;
  for (std::uint32_t edit = 0; edit < result.edits.size() && result.unjudged == 0; ++edit) {
    const bool closed = !std::ranges::binary_search(reference_.open(), edit);
    result.unjudged += closed && result.edits[edit] == "undecided" ? 1 : 0;
  }
  result.new_steps = searchers_[kNew].steps;
  result.hybrids = hybrids_.count();
  result.last_cause_seconds = last_cause_seconds_;
  result.actions = {infos_[kOld].actions, infos_[kNew].actions};
  std::ranges::move(notices(), std::back_inserter(result.notices));
}

std::vector<std::string> CheckJob::edit_statuses(const std::vector<Finding>& findings) const {
  EditSet blamed;
  for (const Finding& finding : findings) blamed = with(blamed, finding.edits);
  const EditSet moving = review_.moving_chance();
  const bool unexplained =
      !reference_.suspects().empty() || reference_.has_given_up() || uncreated_;
  const bool traced = !evidence_.coverage[kNew].lines.empty();
  const auto status_of = [&](std::uint32_t place) {
    const Edit& edit = update_.edits[place];
    if (std::ranges::binary_search(blamed, place)) return "changes_play";
    if (std::ranges::binary_search(moving, place)) return "moves_chance";
    if (!std::ranges::binary_search(reference_.open(), place)) return "undecided";
    if (!edit.is_play) return "not_play";
    if (unexplained) return "undecided";
    if (reference_.has_agreed(place) || (edit.always_runs && replays_.compared > 0))
      return "no_effect";
    return reference_.has_run(place) || (!traced && !edit.lines.runs.empty()) ? "undecided"
                                                                              : "not_reached";
  };
  std::vector<std::string> statuses;
  for (std::uint32_t place = 0; place < update_.edits.size(); ++place)
    statuses.emplace_back(status_of(place));
  return statuses;
}

std::vector<std::string> CheckJob::notices() const {
  constexpr double kMostOfPlay = 0.75;
  if (uncreated_) return {};
  std::vector<std::string> all;
  if (const double share = review_.share_not_compared(); share > kMostOfPlay) {
    all.push_back(
        fmt::format("The versions could not be aligned on {:.0f}% of the steps, so other changes "
                    "may hide behind those reported. "
                    "Give the game's sources and --build, so that edits can be undone, or give it "
                    "snapshots that both versions can restore.",
                    100 * share));
  }
  if (unmined_ && !options_.notes.empty()) {
    all.emplace_back(
        "The notes were not judged, because a version's workers ended before giving their rules. "
        "Fix its crashes first.");
  }
  for (const auto& [from, to] : options_.renames) {
    const auto knows = [&, &name = to](Side side) {
      const auto& actions = infos_[side].actions;
      return evidence_.coverage[side].facts.contains(name) ||
             std::ranges::find(actions, name) != actions.end();
    };
    if (!from.starts_with('<') && (!knows(kOld) || !knows(kNew))) {
      all.push_back(
          fmt::format("Renaming `{}` to `{}` did nothing: one of them was never seen.", from, to));
    }
  }
  const auto has_own_fact = [&](Side side) {
    return !std::ranges::includes(evidence_.coverage[other(side)].facts,
                                  evidence_.coverage[side].facts);
  };
  if ((lone_actions_[kOld] && lone_actions_[kNew]) ||
      (review_.has_findings() && has_own_fact(kOld) && has_own_fact(kNew))) {
    all.emplace_back(
        "Each version has names that the other lacks. If some were renamed, map old to new under "
        "[renames] in playprobe.toml.");
  }
  return all;
}

}  // namespace playprobe
