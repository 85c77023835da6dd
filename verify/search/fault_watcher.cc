#include "playprobe/verify/search/fault_watcher.h"

#include <algorithm>
#include <array>
#include <utility>

#include "playprobe/verify/oracles/oracles.h"

namespace playprobe {

class FaultWatcher::Watched final : public Game {
 public:
  Watched(FaultWatcher& fault_watcher, std::unique_ptr<Game> game, const Vocabulary& vocabulary)
      : fault_watcher_(fault_watcher), game_(std::move(game)), vocabulary_(vocabulary) {}

  void reset(Seed seed, Outcome& outcome) override {
    seed_ = seed;
    actions_.clear();
    named_.clear();
    broken_.clear();
    judge(outcome, [&] { game_->reset(seed, outcome); });
  }
  void step(ActionId action, Outcome& outcome) override {
    actions_.push_back(action);
    judge(outcome, [&] { game_->step(action, outcome); });
  }
  void step_by_name(const std::string& action, Outcome& outcome) override {
    named_.push_back(action);
    judge(outcome, [&] { game_->step_by_name(action, outcome); });
  }
  // A snapshot carries the way to it, so that a fault after a restore has a script too.
  std::optional<std::string> snapshot() override {
    auto bytes = game_->snapshot();
    if (!bytes) return bytes;
    const std::array<std::uint32_t, 2> tail{seed_, static_cast<std::uint32_t>(actions_.size())};
    bytes->append(reinterpret_cast<const char*>(actions_.data()),
                  actions_.size() * sizeof(ActionId));
    bytes->append(reinterpret_cast<const char*>(tail.data()), sizeof tail);
    return bytes;
  }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    const auto take = [&](std::span<std::uint32_t> numbers) {
      std::ranges::copy(snapshot.substr(snapshot.size() - numbers.size_bytes()),
                        reinterpret_cast<char*>(numbers.data()));
      snapshot.remove_suffix(numbers.size_bytes());
    };
    std::array<std::uint32_t, 2> tail{};
    take(tail);
    seed_ = tail[0];
    actions_.resize(tail[1]);
    take(actions_);
    game_->restore(snapshot, outcome);
    broken_ = outcome.broken;
  }
  void foresee(std::span<const ActionId> actions, bool traces_read) override {
    game_->foresee(actions, traces_read);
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
    const std::scoped_lock lock(fault_watcher_.mutex_);
    fault_watcher_.suspects_.add({.kind = Symptom::Kind::kFault, .fault = fault},
                                 actions_.size() + named_.size(), [&] {
                                   Script script{seed_, named_};
                                   for (const ActionId action : actions_) {
                                     script.actions.push_back(vocabulary_.actions[action]);
                                   }
                                   return script;
                                 });
  }

  FaultWatcher& fault_watcher_;
  std::unique_ptr<Game> game_;
  const Vocabulary& vocabulary_;
  Seed seed_ = 0;
  std::vector<ActionId> actions_;
  std::vector<std::string> named_;  // An episode has these or those.
  std::vector<std::string> broken_;
};

std::unique_ptr<Game> FaultWatcher::watch(std::unique_ptr<Game> game,
                                          const Vocabulary& vocabulary) {
  return std::make_unique<Watched>(*this, std::move(game), vocabulary);
}

std::vector<Suspect> FaultWatcher::take_news() {
  const std::scoped_lock lock(mutex_);
  return suspects_.take_news();
}

}  // namespace playprobe
