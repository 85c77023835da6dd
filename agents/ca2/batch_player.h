// Plays attempts at goals on many instances at once, so that the network runs on batches.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "playprobe/agents/ca2/instance.h"
#include "playprobe/agents/ca2/policy.h"

namespace playprobe::ca2 {

struct Attempt {
  Seed seed = 0;
  std::uint64_t luck = 0;          // Fixes its draws.
  std::vector<std::string> goals;  // One after another. With none, it plays at random.

  // What came of it. Steps are counted from 1.
  Script script;
  std::vector<std::uint32_t> arrivals;           // At each goal, up to the first that it missed.
  std::map<std::string, std::uint32_t> entered;  // The first step to each function.
};

class BatchPlayer {
 public:
  BatchPlayer(InstanceGroup& group, const Options& options);

  // Each goal is allowed the options' limit of steps.
  void play(Policy& policy, std::span<Attempt> attempts);
  std::uint32_t size() const { return static_cast<std::uint32_t>(instances_.size()); }
  std::uint64_t steps() const;

 private:
  struct Run {
    Attempt* attempt = nullptr;
    Random random{0};
    std::vector<bool> entered;
  };

  bool step(std::uint32_t slot, Run& run, std::optional<ActionId> action, Policy& policy);

  const Options& options_;
  InstanceGroup& group_;
  std::deque<TrainingInstance> instances_;
};

}  // namespace playprobe::ca2
