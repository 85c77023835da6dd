// The bodies that prepare a network's inputs and move its weights; see compute.h.
#pragma once

#include <cmath>
#include <cstring>

#include "playprobe/models/networks/inputs.h"
#include "playprobe/models/networks/layout.h"

namespace playprobe {

// For each input: its features, into a zeroed dense row.
struct SpreadFeatures {
  static constexpr std::size_t kGrain = 1024;
  Inputs inputs;
  std::uint32_t columns;
  float* dense;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const std::size_t row = inputs.row(i);
    const Feature* const features = inputs.features + row * inputs.width;
    for (std::uint32_t k = lanes.lane(); k < inputs.lengths[row]; k += Lanes::kLanes) {
      lanes.add(dense[i * columns + features[k].slot], features[k].value);
    }
  }
};

// For each square of each frame: its pixels, centred. Past the frame's edge they are zero.
struct CutPatches {
  static constexpr std::size_t kGrain = 512;
  static constexpr float kScale = 1.0F / 64;
  static constexpr std::size_t kUsualLine = std::size_t{3} * NetworkShape::kUsualPatch;

  CutPatches(const Inputs& frames, const NetworkShape& shape, float* out)
      : inputs(frames),
        height(shape.frame_height),
        width(shape.frame_width),
        patch(shape.patch),
        rows(shape.patch_rows()),
        columns(shape.patch_columns()),
        dense(out) {}

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes /*lanes*/) const {
    const auto square = static_cast<std::uint32_t>(i);
    cut<Lanes>(square / (rows * columns), square % (rows * columns), i);
  }

  // One square of one input, into a row of `dense`.
  template <class Lanes>
  PLAYPROBE_HD void cut(std::uint32_t input, std::uint32_t square, std::size_t i) const {
    const std::uint32_t top = square / columns * patch;
    const std::uint32_t left = square % columns * patch;
    const std::uint8_t* const frame = inputs.frames + inputs.row(input) * height * width * 3;
    const std::size_t length = std::size_t{3} * patch;
    for (std::uint32_t line = 0; line < patch; ++line) {
      const std::size_t inside =
          top + line >= height ? 0 : 3 * (width - left < patch ? width - left : patch);
      const std::size_t place = inside == 0 ? 0 : 3 * (std::size_t{top + line} * width + left);
      float* const out = dense + (i * patch + line) * length;
      if (inside == kUsualLine) {  // A constant length makes the loop a few vector instructions.
        centre<Lanes>(frame + place, inputs.mean_frame + place, kUsualLine, out);
      } else {
        centre<Lanes>(frame + place, inputs.mean_frame + place, inside, out);
      }
      for (std::size_t k = inside + Lanes::lane(); k < length; k += Lanes::kLanes) out[k] = 0;
    }
  }

  template <class Lanes>
  PLAYPROBE_HD static void centre(const std::uint8_t* __restrict__ pixels,
                                  const float* __restrict__ mean, std::size_t count,
                                  float* __restrict__ out) {
    for (std::size_t k = Lanes::lane(); k < count; k += Lanes::kLanes) {
      out[k] = (static_cast<float>(pixels[k]) - mean[k]) * kScale;
    }
  }

  Inputs inputs;
  std::uint32_t height, width, patch, rows, columns;
  float* dense;
};

// For each square of each frame: a hash of its place and its pixels.
struct HashPatches {
  static constexpr std::size_t kGrain = 2048;
  const std::uint8_t* frames;
  std::uint32_t height, width, patch, columns, patches;
  std::uint64_t* keys;

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const std::uint32_t square = static_cast<std::uint32_t>(i) % patches;
    const std::uint32_t top = square / columns * patch;
    const std::uint32_t left = square % columns * patch;
    const std::uint32_t length = 3 * (width - left < patch ? width - left : patch);
    const std::uint8_t* const frame =
        frames + std::size_t{static_cast<std::uint32_t>(i) / patches} * height * width * 3;
    std::uint64_t key = 0;
    for (std::uint32_t line = top; line < top + patch && line < height; ++line) {
      const std::uint8_t* const pixels = frame + 3 * (std::size_t{line} * width + left);
      std::uint64_t sum = line + (std::uint64_t{square} << 32U);
      std::uint32_t k = 0;
      for (std::uint64_t word = 0; k + sizeof word <= length; k += sizeof word) {
        memcpy(&word, pixels + k, sizeof word);
        sum = stir(stir(sum) ^ word);
      }
      for (; k < length; ++k) sum = stir(stir(sum) ^ pixels[k]);
      key += sum;
    }
    keys[i] = key;
  }

  PLAYPROBE_HD static std::uint64_t stir(std::uint64_t x) {
    x *= 0x9e3779b97f4a7c15ULL;
    return x ^ (x >> 32U);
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
  float keep;               // Of each weight, which decay leaves.

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const float norm = sqrtf(static_cast<float>(*squared_norm));
    const float gradient = gradients[i] * (max_norm / (norm > max_norm ? norm : max_norm));
    const float mean = kMeanDecay * means[i] + (1 - kMeanDecay) * gradient;
    const float square = kSquareDecay * squares[i] + (1 - kSquareDecay) * gradient * gradient;
    means[i] = mean;
    squares[i] = square;
    weights[i] = keep * weights[i] - rate * mean / (sqrtf(square * square_correction) + kEpsilon);
  }
};

}  // namespace playprobe
