// CA2's stored model. It knows functions, actions and facts by name, so it outlives a rebuild.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "playprobe/agents/ca2/options.h"
#include "playprobe/agents/core/agent.h"
#include "playprobe/models/goals/goal_network.h"
#include "playprobe/models/networks/lexicon.h"

namespace playprobe::ca2 {

// How far the learning of one function has got.
struct Standing {
  std::uint32_t demonstrations = 0;
  float length = 1;   // Of the latest demonstrations.
  float success = 0;  // Of the latest attempts.
  std::uint32_t attempts = 0;

  void serialize(auto& archive) { archive(demonstrations, length, success, attempts); }
};
using Standings = std::map<std::string, Standing>;

// How a function is named here: "FILE:NAME".
inline std::string key_of(const Function& function) { return function.file + ':' + function.name; }

struct Model {
  static constexpr std::uint32_t kMaxFeatures = 1U << 14U;
  // Row 0 of a table stands for nothing, and for a name that the model has never met.
  static std::uint32_t row_of(const Names& table, std::string_view name) {
    const auto id = table.find(name);
    return id ? *id + 1 : 0;
  }

  std::string game;
  AgentSettings settings;  // Those that were given.
  bool cheap_steps = false;
  std::uint64_t steps = 0;
  GoalShape shape;
  Lexicon features{kMaxFeatures};
  Names functions;
  Names actions;
  Standings standings;
  GoalLearnerState learned;
};

// `first` is what the game shows at a reset.
Model new_model(const AgentSetup& setup, const Observation& first);
// Its shape with room for all its names, and some to spare so that it seldom has to grow.
GoalShape roomy_shape(const Model& model);

void save_model(const Model& model, const std::filesystem::path& path);
Model read_model(const std::filesystem::path& path);
// Refuses one that is damaged or for another game. The setup's settings replace the stored ones,
// unless that would change what the model sees or how it is built.
Model load_model(const AgentSetup& setup);

}  // namespace playprobe::ca2
