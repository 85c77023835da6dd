// Holds what a claim says of a number against the number's two values.
#pragma once

#include <cstdint>
#include <optional>

#include "playprobe/kg/graph/claim.h"
#include "playprobe/verify/triage/measurement.h"

namespace playprobe {

// A rate this far from a chance is another one. Luck goes so far once in 16,000 runs.
inline constexpr double kStandardErrorsApart = 4;

enum class Fit : std::uint8_t {
  kUnknown,  // It needs the old value, or is as near as people round.
  kRight,
  kWrongStart,  // Only its new value is right.
  kWrong,
};

Fit fit_of(const Claim& claim, std::optional<double> was, double is);
// Where only the ratio or the difference of two values is known, they alone are judged.
Fit fit_of(const Claim& claim, const Both<double>& value, Measurement::Known known);
// The new value that it gives or implies.
std::optional<double> claimed_value(const Claim& claim, std::optional<double> was);

}  // namespace playprobe
