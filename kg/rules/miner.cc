#include "playprobe/kg/rules/miner.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "playprobe/kg/rules/background.h"
#include "playprobe/kg/rules/induction.h"
#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kEnoughFair = 12;
constexpr std::size_t kRefusalsKept = 4;
constexpr std::size_t kMaxFunctions = 12;

bool shorter(const Sample* a, const Sample* b) {
  return std::pair(a->route.actions.size(), a->route.key) <
         std::pair(b->route.actions.size(), b->route.key);
}

Script script_of(const Route& route, const Naming& naming) {
  Script script{route.seed, {}};
  for (const ActionId action : route.actions) script.actions.push_back(naming.action(action));
  return script;
}

Prior prior_of(const Need& need, bool likely) {
  return likely ? Prior::kLikely : need.test == Test::kAtMost ? Prior::kAbsurd : Prior::kUnlikely;
}

Hash lineage_of(const Route& route) {
  Hash lineage = route.seed;
  for (std::size_t i = 0; i < route.actions.size() / 2; ++i) {
    lineage = mix(lineage, route.actions[i]);
  }
  return lineage;
}

// What each fact is about: `stone_axe` for both `inventory.stone_axe` and `wear.stone_axe`.
struct Topics {
  explicit Topics(const Naming& naming) {
    for (const std::string& fact : naming.facts) {
      const std::string_view last = std::string_view(fact).substr(fact.rfind('.') + 1);
      hashes.push_back(hash_text(words_of(last).empty() ? fact : last));
      keys.push_back(key_of(last));
    }
  }

  std::vector<Hash> hashes;
  std::vector<std::string> keys;
};

// One action's samples as the rows of a table.
class Mining {
 public:
  Mining(const Experience& experience, const Naming& naming, const Background& background,
         const Topics& topics, ActionId action, ActionRecord& record,
         std::span<const SharedSample> more = {})
      : experience_(experience),
        naming_(naming),
        background_(background),
        topics_(topics),
        action_(action),
        record_(record) {
    const std::vector<std::string> words = words_of(naming.action(action));
    for (std::size_t i = 0; i < words.size(); ++i) {
      words_.insert({key_of(words[i]), key_of(std::span(words).subspan(i))});
    }
    std::map<Hash, SharedSample> samples = record.fair.kept();
    for (const SharedSample& sample : more) samples.emplace(sample->route.key, sample);
    for (const EffectRecord& kept : record.effects) {
      own_.push_back(background.stands_out(kept, record) || named_by_action(kept.effect.fact));
      if (!own_.back()) continue;
      samples.insert(kept.some.kept().begin(), kept.some.kept().end());
      for (const auto& [amount, sample] : kept.shortest) samples.emplace(sample->route.key, sample);
      for (const SharedSample& sample : kept.surprises) samples.emplace(sample->route.key, sample);
    }
    fair_ = Rows(samples.size());
    happened_.assign(record.effects.size(), fair_);
    for (const auto& [key, sample] : samples) {
      if (record.fair.kept().contains(key)) fair_.add(rows_.size());
      for (const FactChange& change : sample->changes) {
        const auto place = record.places.find(Effect::of(change).key());
        if (place != record.places.end()) happened_[place->second].add(rows_.size());
      }
      rows_.push_back(sample.get());
    }
  }

  // Updates the record, and adds the same by names to `rules` unless that is null.
  void run(std::vector<Rule>* rules) {
    mine_legality(rules);
    const std::vector<const Facts*> states = states_of(rows_);
    const std::vector<Hash> lineages = lineages_of(rows_);
    const Induction induction(states, lineages);
    for (std::size_t i = 0; i < record_.effects.size(); ++i) {
      EffectRecord& kept = record_.effects[i];
      kept.operators.clear();
      if (kept.effect.fact <= kTruncated ? rules == nullptr : !own_[i]) continue;
      const std::vector<bool> likely = likely_facts(i);
      const auto expect = [&](const Need& need) {
        // Whoever has a thing has often got all that it takes, but it does not take itself.
        const bool circular = need.fact == kept.effect.fact && need.test == Test::kAtLeast &&
                              kept.effect.way == Effect::Way::kUp;
        return circular ? Prior::kAbsurd : prior_of(need, likely[need.fact]);
      };
      Rows explained(rows_.size());
      for (const Clause& clause : induction.explain(happened_[i], costs(i), expect)) {
        const Rows hits = clause.covered & happened_[i];
        // A way gets no credit for what an earlier one explains.
        Rule rule = count(clause.covered - explained, hits - explained);
        clause.covered.each([&](std::size_t row) { explained.add(row); });
        if (rule.hits == 0) continue;
        const auto amounts = amounts_of(kept.effect, hits);
        kept.operators.push_back({action_, kept.effect, std::abs(amounts.front().size),
                                  clause.needs, static_cast<float>(rule.chance())});
        if (rules != nullptr) rules->push_back(spell_out(std::move(rule), i, clause, amounts));
      }
    }
    record_.news = 0;
    record_.tries_when_mined = record_.tries;
    ++record_.minings;
  }

