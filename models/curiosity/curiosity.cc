#include "playprobe/models/curiosity/curiosity.h"

#include "playprobe/models/curiosity/curiosity_kernels.h"
#include "playprobe/runtime/hash.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kHidden = 64;
constexpr std::uint32_t kCuriosityChannels = 16;
constexpr float kMaxNorm = 1;
constexpr float kSlotDeviation = 0.25F;  // Large enough that an input never seen moves the code.
// An encoder that learns as fast as the rest soon gives one code to all states that lead to the
// same action, and a new one among them is then no surprise.
constexpr float kEncoderPace = 0.1F;

NetworkShape encoder_shape(NetworkShape shape, std::vector<std::uint32_t> hidden) {
  shape.channels = {kCuriosityChannels};
  shape.hidden = std::move(hidden);
  shape.outputs = kCodeSize;
  return shape;
}

class Rnd final : public Predictor {
 public:
  Rnd(Compute& compute, const PredictorOptions& options)
      : compute_(compute),
        rows_(compute, 2 * std::size_t{options.capacity}),
        target_(compute, encoder_shape(options.sees, {kHidden}),
                {.capacity = options.capacity,
                 .seed = mix(options.seed, 1),
                 .slot_deviation = kSlotDeviation,
                 .learns = false}),
        student_(compute, encoder_shape(options.sees, {2 * kHidden}),
                 {.capacity = options.capacity, .seed = mix(options.seed, 2)}) {}

  void learn(const Transitions& steps, float learning_rate, float* surprise) override {
    const std::uint32_t count = steps.from.count;
    compute_.each(count, ListBothEnds{steps, rows_.data()});
    const Inputs after = steps.from.listed(rows_.data() + count, count);
    const float* const actual = target_.predict(after);
    compute_.rows(count, PredictionError{steps, student_.forward(after), actual,
                                         student_.output_gradients(), surprise});
    student_.backward();
    student_.step(learning_rate, kMaxNorm);
  }

  std::vector<Network*> networks() override { return {&student_}; }

 private:
  Compute& compute_;
  DeviceArray<std::uint32_t> rows_;
  Network target_;
  Network student_;
};

// Rows in which every feature is present.
class FullRows {
 public:
  FullRows(const Compute& compute, std::uint32_t capacity, std::uint32_t width)
      : width_(width),
        features_(compute, std::size_t{capacity} * width),
        lengths_(compute, capacity) {
    lengths_.write(std::vector(capacity, width));
  }

  Feature* data() const { return features_.data(); }
  Inputs inputs(std::uint32_t count, const Network& reader) const {
    return {.count = count,
            .features = data(),
            .lengths = lengths_.data(),
            .width = width_,
            .slots = reader.shape().slots};
  }

 private:
  std::uint32_t width_;
  DeviceArray<Feature> features_;
  DeviceArray<std::uint32_t> lengths_;
};

// Only the guess at the action trains the code. The forward model would gain by making it constant.
class Icm final : public Predictor {
 public:
  Icm(Compute& compute, const PredictorOptions& options)
      : compute_(compute),
        rows_(compute, 2 * std::size_t{options.capacity}),
        both_(compute, options.capacity, PairCodes::kBothWidth),
        move_(compute, options.capacity, PairCodes::kMoveWidth),
        both_gradients_(compute, std::size_t{options.capacity} * PairCodes::kBothWidth),
        encoder_(compute, encoder_shape(options.sees, {kHidden}),
                 {.capacity = 2 * options.capacity,
                  .seed = mix(options.seed, 3),
                  .slot_deviation = kSlotDeviation}),
        inverse_(compute,
                 {.slots = PairCodes::kBothWidth, .hidden = {kHidden}, .outputs = options.actions},
                 {.capacity = options.capacity, .seed = mix(options.seed, 4)}),
        forward_(compute,
                 {.slots = kCodeSize + options.actions, .hidden = {kHidden}, .outputs = kCodeSize},
                 {.capacity = options.capacity, .seed = mix(options.seed, 5)}) {}

  void learn(const Transitions& steps, float learning_rate, float* surprise) override {
    const std::uint32_t count = steps.from.count;
    compute_.each(count, ListBothEnds{steps, rows_.data()});
    const float* const codes = encoder_.forward(steps.from.listed(rows_.data(), 2 * count));
    compute_.rows(count, PairCodes{steps, codes, both_.data(), move_.data()});

    compute_.rows(count, PredictionError{steps, forward_.forward(move_.inputs(count, forward_)),
                                         codes + std::size_t{count} * kCodeSize,
                                         forward_.output_gradients(), surprise});
    forward_.backward();

    compute_.each(count, ActionGuessError{steps, inverse_.shape().outputs,
                                          inverse_.forward(both_.inputs(count, inverse_)),
                                          inverse_.output_gradients()});
    inverse_.backward(both_gradients_.data());
    compute_.rows(count,
                  UnpairGradients{count, both_gradients_.data(), encoder_.output_gradients()});
    encoder_.backward();
    encoder_.step(kEncoderPace * learning_rate, kMaxNorm);
    inverse_.step(learning_rate, kMaxNorm);
    forward_.step(learning_rate, kMaxNorm);
  }

  std::vector<Network*> networks() override { return {&encoder_, &inverse_, &forward_}; }

 private:
  Compute& compute_;
  DeviceArray<std::uint32_t> rows_;
  FullRows both_;
  FullRows move_;
  DeviceArray<float> both_gradients_;
  Network encoder_;
  Network inverse_;
  Network forward_;
};

}  // namespace

std::unique_ptr<Predictor> make_rnd(Compute& compute, const PredictorOptions& options) {
  return std::make_unique<Rnd>(compute, options);
}

std::unique_ptr<Predictor> make_icm(Compute& compute, const PredictorOptions& options) {
  return std::make_unique<Icm>(compute, options);
}

}  // namespace playprobe
