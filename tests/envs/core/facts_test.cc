#include "playprobe/envs/core/facts.h"

#include <gtest/gtest.h>

#include <cmath>

namespace playprobe {
namespace {

TEST(Facts, AnAbsentFactIsZero) {
  Facts zero;
  zero.set(4, Value::real(-0.0));
  EXPECT_EQ(zero, Facts());
  EXPECT_EQ(zero[9], Value::integer(0));
}

TEST(Facts, CanBeSetInAnyOrder) {
  Facts facts;
  facts.set(7, Value::integer(2));
  facts.set_text(3, "raw");
  EXPECT_EQ(facts.all().front().id, 3U);
  EXPECT_EQ(facts.literal(3), Literal("raw"));
  EXPECT_EQ(facts.literal(7), Literal(std::int64_t{2}));
}

TEST(Facts, ChangesIncludeFactsThatCameAndWent) {
  Facts before;
  before.set(3, Value::integer(1));
  before.set(4, Value::integer(5));
  before.set(9, Value::integer(1));
  Facts after;
  after.set(4, Value::integer(5));
  after.set(6, Value::integer(2));

  std::vector<FactChange> changes;
  after.changes_since(before, changes);
  ASSERT_EQ(changes.size(), 3U);
  EXPECT_EQ(changes[0].id, 3U);
  EXPECT_EQ(changes[1].after, Value::integer(2));
  EXPECT_EQ(changes[2].before, Value::integer(1));
}

TEST(Values, OnlyFloatsAreComparedWithATolerance) {
  EXPECT_TRUE(same(Value::real(0.1 + 0.2), Value::real(0.3)));
  EXPECT_TRUE(same(Value::real(200), Value::integer(200)));
  EXPECT_TRUE(same(Value::real(std::nan("1")), Value::real(-std::nan("2"))));
  EXPECT_FALSE(same(Value::real(0.3), Value::real(0.3001)));
  EXPECT_FALSE(same(Value::real(INFINITY), Value::real(1e300)));
  EXPECT_FALSE(same(Value::integer(10'000'000), Value::integer(10'000'001)));
  EXPECT_FALSE(same(Value::text("1"), Value::integer(1)));
}

}  // namespace
}  // namespace playprobe
