#include "playprobe/verify/hunt.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "playprobe/verify/rounds.h"
#include "playprobe/verify/rule_changes.h"
#include "playprobe/verify/softlocks.h"

namespace playprobe {
namespace {

// Shares of a budget of seconds. With suspects in hand, the search pauses once to judge them, goes
// on, and leaves the last part for what it found since.
constexpr double kFirstReview = 0.5;
constexpr double kFirstReviewLength = 0.3;
constexpr double kLastReview = 0.92;
constexpr double kOnlyReview = 0.65;
constexpr double kSpotChecks = 0.08;
// Search gets this much even if loading, vetting or waiting out hangs took it all.
constexpr double kLeastSearch = 0.35;

// What a comparison leaves for soft-locks and rules, and with notes, for their verdicts and tests.
constexpr double kSoftlocks = 0.05;
constexpr double kRules = 0.05;
constexpr double kVerdicts = 0.1;

constexpr double kHangsAllowedFor = 6;
constexpr std::uint64_t kMaxStoredSteps = 10'000;

class Hunt {
 public:
  Hunt(std::vector<Version> versions, const JobOptions& options, Control& control)
      : options_(options), control_(control), team_(std::move(versions), options) {}

  HuntResult run(const std::vector<Haul>& hauls) {
    try {
      begin(hauls);
      for (const Haul& haul : hauls) take_in(haul);
      for (const Suspect& suspect : options_.suspects) evidence_.suspects.add(suspect);
      if (options_.measuring) rounds_.play(0);  // Which loads the agent, off its clock.
      if (options_.steps) {
        search([&] { return out_of_steps(); });
      } else if (options_.measuring) {
        search([&] { return rounds_seconds_ >= options_.seconds; });
      } else {
        search_by_the_clock();
      }
      judge(budget_ - stopwatch_.seconds(), std::max(10.0, options_.seconds / 2));
      result_.findings = review_.findings();
      if (team_.comparing()) interpret();
      const bool wanted = team_.comparing() ? options_.keep_episodes : !options_.measuring;
      if (wanted && !control_.stop) record_episodes();
    } catch (const Aborted&) {
      control_.stop = true;
      if (result_.findings.empty()) result_.findings = review_.findings();
    }
    return finish();
  }

  Haul scout(const std::vector<Haul>& hauls) {
    begin(hauls);
    const double seconds = options_.seconds;
    search([&] {
      if (options_.steps) return out_of_steps();
      return stopwatch_.seconds() >= seconds && rounds_seconds_ >= kLeastSearch * seconds;
    });
    gather_lore();
    std::vector<Hash> agreed(evidence_.agreed.begin(), evidence_.agreed.end());
    return {evidence_.suspects.all(), std::move(agreed),     evidence_.coverage,
            evidence_.landmarks,      result_.lore,          evidence_.replayed,
            evidence_.steps,          evidence_.sound_steps, evidence_.deaths,
            evidence_.unlike_calls};
  }

 private:
  void begin(const std::vector<Haul>& hauls) {
    control_.phase = "checking that play repeats";
    determinism_.establish();
    introduce();
    for (const Side side : team_.sides()) {
      if (const auto& start = determinism_.costly_start(side)) rounds_.begin_at(side, *start);
      evidence_.landmarks[side] = merged_landmarks(hauls, side);
    }
  }

  void take_in(const Haul& haul) {
    for (const Suspect& suspect : haul.suspects) evidence_.suspects.add(suspect);
    evidence_.agreed.insert(haul.agreed.begin(), haul.agreed.end());
    for (const Side side : team_.sides()) {
      evidence_.coverage[side].merge(haul.coverage[side]);
      evidence_.sound_steps[side] += haul.sound_steps[side];
      result_.lore[side].merge(haul.lore[side]);
    }
    for (const Alignment way : {kTogether, kApart, kLost}) {
      evidence_.replayed[way] += haul.replayed[way];
    }
    evidence_.deaths += haul.deaths;
    evidence_.unlike_calls += haul.unlike_calls;
    steps_elsewhere_ += haul.steps;
    mark_progress();
  }

