#include "playprobe/agents/planning/goals.h"

#include <algorithm>
#include <cmath>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kMaxActionsWeighed = 4000;
constexpr std::size_t kMaxGuesses = 8;
constexpr float kReliable = 0.4F;
constexpr float kUnaimed = 0.02F;  // The weight of what the update is not about, in an aimed draw.
constexpr float kChangedCode = 1;
// A rule from an earlier run is dropped once this run has played its action so often.
constexpr std::uint64_t kTriesToOutgrow = 300;

constexpr std::size_t kMostFavouriteFacts = 4;
constexpr std::size_t kMostFavouriteActions = 16;

// The places of the highest score, if that is above zero and at most `most` have it.
std::vector<std::uint32_t> highest(const std::vector<float>& scores, std::size_t most) {
  const float best = scores.empty() ? 0 : std::ranges::max(scores);
  std::vector<std::uint32_t> places;
  for (std::uint32_t i = 0; i < scores.size() && best > 0; ++i) {
    if (scores[i] == best) places.push_back(i);
  }
  if (places.size() > most) places.clear();
  return places;
}

float weight_of(float focus, bool aimed) { return aimed ? kUnaimed + focus * focus : 1; }

}  // namespace

Goals::Goals(const Aims& aims, const Experience& experience, const Naming& naming, Random& random)
    : aims_(aims), experience_(experience), naming_(naming), random_(random) {}

std::size_t Goals::draw(std::size_t count, auto weight) {
  std::size_t chosen = 0;
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double own = weight(i);
    total += own;
    if (random_.fraction() * total < own) chosen = i;
  }
  return chosen;
}

void Goals::read_names() {
  const std::uint32_t actions = std::min(naming_.vocabulary.listed_actions, kMaxActionsWeighed);
  const std::size_t spellings = experience_.spellings().size();
  if (actions_.size() == actions && fact_keys_.size() == naming_.facts.size() &&
      spellings <= spellings_ * 5 / 4) {
    return;
  }
  spellings_ = spellings;
  for (ActionId id = actions_.size(); id < actions; ++id) {
    glossary_.add_action(actions_[actions_.intern(naming_.action(id))]);
  }
  for (std::size_t id = fact_keys_.size(); id < naming_.facts.size(); ++id) {
    glossary_.add_fact(facts_[facts_.intern(naming_.facts[id])]);
  }
  for (const auto& [bits, text] : experience_.spellings()) glossary_.add_value(text);

  focus_.clear();
  effect_focus_.clear();
  mentions_.clear();
  for (const auto& [text, weight] : aims_.focus) {
    for (const std::string& key : mentions_.emplace_back(glossary_.read(text))) {
      // A verb alone would aim at a whole family of actions.
      focus_[key] = std::max(focus_[key], glossary_.is_verb(key) ? weight / 3 : weight);
    }
  }
  deeds_.resize(actions);
  for (ActionId id = 0; id < actions; ++id)
    deeds_[id].keys = glossary_.shown_by(naming_.action(id));
  fact_keys_.clear();
  for (const std::string& fact : naming_.facts) fact_keys_.push_back(glossary_.shown_by(fact));
}

float Goals::focus_of(const Keys& keys) const {
  float total = 0;
  for (const std::string& key : keys) {
    if (const auto found = focus_.find(key); found != focus_.end()) total += found->second;
  }
  return std::min(total, 1.5F);
}

float Goals::focus_of(const Effect& effect) {
  const auto [place, added] = effect_focus_.try_emplace(effect.key());
  if (!added) return place->second;
  Keys keys = fact_keys_[effect.fact];
  const auto text = experience_.spellings().find(effect.value.bits);
  if (text != experience_.spellings().end()) keys += glossary_.shown_by(text->second);
  return place->second = focus_of(keys);
}