 private:
  struct Tally {
    double size = 0;
    std::uint32_t count = 0;
    const Sample* shortest = nullptr;
  };

  static std::vector<const Facts*> states_of(const std::vector<const Sample*>& samples) {
    std::vector<const Facts*> states;
    states.reserve(samples.size());
    for (const Sample* sample : samples) states.push_back(&sample->before);
    return states;
  }

  static std::vector<Hash> lineages_of(const std::vector<const Sample*>& samples) {
    std::vector<Hash> lineages;
    lineages.reserve(samples.size());
    for (const Sample* sample : samples) lineages.push_back(lineage_of(sample->route));
    return lineages;
  }

  bool named_by_action(FactId fact) const { return words_.contains(topics_.keys[fact]); }

  // Those that the action names or prints, and those about the things that change with the effect.
  std::vector<bool> likely_facts(std::size_t effect) const {
    std::unordered_set<Hash> topics = record_.words;
    const std::uint32_t count = happened_[effect].count();
    for (std::size_t i = 0; i < record_.effects.size(); ++i) {
      const Effect& other = record_.effects[i].effect;
      const std::uint32_t shared = happened_[i].shared(happened_[effect]);
      const bool rare = !background_.is_restless(other);
      if (i == effect || (shared * 8 >= count && (rare || own_[i]))) {
        topics.insert(topics_.hashes[other.fact]);
      }
    }
    std::vector<bool> likely(naming_.facts.size());
    for (FactId fact = 0; fact < likely.size(); ++fact) {
      likely[fact] = topics.contains(topics_.hashes[fact]) || named_by_action(fact);
    }
    return likely;
  }

  // What is in the background may come along by luck, unless it does so again and again.
  bool comes_with(std::size_t effect, const Rows& hits) const {
    constexpr std::uint32_t kBeyondLuck = 6;
    const std::uint32_t shared = happened_[effect].shared(hits);
    return shared * 10 >= hits.count() * 9 && (own_[effect] || shared >= kBeyondLuck);
  }

  // What is used up must have been there.
  std::vector<Need> costs(std::size_t effect) const {
    std::vector<Need> needs;
    for (std::size_t i = 0; i < record_.effects.size(); ++i) {
      const Effect& other = record_.effects[i].effect;
      if (other.way != Effect::Way::kDown || other.fact <= kTruncated ||
          (i != effect && background_.is_restless(other)) ||
          experience_.ranges()[other.fact].lowest < 0 || !comes_with(i, happened_[effect])) {
        continue;
      }
      // The least that is usual. A rare amount may have had a gain set against it.
      const std::vector<Tally> tallies = amounts_of(other, happened_[effect]);
      double least = std::numeric_limits<double>::infinity();
      for (const Tally& tally : tallies) {
        if (tally.count * 5 >= tallies.front().count) least = std::min(least, -tally.size);
      }
      needs.push_back({other.fact, Test::kAtLeast, Value::real(least)});
    }
    return needs;
  }

  std::vector<Tally> amounts_of(const Effect& effect, const Rows& rows) const {
    std::vector<Tally> tallies;
    rows.each([&](std::size_t row) {
      for (const FactChange& change : rows_[row]->changes) {
        if (change.id != effect.fact || Effect::of(change) != effect) continue;
        const double size = amount_of(change);
        auto tally = std::ranges::find_if(
            tallies, [&](const Tally& t) { return same(Value::real(t.size), Value::real(size)); });
        if (tally == tallies.end()) tally = tallies.insert(tally, {size, 0, rows_[row]});
        ++tally->count;
        tally->shortest = std::min(tally->shortest, rows_[row], shorter);
      }
    });
    std::ranges::stable_sort(tallies, std::greater(), &Tally::count);
    return tallies;
  }

  // The fair samples say how often it works, but one known exception makes a rule unsure.
  Rule count(const Rows& covered, const Rows& hits) const {
    Rule rule{.hits = hits.count(), .tries = covered.count()};
    if (!rule.sure() && covered.shared(fair_) >= kEnoughFair) {
      rule.hits = std::max(hits.shared(fair_), 1U);
      rule.tries = std::max(covered.shared(fair_), rule.hits + 1);
    }
    return rule;
  }

