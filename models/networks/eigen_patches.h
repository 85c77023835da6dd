// The two layers that read frames, for one thread. Each place of a game's screen shows few
// different patches, so every one of those is worked out once, and the frames only add up results.
#pragma once

#include <vector>

#include "playprobe/models/networks/eigen_views.h"
#include "playprobe/models/networks/inputs.h"

namespace playprobe::eigen {

class PatchLayers {
 public:
  PatchLayers(const NetworkShape& shape, float* weights);

  // Both concern the second layer's sums, before its units bend them.
  void forward(const Inputs& inputs, Rows sums);
  void backward(const ConstRows& errors, float* gradients);

 private:
  struct Patch {
    std::uint32_t input;  // The first that shows it.
    std::uint32_t place;
  };
  struct Place {
    Eigen::Index first;  // Of its patches.
    Eigen::Index count;
    std::uint32_t usual;  // Among those. The others are added as their difference from it.
  };

  void list_patches(std::uint32_t place);
  // Calls `use(pixels, first)` for a few of the patches at a time.
  void for_pixels(const auto& use);
  Rows rows_of(std::vector<float>& all, Eigen::Index first, Eigen::Index count) const;
  Rows weights_at(float* all, std::uint32_t place) const;

  const NetworkShape& shape_;
  const std::vector<Layer> layers_;
  float* weights_;
  Inputs inputs_;
  std::vector<Patch> patches_;
  std::vector<Place> places_;
  std::vector<std::uint32_t> shown_;  // By place and input: which of that place's patches.
  std::vector<float> codes_;          // By patch: what the first layer gives.
  std::vector<float> code_errors_;
  // Scratch.
  std::vector<std::uint32_t> table_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint64_t> keys_;
  Matrix pixels_;
  Matrix shares_;
};

}  // namespace playprobe::eigen
