#include "playprobe/kg/graph/triples.h"

#include <algorithm>
#include <tuple>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

// A fact that is still unless acted on seldom moves by coincidence, so less will do.
constexpr double kChanceOfPurpose = 0.4;

constexpr std::size_t kMaxEvents = 400;
// Fewer facts under one prefix are the properties of a thing. So many are a list of things.
constexpr std::ptrdiff_t kListed = 3;

std::string spoken(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(
      text, [](char c) { return c == '_' || c == '.'; }, ' ');
  return text;
}

bool names_a_scene(const std::string& fact) {
  static const std::set<std::string> kScenes = {"realm", "scene",  "room",  "level",  "location",
                                                "zone",  "area",   "map",   "stage",  "world",
                                                "place", "screen", "floor", "chapter"};
  const std::vector<std::string> words = words_of(fact);
  return !words.empty() && kScenes.contains(words.back());
}

bool names_a_control(const std::string& action) {
  static const std::set<std::string> kControls = {"click", "press", "tap", "select", "choose"};
  const std::vector<std::string> words = words_of(action);
  return !words.empty() && kControls.contains(words.front());
}

class Triples {
 public:
  explicit Triples(const MinedRules& mined) : mined_(mined) {
    glossary_.add(mined);
    for (const Rule& rule : mined.rules) {
      if (is_purpose(rule, mined_.restless)) add_rule(rule);
    }
    add_events();
  }

  std::vector<Edge> take() {
    std::vector<Edge> edges;
    edges.reserve(edges_.size());
    for (auto& [key, edge] : edges_) edges.push_back(std::move(edge));
    return edges;
  }

 private:
  void add(const Node& head, const std::string& relation, const Node& tail, const char* type) {
    if (head.name.empty() || tail.name.empty()) return;
    if (head.kind == tail.kind && head.name == tail.name) return;
    Edge& edge = edges_[{head.kind + head.name, relation, tail.kind + tail.name}];
    if (edge.source.empty() || count_ > edge.count) {
      edge = {head, relation, tail, type, "seen", "mined", evidence_, count_, {}};
    }
  }

  Node node_of(const std::string& fact, const Literal& value) {
    if (mined_.tasks.contains(fact)) return {fact, "task"};
    if (const auto* text = std::get_if<std::string>(&value)) return {spoken(*text)};
    const auto [place, added] = things_.try_emplace(fact);
    if (added) place->second = thing_of(fact, mined_);
    return {place->second};
  }

  // What the action must have, be it to work or to be legal. Each comes with whether it is used up.
  std::vector<std::pair<Node, bool>> inputs_of(const Rule& rule) {
    std::vector<Condition> needs = rule.needs;
    for (const Rule& other : mined_.rules_of(rule.action)) {
      if (other.effect.fact.empty())
        needs.insert(needs.end(), other.needs.begin(), other.needs.end());
    }
    std::vector<std::pair<Node, bool>> inputs;
    for (const Condition& need : needs) {
      if (need.test == Test::kAtMost || need.test == Test::kIsNot) continue;
      const auto spends = [&](const Change& change) {
        return change.fact == need.fact && (change.is_text() || change.amount() < 0);
      };
      inputs.emplace_back(node_of(need.fact, need.value),
                          spends(rule.effect) || std::ranges::any_of(rule.with, spends));
    }
    return inputs;
  }

  void add_rule(const Rule& rule) {
    evidence_ = to_string(rule);
    count_ = rule.hits;
    const Node action{rule.action, "action"};
    const Node result = node_of(rule.effect.fact, rule.effect.value);
    for (const std::string& function : rule.functions)
      add(result, "runs", {function, "function"}, "code");
    if (rule.effect.amount() < 0) return add(result, "spent_by", action, "action_element");

    const bool task = result.kind == "task";
    add(action, task ? "completes" : "gives", result, task ? "task_dependency" : "action_element");
    for (const auto& [input, spent] : inputs_of(rule)) {
      if (!spent) add(input, "needed_by", action, "action_element");
      if (task) {
        add(result, "depends_on", input, "task_dependency");
      } else if (!spent) {
        add(input, "enables", result, "interaction");
      } else if (rule.effect.is_text() && names_a_scene(rule.effect.fact)) {
        add(input, "leads_to", result, "scene");
      } else {
        add(input, "becomes", result, "causal");
      }
    }
    for (const Change& change : rule.with) {
      if (task && change.amount() > 0 && !mined_.restless.contains(change.fact)) {
        add(result, "depends_on", node_of(change.fact, change.value), "task_dependency");
      }
    }
  }

