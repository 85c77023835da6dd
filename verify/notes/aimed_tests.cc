#include "playprobe/verify/notes/aimed_tests.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/verify/notes/relevance.h"

namespace playprobe {
namespace {

constexpr std::size_t kDeedsPerNote = 8;
constexpr std::size_t kTasksPerNote = 1;
constexpr std::size_t kLongestTest = 100;
constexpr std::uint32_t kHops = 2;

Keys elements_of(const Note& note, const Knowledge& knowledge) {
  const Glossary& words = knowledge.words();
  Keys keys;
  for (const Claim& claim : note.claims) {
    const Relevance about(claim, knowledge);
    if (!about.testable()) continue;
    keys += about.subject();
    for (const std::string& key : about.names()) {
      if (!words.is_verb(key) || about.object().contains(key)) keys.insert(key);
    }
  }
  for (const std::string& hint : note.hints) keys += words.read(hint);
  return keys;
}

// The rules that show best what each action on the elements does, and a way to each element that no
// such action gives. The closest come first.
std::vector<const Rule*> deeds_on(const Keys& elements, const Knowledge& knowledge) {
  const auto among = [&](Keys keys) {
    std::erase_if(keys, [&](const std::string& key) { return !elements.contains(key); });
    return keys;
  };
  const auto given_by = [&](const Rule& rule) {
    return rule.effect.amount() < 0 ? Keys()
                                    : among(knowledge.keys_of(rule.effect.fact, rule.effect.value));
  };
  std::vector<std::tuple<bool, bool, std::size_t, const Rule*>> ranked;
  for (const Rule& rule : knowledge.mined(kNew).rules) {
    if (!is_purpose(rule, knowledge.restless(kNew)) || rule.chance() < kReliableChance) continue;
    const bool named = !among(knowledge.words().shown_by(rule.action)).empty();
    const bool gives = !given_by(rule).empty();
    if (gives || (named && !knowledge.restless(kNew).contains(rule.effect.fact))) {
      ranked.emplace_back(!named, rule.effect.amount() < 0, rule.witness().actions.size(), &rule);
    }
  }
  std::ranges::sort(ranked);
  std::vector<const Rule*> rules;
  std::set<std::string> actions;
  Keys given;
  for (const auto& [unnamed, spends, steps, rule] : ranked) {
    if (rules.size() == kDeedsPerNote || (unnamed && all_in(given_by(*rule), given))) continue;
    if (!actions.insert(rule->action).second) continue;
    rules.push_back(rule);
    given += given_by(*rule);
  }
  return rules;
}

const Rule* shortest_way(const std::string& task, const MinedRules& mined) {
  const Rule* best = nullptr;
  for (const Rule& rule : mined.rules) {
    if (rule.effect.fact != task || rule.effect.amount() <= 0) continue;
    if (best == nullptr || simpler(rule.witness(), best->witness())) best = &rule;
  }
  return best;
}

}  // namespace

std::vector<NoteTests> aim_tests(const std::vector<Note>& notes, Prover& prover) {
  if (notes.empty()) return {};
  const Knowledge& knowledge = prover.knowledge();
  Graph graph(":memory:");
  graph.add("new", triples_of(knowledge.mined(kNew)));
  std::vector<NoteTests> all;
  std::set<const Rule*> tested;
  for (const Note& note : notes) {
    NoteTests& reach = all.emplace_back();
    const Keys elements = elements_of(note, knowledge);
    for (const std::string& key : elements)
      reach.elements.push_back(knowledge.words().spelling(key));

    std::vector<const Rule*> rules = deeds_on(elements, knowledge);
    const std::size_t deeds = rules.size();
    for (const Hit& hit : graph.impact(reach.elements, kHops, std::nullopt)) {
      if (hit.node.kind != "task" || rules.size() == deeds + kTasksPerNote) continue;
      if (const Rule* rule = shortest_way(hit.node.name, knowledge.mined(kNew)))
        rules.push_back(rule);
    }
    for (std::size_t i = 0; i < rules.size(); ++i) {
      const Rule& rule = *rules[i];
      if (!tested.insert(&rule).second || (prover.out_of_time() && i > 0)) continue;
      const auto episode = prover.shorten(kNew, rule, rule.amounts.front());
      // A test is for reading. Only a note's first may be one that would not shrink.
      if (!episode || (episode->length() > kLongestTest && !reach.tests.empty())) continue;
      reach.tests.push_back(
          {i < deeds ? fmt::format("Check that `{}` works: {}", rule.action, to_string(rule.effect))
                     : fmt::format("Check that {} can still be finished", rule.effect.fact),
           proof_of(*episode, {rule.effect.fact})});
    }
  }
  return all;
}

}  // namespace playprobe