bool Goals::runs_changed_code(const Sample& sample) const {
  return std::ranges::any_of(sample.functions, [&](FunctionId id) {
    return aims_.changed_functions.contains(naming_.vocabulary.code.functions()[id].name);
  });
}

std::optional<Operator> Goals::operator_of(const Rule& rule) const {
  const auto action = actions_.find(rule.action);
  const auto fact = rule.effect.fact.empty() ? kReward : facts_.find(rule.effect.fact);
  if (!action || !fact) return std::nullopt;
  const double amount = rule.effect.amount();
  Operator step{*action,
                rule.effect.is_text()
                    ? Effect{*fact, Effect::Way::kTo, rule_value(rule.effect.value)}
                    : Effect{*fact, amount > 0 ? Effect::Way::kUp : Effect::Way::kDown, {}},
                std::abs(amount),
                {},
                static_cast<float>(rule.chance())};
  for (const Condition& need : rule.needs) {
    const auto id = facts_.find(need.fact);
    if (!id) return std::nullopt;
    step.needs.push_back({*id, need.test, rule_value(need.value)});
  }
  return step;
}

void Goals::add(const Operator& step, const std::vector<std::vector<Need>>& legality,
                std::vector<Operator>& operators) {
  constexpr std::size_t kMaxWays = 3;
  constexpr float kHopeless = 0.04F;
  if (step.effect.fact <= kTruncated || step.action >= deeds_.size() || step.chance < kHopeless)
    return;
  for (std::size_t way = 0; way < std::clamp<std::size_t>(legality.size(), 1, kMaxWays); ++way) {
    Operator& added = operators.emplace_back(step);
    for (const Need& need : way < legality.size() ? legality[way] : std::vector<Need>()) {
      const auto alike = [&](const Need& own) {
        return own.fact == need.fact && own.test == need.test;
      };
      if (std::ranges::none_of(step.needs, alike)) added.needs.push_back(need);
    }
    if (step.chance < kReliable) continue;
    ActionStats& deeds = deeds_[step.action];
    deeds.reliable.push_back(added);
    deeds.focus = std::max(deeds.focus, focus_of(step.effect) * 0.8F);
    if (step.effect.way == Effect::Way::kUp) stocks_.push_back(step.effect.fact);
  }
}

void Goals::add_known(std::vector<Operator>& operators) {
  std::map<ActionId, std::vector<std::vector<Need>>> legality;
  for (const Rule& rule : aims_.known) {  // Those of legality come first for each action.
    const std::optional<Operator> step = operator_of(rule);
    if (!step || experience_.tries(step->action) >= kTriesToOutgrow) continue;
    if (rule.effect.fact.empty()) legality[step->action].push_back(step->needs);
    add(*step, legality[step->action], operators);
  }
}

Planner Goals::refresh(std::vector<Operator> operators) {
  read_names();
  for (ActionStats& deeds : deeds_) {
    deeds.reliable.clear();
    deeds.focus = focus_of(deeds.keys);
  }
  stocks_.clear();
  examples_.clear();
  for (const auto& [action, record] : experience_.actions()) {
    for (std::size_t i = 0; i < record.effects.size() && action < deeds_.size(); ++i) {
      const EffectRecord& kept = record.effects[i];
      for (const Operator& step : kept.operators) add(step, record.legality, operators);
      if (kept.effect.fact <= kTruncated || kept.effect.way == Effect::Way::kDown) continue;
      if (std::ranges::none_of(kept.operators,
                               [](const auto& o) { return o.chance >= kReliable; })) {
        continue;
      }
      float focus = std::max(focus_of(kept.effect), focus_of(deeds_[action].keys));
      if (runs_changed_code(*kept.shortest.front().second)) {
        focus = std::max(focus, kChangedCode);
        deeds_[action].focus = std::max(deeds_[action].focus, kChangedCode);
      }
      examples_.push_back({action, i, focus});
    }
  }
  add_known(operators);
  std::ranges::sort(stocks_);
  stocks_.erase(std::unique(stocks_.begin(), stocks_.end()), stocks_.end());
  return Planner(std::move(operators));
}

