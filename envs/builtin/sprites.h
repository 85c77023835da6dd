// Draws sprites into an atlas, from pictures typed as text.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "playprobe/envs/batch/canvas.h"

namespace playprobe {

using Colour = std::uint32_t;  // As written for the web: 0xRRGGBB.
using Palette = std::initializer_list<Colour>;

// Up to eight rows of up to eight characters, with a space between rows. A digit is a place in the
// palette, counted from 1, and a dot leaves the pixel as it is.
using Shape = std::string_view;

// Draws on one sprite. Each stroke goes over those before.
class Brush {
 public:
  Brush(Atlas& atlas, int sprite) : pixels_(atlas.pixels[sprite]) {}

  Brush& fill(Colour colour);
  // Scatters a colour over about one pixel in `one_in`, in the same way every time.
  Brush& speckle(Colour colour, std::uint32_t one_in);
  Brush& draw(Shape shape, Palette palette, int left = 0, int top = 0);

 private:
  void set(int x, int y, Colour colour);

  std::uint32_t (&pixels_)[kSpriteSize][kSpriteSize];
};

// An atlas with the sprites that every game has.
Atlas basic_atlas();

}  // namespace playprobe
