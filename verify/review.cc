#include "playprobe/verify/review.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "playprobe/verify/folding.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t kMaxShortcuts = 64;
constexpr std::size_t kMaxUnconfirmed = 50;
constexpr std::size_t kMaxCases = 100;
constexpr int kMaxReconsidered = 12;
constexpr int kMaxPasses = 4;

// What shrinking one finding may play under a budget of steps. Where there are many, most are
// changes that follow from each other, and faults matter more.
std::uint64_t shrink_steps(std::uint64_t budget, const Group& group, std::size_t groups) {
  const std::size_t few = group.symptom().kind == Kind::kFault ? 8 : group.symptom().apart ? 1 : 3;
  return std::clamp<std::uint64_t>(budget / 4, 30'000, 400'000) * few / std::max(groups, few);
}

// What could change a ruling: for a fault, which versions show it; else the actions in the summary.
Hash basis_of(const Group& group) {
  Hash basis = group.actions.size();
  if (group.symptom().kind != Kind::kFault) return basis;
  for (const Suspect& suspect : group.suspects) basis += suspect.symptom.key();
  return basis;
}

}  // namespace

Review::Review(Team& team, Determinism& determinism, Evidence& evidence, const Control& control)
    : team_(team), determinism_(determinism), evidence_(evidence), control_(control) {}

void Review::set_actions(const std::vector<std::string>& actions) {
  if (actions.size() <= kMaxShortcuts) shortcuts_ = actions;
}

bool Review::needs_judging(const Group& group) const {
  const auto found = cases_.find(group.id);
  if (found == cases_.end()) return true;
  const Case& known = found->second;
  if (known.basis != basis_of(group)) return true;
  if (!known.finding || control_.stop) return false;
  return !known.shrunk ||
         std::any_of(group.suspects.begin(), group.suspects.end(), [&](const Suspect& suspect) {
           return suspect.symptom.apart == group.symptom().apart &&
                  suspect.script.actions.size() < known.finding->script.actions.size();
         });
}

bool Review::pending() const {
  const auto groups = group_suspects(evidence_);
  return std::any_of(groups.begin(), groups.end(),
                     [&](const Group& group) { return needs_judging(group); });
}

void Review::spot_check() {
  for (const Group& group : group_suspects(evidence_)) {
    const Symptom& symptom = group.symptom();
    if (cases_.contains(group.id) || symptom.fault.fatal || symptom.kind == Kind::kLoneAction)
      continue;
    judge(
        group, [](std::uint64_t) { return true; }, false);
    // What was suspected under the old regime is mostly noise, and the search has time to start
    // over.
    if (std::exchange(regime_changed_, false)) forget_unconfirmed_changes();
    return;
  }
}

void Review::forget_unconfirmed_changes() {
  std::vector<Suspect> kept;
  for (const Group& group : group_suspects(evidence_)) {
    const Kind kind = group.symptom().kind;
    if (cases_.contains(group.id) || kind == Kind::kFault || kind == Kind::kLoneAction) {
      kept.insert(kept.end(), group.suspects.begin(), group.suspects.end());
    }
  }
  evidence_.suspects.keep_only(kept);
}

bool Review::found_something() const {
  return std::any_of(cases_.begin(), cases_.end(), [](const auto& entry) {
    const std::optional<Finding>& finding = entry.second.finding;
    return finding && !finding->in_both;
  });
}

void Review::judge_all(double seconds, double overtime) {
  const Stopwatch stopwatch;
  const auto& step_budget = team_.options().steps;
  std::set<Hash> done;
  // Setting suspects aside can bring others of their group to the front.
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    std::vector<Group> groups = group_suspects(evidence_);
    std::erase_if(groups, [&](const Group& group) {
      return done.contains(group.id) || !needs_judging(group);
    });
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const bool late = !step_budget && stopwatch.seconds() > seconds + overtime;
      if ((late || cases_.size() >= kMaxCases) && found_something()) {
        done.insert(groups[i].id);
        const bool last_word = overtime > 0;
        if (last_word && !cases_.contains(groups[i].id)) {
          set_aside(groups[i].suspects.front(), "there was no time left to replay it");
          ++unjudged_;
        }
        continue;
      }
      // Twice its even share, because most are done long before that.
      const double left = seconds - stopwatch.seconds();
      const double until =
          stopwatch.seconds() + left * 2 / static_cast<double>(groups.size() - i + 1);
      judge(
          groups[i],
          [&](std::uint64_t steps) {
            return control_.stop ||
                   (step_budget ? steps > shrink_steps(*step_budget, groups[i], groups.size())
                                : stopwatch.seconds() > until);
          },
          true);
      if (cases_.contains(groups[i].id)) done.insert(groups[i].id);
    }
  }
}

void Review::judge(const Group& group, const std::function<bool(std::uint64_t)>& out_of_budget,
                   bool shrunk) {
  // What shrinking has already gained is tried first.
  Group tried = group;
  const auto earlier = cases_.find(group.id);
  if (earlier != cases_.end() && earlier->second.best) {
    const Suspect& best = *earlier->second.best;
    if (simpler(best.script, group.suspects.front().script))
      tried.suspects.insert(tried.suspects.begin(), best);
  }
  Ruling ruling = Judge(team_, evidence_, shortcuts_).rule(tried, out_of_budget);
  spdlog::debug("judged {} ({} suspects, from {} steps): {}", describe(group.symptom()),
                group.suspects.size(), group.suspects.front().script.actions.size(),
                ruling.finding ? ruling.finding->summary : "no finding");
  if (ruling.finding || ruling.unreplayed.empty()) {
    cases_[group.id] = {basis_of(group), shrunk, std::move(ruling.finding), std::move(ruling.best)};
    return;
  }
  cases_.erase(group.id);
  const bool explained = ruling.doubtful && !control_.stop && ++reconsidered_ <= kMaxReconsidered &&
                         determinism_.reconsider(*ruling.doubtful);
  regime_changed_ |= explained;
  for (const Suspect& suspect : ruling.unreplayed) {
    set_aside(suspect, "it did not replay in a fresh process");
    evidence_.suspects.erase(suspect);
  }
}

void Review::set_aside(const Suspect& suspect, const std::string& reason) {
  const std::string summary = describe(suspect.symptom);
  const bool listed =
      std::any_of(unconfirmed_.begin(), unconfirmed_.end(),
                  [&](const Unconfirmed& other) { return other.summary == summary; });
  if (!listed && unconfirmed_.size() < kMaxUnconfirmed)
    unconfirmed_.push_back({summary, reason, suspect.script});
}

std::vector<Finding> Review::findings() const {
  // Code that was rearranged parts the calls on every step, which then says nothing of causes.
  const bool calls_tell = evidence_.unlike_calls * 5 <= evidence_.replayed[kTogether];
  const std::vector<Group> groups = group_suspects(evidence_);
  std::vector<Judged> judged;
  for (const Group& group : groups) {
    const auto found = cases_.find(group.id);
    if (found == cases_.end()) continue;
    if (const std::optional<Finding>& finding = found->second.finding) {
      judged.push_back({&group, *finding});
    }
  }
  return fold(judged, calls_tell);
}

}  // namespace playprobe