SearchHints Goals::hints() const {
  std::vector<float> facts;
  for (std::size_t id = 0; id < fact_keys_.size(); ++id) {
    // A name with a number is one square of a board, or one place in a list.
    const bool plain = naming_.facts[id].find_first_of("0123456789") == std::string::npos;
    facts.push_back(plain && id > kTruncated ? focus_of(fact_keys_[id]) : 0);
  }
  std::vector<float> actions;
  actions.reserve(deeds_.size());
  for (const ActionStats& deeds : deeds_) actions.push_back(focus_of(deeds.keys));
  return {highest(facts, kMostFavouriteFacts), highest(actions, kMostFavouriteActions)};
}

double Goals::interest(ActionId action) const {
  const float focus = action < deeds_.size() ? deeds_[action].focus : 0;
  return (0.2 + focus) / std::sqrt(1.0 + static_cast<double>(experience_.tries(action)));
}

bool Goals::is_experiment(ActionId action, const Facts& facts) const {
  constexpr std::uint64_t kSeldom = 12;
  if (experience_.tries(action) < kSeldom) return true;
  if (action >= deeds_.size()) return false;
  return std::ranges::any_of(deeds_[action].reliable, [&](const Operator& step) {
    const auto unmet = [&](const Need& need) { return !need.met(facts); };
    return step.chance == 1 && std::ranges::count_if(step.needs, unmet) == 1 &&
           std::ranges::find_if(step.needs, unmet)->doubtful;
  });
}

Goal Goals::deed(bool aimed) {
  if (deeds_.empty()) return {};
  return deed(static_cast<ActionId>(draw(deeds_.size(), [&](std::size_t i) {
    const auto done = static_cast<double>(experience_.tries(static_cast<ActionId>(i)));
    return weight_of(deeds_[i].focus, aimed) / std::pow(8 + done + 4 * deeds_[i].chosen, 0.4);
  })));
}

Goal Goals::deed(ActionId action) {
  ActionStats& deeds = deeds_[action];
  ++deeds.chosen;
  if (deeds.reliable.empty()) return {guess(action), action, true};
  const std::size_t way = draw(deeds.reliable.size(), [&](std::size_t i) {
    const Operator& step = deeds.reliable[i];
    return step.chance * (step.effect.way == Effect::Way::kDown ? 0.3 : 1) *
           (1 + focus_of(step.effect));
  });
  return {deeds.reliable[way].needs, action};
}

// An action that has never worked may need what it names, and what actions like it need.
std::vector<Need> Goals::guess(ActionId action) {
  std::vector<Need> needs;
  if (const auto record = experience_.actions().find(action);
      record != experience_.actions().end() && !record->second.legality.empty()) {
    needs = random_.one_of(record->second.legality);
  }
  const auto words_in = [](const std::string& name) {
    Keys keys;
    for (const std::string& word : words_of(name)) keys.insert(key_of(word));
    return keys;
  };
  const Keys own = words_in(naming_.action(action));
  const auto shared = [&](const Keys& keys) {
    return static_cast<double>(
        std::ranges::count_if(keys, [&](auto& key) { return own.contains(key); }));
  };
  for (std::uint32_t left = stocks_.empty() ? 0 : 1 + random_.below(2); left > 0; --left) {
    const FactId fact = stocks_[draw(stocks_.size(), [&](std::size_t i) {
      const Keys words = words_in(naming_.facts[stocks_[i]]);
      const double share =
          shared(words) / static_cast<double>(std::max<std::size_t>(words.size(), 1));
      return 0.002 + std::pow(share, 3) + focus_of(fact_keys_[stocks_[i]]) / 50;
    })];
    needs.push_back({fact, Test::kAtLeast, Value::integer(1)});
  }
  // A note that brings a thing often says what it takes.
  Keys mentioned;
  for (const Keys& keys : mentions_) {
    const auto names_it = [&](const std::string& key) {
      return deeds_[action].keys.contains(key) && !glossary_.is_verb(key);
    };
    if (std::ranges::any_of(keys, names_it)) mentioned += keys;
  }
  for (const FactId fact : stocks_) {
    const Keys words = words_in(naming_.facts[fact]);
    const bool akin = overlap(fact_keys_[fact], mentioned) || shared(words) > 0;
    if (akin && needs.size() < kMaxGuesses && random_.chance(0.5F)) {
      needs.push_back({fact, Test::kAtLeast, Value::integer(1)});
    }
  }
  constexpr std::size_t kMaxKin = 400;
  const ActionStats& kin = deeds_[draw(std::min(deeds_.size(), kMaxKin), [&](std::size_t i) {
    if (deeds_[i].reliable.empty()) return 0.0;
    return std::pow(shared(words_in(naming_.action(static_cast<ActionId>(i)))), 4) + 1e-3;
  })];
  for (const Need& need :
       kin.reliable.empty() ? std::vector<Need>() : random_.one_of(kin.reliable).needs) {
    if (random_.chance(0.7F)) needs.push_back(need);
  }
  return needs;
}

