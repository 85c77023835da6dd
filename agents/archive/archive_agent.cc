#include "playprobe/agents/archive/archive_agent.h"

#include <algorithm>
#include <bit>

namespace playprobe {
namespace {

// Lengths and effort are in steps that change something. One that changes nothing counts for less
// the more actions there are to get through.
constexpr float kStretch = 20;
constexpr float kProbe = 4;
constexpr float kLongest = 512;
constexpr float kIdleStepsPerStretch = 400;

}  // namespace

void ArchiveAgent::observe(Driver& driver) {
  situation_.update(driver);
  if (!driver.alive() || (!driver.stepped() && states_.holds(driver.route()))) return;
  states_.revalue(situation_.profiles());

  const auto cells = cells_.find(driver, situation_);
  if (archive_.offer(cells, driver, situation_) > 0) {
    if (pursuit_ != kReseed) idle_ = 0;
    if (situation_.changed()) deeds_to_find_ = deeds_.size() + 1;
  }
  if (pursuit_ == kReseed && driver.route().seed == seed_) {
    seed_archive_.offer(cells, driver, situation_);
    if (seeds_ % 2 == 0) {
      const Cell whole{mix(situation_.state(), 0), CellKind::kState};
      seed_archive_.offer({&whole, 1}, driver, situation_);
    }
  } else if (combining_) {
    combinations_.offer(driver, situation_, dice_);
  }
}

void ArchiveAgent::play(Driver& driver) {
  if (driver.exhausted()) return;
  combining_ |= stale();
  combinations_.prune(driver);
  pursuit_ = next_pursuit();

  const std::uint64_t before = driver.steps();
  const float effort = play_stretch(plan(pursuit_, driver), driver);
  idle_ += effort;
  if (pursuit_ == kReseed) seed_effort_left_ -= effort;
  // Going somewhere is never free, even if it took no steps.
  due_[pursuit_] += static_cast<double>(driver.steps() - before + 2) / share(pursuit_);
  pursuit_ = kAdvance;
}

ArchiveAgent::Pursuit ArchiveAgent::next_pursuit() const {
  return static_cast<Pursuit>(std::min_element(due_.begin(), due_.end()) - due_.begin());
}

float ArchiveAgent::share(Pursuit pursuit) const {
  const std::array<float, kPursuits> kFinding{66, 12, 12, 4, 3, 3};
  constexpr std::array<float, kPursuits> kStale{12, 6, 12, 10, 20, 40};
  return (stale() ? kStale : kFinding)[pursuit];
}

// A game whose routes are long has long waits between discoveries.
bool ArchiveAgent::stale() const { return idle_ > 200 + 8 * states_.mean_length(); }

ArchiveAgent::Plan ArchiveAgent::plan(Pursuit pursuit, Driver& driver) {
  if (archive_.empty()) {
    change_seed(driver);
    return {.length = kStretch};
  }
  if (pursuit == kReseed && (seed_effort_left_ > 0 || stale())) return plan_on_new_seed(driver);
  if (pursuit == kEndure) {
    const Style style = dice_.one_of(
        std::array{Style::kRepeat, Style::kRepeat, Style::kRepeat, Style::kRoam, Style::kBlind});
    const float length = dice_.chance(0.2F) ? kLongest : kLongest / 8;
    return {archive_.pick(dice_.chance(0.5F) ? 0 : 1, dice_), style, length};
  }
  if (pursuit == kSweep || pursuit == kCombine) {
    const StateId from =
        pursuit == kSweep ? archive_.pick_unswept(dice_) : combinations_.pick(dice_);
    if (from != kNoState) return {from, Style::kThorough, kProbe, true};
  }
  if (pursuit == kAdvance) return {archive_.pick(3, dice_), Style::kRoam, kStretch, 0 > 0};
  const Style style = dice_.one_of(std::array{Style::kRoam, Style::kThorough, Style::kBlind});
  return {archive_.pick(0, dice_), style, kStretch, true};
}

ArchiveAgent::Plan ArchiveAgent::plan_on_new_seed(Driver& driver) {
  if (seed_effort_left_ > 0) {
    const StateId unswept = seed_archive_.pick_unswept(dice_);
    if (unswept != kNoState) {
      if (seeds_ % 2 == 0) return {unswept, Style::kThorough, kStretch, true};
      return {seed_archive_.pick(3, dice_), Style::kRoam, kStretch, true};
    }
  }
  change_seed(driver);
  // Most seeds get a glance, half as many twice that, and so on.
  const int doublings = std::min(std::countr_zero((seeds_ + 1) / 2), 6);
  seed_effort_left_ = (kStretch + 16 * states_.mean_length()) * (1 << doublings);
  return {.style = Style::kThorough, .length = kStretch};
}

// Seeds are drawn, so that workers differ, from a range that grows, so that they are easy to read.
void ArchiveAgent::change_seed(Driver& driver) {
  constexpr std::uint32_t kMostSeeds = 1U << 24U;
  seed_archive_.clear(driver);
  seed_effort_left_ = 0;
  ++seeds_;
  seed_ = dice_.below(16 + 8 * std::min(seeds_, kMostSeeds));
}

float ArchiveAgent::play_stretch(const Plan& plan, Driver& driver) {
  start_ = plan.from == kNoState ? Route(seed_.value_or(0)) : states_[plan.from].route;
  if (plan.from != kNoState) ++states_[plan.from].picks;
  const auto still_held = [&] {
    return plan.from != kNoState && states_[plan.from].route.key == start_.key;
  };

  deeds_.clear();
  const std::uint64_t before = driver.steps();
  if (!driver.go_to(start_) || !driver.alive()) {
    if (still_held() && !driver.exhausted()) {  // The way there is closed: stop asking for it.
      KeptState& lost = states_[plan.from];
      lost.tried = lost.actions;
      lost.worth = -1;
      lost.assets.clear();
    }
    return 1;
  }
  situation_.update(driver);
  const std::uint32_t actions = driver.vocabulary().listed_actions;
  if (actions == 0) return 1;
  if (!choice_) choice_.emplace(driver.vocabulary(), situation_, dice_.roll());
  choice_->begin(driver, plan.style);

  // A start that is dear to reach, by a long replay or by a reset, gets a long stretch.
  float length = std::max(plan.length, static_cast<float>(driver.steps() - before) / 2);
  if (plan.from == kNoState && !states_.holds(start_)) length = kLongest;
  const bool many = actions > ActionModel::kFewActions && driver.now().all_legal;
  const float idle_cost = plan.style == Style::kRepeat || !driver.now().all_legal
                              ? 1
                              : std::clamp(kStretch / static_cast<float>(actions),
                                           kStretch / kIdleStepsPerStretch, 1.0F);
  if (many) length = std::max(length, kStretch);

  deeds_to_find_ = 0;
  float effort = 0;
  for (bool sweeping = plan.sweep; effort < length && driver.can_step();) {
    std::optional<ActionId> action;
    if (sweeping && still_held() && !states_[plan.from].swept()) {
      action = choice_->in_order(driver, states_[plan.from].tried++);
    }
    if (!action) action = choice_->choose(driver);
    if (!action) break;
    driver.step(*action);
    situation_.update(driver);
    choice_->learn(driver);
    if (situation_.changed()) deeds_.push_back(*action);
    effort += situation_.changed() ? 1 : idle_cost;
    // With many actions, a step that changed no fact has to pass for one that changed nothing.
    sweeping = sweeping && many && !situation_.changed() && plan.style == Style::kThorough;
  }
  if (many && deeds_to_find_ > 0) retrace(start_, driver);
  return std::max(effort, 1.0F);
}

// Plays the way to this stretch's last find again without the steps that changed nothing. The
// shorter route takes over its cells.
void ArchiveAgent::retrace(const Route& start, Driver& driver) {
  const std::size_t count = std::min(deeds_to_find_, deeds_.size());
  if (driver.exhausted() || !driver.go_to(start)) return;
  for (std::size_t i = 0; i < count && driver.can_step(); ++i) {
    if (!driver.now().allows(deeds_[i]) || driver.risky(deeds_[i])) return;
    driver.step(deeds_[i]);
  }
}

}  // namespace playprobe
