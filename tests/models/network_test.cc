// Eigen against LibTorch, both against finite differences, and the models of curiosity.
#include "playprobe/models/networks/network.h"

#include <numeric>
#include <random>
#include <set>

#include "playprobe/models/curiosity/curiosity.h"
#include "playprobe/models/networks/network_kernels.h"
#include "playprobe/models/networks/recurrent_network.h"
#include "tests/models/devices.h"

namespace playprobe {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

constexpr std::uint32_t kRows = 70;
constexpr std::uint32_t kWidth = 6;
constexpr std::uint32_t kSlotsInUse = 37;

// Neither fills whole blocks, nor does the frame divide into patches.
const NetworkShape kSparse{.slots = 100, .hidden = {80, 24}, .outputs = 5};
const NetworkShape kFrames{.frame_height = 10,
                           .frame_width = 13,
                           .patch = 4,
                           .channels = {6, 4},
                           .hidden = {16},
                           .outputs = 5};

template <class T>
DeviceArray<T> array_of(const Compute& compute, const std::vector<T>& values) {
  DeviceArray<T> array(compute, values.size());
  array.write(values);
  return array;
}

template <class T>
std::vector<T> drawn(std::size_t count, auto draw) {
  std::mt19937 random(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(draw(random));
  return values;
}

float centred(std::mt19937& random) { return std::uniform_real_distribution<float>(-1, 1)(random); }

// A network with some inputs, and the loss that is the sum of its outputs times fixed numbers.
struct Problem {
  Problem(Device device, const NetworkShape& shape, bool torch, std::uint32_t threads = 1)
      : compute(device, threads),
        network(compute, shape, {.capacity = kRows, .seed = 3, .always_torch = torch}) {}

  Inputs inputs() const {
    return {.count = kRows,
            .rows = rows.data(),
            .features = features.data(),
            .lengths = lengths.data(),
            .width = kWidth,
            .slots = network.shape().reads_frames() ? 0 : kSlotsInUse,
            .frames = frames.data(),
            .mean_frame = mean.data(),
            .patch_keys = keys};
  }
  std::vector<float> outputs() {
    std::vector<float> values(factors.size());
    compute.copy(values.data(), network.forward(inputs()), values.size() * sizeof(float));
    return values;
  }
  double loss() {
    const std::vector<float> values = outputs();
    return std::inner_product(values.begin(), values.end(), factors.begin(), 0.0);
  }
  std::vector<float> gradients() {
    outputs();
    compute.copy(network.output_gradients(), factors.data(), factors.size() * sizeof(float));
    network.backward(network.shape().reads_frames() ? nullptr : input_gradients.data());
    return network.gradients();
  }

  Compute compute;
  Network network;
  const std::uint64_t* keys = nullptr;
  const std::vector<float> factors = drawn<float>(kRows * 5, centred);
  DeviceArray<std::uint32_t> rows =
      array_of(compute, drawn<std::uint32_t>(kRows, [](auto& r) { return r() % kRows; }));
  DeviceArray<Feature> features =
      array_of(compute, drawn<Feature>(kRows* kWidth, [](auto& r) {
                 return Feature{static_cast<std::uint32_t>(r() % kSlotsInUse), centred(r)};
               }));
  DeviceArray<std::uint32_t> lengths =
      array_of(compute, drawn<std::uint32_t>(kRows, [](auto& r) { return r() % kWidth + 1; }));
  DeviceArray<std::uint8_t> frames =
      array_of(compute, drawn<std::uint8_t>(kRows * 10 * 13 * 3, [](auto& r) { return r(); }));
  DeviceArray<float> mean = array_of(compute, std::vector<float>(10 * 13 * 3, 120));
  DeviceArray<float> input_gradients{compute, kRows* kSlotsInUse};
};

double relative_distance(const std::vector<float>& a, const std::vector<float>& b) {
  EXPECT_EQ(a.size(), b.size());
  double apart = 0;
  double size = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    apart += std::pow(a[i] - b[i], 2);
    size += std::pow(a[i], 2);
  }
  return std::sqrt(apart / (size + 1e-30));
}

class Networks : public testing::OnEachDevice {
 protected:
  // Tensor cores keep ten bits of each factor, which also tips a few units across zero.
  static double tolerance() { return on_gpu() ? 0.05 : 1e-5; }
};
PLAYPROBE_ON_EACH_DEVICE(Networks);

TEST_P(Networks, LibTorchAgreesWithEigenOnOneThreadOrTwo) {
  NetworkShape patches = kFrames;
  patches.patch = NetworkShape::kUsualPatch;
  patches.channels = {6};
  for (const auto& [shape, threads] :
       {std::pair(kSparse, 1), {kSparse, 2}, {patches, 1}, {patches, 2}}) {
    Problem eigen(Device::kCpu, shape, false, threads);
    Problem torch(GetParam(), shape, true);
    for (int step = 0; step < 3; ++step) {
      EXPECT_LT(relative_distance(eigen.outputs(), torch.outputs()), tolerance());
      EXPECT_LT(relative_distance(eigen.gradients(), torch.gradients()), tolerance());
      EXPECT_LT(relative_distance(eigen.input_gradients.read(), torch.input_gradients.read()),
                tolerance());
      for (Problem* each : {&eigen, &torch}) each->network.step(1e-3F, 1);
    }
  }
}

TEST(Patches, ThatAreEqualAreReadOnceToTheSameResult) {
  NetworkShape shape = kFrames;
  shape.channels = {6};
  Problem plain(Device::kCpu, shape, true);
  Problem keyed(Device::kCpu, shape, false, 2);
  // Frames differ in a pixel or two, so most patches repeat.
  const auto frames =
      drawn<std::uint8_t>(plain.frames.size(), [](auto& r) { return r() % 100 == 0 ? 255 : 9; });
  for (Problem* each : {&plain, &keyed}) each->frames.write(frames);
  std::vector<std::uint64_t> keys(std::size_t{kRows} * shape.patches());
  keyed.compute.each(keys.size(), HashPatches{frames.data(), 10, 13, 4, 4, 12, keys.data()});
  keyed.keys = keys.data();
  EXPECT_LT(std::set(keys.begin(), keys.end()).size(), keys.size() / 2);
  EXPECT_LT(relative_distance(plain.outputs(), keyed.outputs()), 1e-5);
  EXPECT_LT(relative_distance(plain.gradients(), keyed.gradients()), 1e-4);
}

// One instance plays all the stored rows in turn, with two seats and an ending on the way.
struct Remembering {
  explicit Remembering(Device device) : data(device, kSparse, false) {
    const auto movers =
        array_of(data.compute, drawn<std::uint8_t>(kRows, [](auto& r) { return r() % 2; }));
    std::vector<std::uint8_t> last(kRows);
    last[20] = 1;
    const auto ended = array_of(data.compute, last);
    std::vector<std::uint32_t> order(kRows);
    std::iota(order.begin(), order.end(), 0);
    data.rows.write(order);
    for (std::uint32_t row = 0; row < kRows; ++row) {
      const Turns turns{movers.data() + row, ended.data() + row, ended.data() + row};
      const float* outputs = network.predict(data.inputs().listed(nullptr, 1).part(row, 1), turns);
      data.compute.copy(&played[std::size_t{row} * 5], outputs, 5 * sizeof(float));
      network.move_on();
    }
  }
  std::vector<float> outputs(std::uint32_t window) {
    std::vector<float> values(played.size());
    data.compute.copy(values.data(), network.forward(data.inputs(), window),
                      values.size() * sizeof(float));
    return values;
  }

