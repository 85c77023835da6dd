// Keeps, out of any amount of play, the few steps from which rules can be mined: a fair sample for
// each action, some of each effect, and those that the rules so far got wrong.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/kg/rules/mined_rules.h"
#include "playprobe/kg/rules/operator.h"

namespace playprobe {

struct Sample {
  Route route;  // It ends with the action.
  Facts before;
  std::vector<FactChange> changes;    // The reward's is from zero.
  std::vector<FunctionId> functions;  // Rising.
  bool all_legal = true;              // Before the step, as is `legal`.
  std::vector<ActionId> legal;
};
using SharedSample = std::shared_ptr<const Sample>;

// Of all that it is offered, keeps those whose routes have the lowest keys. So a route that is
// played again counts once, and the order of play does not matter.
class Reservoir {
 public:
  explicit Reservoir(std::size_t size) : size_(size) {}

  bool wants(Hash key) const {
    return (kept_.size() < size_ || key < kept_.rbegin()->first) && !kept_.contains(key);
  }
  void add(const SharedSample& sample) {
    kept_.emplace(sample->route.key, sample);
    if (kept_.size() > size_) kept_.erase(std::prev(kept_.end()));
  }
  const std::map<Hash, SharedSample>& kept() const { return kept_; }

 private:
  std::size_t size_;
  std::map<Hash, SharedSample> kept_;
};

// The steps on which one action had one effect.
struct EffectRecord {
  Effect effect;
  std::uint64_t count = 0;
  Reservoir some{6};
  std::vector<std::pair<double, SharedSample>> shortest;  // For each amount.
  std::vector<SharedSample> surprises;
  std::vector<Operator> operators;  // As last mined.
};

struct ActionRecord {
  std::uint64_t tries = 0;
  Reservoir fair{128};
  std::vector<EffectRecord> effects;
  std::unordered_map<Hash, std::size_t> places;  // In `effects`, by key.
  // Printed on the steps on which it did nothing.
  std::unordered_set<Hash> words;
  // The earliest such steps. They lack most, and long play leaves few of them in a fair sample.
  std::vector<SharedSample> first_refusals;
  std::vector<SharedSample> legality_surprises;
  std::vector<std::vector<Need>> legality;  // As last mined: any one of these will do.

  std::uint64_t news = 0;  // Effects and surprises since the last mining.
  std::uint64_t tries_when_mined = 0;
  std::uint32_t minings = 0;
};

class Experience {
 public:
  // One step, which is the last of `route`. Its ids are those of `code`'s vocabulary.
  void add(const Route& route, const Outcome& before, const Outcome& after,
           std::span<const FactChange> changes, const CodeMap& code);

  std::map<ActionId, ActionRecord>& actions() { return actions_; }
  const std::map<ActionId, ActionRecord>& actions() const { return actions_; }
  const Reservoir& anywhere() const { return anywhere_; }
  // Those of a trace's functions that few steps run, the rarest first.
  std::vector<FunctionId> seldom_run(const Trace& trace, const CodeMap& code) const;
  std::uint64_t tries(ActionId action) const { return action < tries_.size() ? tries_[action] : 0; }
  const std::vector<Range>& ranges() const { return ranges_; }
  const std::unordered_map<std::int64_t, std::string>& spellings() const { return spellings_; }
  const std::unordered_map<Hash, std::pair<std::string, Route>>& lines() const { return lines_; }

 private:
  class Offer;

  void note_effects(ActionRecord& record, Offer& offer);
  void note_surprises(ActionRecord& record, Offer& offer, const Facts& before);
  void note_legality(Offer& offer, const Outcome& before);
  void note_lines(const Route& route, std::string_view text);
  void spell(const Facts& facts);

  std::map<ActionId, ActionRecord> actions_;
  std::vector<std::uint64_t> tries_;
  Reservoir anywhere_{256};
  std::vector<Range> ranges_;
  std::unordered_map<std::int64_t, std::string> spellings_;
  std::unordered_map<Hash, std::pair<std::string, Route>> lines_;
  std::vector<FactChange> changes_;
  std::uint64_t steps_ = 0;
  std::shared_ptr<std::size_t> bytes_ = std::make_shared<std::size_t>();  // Of living samples.
};

// With its sign. That of a text is 0.
double amount_of(const FactChange& change);

}  // namespace playprobe
