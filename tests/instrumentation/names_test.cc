#include <gtest/gtest.h>

#include "playprobe/instrumentation/symbols/binary.h"

namespace playprobe {
namespace {

TEST(PlainName, KeepsScopesAndDropsTypes) {
  EXPECT_EQ(plain_name("take"), "take");
  EXPECT_EQ(plain_name("take.constprop.0"), "take");
  EXPECT_EQ(plain_name("_ZNK4town5StoveIlE4takeEl"), "town::Stove::take");
  EXPECT_EQ(plain_name("std::pair<int, long> town::pick<int>(int (*)(char)) const"), "town::pick");
  EXPECT_EQ(plain_name("_ZN4town12_GLOBAL__N_14cookEv.cold"), "town::cook");
  EXPECT_EQ(plain_name("Stove<std::vector<int> >"), "Stove");
  EXPECT_EQ(plain_name("~Stove"), "~Stove");
}

TEST(PlainName, KeepsOperatorsWhole) {
  EXPECT_EQ(plain_name("operator()"), "operator()");
  EXPECT_EQ(plain_name("operator<"), "operator<");
  EXPECT_EQ(plain_name("operator<<"), "operator<<");
  EXPECT_EQ(plain_name("operator+<int>"), "operator+");
  EXPECT_EQ(plain_name("Stove::operator->() const"), "Stove::operator->");
  EXPECT_EQ(plain_name("Stove::operator bool() const"), "Stove::operator bool");
  EXPECT_EQ(plain_name("operator_count(int)"), "operator_count");
}

}  // namespace
}  // namespace playprobe