  Problem data;
  RecurrentNetwork network{data.compute,
                           RecurrentShape::of(kSparse, 40),
                           {.capacity = kRows, .seed = 3, .slot_deviation = 1},
                           {1, 2, kRows}};
  std::vector<float> played = std::vector<float>(std::size_t{kRows} * 5);
};

TEST_P(Networks, RememberInWindowsAsTheyDidInPlay) {
  Remembering cpu(Device::kCpu);
  Remembering other(GetParam());
  for (const std::uint32_t window : {1U, 7U, kRows}) {
    EXPECT_LT(relative_distance(cpu.played, other.outputs(window)), 1e-4) << window;
  }
}

TEST_P(Networks, HaveTheGradientThroughTimeThatFiniteDifferencesGive) {
  Remembering own(GetParam());
  const std::vector<float>& factors = own.data.factors;
  own.outputs(kRows);
  own.data.compute.copy(own.network.output_gradients(), factors.data(),
                        factors.size() * sizeof(float));
  own.network.backward();
  const std::vector<float> gradients = own.network.trunk_gradients();
  const RecurrentState start = own.network.state();
  const double length =
      std::inner_product(gradients.begin(), gradients.end(), gradients.begin(), 0.0);
  const auto loss_after = [&](double change) {
    RecurrentState moved = start;
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      moved.trunk.weights[i] += static_cast<float>(change * gradients[i] / length);
    }
    own.network.restore(moved);
    const std::vector<float> values = own.outputs(kRows);
    return std::inner_product(values.begin(), values.end(), factors.begin(), 0.0);
  };
  EXPECT_NEAR(loss_after(0.05) - loss_after(-0.05), 0.1, 0.001);
}

// Features that all have one value, as a built-in game's have. Some slots are in most rows.
struct Switches {
  static constexpr std::uint32_t kPlaces = 45;
  static constexpr float kUnit = 0.4F;

  Switches(Device device, const NetworkShape& shape, std::uint32_t size)
      : count(size), compute(device), network(compute, shape, {.capacity = size, .seed = 3}) {}

