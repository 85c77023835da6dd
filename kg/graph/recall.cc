#include "playprobe/kg/graph/recall.h"

#include <algorithm>
#include <tuple>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

constexpr double kChanceWorthRecalling = 0.2;  // Rarer side effects are mostly coincidence.

constexpr std::size_t kMaxOpenings = 150;
// A reset may be slow, so the openings use few seeds.
constexpr std::size_t kMaxSeeds = 4;

Glossary glossary_of(const MinedRules& mined) {
  Glossary glossary;
  glossary.add(mined);
  return glossary;
}

// Another rule has the same effect about as surely, from fewer of the same needs.
bool is_special_case(const Rule& rule, const MinedRules& mined) {
  const auto is_shared = [&](const Condition& need) {
    return std::ranges::find(rule.needs, need.fact, &Condition::fact) != rule.needs.end();
  };
  return std::ranges::any_of(mined.rules_of(rule.action), [&](const Rule& own) {
    return own.effect.like(rule.effect) && own.effect.value == rule.effect.value &&
           own.chance() >= kLikelyChance && own.needs.size() < rule.needs.size() &&
           std::ranges::all_of(own.needs, is_shared);
  });
}

// If the action is legal in one way only, the rule needs that too.
void add_legality(Rule& rule, const MinedRules& mined) {
  const auto rules = mined.rules_of(rule.action);
  const auto of_legality = [](const Rule& own) { return own.effect.fact.empty(); };
  if (std::ranges::count_if(rules, of_legality) != 1) return;
  for (const Condition& need : std::ranges::find_if(rules, of_legality)->needs) {
    if (std::ranges::find(rule.needs, need.fact, &Condition::fact) == rule.needs.end()) {
      rule.needs.push_back(need);
    }
  }
}

}  // namespace

std::vector<Rule> purposes(const MinedRules& mined) {
  std::vector<Rule> rules;
  std::ranges::copy_if(mined.rules, std::back_inserter(rules), [&](const Rule& rule) {
    return is_purpose(rule, mined.restless) && !is_special_case(rule, mined);
  });
  for (Rule& rule : rules) add_legality(rule, mined);
  return rules;
}

std::vector<Rule> ways_to(const MinedRules& mined, const std::string& name) {
  const std::string key = key_of(name);
  std::vector<Rule> rules = purposes(mined);
  std::erase_if(rules, [&](const Rule& rule) {
    const auto& [fact, value] = rule.effect;
    if (rule.effect.is_text()) return key_of(std::get<std::string>(value)) != key;
    // `wear.axe` is about the axe, but no way to get one.
    const bool worn = std::ranges::any_of(rule.needs, [&, &own = fact](const Condition& need) {
      return need.test == Test::kAtLeast && key_of(thing_of(need.fact, mined)) == key &&
             key_of(own) != key;
    });
    return rule.effect.amount() < 0 || worn ||
           (key_of(fact) != key && key_of(thing_of(fact, mined)) != key);
  });
  std::ranges::stable_sort(rules, simpler, &Rule::witness);
  return rules;
}

std::vector<std::string> elements_in(const MinedRules& mined,
                                     const std::vector<std::string>& texts) {
  const Glossary glossary = glossary_of(mined);
  Keys keys;
  for (const std::string& text : texts) keys += glossary.names_among(glossary.read(text));
  std::vector<std::string> names;
  for (const std::string& key : keys) names.push_back(glossary.spelling(key));
  return names;
}

std::vector<Edge> claimed_edges(const MinedRules& mined, const std::vector<Note>& notes) {
  const Glossary glossary = glossary_of(mined);
  std::vector<Edge> edges;
  for (const Note& note : notes) {
    for (const Claim& claim : note.claims) {
      std::ranges::move(triples_of(claim, glossary), std::back_inserter(edges));
    }
  }
  return edges;
}

void recall(Aims& aims, const MinedRules& mined) {
  const Glossary glossary = glossary_of(mined);
  std::map<std::string, float> focus;
  for (const auto& [text, weight] : aims.focus) {
    for (const std::string& key : glossary.read(text)) focus[key] = std::max(focus[key], weight);
  }
  std::vector<std::tuple<float, std::size_t, const Script*>> ranked;
  for (const Rule& rule : mined.rules) {
    const bool purpose = is_purpose(rule, mined.restless);
    if (purpose || rule.effect.fact.empty() || rule.chance() >= kChanceWorthRecalling) {
      Rule& known = aims.known.emplace_back(Rule{rule.action, rule.effect, rule.needs});
      for (Condition& need : known.needs) need.refusals.clear();
      known.hits = rule.hits;
      known.tries = rule.tries;
    }
    if (!purpose || rule.effect.amount() < 0) continue;
    float weight = 0;
    for (const std::string& key : glossary.shown_by(rule.action + '.' + to_string(rule.effect))) {
      weight += focus[key];
    }
    const auto changed = [&](const std::string& name) {
      return aims.changed_functions.contains(name);
    };
    if (std::ranges::any_of(rule.functions, changed)) weight += 1;
    ranked.emplace_back(-weight, rule.witness().actions.size(), &rule.witness());
  }
  // Ties must not be broken by address, which differs from run to run.
  std::ranges::stable_sort(
      ranked, {}, [](const auto& each) { return std::pair(std::get<0>(each), std::get<1>(each)); });
  std::set<Script> opened;
  std::set<Seed> seeds;
  for (const auto& [weight, steps, script] : ranked) {
    if (opened.size() == kMaxOpenings) break;
    Script opening = *script;
    if (seeds.size() < kMaxSeeds) seeds.insert(opening.seed);
    if (!seeds.contains(opening.seed)) opening.seed = *seeds.begin();
    if (opened.insert(opening).second) aims.openings.push_back(std::move(opening));
  }
}

}  // namespace playprobe