  Literal literal(Value value, bool text) const {
    if (!text) return value.number();
    const auto found = experience_.spellings().find(value.bits);
    return found == experience_.spellings().end() ? std::string() : found->second;
  }

  Change change_of(const Effect& effect, double size) const {
    const bool text = effect.way == Effect::Way::kTo;
    return {naming_.facts[effect.fact], literal(text ? effect.value : Value::real(size), text)};
  }

  std::vector<Condition> conditions_of(const std::vector<Need>& needs) const {
    std::vector<Condition> conditions;
    conditions.reserve(needs.size());
    for (const Need& need : needs) {
      conditions.push_back(
          {naming_.facts[need.fact], need.test, literal(need.value, need.value.is_text()), {}});
    }
    return conditions;
  }

  Rule spell_out(Rule rule, std::size_t effect, const Clause& clause,
                 const std::vector<Tally>& amounts) const {
    const Rows hits = clause.covered & happened_[effect];
    rule.action = naming_.action(action_);
    rule.effect = change_of(record_.effects[effect].effect, amounts.front().size);
    rule.needs = conditions_of(clause.needs);
    rule.amounts.resize(std::min(amounts.size(), Rule::kMaxAmounts));
    for (std::size_t i = 0; i < rule.amounts.size(); ++i) {
      rule.amounts[i] = {amounts[i].size, amounts[i].count,
                         script_of(amounts[i].shortest->route, naming_)};
    }
    for (std::size_t i = 0; i < record_.effects.size(); ++i) {
      const Effect& other = record_.effects[i].effect;
      if (i == effect || other.fact == kReward || !comes_with(i, hits)) continue;
      rule.with.push_back(change_of(other, amounts_of(other, hits).front().size));
    }
    for (std::size_t i = 0; rule.chance() > kReliableChance && i < rule.needs.size(); ++i) {
      clause.near_misses[i].each([&](std::size_t row) {
        auto& refusals = rule.needs[i].refusals;
        if (refusals.size() < kRefusalsKept)
          refusals.push_back(script_of(rows_[row]->route, naming_));
      });
    }
    rule.functions = telling_functions(hits);
    return rule;
  }

  std::vector<std::string> telling_functions(const Rows& hits) const {
    const auto ran = [](const Sample& sample, FunctionId function) {
      return std::ranges::binary_search(sample.functions, function);
    };
    std::map<FunctionId, std::uint32_t> runs;
    hits.each([&](std::size_t row) {
      for (const FunctionId function : rows_[row]->functions) ++runs[function];
    });
    const auto& anywhere = experience_.anywhere().kept();
    std::vector<std::string> names;
    for (const auto& entry : runs) {
      const FunctionId function = entry.first;
      if (entry.second < hits.count()) continue;
      const std::size_t often = std::ranges::count_if(
          anywhere, [&](const auto& kept) { return ran(*kept.second, function); });
      if (often * 2 > anywhere.size() || names.size() == kMaxFunctions) continue;
      names.push_back(naming_.vocabulary.code.functions()[function].name);
    }
    return names;
  }

  void mine_legality(std::vector<Rule>* rules) {
    constexpr std::size_t kOwnRows = 48;
    std::vector<const Sample*> samples(
        rows_.begin(),
        rows_.begin() + static_cast<std::ptrdiff_t>(std::min(rows_.size(), kOwnRows)));
    for (const auto& [key, sample] : experience_.anywhere().kept()) samples.push_back(sample.get());
    for (const SharedSample& sample : record_.legality_surprises) samples.push_back(sample.get());
    Rows legal(samples.size());
    for (std::size_t row = 0; row < samples.size(); ++row) {
      if (samples[row]->all_legal || std::ranges::binary_search(samples[row]->legal, action_)) {
        legal.add(row);
      }
    }
    record_.legality = {{}};
    if (legal.count() == samples.size()) return;
    record_.legality.clear();
    const std::vector<const Facts*> states = states_of(samples);
    const std::vector<Hash> lineages = lineages_of(samples);
    const auto expect = [&](const Need& need) {
      return named_by_action(need.fact) ? Prior::kLikely : Prior::kUnlikely;
    };
    for (const Clause& clause : Induction(states, lineages).explain(legal, {}, expect)) {
      record_.legality.push_back(clause.needs);
      if (rules == nullptr) continue;
      const Script witness = script_of((*std::ranges::min_element(rows_, shorter))->route, naming_);
      rules->push_back({.action = naming_.action(action_),
                        .needs = conditions_of(clause.needs),
                        .amounts = {{0, 1, witness}},
                        .hits = clause.covered.shared(legal),
                        .tries = clause.covered.count()});
    }
  }

