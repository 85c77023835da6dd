#include "playprobe/verify/witness.h"

#include <algorithm>
#include <utility>

#include "playprobe/verify/oracles.h"

namespace playprobe {

class Witness::Watched final : public Game {
 public:
  Watched(Witness& witness, std::unique_ptr<Game> game, const Vocabulary& vocabulary)
      : witness_(witness), game_(std::move(game)), vocabulary_(vocabulary) {}

  void reset(Seed seed, Outcome& outcome) override {
    seed_ = seed;
    actions_.clear();
    broken_.clear();
    judge(outcome, [&] { game_->reset(seed, outcome); });
  }
  void step(ActionId action, Outcome& outcome) override {
    actions_.push_back(action);
    judge(outcome, [&] { game_->step(action, outcome); });
  }
  std::optional<std::string> snapshot() override { return std::nullopt; }
  void restore(std::string_view /*snapshot*/, Outcome& /*outcome*/) override {
    throw Error("a game in training has no snapshots");
  }
  void watch(const Watching& watching) override { game_->watch(watching); }

 private:
  void judge(const Outcome& outcome, const auto& play) {
    try {
      play();
    } catch (const GameCrash& crash) {
      note(crash.fault());
      throw;
    }
    for (const std::string& invariant : outcome.broken) {
      if (std::find(broken_.begin(), broken_.end(), invariant) != broken_.end()) continue;
      note(invariant_fault(invariant));
    }
    broken_ = outcome.broken;
  }

  void note(const Fault& fault) {
    const std::scoped_lock lock(witness_.mutex_);
    witness_.suspects_.add({.kind = Symptom::Kind::kFault, .fault = fault, .apart = true},
                           actions_.size(), [&] {
                             Script script{seed_, {}};
                             for (const ActionId action : actions_) {
                               script.actions.push_back(vocabulary_.actions[action]);
                             }
                             return script;
                           });
  }

  Witness& witness_;
  std::unique_ptr<Game> game_;
  const Vocabulary& vocabulary_;
  Seed seed_ = 0;
  std::vector<ActionId> actions_;
  std::vector<std::string> broken_;
};

std::unique_ptr<Game> Witness::watch(std::unique_ptr<Game> game, const Vocabulary& vocabulary) {
  return std::make_unique<Watched>(*this, std::move(game), vocabulary);
}

std::vector<Suspect> Witness::take_news() {
  const std::scoped_lock lock(mutex_);
  return suspects_.take_news();
}

}  // namespace playprobe
