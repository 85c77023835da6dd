// Chooses what planned play should try next: what the update is about, and what has been done
// least. It reads only the rules mined so far, and names.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/kg/graph/claim.h"
#include "playprobe/kg/graph/glossary.h"
#include "playprobe/kg/rules/miner.h"
#include "playprobe/kg/rules/planner.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

// Meet the needs, then play the action, if there is one.
struct Goal {
  std::vector<Need> needs;
  std::optional<ActionId> action;
  bool guessed = false;  // No rule says what the action needs.
};

class Goals {
 public:
  Goals(const Aims& aims, const Experience& experience, const Naming& naming, Random& random);

  // Takes in the latest rules and names, and makes a planner from them and these `operators`.
  Planner refresh(std::vector<Operator> operators);

  // A deed. With `aimed`, one that the update is about, if any is.
  Goal deed(bool aimed);
  Goal deed(ActionId action);
  // One of these actions that has seldom been played.
  Goal venture(std::span<const ActionId> actions);
  // To have some of a thing that these facts lack.
  Goal stock(
      const Facts& facts, const std::function<double(FactId)>& appeal = [](FactId) { return 1.0; });
  // To keep what these facts have, of the things that rules can bring back.
  std::vector<Need> holdings(const Facts& facts) const;
  // More of what a refusal speaks of.
  std::vector<Need> remedy(std::string_view text, ActionId action, const Facts& facts);
  // A step that did something, preferably something that the update is about.
  const Sample* example(bool aimed);

  // Nothing of a kind where many are named alike, since that singles none out.
  SearchHints hints() const;
  double interest(ActionId action) const;
  // Whether the rules would be put to a test by playing it here.
  bool is_experiment(ActionId action, const Facts& facts) const;

 private:
  struct ActionStats {
    std::vector<Operator> reliable;
    Keys keys;
    float focus = 0;
    std::uint32_t chosen = 0;
  };
  struct Example {
    ActionId action = 0;
    std::size_t effect = 0;  // Its place in the action's record.
    float focus = 0;
  };

  void read_names();
  float focus_of(const Keys& keys) const;
  float focus_of(const Effect& effect);
  bool runs_changed_code(const Sample& sample) const;
  std::optional<Operator> operator_of(const Rule& rule) const;
  void add_known(std::vector<Operator>& operators);
  void add(const Operator& step, const std::vector<std::vector<Need>>& legality,
           std::vector<Operator>& operators);
  std::vector<Need> guess(ActionId action);
  std::size_t draw(std::size_t count, auto weight);

  const Aims& aims_;
  const Experience& experience_;
  const Naming& naming_;
  Random& random_;

  Glossary glossary_;
  std::map<std::string, float> focus_;
  std::vector<Keys> mentions_;  // By text in focus.
  Names actions_;
  Names facts_;
  std::size_t spellings_ = 0;
  std::vector<Keys> fact_keys_;
  std::map<Hash, float> effect_focus_;
  std::vector<ActionStats> deeds_;  // By action.
  std::vector<FactId> stocks_;      // The numbers that some rule reliably raises.
  std::vector<Example> examples_;
};

}  // namespace playprobe
