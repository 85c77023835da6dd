#include "playprobe/envs/builtin/sprites.h"

#include "playprobe/runtime/hash.h"

namespace playprobe {

void Brush::set(int x, int y, Colour colour) {
  pixels_[y][x] = 0xff000000U | (colour >> 16U) | (colour & 0xff00U) | ((colour & 0xffU) << 16U);
}

Brush& Brush::fill(Colour colour) { return speckle(colour, 1); }

Brush& Brush::speckle(Colour colour, std::uint32_t one_in) {
  for (int i = 0; i < kSpriteSize * kSpriteSize; ++i) {
    if (mix(colour, i) % one_in == 0) set(i % kSpriteSize, i / kSpriteSize, colour);
  }
  return *this;
}

Brush& Brush::draw(Shape shape, Palette palette, int left, int top) {
  int x = left;
  int y = top;
  for (const char mark : shape) {
    if (mark == ' ') {
      x = left;
      ++y;
      continue;
    }
    if (mark != '.') set(x, y, palette.begin()[mark - '1']);
    ++x;
  }
  return *this;
}

Atlas basic_atlas() {
  constexpr Shape kDigits[] = {"111 121 121 121 111", "212 112 212 212 111", "111 221 111 122 111",
                               "111 221 211 221 111", "121 121 111 221 221", "111 122 111 221 111",
                               "111 122 111 121 111", "111 221 221 212 212", "111 121 111 121 111",
                               "111 121 111 221 111"};
  constexpr Shape kGauge = "1111111122222222";
  Atlas atlas{};
  for (int i = 0; i <= 9; ++i) {
    Brush(atlas, digit_sprite(i)).draw(kDigits[i], {0xffffff, 0x202028}, 5, 3);
  }
  for (int i = 0; i <= 8; ++i) {
    Brush(atlas, gauge_sprite(i, 8)).draw(kGauge.substr(8 - i, 8), {0x70e060, 0x101010}, 0, 7);
  }
  return atlas;
}

}  // namespace playprobe
