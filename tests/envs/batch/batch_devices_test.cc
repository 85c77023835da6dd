// The GPU's kernels give just what the CPU's batch gives: their bodies on the host, and where there
// is a GPU, the kernels themselves.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <random>

#include "playprobe/envs/batch/warp.h"
#include "playprobe/envs/builtins.h"
#include "playprobe/envs/cuda_batch.h"
#include "playprobe/envs/registry.h"
#include "tests/envs/builtin/blockworld/adventure.h"

namespace playprobe {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// Runs the kernels' bodies lane by lane, in memory of exactly the size that a GPU would be given.
template <class Spec>
class HostKernels final : public Batch {
 public:
  HostKernels(const typename Spec::Rules& rules, const BatchOptions& options)
      : rules_(rules),
        shape_(flat_shape<Spec>(options)),
        plan_{0, options.max_episode_steps},
        warps_((options.size + kLanes - 1) / kLanes),
        worlds_(options.size) {
    const auto zeroed = [&](std::size_t bytes) { return memory_.emplace_back(bytes).data(); };
    batch_ = {&rules_,
              warps_.data(),
              worlds_.data(),
              &Spec::Picture::atlas(),
              lay_out_buffers(shape_, zeroed),
              options.size,
              &plan_,
              &refused};
  }

  const BatchShape& shape() const override { return shape_; }
  const BatchBuffers& buffers() const override { return batch_.buffers; }
  void reset(Seed seed) override {
    plan_.seed = seed;
    launch(&Lane<Spec>::reset);
  }
  void step() override { launch(&Lane<Spec>::template step<Tracer<Spec::kMaxCalls>>); }
  void finish() override {}
  void draw_actions(Seed) override { FAIL() << "not a kernel of batch/warp.h"; }
  void set_actions(const ActionArray& actions) override {
    read(actions.data, batch_.buffers.actions, shape_.size * sizeof(ActionId));
  }
  void read(const void* buffer, void* out, std::size_t bytes) override {
    std::memcpy(out, buffer, bytes);
  }
  std::optional<Frame> frame(std::uint32_t) override { return std::nullopt; }
  std::optional<Function> function(FunctionKey) const override { return std::nullopt; }

  std::uint32_t refused = 0;

 private:
  void launch(void (Lane<Spec>::*play)() const) {
    for (std::uint32_t first = 0; first < shape_.size; first += kLanes) {
      WarpOfInstances<Spec> shared;
      std::memset(static_cast<void*>(&shared), 0xA5, sizeof shared);
      for (const auto stage : {&Lane<Spec>::load, play, &Lane<Spec>::store}) {
        for (std::uint32_t i = 0; i < kLanes; ++i) (Lane<Spec>(batch_, shared, first + i).*stage)();
      }
    }
    if (batch_.buffers.frames == nullptr) return;
    // A launch rounds the number of threads up.
    for (std::uint32_t i = 0; i < shape_.size * Canvas<Spec>::kPatches + 100; ++i) {
      paint_thread(batch_, i);
    }
  }

  const typename Spec::Rules rules_;
  const BatchShape shape_;
  EpisodePlan plan_;
  std::vector<WarpOfInstances<Spec>> warps_;
  std::vector<typename Spec::World> worlds_;
  std::deque<std::vector<char>> memory_;
  KernelBatch<Spec> batch_;
};

// Every buffer by name, with what lies beyond the count of each row of calls left out.
std::map<std::string, std::string> contents(Batch& batch) {
  const BatchShape& shape = batch.shape();
  const BatchBuffers& out = batch.buffers();
  const auto read = [&](const void* buffer, std::size_t row_bytes) {
    std::string bytes(shape.size * row_bytes, '\0');
    if (row_bytes != 0) batch.read(buffer, bytes.data(), bytes.size());
    return bytes;
  };
  std::vector<std::uint16_t> counts(shape.size);
  batch.read(out.call_counts, counts.data(), shape.size * sizeof counts[0]);
  const std::string rows = read(out.calls, shape.max_calls * sizeof(Call));
  std::string calls;
  for (std::size_t row = 0; row < shape.size; ++row) {
    calls.append(rows, row * shape.max_calls * sizeof(Call), counts[row] * sizeof(Call)) += '\n';
  }
  return {{"observations", read(out.observations, shape.observation_bytes())},
          {"frames", read(out.frames, shape.frame_bytes())},
          {"rewards", read(out.rewards, sizeof(float))},
          {"terminated", read(out.terminated, 1)},
          {"truncated", read(out.truncated, 1)},
          {"crashed", read(out.crashed, 1)},
          {"seeds", read(out.seeds, sizeof(Seed))},
          {"ended", read(out.ended, shape.same_step ? 1 : 0)},
          {"final seeds", read(out.final_seeds, shape.same_step ? sizeof(Seed) : 0)},
          {"final observations",
           read(out.final_observations, shape.same_step ? shape.observation_bytes() : 0)},
          {"final frames", read(out.final_frames, shape.same_step ? shape.frame_bytes() : 0)},
          {"overflow", read(out.overflow, 1)},
          {"calls", calls}};
}

// Gives each instance's next key, from the CPU's batch as it is.
using Keys = std::function<void(const Batch&, std::vector<ActionId>&)>;

// Keys are held for a while, which gets much further than a new one every step.
Keys random_keys() {
  return [random = std::mt19937(1)](const Batch& batch, std::vector<ActionId>& keys) mutable {
    for (ActionId& key : keys) key = random() % 2 == 0 ? key : random() % batch.shape().actions;
  };
}

// The keys with which a scripted player goes for every task of blockworld.
class WinningKeys final : private Keyboard<Blockworld::State, Blockworld::World> {
 public:
  explicit WinningKeys(Seed seed) : by_keys_(4, seed, kNoBugs, Controls::kKeys) {
    blockworld::Adventure adventure(4, seed);
    try {
      adventure.finish_tasks();
    } catch (const blockworld::Setback&) {  // NOLINT(*-empty-catch): As far as it got will do.
    }
    const Blockworld::Commands commands(adventure.rules);
    for (const std::string& command : adventure.commands) {
      commands.perform(adventure.vocabulary.actions.intern(command), *this);
    }
  }

