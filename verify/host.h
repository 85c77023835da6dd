// What the program that a worker runs in provides: the game, and the means to isolate it.
#pragma once

#include <unistd.h>

#include <functional>

#include "playprobe/envs/game.h"

namespace playprobe {

struct Host {
  GameFactory make_game;
  // Undoes what the game has written to its private folders.
  std::function<void()> wipe = [] {};
  // An interpreter has to be told of a fork.
  std::function<pid_t()> fork = ::fork;
};

}  // namespace playprobe
