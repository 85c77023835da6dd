// Archive search's memory, for a player that chooses its own inputs and drives its own game. It is
// shown where that player has got to, and says which state to go back to.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/agents/archive/archive_agent.h"
#include "playprobe/envs/core/script.h"

namespace playprobe {

class Follower {
 public:
  // What a state that play can go on from shows, with the text and the functions of its last step.
  struct Sight {
    std::map<std::string, Literal> facts;
    std::string text;
    std::vector<std::string> functions;
  };

  explicit Follower(std::uint64_t seed) : agent_(seed) {}

  // `way` need not go on from the last one: the player may have left out steps that did nothing.
  void show(const Script& way, const Sight& sight);
  // Nothing until a state has been shown.
  std::optional<Script> promising(bool greedy);

 private:
  // Shows the driver the same outcome, whatever is played.
  struct Mirror final : Game {
    void reset(Seed /*seed*/, Outcome& outcome) override { outcome = shown; }
    void step(ActionId /*action*/, Outcome& outcome) override { outcome = shown; }
    std::optional<std::string> snapshot() override { return std::nullopt; }
    void restore(std::string_view /*snapshot*/, Outcome& outcome) override { outcome = shown; }

    Outcome shown;
  };

  Vocabulary vocabulary_;
  Mirror mirror_;
  Driver driver_{mirror_, vocabulary_, {.max_episode_steps = kMaxEpisodeSteps, .snapshots = false}};
  ArchiveAgent agent_;
};

}  // namespace playprobe
