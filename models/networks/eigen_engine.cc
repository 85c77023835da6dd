// A perceptron whose first layer adds up the rows of the few inputs that are not zero, or reads
// plain values, or the patches of frames.
#include "playprobe/models/networks/eigen_patches.h"
#include "playprobe/models/networks/engine.h"

namespace playprobe {
namespace {

using eigen::bias;
using eigen::ConstRows;
using eigen::matrix;
using eigen::Row;
using eigen::Rows;

constexpr std::size_t kRowsPerThread = 32;
constexpr std::size_t kWeightsPerThread = 8192;

class EigenEngine final : public Engine {
 public:
  explicit EigenEngine(const EngineParts& parts)
      : compute_(parts.compute),
        shape_(parts.shape),
        layers_(lay_out_layers(parts.shape)),
        weights_(parts.weights) {
    for (const Layer& layer : layers_) {
      const bool patches = shape_.reads_frames() && values_.empty();
      values_.emplace_back(compute_, patches ? 0 : std::size_t{parts.capacity} * layer.outputs);
      if (parts.gradients == nullptr || &layer == &layers_.back()) continue;
      errors_.emplace_back(compute_, values_.back().size());
    }
    gradients_.push_back(parts.gradients);
    while (shape_.reads_frames() && patches_.size() < compute_.threads()) {
      patches_.emplace_back(shape_, weights_);
    }
  }

  const float* forward(const Inputs& inputs, bool /*for_backward*/) override {
    inputs_ = inputs;
    compute_.split(inputs.count, kRowsPerThread,
                   [this](std::uint32_t part, std::size_t begin, std::size_t end) {
                     forward_rows(part, static_cast<Eigen::Index>(begin),
                                  static_cast<Eigen::Index>(end));
                   });
    return values_.back().data();
  }

  void backward(const float* output_gradients, float* input_gradients) override {
    const std::size_t useful =
        std::min<std::size_t>(compute_.threads(), inputs_.count / kRowsPerThread);
    while (gradients_.size() < useful) {
      const std::size_t size = layers_[0].end(layers_[0].inputs);
      gradients_.push_back(shares_.emplace_back(compute_, size).data());
    }
    const std::uint32_t parts = compute_.split(
        inputs_.count, kRowsPerThread, [&](std::uint32_t part, std::size_t begin, std::size_t end) {
          backward_rows(part, static_cast<Eigen::Index>(begin), static_cast<Eigen::Index>(end),
                        output_gradients, input_gradients);
        });
    if (parts == 1) return;
    compute_.split(in_use(), kWeightsPerThread,
                   [&](std::uint32_t, std::size_t begin, std::size_t end) {
                     const auto size = static_cast<Eigen::Index>(end - begin);
                     for (std::uint32_t part = 1; part < parts; ++part) {
                       Row(gradients_[0] + begin, size) += Row(gradients_[part] + begin, size);
                     }
                   });
  }

 private:
  Rows slice(const std::vector<DeviceArray<float>>& arrays, std::size_t layer, Eigen::Index begin,
             Eigen::Index end) const {
    const Eigen::Index width = layers_[layer].outputs;
    return {arrays[layer].data() + begin * width, end - begin, width};
  }
  ConstRows plain_values(Eigen::Index begin, Eigen::Index rows) const {
    return {inputs_.values + inputs_.row(begin) * inputs_.slots, rows, inputs_.slots};
  }
  std::size_t in_use() const {
    return layers_[0].end(shape_.reads_frames() ? layers_[0].inputs : inputs_.slots);
  }
  std::span<const Feature> features(Eigen::Index i) const {
    const std::size_t row = inputs_.row(i);
    return {inputs_.features + row * inputs_.width, inputs_.lengths[row]};
  }