  bool out_of_steps() const { return evidence_.steps >= options_.steps.value_or(0); }

  void enter(const char* phase) {
    spdlog::debug("{:.2f} s: {}", stopwatch_.seconds(), phase);
    control_.phase = phase;
  }

  void introduce() {
    team_.each_side([&](Side side) { infos_[side] = team_.info(side); });
    review_.set_actions(infos_[kNew].actions);
    if (!team_.comparing()) return;
    for (const std::string& action : infos_[kNew].actions) {
      if (!options_.renames.contains(action)) continue;
      throw Error(fmt::format(
          "[renames] gives the action `{}` a new name, but the new version still has it; "
          "remove that line",
          action));
    }
    for (const Side side : {kOld, kNew}) {
      const GameInfo& theirs = infos_[other(side)];
      const std::unordered_set<std::string_view> listed(theirs.actions.begin(),
                                                        theirs.actions.end());
      for (const std::string& action : infos_[side].actions) {
        if (listed.contains(action) || theirs.free_text) continue;
        evidence_.suspects.add(
            {{.kind = Symptom::Kind::kLoneAction, .side = side, .action = action}, {}, 1});
        lone_actions_[side] = true;
      }
    }
  }

  // Then each replay in a fresh process is dear, and suspects are judged only once.
  bool slow_to_reset() const { return determinism_.costly_start(kNew).has_value(); }

  void search_by_the_clock() {
    const double budget = budget_;
    const double latest = 2 * budget + kHangsAllowedFor * options_.limits.step_seconds;
    const auto past = [&](double share) {
      const double now = stopwatch_.seconds();
      return now >= latest || (now >= share * budget && searched_seconds_ >= kLeastSearch * budget);
    };
    if (slow_to_reset()) {
      search([&] { return past(kOnlyReview); });
      search([&] { return past(1) || review_.pending(); });
      return;
    }
    search([&] { return past(kFirstReview); });
    judge(kFirstReviewLength * budget, 0);
    search([&] { return past(kLastReview); });
    search([&] { return past(1) || review_.pending(); });
  }

  void search(const std::function<bool()>& enough) {
    while (!control_.stop && idle_rounds_ < kMaxIdleRounds && (rounds_played_ == 0 || !enough())) {
      control_.phase = "searching";
      const std::uint64_t before = evidence_.steps;
      const Stopwatch round;
      rounds_.play(options_.steps ? *options_.steps - before
                                  : std::numeric_limits<std::uint32_t>::max());
      idle_rounds_ =
          evidence_.steps == before && (options_.steps || before == 0) ? idle_rounds_ + 1 : 0;
      ++rounds_played_;
      rounds_seconds_ += round.seconds();
      if (round.seconds() < options_.limits.step_seconds) searched_seconds_ += round.seconds();
      spot_check();
      show_progress();
      mark_progress();
    }
  }

  void mark_progress() {
    const Coverage& reached = evidence_.coverage[kNew];
    Milestone now{steps_elsewhere_ + evidence_.steps, reached.function_count()};
    for (const auto& [file, numbers] : reached.lines) now.lines += numbers.size();
    std::vector<Milestone>& all = result_.timeline;
    if (all.empty() || now.functions + now.lines > all.back().functions + all.back().lines) {
      all.push_back(now);
    }
  }

  void spot_check() {
    const bool due = options_.steps ? std::has_single_bit(rounds_played_)
                                    : spot_check_seconds_ <= kSpotChecks * stopwatch_.seconds();
    if (!due || evidence_.suspects.empty() || control_.stop || slow_to_reset()) return;
    const Stopwatch stopwatch;
    review_.spot_check();
    spot_check_seconds_ += stopwatch.seconds();
  }

