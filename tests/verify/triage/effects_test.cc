#include "playprobe/verify/triage/effects.h"

#include <gtest/gtest.h>

namespace playprobe {
namespace {

struct Gained {
  const char* fact;
  int was;
  int is;
};

Suspect step_that(const std::string& action, const std::vector<Gained>& gains) {
  std::vector<FactPair> pairs;
  pairs.reserve(gains.size());
  for (const auto& [fact, was, is] : gains) {
    pairs.push_back({fact,
                     {Value::integer(9), Value::integer(9)},
                     {Value::integer(9 + was), Value::integer(9 + is)}});
  }
  return {{.action = action, .gaps = gaps_of(pairs)}, {0, {action}}, 1};
}

TEST(DistinctEffects, ADearerRecipeAndItsRefusalAreOne) {
  const auto effects = distinct_effects({step_that("forge", {{"ore", -2, 0}, {"swords", 1, 0}}),
                                         step_that("forge", {{"ore", -2, -3}})},
                                        {}, true);
  ASSERT_EQ(effects.size(), 1);
  EXPECT_EQ(effects[0].symptom.gaps.size(), 1);
}

TEST(DistinctEffects, WhatComesAfterAnyActionIsOneAndHidesNothing) {
  const Gained hunger{"food", -1, -2};
  const auto effects =
      distinct_effects({step_that("chop", {hunger}), step_that("rest", {hunger}),
                        step_that("mine", {hunger}), step_that("sell", {hunger, {"gold", 20, 25}})},
                       {}, true);
  ASSERT_EQ(effects.size(), 2);
  EXPECT_TRUE(effects[0].any_action);
  ASSERT_EQ(effects[1].symptom.gaps.size(), 1);
  EXPECT_EQ(effects[1].symptom.gaps[0].family, "gold");
}

TEST(DistinctEffects, TheSameFactAfterTwoActionsIsTwo) {
  EXPECT_EQ(
      distinct_effects(
          {step_that("sell", {{"gold", 20, 25}}), step_that("buy", {{"gold", -5, -9}})}, {}, false)
          .size(),
      2);
}

TEST(DistinctEffects, AnotherAmountHasAnotherId) {
  const auto id_of = [](int is) {
    return distinct_effects({step_that("sell", {{"gold", 20, is}})}, {}, true).at(0).id();
  };
  EXPECT_NE(id_of(25), id_of(26));
}

}  // namespace
}  // namespace playprobe