  std::vector<ActionId> keys;

 private:
  const Blockworld::State& state() const override { return by_keys_.game->state(); }
  const Blockworld::World& world() const override { return by_keys_.game->world(); }
  bool press(std::uint32_t key) override {
    if (!by_keys_.over()) by_keys_.step(keys.emplace_back(key));
    return !by_keys_.over();
  }

  Trial<Blockworld> by_keys_;
};

constexpr Seed kSeed = 5;

void expect_same_play(Batch& cpu, Batch& other, int steps, const Keys& choose = random_keys()) {
  std::vector<ActionId> keys(cpu.shape().size);
  for (int step = 0; step <= steps; ++step) {
    if (step != 0) choose(cpu, keys);
    for (Batch* batch : {&cpu, &other}) {
      batch->set_actions({keys.data()});
      step == 0 ? batch->reset(kSeed) : batch->step();
    }
    const auto got = contents(other);
    for (const auto& [name, bytes] : contents(cpu)) {
      ASSERT_TRUE(got.at(name) == bytes) << name << " differ at step " << step;
    }
  }
}

// Random keys never get as far as the furnace, the portal or the end.
void expect_same_wins(Batch& other) {
  const std::uint32_t size = other.shape().size;
  std::vector<std::vector<ActionId>> scripts;
  scripts.reserve(size);
  for (Seed row = 0; row < size; ++row) scripts.push_back(WinningKeys(kSeed + row).keys);
  std::size_t step = 0;
  std::uint32_t wins = 0;
  const auto choose = [&](const Batch& cpu, std::vector<ActionId>& keys) {
    const auto* views = static_cast<const Blockworld::View*>(cpu.buffers().observations);
    for (std::uint32_t row = 0; row < size; ++row) {
      keys[row] = scripts[row][step % scripts[row].size()];
      wins += int{views[row].tasks_done == blockworld::kTasks};
    }
    ++step;
  };
  expect_same_play(*builtin_batch("blockworld:keys", "4-clean", {.size = size}), other, 3000,
                   choose);
  EXPECT_GT(wins, size / 2);
}

template <class Spec>
std::unique_ptr<Batch> batch_of(const std::string& version, const BatchOptions& options) {
  return builtin_batch(std::string(Spec::kName) + ":keys", version, options);
}

template <class Spec>
class Kernels : public ::testing::Test {};
template <class Spec>
class Gpu : public ::testing::Test {
  void SetUp() override {
    if (const auto reason = why_no_cuda()) GTEST_SKIP() << *reason;
  }
};

template <class... Specs>
::testing::Types<Specs...> as_test_types(std::tuple<Specs...>);
using Games = decltype(as_test_types(Builtins()));
TYPED_TEST_SUITE(Kernels, Games);
TYPED_TEST_SUITE(Gpu, Games);

TYPED_TEST(Kernels, OnTheHostPlayAsTheCpuDoesWithWarpsFullOrNot) {
  for (const std::uint32_t size : {1, 32, 75}) {
    HostKernels<TypeParam> kernels(TypeParam::rules(4, kAllBugs), {.size = size});
    expect_same_play(*batch_of<TypeParam>("4", {.size = size}), kernels, 2500);
  }
}

TYPED_TEST(Kernels, OnTheHostPaintAsTheCpuDoes) {
  for (const bool same_step : {false, true}) {
    const BatchOptions options = {
        .size = 35, .max_episode_steps = 30, .frames = true, .same_step = same_step};
    HostKernels<TypeParam> kernels(TypeParam::rules(4, kAllBugs), options);
    expect_same_play(*batch_of<TypeParam>("4", options), kernels, 100);
  }
}

TYPED_TEST(Kernels, OnTheHostNameTheRowOfABadAction) {
  HostKernels<TypeParam> kernels(TypeParam::rules(4, kAllBugs), {.size = 40});
  kernels.reset(0);
  kernels.step();
  kernels.buffers().actions[37] = kKeysOf<TypeParam>;
  kernels.step();
  EXPECT_EQ(kernels.refused, 38);
  EXPECT_EQ(kernels.buffers().rewards[37], 0);
  EXPECT_EQ(kernels.buffers().call_counts[37], 0);
  EXPECT_GT(kernels.buffers().call_counts[38], 0);
}

TEST(BlockworldKernels, OnTheHostPlayWinningEpisodesAsTheCpuDoes) {
  HostKernels<Blockworld> kernels(Blockworld::rules(4, kNoBugs), {.size = 40});
  expect_same_wins(kernels);
}

TYPED_TEST(Gpu, GoesOnFromTheCpusStateAndResetsInTheSameStep) {
  BatchOptions options = {.size = 35, .max_episode_steps = 30, .frames = true, .same_step = true};
  const auto cpu = batch_of<TypeParam>("4", options);
  options.device = Device::kCuda;
  const auto gpu = batch_of<TypeParam>("4", options);
  cpu->reset(kSeed);
  for (Seed step = 0; step < 70; ++step) {
    if (step == 10) gpu->restore(cpu->state());
    for (Batch* batch : {cpu.get(), gpu.get()}) {
      if (step < 10 && batch == gpu.get()) continue;
      batch->draw_actions(step);
      batch->step();
    }
  }
  EXPECT_TRUE(contents(*gpu) == contents(*cpu));
  const auto back = batch_of<TypeParam>("4", {.size = 35, .frames = true, .same_step = true});
  back->restore(gpu->state());
  EXPECT_TRUE(contents(*back) == contents(*cpu));
}

TEST(RandomActions, AreLegalAndEvenlySpread) {
  const auto keys = builtin_batch("blockworld:keys", "4", {.size = 10'000, .threads = 2});
  keys->reset(0);
  keys->draw_actions(1);
  for (ActionId key = 0; key < keys->shape().actions; ++key) {
    EXPECT_NEAR(std::count(keys->buffers().actions, keys->buffers().actions + 10'000, key), 1000,
                120);
  }
  const auto commands = builtin_batch("blockworld", "4", {.size = 8});
  commands->reset(0);
  for (Seed seed = 0; seed < 50; ++seed) {
    commands->draw_actions(seed);
    EXPECT_NO_THROW(commands->step());
  }
}

TEST(NoGpu, AskingForCudaSaysWhyNot) {
  if (!why_no_cuda()) GTEST_SKIP() << "there is a GPU";
  EXPECT_THAT([] { builtin_batch("kitchen:keys", "1", {.device = Device::kCuda}); },
              ThrowsMessage<Error>(HasSubstr("cannot run on cuda, because")));
}

TYPED_TEST(Gpu, PlaysEveryVersionAsTheCpuDoes) {
  for (const char* version : {"1", "2", "3", "4", "4-clean"}) {
    BatchOptions options = {.size = 1001};
    const auto cpu = batch_of<TypeParam>(version, options);
    options.device = Device::kCuda;
    expect_same_play(*cpu, *batch_of<TypeParam>(version, options), 2500);
  }
}

using GpuBlockworld = Gpu<Blockworld>;
TEST_F(GpuBlockworld, PlaysWinningEpisodesAsTheCpuDoes) {
  expect_same_wins(*batch_of<Blockworld>("4-clean", {.size = 70, .device = Device::kCuda}));
}

TYPED_TEST(Gpu, PaintsAsTheCpuDoesWithTracingOff) {
  BatchOptions options = {.size = 75, .tracing = false, .max_episode_steps = 100, .frames = true};
  const auto cpu = batch_of<TypeParam>("4", options);
  options.device = Device::kCuda;
  const auto gpu = batch_of<TypeParam>("4", options);
  expect_same_play(*cpu, *gpu, 250);
  EXPECT_EQ(gpu->frame(74).value_or(Frame()).pixels, cpu->frame(74).value_or(Frame()).pixels);
}

TYPED_TEST(Gpu, DrawsTheActionsThatTheCpuDraws) {
  std::vector<ActionId> drawn[2];
  for (const Device device : {Device::kCpu, Device::kCuda}) {
    const auto batch = batch_of<TypeParam>("4", {.size = 300, .device = device});
    batch->reset(0);
    batch->draw_actions(9);
    auto& actions = drawn[static_cast<int>(device)] = std::vector<ActionId>(300);
    batch->read(batch->buffers().actions, actions.data(), actions.size() * sizeof(ActionId));
  }
  EXPECT_EQ(drawn[0], drawn[1]);
}

TYPED_TEST(Gpu, ReportsABadActionOnceAndPlaysOn) {
  const auto gpu = batch_of<TypeParam>("4", {.size = 3, .device = Device::kCuda});
  gpu->reset(0);
  const std::int64_t actions[] = {0, 1, std::int64_t{1} << 32U};
  gpu->set_actions({.data = actions, .wide = true});
  gpu->step();
  EXPECT_THAT([&] { gpu->finish(); }, ThrowsMessage<Error>(HasSubstr("instance 2 was given")));
  EXPECT_NO_THROW(gpu->finish());
}

}  // namespace
}  // namespace playprobe
