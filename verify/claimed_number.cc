#include "playprobe/verify/claimed_number.h"

#include <cmath>

#include "playprobe/verify/knowledge.h"

namespace playprobe {
namespace {

constexpr double kHalfAPercent = 0.005;  // "By 33%" is how people say a third.
constexpr double kHalfOfTenPercent = 0.05;

double implied_value(const Claim& claim, double was) {
  return claim.by ? was + *claim.by : was * claim.times.value_or(1);
}

Fit fit_of_size(const Claim& claim, double was, double is) {
  const double implied = implied_value(claim, was);
  const double apart = std::abs(is - implied);
  if ((is - was) * (implied - was) <= 0) return Fit::kWrong;
  if (about_equal(is, implied) || (claim.times && apart <= kHalfAPercent * was)) return Fit::kRight;
  // Half of 5 may be 2, and "by 30%" may be a third.
  const bool whole = was == std::round(was) && is == std::round(is);
  const bool rounded = apart <= kHalfOfTenPercent * was || (whole && apart < 1);
  return claim.times && rounded ? Fit::kUnknown : Fit::kWrong;
}

}  // namespace

Fit fit_of(const Claim& claim, std::optional<double> was, double is) {
  const bool sized = claim.by || claim.times;
  if (claim.is && !about_equal(*claim.is, is)) return Fit::kWrong;
  if (!was) return claim.is && !claim.was && !sized ? Fit::kRight : Fit::kUnknown;
  const Fit wrong = claim.is ? Fit::kWrongStart : Fit::kWrong;
  if (claim.was && !about_equal(*claim.was, *was)) return wrong;
  if (sized) {
    const Fit fit = fit_of_size(claim, *was, is);
    return fit == Fit::kWrong ? wrong : fit;
  }
  if (claim.direction == 0) return claim.is ? Fit::kRight : Fit::kUnknown;
  return !about_equal(*was, is) && (is > *was) == (claim.direction > 0) ? Fit::kRight : wrong;
}

std::optional<double> claimed_value(const Claim& claim, std::optional<double> was) {
  if (claim.is || !was || !(claim.by || claim.times)) return claim.is;
  return implied_value(claim, *was);
}

}  // namespace playprobe