  // A block of the sum stays in registers while the features go by.
  void add_up_features(std::span<const Feature> some, float* out) const {
    constexpr std::size_t kBlock = 64;
    using Block = Eigen::Array<float, kBlock, 1>;
    const Layer& layer = layers_[0];
    const float* const table = weights_ + layer.weights();
    std::size_t done = 0;
    for (; done + kBlock <= layer.outputs; done += kBlock) {
      Block sum = Block::Map(weights_ + layer.bias + done);
      for (const auto [slot, value] : some) {
        sum += value * Block::Map(table + std::size_t{slot} * layer.outputs + done);
      }
      Block::Map(out + done) = sum;
    }
    const auto left = static_cast<Eigen::Index>(layer.outputs - done);
    if (left == 0) return;
    Row rest(out + done, left);
    rest = bias(weights_, layer).tail(left);
    for (const auto [slot, value] : some)
      rest += value * matrix(weights_, layer).row(slot).tail(left);
  }

  void forward_rows(std::uint32_t part, Eigen::Index begin, Eigen::Index end) {
    const std::size_t read = shape_.reads_frames() ? 1 : 0;
    Rows first = slice(values_, read, begin, end);
    if (shape_.reads_frames()) {
      patches_[part].forward(inputs_.part(begin, end - begin), first);
    } else if (inputs_.values != nullptr) {
      first.rowwise() = bias(weights_, layers_[0]);
      first.noalias() += plain_values(begin, end - begin) * matrix(weights_, layers_[0]);
    } else {
      for (Eigen::Index i = begin; i < end; ++i) add_up_features(features(i), &first(i - begin, 0));
    }
    for (std::size_t layer = read + 1; layer < layers_.size(); ++layer) {
      Rows in = slice(values_, layer - 1, begin, end);
      Rows out = slice(values_, layer, begin, end);
      in = in.cwiseMax(kLeak * in);
      out.rowwise() = bias(weights_, layers_[layer]);
      out.noalias() += in * matrix(weights_, layers_[layer]);
    }
  }

  void backward_rows(std::uint32_t part, Eigen::Index begin, Eigen::Index end,
                     const float* output_gradients, float* input_gradients) {
    float* const gradients = gradients_[part];
    const float* errors = output_gradients + begin * layers_.back().outputs;
    std::fill_n(gradients, in_use(), 0.0F);
    for (std::size_t i = layers_.size() - 1;; --i) {
      const Layer& layer = layers_[i];
      const ConstRows after(errors, end - begin, layer.outputs);
      if (i == 1 && shape_.reads_frames()) return patches_[part].backward(after, gradients);
      for (Eigen::Index row = 0; row < after.rows(); ++row)
        bias(gradients, layer) += after.row(row);
      if (i == 0) return backward_features(begin, after, gradients, input_gradients);

      const Rows in = slice(values_, i - 1, begin, end);
      Rows before = slice(errors_, i - 1, begin, end);
      matrix(gradients, layer).noalias() += in.transpose() * after;
      before.noalias() = after * matrix(weights_, layer).transpose();
      eigen::pass_units(in.data(), before.data(), in.size());
      errors = before.data();
    }
  }

  void backward_features(Eigen::Index begin, const ConstRows& errors, float* gradients,
                         float* input_gradients) const {
    Rows table = matrix(gradients, layers_[0]);
    if (inputs_.values != nullptr) {
      table.noalias() = plain_values(begin, errors.rows()).transpose() * errors;
    } else {
      for (Eigen::Index row = 0; row < errors.rows(); ++row) {
        for (const auto [slot, value] : features(begin + row))
          table.row(slot) += value * errors.row(row);
      }
    }
    if (input_gradients == nullptr) return;
    Rows(input_gradients + begin * inputs_.slots, errors.rows(), inputs_.slots).noalias() =
        errors * matrix(weights_, layers_[0]).topRows(inputs_.slots).transpose();
  }

  Compute& compute_;
  const NetworkShape shape_;
  const std::vector<Layer> layers_;
  float* weights_;
  std::vector<float*> gradients_;           // By thread. The first gets the sum.
  std::vector<DeviceArray<float>> shares_;  // The others.
  std::vector<DeviceArray<float>> values_;  // By layer.
  std::vector<DeviceArray<float>> errors_;
  std::vector<eigen::PatchLayers> patches_;  // By thread.
  Inputs inputs_;
};

}  // namespace

std::unique_ptr<Engine> make_eigen_engine(const EngineParts& parts) {
  return std::make_unique<EigenEngine>(parts);
}

}  // namespace playprobe
