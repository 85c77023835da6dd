// The sizes of a network, and where each layer lies in its one array of weights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace playprobe {

// The slope of every hidden unit below zero. It keeps units from dying for good.
inline constexpr float kLeak = 0.05F;

struct NetworkShape {
  static constexpr std::uint32_t kUsualPatch = 8;

  std::uint32_t slots = 0;  // Either this or the frame's size is zero.
  std::uint32_t frame_height = 0;
  std::uint32_t frame_width = 0;
  // A frame is cut into squares of this side. The first of `channels` reads each square, and each
  // further one is a 3x3 convolution over the squares.
  std::uint32_t patch = kUsualPatch;
  std::vector<std::uint32_t> channels;
  std::vector<std::uint32_t> hidden;
  std::uint32_t outputs = 0;

  bool reads_frames() const { return frame_height != 0; }
  std::uint32_t patch_rows() const { return (frame_height + patch - 1) / patch; }
  std::uint32_t patch_columns() const { return (frame_width + patch - 1) / patch; }
  std::uint32_t patches() const { return patch_rows() * patch_columns(); }

  bool operator==(const NetworkShape&) const = default;
  void serialize(auto& archive) {
    archive(slots, frame_height, frame_width, patch, channels, hidden, outputs);
  }
};

// Its bias, then a row of `outputs` weights for each input.
struct Layer {
  std::uint32_t inputs = 0;
  std::uint32_t outputs = 0;
  std::size_t bias = 0;

  std::size_t weights() const { return bias + outputs; }
  std::size_t end(std::uint32_t used) const { return weights() + std::size_t{used} * outputs; }
};

// In the order of use. The first lies last, so that the weights of the slots in use are a prefix.
inline std::vector<Layer> lay_out_layers(const NetworkShape& shape) {
  std::vector<Layer> layers;
  std::uint32_t inputs = shape.slots;
  if (shape.reads_frames()) {
    for (const std::uint32_t channels : shape.channels) {
      layers.push_back({layers.empty() ? 3 * shape.patch * shape.patch : 9 * inputs, channels});
      inputs = channels;
    }
    inputs *= shape.patches();
  }
  for (const std::uint32_t units : shape.hidden) {
    layers.push_back({inputs, units});
    inputs = units;
  }
  layers.push_back({inputs, shape.outputs});
  for (std::size_t i = layers.size() - 1; i > 0; --i) {
    layers[i - 1].bias = layers[i].end(layers[i].inputs);
  }
  return layers;
}

}  // namespace playprobe