  void judge(double seconds, double overtime) {
    gather_lore();
    enter("shrinking and confirming");
    // However late it is, a long scenario is worth a moment.
    review_.judge_all(std::max({seconds, 0.5, options_.seconds / 20}), overtime);
  }

  // Before anything is replayed, since that may cost a worker its life and its lore.
  void gather_lore() {
    if (options_.measuring || std::exchange(rounds_mined_, rounds_played_) == rounds_played_)
      return;
    enter("mining rules");
    team_.each_side([&](Side side) {
      for (std::uint32_t lane = 0; lane < team_.lanes(); ++lane) {
        if (team_.tenure(side, lane) == 0) continue;
        try {
          team_.use(side, lane, [&](Worker& worker) { result_.lore[side].merge(worker.lore()); });
        } catch (const WorkerDied&) {
          ++evidence_.deaths;
        }
      }
    });
  }

  // A share of the budget, or of what is left of it if that is less.
  double time_for(double of_budget, double of_rest) const {
    const double rest = options_.seconds - stopwatch_.seconds();
    return std::max(std::min(of_budget * options_.seconds, of_rest * rest), 0.2);
  }

  // Holds the findings against the notes and the rules.
  void interpret() {
    std::vector<Finding>& findings = result_.findings;
    const auto append = [&](std::vector<Finding> more) {
      std::ranges::move(more, std::back_inserter(findings));
    };
    // What a version has no rules for would look like what it lacks.
    unmined_ = result_.lore[kOld].actions.empty() || result_.lore[kNew].actions.empty();
    if (unmined_) return;
    const Knowledge knowledge(result_.lore);
    const Declarations declarations(options_.notes, knowledge);
    for (Finding& finding : findings) declarations.settle(finding);
    if (control_.stop) return;

    enter("looking for soft-locks");
    const double seconds = time_for(kSoftlocks, 0.2);
    Prover searchers(team_, knowledge, seconds * 1.5);
    const std::uint64_t effort = std::clamp<std::uint64_t>(evidence_.steps / 200, 500, 10'000);
    append(find_softlocks(findings, team_, searchers, effort, seconds));

    if (evidence_.replayed[kApart] + evidence_.replayed[kLost] > 0 && !findings.empty()) {
      enter("comparing rules");
      Prover experimenter(team_, knowledge, time_for(kRules, options_.notes.empty() ? 0.8 : 0.3));
      append(changed_rules(findings, declarations, experimenter));
    }
    enter("judging the notes");
    Prover prover(team_, knowledge, time_for(kVerdicts, 0.6));
    std::vector<Verdict> verdicts;
    for (const Note& note : options_.notes) verdicts.push_back(verdict_on(note, findings, prover));
    result_.verdicts = std::move(verdicts);
    enter("writing tests");
    result_.reaches = aim_tests(options_.notes, prover);
  }

  void show_progress() {
    control_.steps = evidence_.steps;
    control_.functions = evidence_.coverage[kNew].function_count();
    control_.spent =
        options_.steps ? static_cast<double>(evidence_.steps) / static_cast<double>(*options_.steps)
                       : stopwatch_.seconds() / options_.seconds;
  }

  // The latest landmarks are the deepest, and pass through many of the earlier ones.
  void record_episodes() {
    control_.phase = "recording episodes";
    const std::uint64_t allowance = std::min(kMaxStoredSteps, evidence_.steps / 10);
    const auto& landmarks = evidence_.landmarks[kNew];
    std::set<Script> recorded;
    std::uint64_t steps = 0;
    for (auto script = landmarks.rbegin(); script != landmarks.rend() && steps <= allowance;
         ++script) {
      const auto longer = recorded.lower_bound(*script);
      if (longer != recorded.end() && prefix(*longer, script->actions.size()) == *script) continue;
      recorded.insert(*script);
      const PlayRequest request{
          .script = *script, .reuse_reset = team_.regime(kNew).snapshots, .detailed = true};
      result_.episodes.push_back(team_.play(kNew, request).episode);
      steps += result_.episodes.back().steps.size();
    }
  }

  std::vector<std::string> notices() {
    std::vector<std::string> all = determinism_.notices();
    for (const GameInfo& info : infos_) {
      for (const std::string& notice : info.notices) {
        if (std::find(all.begin(), all.end(), notice) == all.end()) all.push_back(notice);
      }
    }
    const auto [together, apart, lost] = evidence_.replayed;
    if (lost > 3 * (together + apart) && evidence_.sound_steps[kNew] > 0) {
      all.push_back(fmt::format(
          "The versions could not be aligned on {}% of the steps, because the same actions soon "
          "lead them to different games. Other changes may hide behind those reported. Past "
          "that point each was searched on its own, and the amounts in their rules were compared.",
          100 * lost / (together + apart + lost)));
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
               std::find(actions.begin(), actions.end(), name) != actions.end();
      };
      if (!knows(kOld) || !knows(kNew)) {
        all.push_back(fmt::format("Renaming `{}` to `{}` did nothing: one of them was never seen.",
                                  from, to));
      }
    }
    const auto has_own_fact = [&](Side side) {
      const auto& ours = evidence_.coverage[side].facts;
      const auto& theirs = evidence_.coverage[other(side)].facts;
      return !std::includes(theirs.begin(), theirs.end(), ours.begin(), ours.end());
    };
    if ((lone_actions_[kOld] && lone_actions_[kNew]) ||
        (together + apart > 0 && !evidence_.suspects.empty() && has_own_fact(kOld) &&
         has_own_fact(kNew))) {
      all.emplace_back(
          "Each version has names that the other lacks. If some were renamed, map old to new under "
          "[renames] in playprobe.toml.");
    }
    return all;
  }