  std::vector<Feature> scattered() const {
    const std::uint32_t codes = network.shape().slots / kPlaces;
    std::uint32_t place = 0;
    return drawn<Feature>(std::size_t{count} * kPlaces, [&](auto& r) {
      const auto code = static_cast<std::uint32_t>(r() % 2 == 0 ? 0 : r() % codes);
      return Feature{code * kPlaces + place++ % kPlaces, kUnit};
    });
  }

  // The outputs, then the gradients.
  std::pair<std::vector<float>, std::vector<float>> pass() {
    const Inputs inputs{.count = count,
                        .rows = rows.data(),
                        .features = features.data(),
                        .lengths = lengths.data(),
                        .width = kPlaces,
                        .slots = network.shape().slots,
                        .unit = kUnit};
    std::vector<float> values(std::size_t{count} * network.shape().outputs);
    const std::size_t bytes = values.size() * sizeof(float);
    compute.copy(values.data(), network.forward(inputs), bytes);
    compute.copy(network.output_gradients(), drawn<float>(values.size(), centred).data(), bytes);
    network.backward();
    return {values, network.gradients()};
  }

  std::uint32_t count;
  Compute compute;
  Network network;
  DeviceArray<std::uint32_t> rows =
      array_of(compute, drawn<std::uint32_t>(count, [this](auto& r) { return r() % count; }));
  DeviceArray<Feature> features = array_of(compute, scattered());
  DeviceArray<std::uint32_t> lengths =
      array_of(compute, drawn<std::uint32_t>(count, [](auto& r) { return r() % (kPlaces + 1); }));
};

class GpuNetworks : public ::testing::Test {
 protected:
  // No factor is rounded, but the odd unit that is all but zero may fall on the other side.
  static constexpr double kTolerance = 1e-3;

  void SetUp() override {
    if (const auto reason = why_no_cuda()) GTEST_SKIP() << *reason;
  }
};

