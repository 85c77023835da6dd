// The tests that every game must pass. To add a game, in any test file:
//
//   INSTANTIATE_TEST_SUITE_P(Maze, Conformance, ::testing::Values(Subject{"maze", make_maze}),
//                            ::testing::PrintToStringParamName());
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "playprobe/envs/batch/batch.h"
#include "playprobe/envs/core/game.h"

namespace playprobe {

struct Subject {
  std::string name;  // Letters, digits and underscores.
  GameFactory game;
  bool has_bugs = false;  // It may crash or break an invariant, but must do so repeatably.
  // The game's own batch, if it has one. Otherwise it is wrapped in one.
  std::function<std::unique_ptr<Batch>(const BatchOptions&)> batch = nullptr;

  friend void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.name; }
};

class Conformance : public ::testing::TestWithParam<Subject> {};

}  // namespace playprobe