Goal Goals::venture(std::span<const ActionId> actions) {
  if (actions.empty()) return {};
  const ActionId action = actions[draw(actions.size(), [&](std::size_t i) {
    return std::pow(4 + static_cast<double>(experience_.tries(actions[i])), -1.5);
  })];
  return action < deeds_.size() ? deed(action) : Goal{{}, action};
}

Goal Goals::stock(const Facts& facts, const std::function<double(FactId)>& appeal) {
  if (stocks_.empty()) return {};
  const FactId fact = stocks_[draw(stocks_.size(), [&](std::size_t i) {
    return (facts[stocks_[i]] ? 0.1 : 1) * appeal(stocks_[i]);
  })];
  const Value now = facts[fact];
  return {{{fact, Test::kAtLeast, Value::real(now.is_text() ? 1 : now.number() + 1)}}};
}

std::vector<Need> Goals::holdings(const Facts& facts) const {
  std::vector<Need> needs;
  for (const FactId fact : stocks_) {
    if (facts[fact] && !facts[fact].is_text()) needs.push_back({fact, Test::kAtLeast, facts[fact]});
  }
  return needs;
}

std::vector<Need> Goals::remedy(std::string_view text, ActionId action, const Facts& facts) {
  if (action >= deeds_.size()) return {};
  const Keys said = glossary_.read(text);
  std::vector<Need> needs;
  for (const FactId fact : stocks_) {
    const auto parts = split_at(naming_.facts[fact], "./:[]");
    const std::string thing = parts.empty() ? "" : key_of(parts.back());
    if (!said.contains(thing) || deeds_[action].keys.contains(thing) || facts[fact].is_text())
      continue;
    needs.push_back({fact, Test::kAtLeast, Value::real(facts[fact].number() + 1)});
  }
  // Several facts may count one thing, such as those carried and those placed.
  if (needs.size() > 1) needs = {random_.one_of(needs)};
  return needs;
}

const Sample* Goals::example(bool aimed) {
  if (examples_.empty()) return nullptr;
  const auto record_of = [&](const Example& example) -> const EffectRecord& {
    return experience_.actions().at(example.action).effects[example.effect];
  };
  const EffectRecord& kept = record_of(examples_[draw(examples_.size(), [&](std::size_t i) {
    return weight_of(examples_[i].focus, aimed) /
           std::sqrt(4 + static_cast<double>(record_of(examples_[i]).count));
  })]);
  if (random_.chance(0.6F)) return random_.one_of(kept.shortest).second.get();
  const auto& some = kept.some.kept();
  return std::next(some.begin(), random_.below(some.size()))->second.get();
}

}  // namespace playprobe
