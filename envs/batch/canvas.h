// Paints the frames of the built-in games: a grid of patches, each a few sprites on top of one
// another. Painting compiles as device code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "playprobe/envs/core/frame.h"
#include "playprobe/runtime/host_device.h"

namespace playprobe {

inline constexpr int kSpriteSize = 8;

struct Atlas {
  // Red is the lowest byte. Zero is see-through, and anything else has its top byte set.
  alignas(32) std::uint32_t pixels[256][kSpriteSize][kSpriteSize];
};

// Every atlas starts with an empty sprite, the digits, and a gauge in eighths.
inline constexpr int kFirstGameSprite = 1 + 10 + 9;
PLAYPROBE_HD constexpr int digit_sprite(int number) { return 1 + (number < 9 ? number : 9); }
PLAYPROBE_HD constexpr int gauge_sprite(int amount, int full) {
  return 11 + (amount < full ? (8 * amount + full - 1) / full : 8);
}

class Patch {
 public:
  static constexpr int kLit = 256;

  // From the bottom up. Sprite zero is left out.
  PLAYPROBE_HD explicit Patch(auto... sprites) { (add(sprites), ...); }
  PLAYPROBE_HD void add(int sprite) {
    if (sprite != 0) layers_ = (layers_ << 8U) | static_cast<std::uint32_t>(sprite);
  }
  PLAYPROBE_HD Patch& dim(int light) {
    light_ = static_cast<std::uint32_t>(light);
    return *this;
  }

  // `out` is the patch's first pixel, in a frame whose rows are `stride` bytes apart.
  PLAYPROBE_HD void paint(const Atlas& atlas, std::uint8_t* out, std::size_t stride) const {
    for (int y = 0; y < kSpriteSize; ++y, out += stride) {
      std::uint32_t row[kSpriteSize] = {};
      for (std::uint64_t rest = layers_; rest != 0; rest >>= 8U) {
        const std::uint32_t* sprite = atlas.pixels[rest & 0xffU][y];
        for (int x = 0; x < kSpriteSize; ++x) row[x] |= sprite[x] & (0U - (row[x] == 0));
      }
      for (std::uint32_t& pixel : row) {
        pixel = ((((pixel & 0xff00ffU) * light_) & 0xff00ff00U) |
                 (((pixel & 0x00ff00U) * light_) & 0x00ff0000U)) >>
                8U;
      }
      // Four pixels are three words.
      auto* words = reinterpret_cast<AnyWord*>(out);
      for (int i = 0; i < 6; ++i) {
        const int first = i + i / 3;
        words[i] = (row[first] >> (i % 3 * 8)) | (row[first + 1] << (24 - i % 3 * 8));
      }
    }
  }

  // The same on the host, where copying a patch that was painted before is far quicker.
  void stamp(const Atlas& atlas, std::uint8_t* out, std::size_t stride) const {
    constexpr std::size_t kRowBytes = kSpriteSize * 3;
    struct Stamp {
      const Atlas* atlas;
      std::uint64_t layers;
      std::uint32_t light;
      std::uint8_t pixels[kSpriteSize * kRowBytes];
    };
    thread_local std::vector<Stamp> stamps(512);
    Stamp& kept = stamps[((layers_ * kLit + light_) * 0x9e3779b97f4a7c15ULL) >> 55U];
    if (kept.atlas != &atlas || kept.layers != layers_ || kept.light != light_) {
      kept = {&atlas, layers_, light_, {}};
      paint(atlas, kept.pixels, kRowBytes);
    }
    for (std::size_t y = 0; y < kSpriteSize; ++y) {
      std::memcpy(out + y * stride, kept.pixels + y * kRowBytes, kRowBytes);
    }
  }

 private:
  std::uint64_t layers_ = 0;  // A byte each, the top one lowest.
  std::uint32_t light_ = kLit;
};

// The frame of a game whose Picture is as flat_step.h describes.
template <class Spec>
struct Canvas {
  using Picture = typename Spec::Picture;
  static constexpr std::uint32_t kPatches = Picture::kRows * Picture::kColumns;
  static constexpr std::uint32_t kHeight = Picture::kRows * kSpriteSize;
  static constexpr std::uint32_t kWidth = Picture::kColumns * kSpriteSize;
  static constexpr std::size_t kBytes = std::size_t{kHeight} * kWidth * 3;

  PLAYPROBE_HD static Patch patch(const typename Spec::Rules& rules,
                                  const typename Spec::View& view, int index) {
    return Picture::patch(rules, view, index % Picture::kColumns, index / Picture::kColumns);
  }
  // Where in a frame that patch begins.
  PLAYPROBE_HD static std::size_t offset(int index) {
    return (index / Picture::kColumns * kWidth + index % Picture::kColumns) * kSpriteSize * 3;
  }

  static void paint(const typename Spec::Rules& rules, const typename Spec::View& view,
                    std::uint8_t* frame) {
    const Atlas& atlas = Picture::atlas();
    for (int i = 0; i < int{kPatches}; ++i) {
      patch(rules, view, i).stamp(atlas, frame + offset(i), kWidth * 3);
    }
  }

  static Frame frame(const typename Spec::Rules& rules, const typename Spec::View& view) {
    Frame frame{kHeight, kWidth, std::vector<std::uint8_t>(kBytes)};
    paint(rules, view, frame.pixels.data());
    return frame;
  }
};

}  // namespace playprobe
