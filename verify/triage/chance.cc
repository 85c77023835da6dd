#include "playprobe/verify/triage/chance.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/runtime/random.h"
#include "playprobe/verify/triage/difference.h"

namespace playprobe {
namespace {

constexpr Seed kFirstTrialSeed = 1'000'000;  // Search has not picked its states from these.
constexpr Seed kOtherSeeds = 8;
constexpr std::uint32_t kRandomTail = 40;
constexpr std::uint32_t kLongestDetour = 48;
constexpr std::size_t kTimedSteps = 64;  // Up to here, an event is also counted by its step.

// A fixed change is certain to be told after some 30 trials that differ.
constexpr std::uint32_t kTrialsToAcquitDraw = 40;
// A changed number or condition is likely to change some odds, if only a little.
constexpr std::uint32_t kTrialsToAcquitOther = 1000;
constexpr std::uint32_t kUnanimous = 14;
// Trials that seldom differ are given up after this many.
constexpr std::uint32_t kPatience = 120;
constexpr std::uint32_t kRarely = 25;
constexpr std::uint64_t kCountForRates = 3000;  // Which gives a rate to about a fiftieth of itself.
constexpr double kCloseCall = 3;

}  // namespace

void ChanceTest::run(const std::function<double(std::uint64_t)>& spent) {
  const bool seeds_are_cheap = !hybrids_.slow_resets();
  if (seeds_are_cheap && !hybrids_.update().is_opaque(cause_.undone) && is_same_on_other_seeds()) {
    return;
  }
  // Trials of such a game are too slow to acquit any but a draw.
  if (!seeds_are_cheap && trials_to_acquit() != kTrialsToAcquitDraw) return;
  const auto keep_trying = [&](const auto& trial) {
    const std::uint32_t first = trials_;
    const std::uint32_t before = differing_;
    while (!is_settled(spent(steps_))) {
      if (trials_ - first >= (seeds_are_cheap ? kPatience : kRarely) &&
          (differing_ - before) * kRarely < trials_ - first)
        return;
      trial();
    }
  };
  if (seeds_are_cheap) keep_trying([&] { fresh_trial(); });
  keep_trying([&] { nearby_trial(); });
}

bool ChanceTest::is_same_on_other_seeds() {
  std::optional<std::pair<std::size_t, Hash>> first;
  for (Seed seed = 0; seed < kOtherSeeds; ++seed) {
    const Played is =
        hybrids_.play({}, {.script = {kFirstTrialSeed + seed, cause_.script.actions}});
    const auto found =
        first_difference(hybrids_.play(cause_.undone, {.script = script_of(is.episode)}), is);
    if (!found) return false;
    Hash what = found->symptom.key();
    for (const Gap& gap : found->symptom.gaps) what = mix(what, gap.events[kNew]);
    const std::pair shown(found->step, what);
    if (first.value_or(shown) != shown) return false;
    first = shown;
  }
  return true;
}

// On a new seed, in turn: random play, and the way to the difference with random play after it.
void ChanceTest::fresh_trial() {
  PlayRequest request{.script = {kFirstTrialSeed + trials_, {}},
                      .random_steps = kRandomTail,
                      .skip_unavailable = true};
  if (trials_ % 2 == 0) request.script.actions = cause_.script.actions;
  const Both<Played> plays{hybrids_.play(cause_.undone, request), hybrids_.play({}, request)};
  count(plays, true, true);
  const std::size_t last = cause_.script.actions.size();
  for (const Side side : {kOld, kNew}) {
    const Episode& episode = plays[side].episode;
    if (episode.length() < last ||
        prefix(script_of(episode), last).actions != cause_.script.actions)
      continue;
    for (const auto& [event, change] : events_at(episode, last)) on_last_step_[side].insert(event);
  }
}

// For a difference that other seeds do not get to, or where they are dear. A random detour on the
// way to it stirs the stream. Such trials share draws, which can only make an edit look guilty.
void ChanceTest::nearby_trial() {
  Random random(trials_);
  const std::vector<std::string>& way = cause_.script.actions;
  const std::size_t cut = random.below(way.size());
  const std::uint32_t detour = 1 + random.below(1 + random.below(kLongestDetour));
  PlayRequest request{
      .script = prefix(cause_.script, cut), .random_steps = detour, .policy_seed = 2 * trials_ + 1};
  if (hybrids_.snapshots()) request.save_after = {static_cast<std::uint32_t>(cut) + detour};
  const Played lead = hybrids_.play({}, request);
  steps_ += cost_of(lead);

  request = {.script = script_of(lead.episode),
             .random_steps = kRandomTail,
             .skip_unavailable = true,
             .policy_seed = 2 * trials_ + 2};
  if (const auto saved = lead.snapshots.find(cut + detour); saved != lead.snapshots.end()) {
    request.script.actions.clear();
    request.snapshot = saved->second;
  }
  request.script.actions.insert(request.script.actions.end(),
                                way.begin() + static_cast<std::ptrdiff_t>(cut), way.end());
  count({hybrids_.play(cause_.undone, request), hybrids_.play({}, request)}, !request.snapshot,
        false);
}

void ChanceTest::count(const Both<Played>& plays, bool from_reset, bool fresh) {
  ++trials_;
  SequentialTest::Counts counts;
  for (const Side side : {kOld, kNew}) {
    steps_ += cost_of(plays[side]);
    count_side(side, plays[side].episode, from_reset, counts);
  }
  Hash outcome = 0;
  for (const auto& [event, both] : counts) {
    if (both[kOld] != both[kNew]) outcome += mix(event, both[kNew] - both[kOld]);
  }
  if (outcome != 0 && !fresh && !nearby_outcomes_.insert(outcome).second) return;
  differing_ += outcome != 0 ? 1 : 0;
  test_.add(counts);
}

std::vector<std::pair<Hash, FactChange>> ChanceTest::events_at(const Episode& episode,
                                                               std::size_t step) {
  const Facts& facts = episode.steps[step].facts;
  std::vector<FactChange> changes;
  facts.changes_since(step == 0 ? Facts() : episode.steps[step - 1].facts, changes);
  std::erase_if(changes, [](const FactChange& change) { return change.id == kReward; });
  if (facts[kReward]) changes.push_back({kReward, {}, facts[kReward]});
  std::vector<std::pair<Hash, FactChange>> events;
  for (const FactChange& change : changes) {
    const auto [family, added] = families_.try_emplace(episode.fact_names[change.id]);
    if (added) family->second = hash_text(family_of(family->first));
    events.emplace_back(event_of(family->second, change.before, change.after), change);
  }
  return events;
}

void ChanceTest::count_side(Side side, const Episode& episode, bool from_reset,
                            SequentialTest::Counts& counts) {
  if (episode.crash) ++counts[hash_text(episode.crash->signature)][side];
  for (std::size_t at = from_reset ? 0 : 1; at < episode.steps.size(); ++at) {
    const Step& step = episode.steps[at];
    const Hash action = hash_text(step.action);
    ++tries_[step.action][side];
    if (!step.text.empty()) ++counts[hash_text(step.text)][side];
    ++counts[mix(action, 0)][side];
    for (const auto& [event, change] : events_at(episode, at)) {
      const auto& [id, before, after] = change;
      ++counts[event][side];
      ++counts[mix(action, event)][side];
      if (at < kTimedSteps) ++counts[mix(event, at)][side];
      const auto [label, added] = labels_.try_emplace(mix(action, event));
      if (!added) continue;
      label->second = {event, step.action, family_of(episode.fact_names[id]),
                       before.is_text() || after.is_text()
                           ? to_string(step.facts.literal(id))
                           : fmt::format("{:+.7g}", after.number() - before.number())};
    }
  }
}

std::uint32_t ChanceTest::trials_to_acquit() const {
  const Update& update = hybrids_.update();
  const bool draws =
      update.is_opaque(cause_.undone) || std::ranges::all_of(cause_.undone, [&](auto edit) {
        return update.edits[edit].may_move_chance;
      });
  return draws ? kTrialsToAcquitDraw : kTrialsToAcquitOther;
}

bool ChanceTest::is_settled(double spent) const {
  const auto some = [&](const auto& holds) {
    return std::ranges::any_of(test_.tallies(),
                               [&](const auto& entry) { return holds(entry.second); });
  };
  const bool opaque = hybrids_.update().is_opaque(cause_.undone);
  if (spent >= kCloseCall) return true;
  if (trials_ % 8 != 0) return false;  // The rest is dear.
  const bool both_ways = some([](const auto& tally) { return tally.goes_both_ways(); });

  if (hybrids_.slow_resets() && !opaque && (is_unanimous() || test_.rejected())) return true;
  if (test_.rejected() && !opaque) {
    return spent >= 1 || !some([&](const auto& tally) {
             const std::uint64_t fewer = std::min(tally.counts[kOld], tally.counts[kNew]);
             return test_.differs(tally) && fewer > 0 && fewer < kCountForRates;
           });
  }
  if (spent < 1) return false;
  const bool in_reach = differing_ * kCloseCall >= trials_to_acquit() * spent;
  return !both_ways || !in_reach || differing_ >= trials_to_acquit();
}

// One event has gone the same way in every trial that differed.
bool ChanceTest::is_unanimous() const {
  return differing_ >= kUnanimous && std::ranges::any_of(test_.tallies(), [&](const auto& entry) {
           return std::max(entry.second.leads[kOld], entry.second.leads[kNew]) == differing_;
         });
}

bool ChanceTest::is_undecided() const {
  if (trials_to_acquit() != kTrialsToAcquitDraw || test_.rejected() || is_unanimous() ||
      only_moves_chance())
    return false;
  const bool out_of_reach =
      hybrids_.slow_resets() && !hybrids_.acting_at_reset(cause_.undone).empty();
  return out_of_reach || std::ranges::any_of(test_.tallies(), [](const auto& entry) {
           return entry.second.goes_both_ways();
         });
}

bool ChanceTest::only_moves_chance() const {
  return !test_.rejected() && differing_ >= trials_to_acquit() &&
         std::ranges::any_of(test_.tallies(),
                             [](const auto& entry) { return entry.second.goes_both_ways(); });
}

bool ChanceTest::goes_both_ways(const Symptom& symptom) const {
  const auto both_ways = [&](Hash event) {
    const auto found = test_.tallies().find(event);
    return event == 0 || (found != test_.tallies().end() && found->second.goes_both_ways());
  };
  return !symptom.gaps.empty() && symptom.kind != Symptom::Kind::kLegal &&
         std::ranges::all_of(symptom.gaps, [&](const Gap& gap) {
           return std::ranges::all_of(gap.events, both_ways);
         });
}

bool ChanceTest::explains(const Symptom& symptom) const {
  const auto differs = [&](Hash event) {
    const auto found = test_.tallies().find(event);
    return found != test_.tallies().end() && test_.differs(found->second);
  };
  const auto gap_differs = [&](const Gap& gap) {
    return std::ranges::any_of(gap.events, [&](Hash event) {
      return differs(event) || differs(mix(hash_text(symptom.action), event));
    });
  };
  if (symptom.kind == Symptom::Kind::kLegal) return !symptom.restored && only_moves_chance();
  return differing_ >= kTrialsToAcquitDraw && goes_both_ways(symptom) &&
         std::ranges::none_of(symptom.gaps, gap_differs);
}

std::optional<Rates> ChanceTest::rates(const Symptom& symptom) const {
  std::optional<Rates> best;
  for (const auto& [event, label] : labels_) {
    const auto found = test_.tallies().find(event);
    // Where a rule keeps one side from it, how often play gets there is no matter of odds.
    const bool in_symptom =
        on_last_step_[kOld].contains(label.event) && on_last_step_[kNew].contains(label.event) &&
        std::ranges::any_of(symptom.gaps, [&, own = label.event](const Gap& gap) {
          return gap.events[kOld] == own || gap.events[kNew] == own;
        });
    if (found == test_.tallies().end() || !test_.differs(found->second) || !in_symptom) continue;
    const auto& tries = tries_.at(label.action);
    Rates rates{
        fmt::format("{}: {} {}", label.action.empty() ? "At the start" : '`' + label.action + '`',
                    label.family, label.change),
        {},
        tries[kNew],
        kFirstTrialSeed,
        trials_,
        found->second.log_e_value()};
    for (const Side side : {kOld, kNew}) {
      rates.rate[side] = static_cast<double>(found->second.counts[side]) /
                         static_cast<double>(std::max<std::uint64_t>(tries[side], 1));
    }
    const bool by_luck =
        std::ranges::all_of(rates.rate, [](double rate) { return rate > 0 && rate < 1; });
    if (by_luck && (!best || std::tie(rates.log_e_value, rates.event) >
                                 std::tie(best->log_e_value, best->event))) {
      best = std::move(rates);
    }
  }
  return best;
}

}  // namespace playprobe
