#include "playprobe/agents/archive/archive_agent.h"

#include <algorithm>
#include <array>

namespace playprobe {
namespace {

// The effort of a stretch.
constexpr float kProbe = 4;
constexpr float kStretch = 16;
constexpr float kLong = 64;
constexpr float kLongest = 512;

constexpr float kLeastEffortOfStep = 1.0F / 25;
constexpr float kMostFutileEffort = 8;  // A roaming stretch that achieves nothing for longer ends.
constexpr double kStepsPerArrival = 2;  // Going somewhere is never free, even with a snapshot.
constexpr float kWorthOfFind = 0.1F;
constexpr float kFavouriteShare = 0.15F;

bool has_many_actions(const Driver& driver) {
  return driver.vocabulary().listed_actions > kFewActions && driver.now().all_legal;
}

}  // namespace

void ArchiveAgent::observe(Driver& driver) {
  situation_.update(driver);
  const bool touring = pursuit_ == Pursuit::kReseed;
  if (!driver.alive() || (!driver.stepped() && !touring && states_.holds(driver.route()))) return;
  states_.revalue(situation_.profiles());

  const bool richest = situation_.worth() > states_.best_worth() + kWorthOfFind;
  const auto cells = cells_.find(driver, situation_, schedule_.broad());
  const Archive::Finds finds = archive_.offer(cells, driver, situation_);
  if (finds.any && situation_.changed() && pursuit_) {
    deeds_to_find_ = deeds_.size() + 1;
    steps_to_find_ = driver.route().actions.size() - start_.actions.size();
  }
  if (touring) {
    tour_.offer(cells, driver, situation_);
    return;
  }
  // A step that changes a crowd of facts is showing a view, and views are always a little new.
  const bool in_facts = (finds.any || richest) && driver.changes().size() < kCrowd;
  if (finds.code || in_facts) schedule_.found();
  const bool successor =
      pursuit_ == Pursuit::kCombine && driver.route().actions.size() == start_.actions.size() + 1;
  combinations_.offer(driver, situation_, successor, random_);
}

void ArchiveAgent::take_hints(const SearchHints& hints) {
  hints_ = hints.actions;
  situation_.prize(hints.facts);
}

std::optional<Route> ArchiveAgent::promising(bool greedy) {
  constexpr float kGreed = 4;
  if (archive_.empty()) return std::nullopt;
  KeptState& state = states_[archive_.pick(greedy ? kGreed : 0, random_)];
  ++state.picks;
  return state.route;
}

void ArchiveAgent::play(Driver& driver) {
  if (driver.exhausted()) return;
  const Pursuit turn = schedule_.next(states_.mean_length());
  const Plan plan = make_plan(turn, driver);
  pursuit_ = plan.pursuit;

  const std::uint64_t before = driver.steps();
  float effort = 1;
  double overhead = kStepsPerArrival;
  if (go_to_start(plan, driver)) {
    // A start that is dear to come back to, by a long replay or by a reset, gets a long stretch.
    float allowed = std::max(plan.effort, static_cast<float>(driver.steps() - before) / 2);
    if (plan.from == kNoState && !states_.holds(start_)) {
      allowed = kLongest;
      overhead = tour_.glance();
    }
    // So does a game of many actions, whose states tend to be slow to restore.
    if (has_many_actions(driver)) allowed = std::max(allowed, 3 * kStretch);
    effort = std::max(effort, play_stretch(plan, allowed, driver));
    if (has_many_actions(driver)) retrace(driver);
  }
  if (plan.pursuit == Pursuit::kReseed) tour_.charge(effort);
  schedule_.charge(turn, static_cast<double>(driver.steps() - before) + overhead, effort);
  pursuit_.reset();
}

ArchiveAgent::Plan ArchiveAgent::make_plan(Pursuit pursuit, Driver& driver) {
  if (archive_.empty()) {
    tour_.move_on(driver, random_);
    return {.effort = kStretch};
  }
  switch (pursuit) {
    case Pursuit::kAdvance:
      return advance();
    case Pursuit::kVisit:
      return visit();
    case Pursuit::kWiden:
      return widen();
    case Pursuit::kEndure:
      return endure();
    case Pursuit::kClimb:
      return climb();
    case Pursuit::kReseed:
      return reseed(driver);
    case Pursuit::kSweep:
    case Pursuit::kCombine:
      break;
  }
  const StateId from = pursuit == Pursuit::kSweep ? archive_.pick_unswept(random_)
                                                  : combinations_.pick(driver, random_);
  if (from != kNoState) return {pursuit, from, {Style::kThorough}, kProbe, true};
  return schedule_.broad() ? reseed(driver) : widen();
}

ArchiveAgent::Plan ArchiveAgent::advance() {
  constexpr float kGreed = 2;
  constexpr float kFarAway = 64;
  Plan plan{Pursuit::kAdvance, archive_.pick(kGreed, random_), {}, kStretch, random_.chance(0.3F)};
  if (situation_.profiles().has_places() && random_.chance(0.3F)) {
    Place goal = states_[plan.from].place;
    for (float& coordinate : goal) coordinate += kFarAway * (random_.fraction() - 0.5F);
    plan.style.goal = goal;
  }
  return plan;
}

ArchiveAgent::Plan ArchiveAgent::visit() {
  constexpr float kGreed = 4;
  const StateId sight =
      situation_.profiles().has_places() ? archive_.pick_sight(random_) : kNoState;
  if (sight == kNoState) return advance();
  const KeptState& goal = states_[sight];
  const StateId from = archive_.pick(kGreed, random_, &goal);
  const float way = std::min(distance(states_[from].place, goal.place), 2 * kStretch);
  return {Pursuit::kVisit, from, {.goal = goal.place}, kStretch + way};
}

ArchiveAgent::Plan ArchiveAgent::widen() {
  constexpr std::array kStyles{Style::kRoam, Style::kRoam, Style::kThorough, Style::kBlind};
  const StateId from = archive_.pick(schedule_.broad() ? 0 : 0.5F, random_);
  return {Pursuit::kWiden, from, {random_.one_of(kStyles)}, kStretch, true};
}

ArchiveAgent::Plan ArchiveAgent::endure() {
  constexpr std::array kStyles{Style::kRepeat, Style::kRepeat, Style::kRepeat, Style::kRoam,
                               Style::kBlind};
  const StateId from = archive_.pick(random_.chance(0.5F) ? 0 : 1, random_);
  return {
      Pursuit::kEndure, from, {random_.one_of(kStyles)}, random_.chance(0.2F) ? kLongest : kLong};
}

// What broke a record once may well do so again.
ArchiveAgent::Plan ArchiveAgent::climb() {
  const auto [from, lap] = archive_.pick_record(random_);
  if (from == kNoState) return widen();
  if (lap > 0 && static_cast<float>(lap) <= kStretch && random_.chance(0.5F)) {
    return {Pursuit::kClimb, from, {Style::kRepeat, lap}, 2 * kStretch};
  }
  return {Pursuit::kClimb, from, {}, kStretch};
}

ArchiveAgent::Plan ArchiveAgent::reseed(Driver& driver) {
  const StateId from = tour_.pick(random_);
  if (from == kNoState) tour_.move_on(driver, random_);
  const Style style = tour_.thorough() ? Style::kThorough : Style::kRoam;
  return {Pursuit::kReseed, from, {style}, kStretch, true};
}

bool ArchiveAgent::go_to_start(const Plan& plan, Driver& driver) {
  start_ = plan.from == kNoState ? Route(tour_.seed()) : states_[plan.from].route;
  deeds_.clear();
  deeds_to_find_ = steps_to_find_ = 0;
  const bool arrived = driver.go_to(start_) && driver.alive();
  if (KeptState* state = start_state(plan)) {
    ++state->picks;
    if (!arrived && !driver.exhausted()) state->give_up();
  }
  const Vocabulary& vocabulary = driver.vocabulary();
  if (!arrived || vocabulary.listed_actions == 0) return false;

  situation_.update(driver);
  if (!choice_ || choice_->actions() != vocabulary.listed_actions) {
    choice_.emplace(vocabulary, situation_, random_.roll());
  }
  choice_->begin(driver, plan.style);
  return true;
}

// Null if there is none, or if it has lost its cells since the stretch began.
KeptState* ArchiveAgent::start_state(const Plan& plan) {
  if (plan.from == kNoState || states_[plan.from].route.key != start_.key) return nullptr;
  return &states_[plan.from];
}

float ArchiveAgent::play_stretch(const Plan& plan, float allowed, Driver& driver) {
  const Style style = plan.style.style;
  const bool many = has_many_actions(driver);
  const bool may_quit = allowed <= kStretch;
  const float idle_effort =
      style == Style::kRepeat || !driver.now().all_legal
          ? 1
          : std::clamp(kStretch / static_cast<float>(choice_->actions()), kLeastEffortOfStep, 1.0F);

  float effort = 0;
  float futile = 0;
  for (bool sweeping = plan.sweep; effort < allowed && driver.can_step();) {
    std::optional<ActionId> action;
    if (KeptState* state = sweeping ? start_state(plan) : nullptr; state && !state->swept()) {
      action = choice_->in_order(driver, state->tried++);
    }
    if (!action && style != Style::kRepeat) action = favourite(driver);
    if (!action) action = choice_->choose(driver);
    if (!action) break;
    driver.step(*action);
    situation_.update(driver);
    choice_->learn(driver);

    if (situation_.changed()) deeds_.push_back(*action);
    effort += situation_.changed() ? 1 : idle_effort;
    futile = situation_.effects().empty() ? futile + idle_effort : 0;
    if (may_quit && style == Style::kRoam && futile > kMostFutileEffort) break;
    if (may_quit && style == Style::kThorough && choice_->all_tried(driver)) break;
    // With many actions, a step that changed no fact has to pass for one that changed nothing.
    sweeping = sweeping && many && style == Style::kThorough && !situation_.changed();
  }
  // Worth does not show that a state is stuck or about to die. Short stretches from it do.
  KeptState* state = start_state(plan);
  if (state != nullptr && style == Style::kRoam && effort < allowed / 2) state->picks += 2;
  return effort;
}

// Where actions are few, each is tried everywhere as it is.
std::optional<ActionId> ArchiveAgent::favourite(const Driver& driver) {
  if (hints_.empty() || !has_many_actions(driver) || !random_.chance(kFavouriteShare)) {
    return std::nullopt;
  }
  const ActionId action = random_.one_of(hints_);
  return driver.risky(action) ? std::nullopt : std::optional(action);
}

// Plays the way to this stretch's last find again without the steps that changed nothing. If it
// still works, the shorter route takes over its cells.
void ArchiveAgent::retrace(Driver& driver) {
  const std::size_t count = std::min(deeds_to_find_, deeds_.size());
  const bool mostly_idle = steps_to_find_ > 4 * count + static_cast<std::size_t>(kStretch);
  if (!mostly_idle || driver.exhausted() || !driver.go_to(start_)) return;
  for (std::size_t i = 0; i < count && driver.can_step(); ++i) {
    if (!driver.now().allows(deeds_[i]) || driver.risky(deeds_[i])) return;
    driver.step(deeds_[i]);
  }
}

}  // namespace playprobe
