#include "playprobe/agents/archive/action_choice.h"

#include <algorithm>
#include <array>
#include <string>

namespace playprobe {
namespace {

constexpr int kRefusals = 16;
constexpr std::size_t kMostTopics = 256;

// How good a step was, as the model learns it.
constexpr float kLoss = 0.05F;
constexpr float kEffect = 0.2F;
constexpr float kGain = 1;
constexpr float kLeastPromise = 0.003F;
constexpr int kStall = 6;

}  // namespace

ActionChoice::ActionChoice(const Vocabulary& vocabulary, const Situation& situation,
                           std::uint64_t seed)
    : situation_(situation),
      random_(seed),
      many_(vocabulary.listed_actions > kFewActions),
      words_(vocabulary, random_),
      model_(words_, vocabulary.listed_actions),
      move_model_(vocabulary.listed_actions),
      is_proven_(vocabulary.listed_actions),
      aftermath_(vocabulary.listed_actions, 1) {}

std::size_t ActionChoice::legal_count(const Driver& driver) const {
  return driver.now().all_legal ? actions() : driver.now().legal.size();
}

void ActionChoice::begin(const Driver& driver, const PlayStyle& style) {
  style_ = style.style;
  place_ = situation_.profiles().place(driver.now().facts.all());
  goal_ = style.goal;
  suspect_.reset();
  tastes_ = random_.roll();
  start_ = driver.route().actions.size();
  period_ = random_.chance(0.7F) ? 1 : 2 + random_.below(2);
  if (style.period > 0 && style.period <= start_) {
    period_ = style.period;
    start_ -= period_;
  }
  model_.arrive(driver, situation_);
  if (many_) note_words(driver);
}

std::optional<ActionId> ActionChoice::choose(const Driver& driver) {
  for (int refused = 0; refused < kRefusals; ++refused) {
    const ActionId action = refused < kRefusals / 2 ? propose(driver) : any(driver);
    if (action >= actions() || !driver.now().allows(action) || driver.risky(action)) {
      continue;
    }
    // The same action may crash in a second way where it crashed before, so it is not ruled out.
    if (!crashes_.risky(action, driver.now().facts, driver.route().key)) return action;
  }
  return std::nullopt;
}

std::optional<ActionId> ActionChoice::in_order(const Driver& driver, std::uint32_t place) const {
  const Outcome& now = driver.now();
  const ActionId action = now.all_legal ? words_.shortest_first()[place % legal_count(driver)]
                                        : now.legal[place % now.legal.size()];
  if (action >= actions() || driver.risky(action)) return std::nullopt;
  return action;
}

ActionId ActionChoice::propose(const Driver& driver) {
  const std::vector<ActionId>& played = driver.route().actions;
  switch (style_) {
    case Style::kBlind:
      return any(driver);
    case Style::kRepeat:
      if (played.size() >= start_ + period_) return played[played.size() - period_];
      return random_.chance(0.5F) ? any(driver) : promising(driver);
    case Style::kThorough:
      if (!many_ || random_.chance(0.5F)) {
        if (const auto action = untried(driver, here(driver))) return *action;
      }
      return promising(driver);
    case Style::kRoam:
      break;
  }
  return roam(driver);
}

ActionId ActionChoice::roam(const Driver& driver) {
  if (!many_ && random_.chance(0.8F)) {
    if (const auto action = opportunity(driver)) return *action;
  }
  if (goal_) return promising(driver);
  // Some actions show nothing until they have been played a few times.
  const float again = situation_.effects().empty() ? 0.1F : 0.4F;
  if (driver.stepped() && !many_ && random_.chance(again)) return driver.route().actions.back();
  if (random_.chance(0.2F)) {
    const auto action = untried(driver, mix(situation_.context(), 0));
    if (action && random_.chance(aftermath_[*action])) return *action;
  }
  return promising(driver);
}

std::optional<ActionId> ActionChoice::untried(const Driver& driver, Hash where) {
  std::uint32_t& tried = tried_[where];
  const std::size_t count = legal_count(driver);
  if (tried >= count) return std::nullopt;
  // Few places get through the whole order, so each starts at a point of its own.
  const std::size_t shortest = many_ && driver.now().all_legal ? words_.shortest() : count;
  const std::size_t turn = tried++ + (where >> 40U);
  const std::size_t place =
      tried <= shortest ? turn % shortest : shortest + turn % (count - shortest);
  return in_order(driver, static_cast<std::uint32_t>(place));
}

// Seeds differ in what facts do not show, but not enough to go through many actions again.
Hash ActionChoice::here(const Driver& driver) const {
  return mix(situation_.state(), many_ ? 0 : driver.route().seed);
}

bool ActionChoice::all_tried(const Driver& driver) {
  return tried_[here(driver)] >= legal_count(driver);
}

// An action that is likely to gain something.
std::optional<ActionId> ActionChoice::opportunity(const Driver& driver) const {
  std::optional<ActionId> best;
  float highest = 2 * kEffect;
  for (ActionId action = 0; action < actions(); ++action) {
    const float promise = model_.promise(action) * aftermath_[action];
    if (promise > highest && is_proven_[action] && driver.now().allows(action)) {
      best = action;
      highest = promise;
    }
  }
  return best;
}

// Draws actions in proportion to their promise.
ActionId ActionChoice::promising(const Driver& driver) {
  if (many_ && driver.now().all_legal) return promising_phrase(driver);
  constexpr std::size_t kMostCandidates = 32;
  const Outcome& now = driver.now();
  const std::size_t count = legal_count(driver);
  const std::size_t candidates = std::min(count, kMostCandidates);
  std::array<ActionId, kMostCandidates> drawn{};
  std::array<float, kMostCandidates> sums{};
  float total = 0;
  for (std::size_t i = 0; i < candidates; ++i) {
    const auto place = static_cast<ActionId>(count == candidates ? i : random_.below(count));
    drawn[i] = now.all_legal ? place : now.legal[place];
    if (drawn[i] < actions()) {
      total += (model_.promise(drawn[i]) * taste(drawn[i]) + kLeastPromise) * aftermath_[drawn[i]];
    }
    sums[i] = total;
  }
  const float point = random_.fraction() * total;
  return drawn[std::lower_bound(sums.begin(), sums.begin() + candidates - 1, point) - sums.begin()];
}

// The best of a few actions that have worked before, or that use a word which matters here.
ActionId ActionChoice::promising_phrase(const Driver& driver) {
  constexpr int kCandidates = 4;
  const auto best_of = [](auto draw, auto promise) {
    auto best = draw();
    for (int i = 1; i < kCandidates; ++i) {
      const auto other = draw();
      if (promise(other) > promise(best)) best = other;
    }
    return best;
  };
  const auto of_action = [&](ActionId action) { return model_.promise(action); };
  const auto of_word = [&](WordId word) { return model_.promise_of_word(word); };

  const float source = random_.fraction();
  if (source < 0.25F && !proven_.empty()) {
    return best_of([&] { return random_.one_of(proven_); }, of_action);
  }
  if (source < 0.4F) {
    return best_of([&] { return words_.shortest_first()[random_.below(words_.shortest())]; },
                   of_action);
  }
  if (source > 0.9F) return any(driver);
  const WordId word = source < 0.7F && !topics_.empty()
                          ? random_.one_of(topics_)
                          : best_of([&] { return random_.below(words_.size()); }, of_word);
  const auto draw = [&] { return random_.one_of(words_.actions_with(word)); };
  return random_.chance(0.5F) ? draw() : best_of(draw, of_action);
}

ActionId ActionChoice::any(const Driver& driver) {
  const Outcome& now = driver.now();
  return now.all_legal ? random_.below(legal_count(driver)) : random_.one_of(now.legal);
}

// Each stretch likes some actions more than others. Even odds would cancel out: left with right,
// taking with dropping.
float ActionChoice::taste(ActionId action) const {
  if (goal_) {
    const float bearing = move_model_.bearing(action, place_, *goal_);
    if (bearing != 0) return bearing > 0 ? 1 + 6.0F * bearing : 0.3F;
  }
  const bool liked = ((tastes_ >> (action % 64)) & 1U) != 0;
  return liked ? 1 : 0.22F;
}

void ActionChoice::learn(const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  if (driver.crash()) crashes_.died(action, *driver.crash(), driver.now().facts);

  if (!many_ && style_ == Style::kRoam) judge_aftermath(action);
  if (situation_.changed() && situation_.profiles().has_places()) {
    const Place place = situation_.profiles().place(driver.now().facts.all());
    if (!situation_.effects().empty()) move_model_.learn(action, place_, place);
    place_ = place;
    if (goal_ && distance(place_, *goal_) < 0.5F) goal_.reset();
  }
  float result = 0;
  if (!situation_.effects().empty() && driver.alive()) {
    result = situation_.gain() < 0 ? kLoss : kEffect;
    if (situation_.gain() > 0 || situation_.surprising()) result = kGain;
    if (!is_proven_[action]) proven_.push_back(action);
    is_proven_[action] = true;
  }
  model_.learn(driver, situation_, result);
  if (many_ && situation_.changed()) note_words(driver);
}

// Some actions work but leave the player unable to act for a while.
void ActionChoice::judge_aftermath(ActionId action) {
  const bool worked = !situation_.effects().empty();
  if (!worked && ++stalled_ != kStall) return;
  if (suspect_) aftermath_[*suspect_] += 0.1F * ((worked ? 1 : 0.02F) - aftermath_[*suspect_]);
  suspect_ = worked ? std::optional(action) : std::nullopt;
  stalled_ = 0;
}

// A restored state has no text, so the names and values of its facts are read as well.
void ActionChoice::note_words(const Driver& driver) {
  const Outcome& now = driver.now();
  topics_.clear();
  words_.mentioned_in(now.text, topics_);
  for (const Fact& fact : now.facts.all()) {
    if (topics_.size() >= kMostTopics) break;
    words_.mentioned_in(driver.vocabulary().facts[fact.id], topics_);
    if (fact.value.is_text()) {
      words_.mentioned_in(std::get<std::string>(now.facts.literal(fact.id)), topics_);
    }
  }
}

}  // namespace playprobe