TEST_F(GpuNetworks, AgreeWithEigenOnSwitchesOfAnyShapeAndRepeatExactly) {
  for (const auto& [shape, count] :
       {std::pair(NetworkShape{.slots = 90, .hidden = {7}, .outputs = 3}, 1U),
        {{.slots = 450, .hidden = {128, 128}, .outputs = 12}, 1024U},
        {{.slots = 20'000, .hidden = {150, 70, 33}, .outputs = 17}, 3001U}}) {
    Switches gpu(Device::kCuda, shape, count);
    const auto expected = Switches(Device::kCpu, shape, count).pass();
    const auto found = gpu.pass();
    EXPECT_LT(relative_distance(expected.first, found.first), 1e-5) << count;
    EXPECT_LT(relative_distance(expected.second, found.second), kTolerance) << count;
    EXPECT_TRUE(gpu.pass() == found) << count;
  }
}

TEST_F(GpuNetworks, AgreeWithEigenOnFeaturesOfAnyValue) {
  Problem cpu(Device::kCpu, kSparse, false);
  Problem gpu(Device::kCuda, kSparse, false);
  for (int step = 0; step < 3; ++step) {
    EXPECT_LT(relative_distance(cpu.outputs(), gpu.outputs()), kTolerance);
    EXPECT_LT(relative_distance(cpu.gradients(), gpu.gradients()), kTolerance);
    EXPECT_LT(relative_distance(cpu.input_gradients.read(), gpu.input_gradients.read()),
              kTolerance);
    for (Problem* each : {&cpu, &gpu}) each->network.step(1e-3F, 1);
  }
}

TEST_P(Networks, AddUpAnyNumberOfValues) {
  Compute compute(GetParam(), 2);
  const auto values = array_of(compute, std::vector<float>(300'001, 2));
  for (const std::size_t count : {0, 1, 129, 300'001, 5}) {
    EXPECT_EQ(compute.total(count, SumOfSquares{values.data()})[0], 4 * count);
  }
}

TEST(CutPatches, CentresEachPixelAndPadsWithZero) {
  const NetworkShape shape{.frame_height = 3, .frame_width = 3, .patch = 2};
  std::vector<std::uint8_t> frame(27);
  for (std::size_t i = 0; i < frame.size(); ++i) frame[i] = static_cast<std::uint8_t>(i / 3 + 11);
  const std::vector<float> mean(27, 10);
  std::vector<float> out(4 * 12, NAN);
  Compute().rows(
      4, CutPatches({.frames = frame.data(), .mean_frame = mean.data()}, shape, out.data()));
  std::vector<float> red;
  for (std::size_t i = 0; i < out.size(); i += 3) red.push_back(out[i] / CutPatches::kScale);
  EXPECT_THAT(red, ::testing::ElementsAre(1, 2, 4, 5, 3, 0, 6, 0, 7, 8, 0, 0, 9, 0, 0, 0));
}

TEST_P(Networks, ReadFramesAsTheCpuDoes) {
  Problem cpu(Device::kCpu, kFrames, true, 2);
  Problem other(GetParam(), kFrames, true);
  EXPECT_LT(relative_distance(cpu.outputs(), other.outputs()), tolerance());
  EXPECT_LT(relative_distance(cpu.gradients(), other.gradients()), tolerance());
}

TEST_P(Networks, AdamFirstMovesEachWeightByTheRateAgainstItsGradient) {
  Problem problem(GetParam(), kSparse, false);
  const std::vector<float> gradients = problem.gradients();
  std::vector<float> expected = problem.network.state().weights;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] -= 0.01F * gradients[i] / (std::abs(gradients[i]) + 1e-5F);
  }
  problem.network.step(0.01F, /*max_norm=*/1e9);
  EXPECT_THAT(problem.network.state().weights, Pointwise(FloatNear(1e-5), expected));
}

TEST_P(Networks, ShortenALongGradient) {
  Problem problem(GetParam(), kSparse, false);
  problem.gradients();
  problem.network.step(0.01F, /*max_norm=*/0.5F);
  const std::vector<float> means = problem.network.state().means;
  EXPECT_NEAR(std::sqrt(std::inner_product(means.begin(), means.end(), means.begin(), 0.0)), 0.05,
              1e-4);
}

TEST(Network, HasTheGradientThatFiniteDifferencesGive) {
  for (const NetworkShape& shape : {kSparse, kFrames}) {
    Problem problem(Device::kCpu, shape, false);
    const std::vector<float> gradients = problem.gradients();
    const NetworkState start = problem.network.state();
    const double length =
        std::inner_product(gradients.begin(), gradients.end(), gradients.begin(), 0.0);
    const auto loss_after = [&](double change) {
      NetworkState moved = start;
      for (std::size_t i = 0; i < gradients.size(); ++i) {
        moved.weights[i] += static_cast<float>(change * gradients[i] / length);
      }
      problem.network.restore(moved);
      return problem.loss();
    };
    EXPECT_NEAR(loss_after(0.05) - loss_after(-0.05), 0.1, 0.003);
  }
}

TEST(Network, GoesOnExactlyFromItsState) {
  Problem first(Device::kCpu, kSparse, false);
  Problem second(Device::kCpu, kSparse, false);
  const auto learn = [](Problem& problem) {
    problem.gradients();
    problem.network.step(0.01F, 1);
  };
  learn(first);
  second.network.restore(first.network.state());
  learn(first);
  learn(second);
  EXPECT_EQ(first.network.state(), second.network.state());
}

TEST(Network, DoesNotHandOverWeightsThatAreNaN) {
  Problem problem(Device::kCpu, kSparse, false);
  problem.gradients();
  problem.network.step(NAN, 1);
  EXPECT_THROW(problem.network.state(), Diverged);
}

// Sixteen places in a ring. A step goes from row i to row 32 + i, one place on or back.
TEST_P(Networks, CuriosityFadesForWhatItHasSeenAndNotForTheRest) {
  constexpr std::uint32_t kSteps = 32;
  for (const auto make : {make_rnd, make_icm}) {
    Compute compute(GetParam());
    std::vector<Feature> places(2 * kSteps);
    std::vector<std::uint32_t> actions(kSteps);
    for (std::uint32_t i = 0; i < kSteps; ++i) {
      actions[i] = i % 2;
      places[i] = {i / 2, 1};
      places[kSteps + i] = {(i / 2 + (i % 2 == 0 ? 1 : 15)) % 16, 1};
    }
    const auto features = array_of(compute, places);
    const auto lengths = array_of(compute, std::vector<std::uint32_t>(2 * kSteps, 1));
    const auto chosen = array_of(compute, actions);
    const DeviceArray<std::uint8_t> ended(compute, kSteps);
    const DeviceArray<float> surprise(compute, 2 * kSteps);
    const auto predictor = make(compute, {{.slots = 16}, 2, kSteps, 1});
    const auto learn = [&](std::uint32_t count) {
      const Inputs from{.count = count,
                        .features = features.data(),
                        .lengths = lengths.data(),
                        .width = 1,
                        .slots = 16};
      predictor->learn({from, kSteps, chosen.data(), ended.data()}, 1e-3F, surprise.data());
    };
    for (int round = 0; round < 600; ++round) learn(kSteps / 2);
    learn(kSteps);
    const std::vector<float> errors = surprise.read();
    const auto familiar = errors.begin() + kSteps;
    EXPECT_LT(5 * std::reduce(familiar, familiar + kSteps / 2),
              std::reduce(familiar + kSteps / 2, errors.end()));
  }
}

}  // namespace
}  // namespace playprobe
