// The bodies that prepare a network's inputs and move its weights; see compute.h.
#pragma once

#include <cmath>

#include "playprobe/models/inputs.h"

namespace playprobe {

// For each input: its features, into a zeroed dense row.
struct SpreadFeatures {
  static constexpr std::size_t kGrain = 1024;
  Inputs inputs;
  std::uint32_t columns;
  float* dense;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const std::size_t row = inputs.row(i);
    const Feature* const features = inputs.features + row * inputs.width;
    for (std::uint32_t k = 0; k < inputs.lengths[row]; ++k) {
      dense[i * columns + features[k].slot] += features[k].value;
    }
  }
};

// For each line of each square of each frame: its pixels, centred. Past the edge they are zero.
struct CutPatches {
  static constexpr std::size_t kGrain = 4096;
  static constexpr float kScale = 1.0F / 64;
  Inputs inputs;
  std::uint32_t height, width, patch, rows, columns;
  float* dense;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const auto line = static_cast<std::uint32_t>(i);
    const std::uint32_t square = line / patch;
    const std::uint32_t y = square / columns % rows * patch + line % patch;
    const std::uint32_t x = square % columns * patch;
    const std::size_t inside = y >= height ? 0 : 3 * (width - x < patch ? width - x : patch);
    const std::size_t place = 3 * (std::size_t{y} * width + x);
    const std::uint8_t* __restrict__ frame =
        inputs.frames + inputs.row(square / (rows * columns)) * height * width * 3;
    const float* __restrict__ mean = inputs.mean_frame;
    float* __restrict__ out = dense + i * patch * 3;
    for (std::size_t k = 0; k < inside; ++k) {
      out[k] = (static_cast<float>(frame[place + k]) - mean[place + k]) * kScale;
    }
    for (std::size_t k = inside; k < std::size_t{patch} * 3; ++k) out[k] = 0;
  }
};

struct SumOfSquares {
  static constexpr std::size_t kGrain = 16384;
  static constexpr int kSums = 1;
  const float* values;

  PLAYPROBE_HD void operator()(std::size_t i, float* sums) const {
    sums[0] += values[i] * values[i];
  }
};

// For each weight: Adam, on gradients that are first shortened to `max_norm`.
struct AdamStep {
  static constexpr std::size_t kGrain = 8192;
  static constexpr float kMeanDecay = 0.9F;
  static constexpr float kSquareDecay = 0.999F;
  static constexpr float kEpsilon = 1e-5F;
  float* weights;
  float* means;
  float* squares;
  const float* gradients;
  const double* squared_norm;
  float max_norm;
  float rate;               // With the correction for the means having started at zero.
  float square_correction;  // The same for the squares.

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const float norm = sqrtf(static_cast<float>(*squared_norm));
    const float gradient = gradients[i] * (max_norm / (norm > max_norm ? norm : max_norm));
    const float mean = kMeanDecay * means[i] + (1 - kMeanDecay) * gradient;
    const float square = kSquareDecay * squares[i] + (1 - kSquareDecay) * gradient * gradient;
    means[i] = mean;
    squares[i] = square;
    weights[i] -= rate * mean / (sqrtf(square * square_correction) + kEpsilon);
  }
};

}  // namespace playprobe