  HuntResult finish() {
    HuntResult result = std::move(result_);
    result.sound_steps = evidence_.sound_steps[kNew];
    result.unjudged = review_.unjudged();
    result.unconfirmed = review_.unconfirmed();
    result.masked = determinism_.masked();
    result.notices = notices();
    result.origins = {infos_[kOld].origin, infos_[kNew].origin};
    result.coverage = evidence_.coverage;
    result.history = std::move(evidence_.history);
    result.steps = steps_elsewhere_ + evidence_.steps;
    result.compared_steps = evidence_.replayed[kTogether] + evidence_.replayed[kApart];
    result.worker_deaths = evidence_.deaths;
    result.seconds = stopwatch_.seconds();
    result.search_seconds = rounds_seconds_;
    result.interrupted = control_.stop;
    return result;
  }

  const JobOptions& options_;
  Control& control_;
  Stopwatch stopwatch_;
  Team team_;
  Determinism determinism_{team_};
  Rounds rounds_{team_};
  Evidence& evidence_ = rounds_.evidence();
  Review review_{team_, determinism_, evidence_, control_};
  // In seconds, for searching and judging.
  double budget_ = options_.seconds * (1 - (team_.comparing() ? kSoftlocks + kRules : 0) -
                                       (options_.notes.empty() ? 0 : kVerdicts));
  HuntResult result_;
  Both<GameInfo> infos_;
  Both<bool> lone_actions_{};
  std::uint64_t steps_elsewhere_ = 0;
  std::uint64_t rounds_played_ = 0;
  std::uint64_t rounds_mined_ = 0;
  bool unmined_ = false;
  int idle_rounds_ = 0;
  double spot_check_seconds_ = 0;
  double rounds_seconds_ = 0;
  double searched_seconds_ = 0;  // The same, less the rounds that waited out a hang.
};

}  // namespace

HuntResult hunt(std::vector<Version> versions, const JobOptions& options, Control& control,
                const std::vector<Haul>& hauls) {
  return Hunt(std::move(versions), options, control).run(hauls);
}

Haul scout(std::vector<Version> versions, const JobOptions& options, Control& control,
           const std::vector<Haul>& hauls) {
  return Hunt(std::move(versions), options, control).scout(hauls);
}

}  // namespace playprobe
