// A quantity of play that an edit changes, without the edit and with it.
#pragma once

#include <cstdint>
#include <string>

#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

struct Measurement {
  enum class Kind : std::uint8_t {
    kAmount,  // What one step adds to the fact.
    kStart,   // What the fact is after a reset.
    kLimit,   // The most that it gets to.
    kSteps,   // How long it takes until the fact moves.
    kRate,    // The chance of an event, which `fact` describes.
  };

  // What play has shown of the two values.
  enum class Known : std::uint8_t { kBoth, kRatio, kDifference };

  Kind kind = Kind::kAmount;
  std::string action;
  std::string fact;
  Both<double> value{};
  bool written = false;  // The values are the edit's own numbers, and play bore them out.
  Script script;         // On the new version, its last step shows it.
  std::string summary;
  Known known = Known::kBoth;
};

}  // namespace playprobe
