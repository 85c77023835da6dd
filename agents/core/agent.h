// The interface of every way to play, and the agents by name.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/agents/core/settings_reader.h"
#include "playprobe/envs/core/driver.h"

namespace playprobe {

// The few things that an update is most about.
struct SearchHints {
  std::vector<FactId> facts;
  std::vector<ActionId> actions;
};

// An agent knows a game only through a Driver. It looks at no clock, so its seed and what it is
// shown fix what it does.
class Agent {
 public:
  Agent() = default;
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;
  virtual ~Agent() = default;

  // Goes to a state of its choice and plays a short stretch from there, for as long as the driver
  // `can_step()`. It plays no illegal action and no `risky` one.
  virtual void play(Driver& driver) = 0;

  // Shows it the driver's present state, after a step or an arrival. This is the only place where
  // it may `keep` a state, because the caller decides what it sees: its own play, or play that
  // another process found.
  virtual void observe(Driver& /*driver*/) {}

  // For an agent that takes turns with the main one: the share of the play that it deserves now.
  virtual double share() const { return 0; }
  // A state for another agent to set out from: one that has got far, or else any that is of note.
  virtual std::optional<Route> promising(bool /*greedy*/) { return std::nullopt; }
  // A hint, which replaces the last one.
  virtual void take_hints(const SearchHints& /*hints*/) {}
};

struct AgentSetup {
  AgentSettings settings;
  std::string model;  // The file of what it has learned before, if anything.
  std::string game;   // Only so that a model can be told from one of another game.
  // For an agent that plays toward functions: those that matter now. A file may be left empty.
  std::vector<Function> goals;

  void serialize(auto& archive) { archive(settings, model, game, goals); }
};

// An agent that takes turns with the main one, until it lets a turn pass without a step.
struct Guide {
  std::string agent;
  AgentSetup setup;

  void serialize(auto& archive) { archive(agent, setup); }
};

struct TrainingGame;
struct TrainingOptions;
class Trainer;

struct AgentKind {
  std::function<std::unique_ptr<Agent>(std::uint64_t seed, const AgentSetup&)> make;
  std::function<std::unique_ptr<Trainer>(const TrainingGame&, const TrainingOptions&)>
      train;  // Or none.
};

// How agents from outside this library join. Not while another thread uses the registry.
void register_agent(const std::string& name, AgentKind kind);
std::vector<std::string> agent_names();

// Throws an Error that lists the choices if the name or a setting is unknown.
std::unique_ptr<Agent> make_agent(std::string_view name, std::uint64_t seed,
                                  const AgentSetup& setup = {});

}  // namespace playprobe
