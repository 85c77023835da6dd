#include "playprobe/agents/archive/action_choice.h"

#include <algorithm>

namespace playprobe {
namespace {

constexpr int kRefusals = 16;
// The same action may crash in a second way where it crashed before, so it is not ruled out.
constexpr float kRetryCrash = 1.0F / 32;
constexpr std::size_t kMostTopics = 256;

std::size_t legal_count(const Driver& driver) {
  return driver.now().all_legal ? driver.vocabulary().listed_actions : driver.now().legal.size();
}

}  // namespace

ActionChoice::ActionChoice(const Vocabulary& vocabulary, const Situation& situation,
                           std::uint64_t seed)
    : situation_(situation),
      dice_(seed),
      many_(vocabulary.listed_actions > ActionModel::kFewActions),
      words_(vocabulary, dice_),
      model_(words_, vocabulary.listed_actions),
      is_proven_(vocabulary.listed_actions) {}

void ActionChoice::begin(const Driver& driver, Style style) {
  style_ = style;
  tastes_ = dice_.roll();
  start_ = driver.route().actions.size();
  period_ = dice_.chance(0.6F) ? 1 : 2 + dice_.below(2);
  // Half the repeats go on with the actions that led here.
  if (style == Style::kRepeat && start_ >= period_ && dice_.chance(0.5F)) start_ -= period_;
  last_deed_ = driver.route().actions.empty() ? 0 : driver.route().actions.back();
  model_.arrive(driver, situation_);
  if (many_) note_words(driver);
}

std::optional<ActionId> ActionChoice::choose(const Driver& driver) {
  for (int refused = 0; refused < kRefusals; ++refused) {
    const ActionId action = refused < kRefusals / 2 ? propose(driver) : any(driver);
    if (action >= is_proven_.size() || !driver.now().allows(action) || driver.risky(action)) {
      continue;
    }
    if (!crashes_.risky(action, driver.now().facts) || dice_.chance(kRetryCrash)) return action;
  }
  return std::nullopt;
}

std::optional<ActionId> ActionChoice::in_order(const Driver& driver, std::uint32_t place) const {
  const Outcome& now = driver.now();
  const ActionId action = now.all_legal ? words_.shortest_first()[place % legal_count(driver)]
                                        : now.legal[place % now.legal.size()];
  if (action >= is_proven_.size() || driver.risky(action)) return std::nullopt;
  return action;
}

ActionId ActionChoice::propose(const Driver& driver) {
  const std::vector<ActionId>& played = driver.route().actions;
  switch (style_) {
    case Style::kBlind:
      return any(driver);
    case Style::kRepeat:
      if (played.size() >= start_ + period_) return played[played.size() - period_];
      return dice_.chance(0.5F) ? any(driver) : promising(driver);
    case Style::kThorough:
      if (!many_ || dice_.chance(0.5F)) {
        // Seeds differ in what facts do not show, but not enough to try many actions again.
        const Hash where = mix(situation_.state(), many_ ? 0 : driver.route().seed);
        if (const auto action = untried(driver, where)) return *action;
      }
      return promising(driver);
    case Style::kRoam:
      break;
  }
  const bool worked = !situation_.effects().empty();
  if (driver.stepped() && !many_ && dice_.chance(worked ? 0.3F : 0.1F)) return played.back();
  if (dice_.chance(0.2F)) {
    const Hash where = mix(situation_.context(), many_ || 0 == 0 ? 0 : last_deed_);
    if (const auto action = untried(driver, where)) return *action;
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

// Draws actions in proportion to their promise.
ActionId ActionChoice::promising(const Driver& driver) {
  if (many_ && driver.now().all_legal) return promising_phrase(driver);
  constexpr std::size_t kMostCandidates = 32;
  const Outcome& now = driver.now();
  const std::size_t count = legal_count(driver);
  const std::size_t candidates = std::min(count, kMostCandidates);
  std::array<ActionId, kMostCandidates> actions{};
  std::array<float, kMostCandidates> sums{};
  float total = 0;
  for (std::size_t i = 0; i < candidates; ++i) {
    const auto place = static_cast<ActionId>(count == candidates ? i : dice_.below(count));
    actions[i] = now.all_legal ? place : now.legal[place];
    if (actions[i] < is_proven_.size()) {
      total += model_.promise(actions[i]) * taste(actions[i]) + 0.01F;
    }
    sums[i] = total;
  }
  const float point = dice_.fraction() * total;
  return actions[std::lower_bound(sums.begin(), sums.begin() + candidates - 1, point) -
                 sums.begin()];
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

  const float source = dice_.fraction();
  if (source < 0.25F && !proven_.empty()) {
    return best_of([&] { return dice_.one_of(proven_); }, of_action);
  }
  if (source < 0.4F) {
    return best_of([&] { return words_.shortest_first()[dice_.below(words_.shortest())]; },
                   of_action);
  }
  if (source > 0.9F) return any(driver);
  const WordId word = source < 0.7F && !topics_.empty()
                          ? dice_.one_of(topics_)
                          : best_of([&] { return dice_.below(words_.size()); }, of_word);
  const auto draw = [&] { return dice_.one_of(words_.actions_with(word)); };
  return dice_.chance(0.5F) ? draw() : best_of(draw, of_action);
}

ActionId ActionChoice::any(const Driver& driver) {
  const Outcome& now = driver.now();
  return now.all_legal ? dice_.below(legal_count(driver)) : dice_.one_of(now.legal);
}

// Each stretch likes some actions more than others. Even odds would cancel out: left with right,
// taking with dropping.
float ActionChoice::taste(ActionId action) const {
  const bool liked = ((tastes_ >> (action % 64)) & 1U) != 0;
  return liked ? 1 : 0.3F;
}

void ActionChoice::learn(const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  if (driver.crash()) crashes_.learn(action, driver.crash()->signature, driver.now().facts);

  float result = 0;
  if (!situation_.effects().empty() && driver.alive()) {
    result = situation_.gain() < 0 ? 0.1F : 0.3F;
    if (situation_.gain() > 0 || situation_.surprising()) result = 1;
    if (!is_proven_[action]) proven_.push_back(action);
    is_proven_[action] = true;
    last_deed_ = action;
  }
  model_.learn(driver, situation_, result);
  if (many_ && situation_.changed()) note_words(driver);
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
