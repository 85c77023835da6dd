// One instance of the game in training, and what several of them share.
#pragma once

#include <deque>
#include <memory>

#include "playprobe/agents/ca2/calls.h"
#include "playprobe/agents/core/trainer.h"
#include "playprobe/envs/core/script.h"

namespace playprobe::ca2 {

// What the instances of one thread share.
class InstanceGroup {
 public:
  InstanceGroup(TrainingGame training_game, const TrainingOptions& training)
      : training_game_(std::move(training_game)), training_(training) {}

  const TrainingGame& training_game() const { return training_game_; }
  const TrainingOptions& training() const { return training_; }
  Vocabulary& next_vocabulary() {
    if (vocabularies_.empty() || !training_game_.cheap_steps) vocabularies_.emplace_back();
    return vocabularies_.back();
  }

  // Says whether play can begin. A reset may cost a thousand steps, so its snapshot is passed on.
  bool begin(Driver& driver, Seed seed) {
    const Route start(seed);
    if (const std::string* snapshot = snapshots_.find(start.key)) driver.adopt(start, *snapshot);
    if (!driver.go_to(start)) return false;
    driver.save();
    note(driver, seed);
    return driver.alive();
  }
  void note(Driver& driver, Seed seed) {
    const Route start(seed);
    const std::string* snapshot = driver.snapshot_of(start);
    if (snapshot != nullptr && snapshots_.find(start.key) == nullptr) {
      snapshots_.add(start.key, *snapshot);
    }
  }

 private:
  TrainingGame training_game_;
  const TrainingOptions& training_;
  std::deque<Vocabulary> vocabularies_;
  SnapshotCache snapshots_{std::size_t{32} << 20U};
};

struct TrainingInstance {
  TrainingInstance(InstanceGroup& group, std::size_t snapshot_megabytes)
      : vocabulary(group.next_vocabulary()),
        game(group.training_game().make_game(vocabulary)),
        driver(*game, vocabulary,
               {group.training().max_episode_steps, group.training().snapshots,
                snapshot_megabytes << 20U}) {}

  // Plays the action with this name, if that can be done now without risk.
  bool try_step(const std::string& name) {
    const auto action = vocabulary.actions.find(name);
    if (!action || !driver.can_step() || !driver.now().allows(*action) || driver.risky(*action)) {
      return false;
    }
    driver.step(*action);
    return true;
  }
  // What the last step ran. A step that crashed has reached nothing.
  std::span<const Call> calls() {
    return driver.crash() ? std::span<const Call>() : reader.read(driver.now().trace);
  }
  Script script(const Route& route) const {
    Script script{route.seed, {}};
    for (const ActionId action : route.actions)
      script.actions.push_back(vocabulary.actions[action]);
    return script;
  }

  Vocabulary& vocabulary;
  std::unique_ptr<Game> game;
  Driver driver;
  CallReader reader{vocabulary.code};
};

}  // namespace playprobe::ca2
