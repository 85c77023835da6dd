// The scope macro and its decoder, on a few small functions.
#include "playprobe/instrumentation/scopes/scope.h"

#include <gmock/gmock.h>

#include "playprobe/instrumentation/scopes/scope_decoder.h"

namespace playprobe {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using Stack = std::vector<std::string>;

void leaf(auto& tracer) { PLAYPROBE_SCOPE(tracer); }

void branch(auto& tracer, bool fails = false) {
  PLAYPROBE_SCOPE(tracer);
  leaf(tracer);
  if (fails) throw std::runtime_error("failed");
}

void root(auto& tracer) {
  PLAYPROBE_SCOPE(tracer);
  branch(tracer);
  leaf(tracer);
}

void descend(auto& tracer, int levels) {
  PLAYPROBE_SCOPE(tracer);
  if (levels > 1) descend(tracer, levels - 1);
}

[[maybe_unused]] void never_called(Tracer<4>& tracer) { PLAYPROBE_SCOPE(tracer); }

template <std::uint32_t Capacity>
struct Recording {
  Trace trace() {
    Trace trace;
    decoder.append({calls.data(), tracer.size()}, tracer.overflow(), trace);
    return trace;
  }
  std::vector<Stack> stacks() {
    std::vector<Stack> stacks;
    for (const CallPathId path : trace().calls) stacks.push_back(code.stack(path));
    return stacks;
  }

  std::array<Call, Capacity + 1> calls{};  // The last must never be written.
  Tracer<Capacity> tracer{calls.data()};
  CodeMap code;
  ScopeDecoder decoder{code};
};

TEST(Scope, YieldsTheFunctionsEnteredInOrderWithTheirStacks) {
  Recording<4> recording;
  root(recording.tracer);
  EXPECT_THAT(recording.stacks(),
              ElementsAre(Stack{"root"}, Stack{"root", "branch"}, Stack{"root", "branch", "leaf"},
                          Stack{"root", "leaf"}));
  EXPECT_FALSE(recording.trace().overflow);
}

TEST(Scope, AFullBufferKeepsTheFirstCallsAndSaysSo) {
  Recording<3> recording;
  root(recording.tracer);
  EXPECT_EQ(recording.stacks().back(), (Stack{"root", "branch", "leaf"}));
  EXPECT_TRUE(recording.trace().overflow);
  EXPECT_EQ(recording.calls.back(), 0);
}

TEST(Scope, AnExceptionLeavesTheScopesThatItPassesThrough) {
  Recording<4> recording;
  EXPECT_THROW(branch(recording.tracer, /*fails=*/true), std::runtime_error);
  leaf(recording.tracer);
  EXPECT_EQ(recording.stacks().back(), Stack{"leaf"});
}

TEST(Scope, VeryDeepCallsAreRecordedAtTheGreatestDepth) {
  Recording<100> recording;
  descend(recording.tracer, 100);
  const std::vector<Stack> stacks = recording.stacks();
  ASSERT_EQ(stacks.size(), 100);
  EXPECT_EQ(stacks.back(), Stack(kMaxCallDepth + 1, "descend"));
}

TEST(Scope, AFunctionsKeyFollowsFromItsNameAndFile) {
  Recording<1> recording;
  leaf(recording.tracer);
  const Function function = scoped_function(key_of(recording.calls[0])).value_or(Function{});
  EXPECT_EQ(function.name, "leaf");
  EXPECT_THAT(function.file, ::testing::EndsWith("scope_test.cc"));
  EXPECT_EQ(key_of(recording.calls[0]), function_key(function.name, function.file));
}

TEST(Scope, FunctionsAreKnownBeforeTheyRun) {
  EXPECT_THAT(scoped_functions(""), Contains(::testing::Field(&Function::name, "never_called")));
  EXPECT_THAT(scoped_functions("elsewhere/"), ::testing::IsEmpty());
}

TEST(Scope, FileNamesDoNotDependOnTheBuildFolder) {
  EXPECT_EQ(scope_detail::PortablePath("/a/playprobe/build/playprobe/envs/x.h").text(), "envs/x.h");
  EXPECT_EQ(scope_detail::PortablePath("/a/game/x.h").text(), "x.h");
  EXPECT_EQ(scope_detail::PortablePath("playprobe/envs/builtin/a/x.h").text(), "envs/a/x.h");
  EXPECT_EQ(scope_detail::PortablePath("x.h").text(), "x.h");
}

}  // namespace
}  // namespace playprobe