  const Experience& experience_;
  const Naming& naming_;
  const Background& background_;
  const Topics& topics_;
  ActionId action_;
  ActionRecord& record_;
  std::set<std::string> words_;
  std::vector<const Sample*> rows_;
  Rows fair_;
  // By effect.
  std::vector<Rows> happened_;
  std::vector<bool> own_;  // Not just in the background.
};

}  // namespace

void remine(Experience& experience, const Naming& naming) {
  const Background background(experience);
  const Topics topics(naming);
  for (auto& [action, record] : experience.actions()) {
    // Each mining of an action waits for more news than the last, so their number stays small.
    const bool due = record.news > record.minings * record.minings / 2 ||
                     record.tries >= 4 * record.tries_when_mined + 1;
    if (!due) continue;
    Mining(experience, naming, background, topics, action, record).run(nullptr);
  }
}

MinedRules mine_rules(Experience& experience, const Naming& naming) {
  const Vocabulary& vocabulary = naming.vocabulary;
  MinedRules mined;
  const Background background(experience);
  const Topics topics(naming);
  for (auto& [action, record] : experience.actions()) {
    // A plan finds out for itself what a rule leaves out, and a stored rule cannot.
    Mining(experience, naming, background, topics, action, record, record.first_refusals)
        .run(&mined.rules);
    for (const EffectRecord& kept : record.effects) {
      const FactId fact = kept.effect.fact;
      if (fact > kTruncated && background.is_restless(kept.effect)) {
        mined.restless.insert(naming.facts[fact]);
      }
    }
  }
  std::ranges::stable_sort(mined.rules, [](const Rule& a, const Rule& b) {
    return std::tie(a.action, a.effect.fact) < std::tie(b.action, b.effect.fact);
  });
  for (ActionId action = 0; action < vocabulary.actions.size(); ++action) {
    mined.actions[naming.action(action)] = experience.tries(action);
  }
  for (FactId fact = 0; fact < naming.facts.size(); ++fact) {
    mined.facts[naming.facts[fact]] =
        fact < experience.ranges().size() ? experience.ranges()[fact] : Range();
  }
  for (const auto& [bits, text] : experience.spellings()) mined.values.insert(text);
  for (const auto& [key, line] : experience.lines()) {
    mined.lines.emplace(line.first, script_of(line.second, naming));
  }
  for (const std::string& task : vocabulary.tasks.all()) {
    const auto fact = vocabulary.facts.find(task);
    mined.tasks.insert(fact && *fact < naming.facts.size() ? naming.facts[*fact] : task);
  }
  for (const Function& function : vocabulary.code.functions())
    mined.functions.insert(function.name);
  return mined;
}

MinedRules mine_rules(std::span<const Episode> episodes) {
  Vocabulary vocabulary;
  Experience experience;
  const auto outcome_of = [&](const Episode& episode, const Step& step) {
    Outcome outcome{.text = step.text, .all_legal = !step.legal};
    for (const Fact& fact : step.facts.all()) {
      outcome.facts.set_literal(vocabulary.facts.intern(episode.fact_names.at(fact.id)),
                                step.facts.literal(fact.id));
    }
    for (const std::string& action : step.legal.value_or(std::vector<std::string>())) {
      outcome.legal.push_back(vocabulary.actions.intern(action));
    }
    std::ranges::sort(outcome.legal);
    for (const CallPathId path : step.trace.calls) {
      const Function& function = episode.functions.at(episode.call_paths.at(path).function);
      outcome.trace.add_call(vocabulary.code.intern_call_path(
          kNoCaller, vocabulary.code.intern_function(function.name, function.file)));
    }
    return outcome;
  };
  std::vector<FactChange> changes;
  for (const Episode& episode : episodes) {
    Route route(episode.seed);
    Outcome before;
    for (std::size_t i = 0; i + (episode.crash ? 1 : 0) < episode.steps.size(); ++i) {
      Outcome after = outcome_of(episode, episode.steps[i]);
      if (i > 0) {
        route.append(vocabulary.actions.intern(episode.steps[i].action), vocabulary.actions);
        after.facts.changes_since(before.facts, changes);
        experience.add(route, before, after, changes, vocabulary.code);
      }
      before = std::move(after);
    }
  }
  return mine_rules(experience,
                    {vocabulary, vocabulary.facts.all(),
                     [&](ActionId id) -> const std::string& { return vocabulary.actions[id]; }});
}

}  // namespace playprobe
