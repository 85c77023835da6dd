// What the program that a worker runs in provides: the game, and the means to isolate it.
#pragma once

#include <unistd.h>

#include <functional>

#include "playprobe/agents/core/trainer.h"

namespace playprobe {

struct Host {
  GameFactory make_game;
  // Undoes what the game has written to its private folders.
  std::function<void()> wipe = [] {};
  // An interpreter has to be told of a fork.
  std::function<pid_t()> fork = ::fork;
  // Registers an agent that is not in this library. It is called only once that agent is needed.
  std::function<void(const std::string& name, const AgentSetup&)> load_agent = [](auto&&...) {};
  // A built-in game can neither hang nor corrupt memory, and its instances share nothing.
  bool built_in = false;
  decltype(TrainingGame::make_batch) make_batch;
};

}  // namespace playprobe