  // The lines of the log, without their numbers, the shortest first.
  void add_events() {
    std::vector<const std::string*> lines;
    for (const auto& [line, witness] : mined_.lines) lines.push_back(&line);
    std::ranges::stable_sort(lines, {}, &std::string::size);
    lines.resize(std::min(lines.size(), kMaxEvents));
    count_ = 1;
    for (const std::string* line : lines) {
      const std::string& action = mined_.lines.at(*line).actions.back();
      const Node event{wording_of(*line).form, "event"};
      evidence_ = "`" + action + "` printed: " + *line;
      add({action, "action"}, "triggers", event,
          names_a_control(action) || names_a_control(first_verb(*line)) ? "ui_action" : "causal");
      for (const std::string& key : glossary_.names_among(glossary_.read(*line))) {
        if (!glossary_.is_verb(key))
          add(event, "involves", {glossary_.spelling(key)}, "event_element");
      }
    }
  }

  // "click" for "Clicked the door".
  static std::string first_verb(const std::string& line) {
    const std::vector<std::string> words = words_of(line);
    return words.empty() ? "" : key_of(words.front());
  }

  const MinedRules& mined_;
  Glossary glossary_;
  std::map<std::string, std::string> things_;  // By fact.
  std::map<std::tuple<std::string, std::string, std::string>, Edge> edges_;
  std::string evidence_;  // For the edges being added, as is the count.
  std::uint64_t count_ = 0;
};

}  // namespace

bool is_purpose(const Rule& rule, const std::set<std::string>& restless) {
  const std::string& fact = rule.effect.fact;
  if (fact.empty() || fact == "reward" || fact == "done" || fact == "truncated") return false;
  return rule.chance() >= (restless.contains(fact) ? kLikelyChance : kChanceOfPurpose);
}

std::string thing_of(const std::string& fact, const MinedRules& mined) {
  const std::size_t dot = fact.rfind('.');
  if (dot == std::string::npos || words_of(fact.substr(dot)).empty()) return spoken(fact);
  const std::string prefix = fact.substr(0, dot + 1);
  const bool listed = std::distance(mined.facts.lower_bound(prefix),
                                    mined.facts.lower_bound(fact.substr(0, dot) + '/')) >= kListed;
  // `near.table` is the only one of its kind, but `inventory.table` shows that it names a thing.
  const auto named_elsewhere = [&](const auto& entry) {
    return entry.first != fact && entry.first.ends_with(fact.substr(dot));
  };
  const auto acted_on = [&](const auto& entry) {
    return entry.first.ends_with(fact.substr(dot + 1));
  };
  const bool owner = std::ranges::any_of(mined.facts, [&](const auto& entry) {
    return entry.first.ends_with('.' + fact.substr(0, dot));
  });
  const bool thing = !owner && (listed || std::ranges::any_of(mined.facts, named_elsewhere) ||
                                std::ranges::any_of(mined.actions, acted_on));
  return spoken(thing ? fact.substr(dot + 1) : fact);
}

std::vector<Edge> triples_of(const MinedRules& mined) { return Triples(mined).take(); }

std::vector<Edge> triples_of(const Claim& claim, const Glossary& glossary) {
  const auto node = [&](const std::string& phrase) {
    const std::string key = key_of(phrase);
    return Node{glossary.knows(key) ? glossary.spelling(key) : phrase};
  };
  if (claim.subject.empty() || claim.object.empty()) return {};
  Edge edge{node(claim.subject), "enables", node(claim.object), "interaction",
            "claimed",           "notes",   claim.text};
  if (claim.kind == Claim::Kind::kNumber && claim.measure == Claim::Measure::kCost) {
    std::swap(edge.head, edge.tail);
    edge.relation = "becomes";
    edge.type = "causal";
  } else if (claim.kind == Claim::Kind::kNoLonger) {
    edge.status = "denied";
  } else if (claim.kind != Claim::Kind::kCanNow) {
    return {};
  }
  return {edge};
}

}  // namespace playprobe
