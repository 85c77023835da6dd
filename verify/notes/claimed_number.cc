#include "playprobe/verify/notes/claimed_number.h"

#include <cmath>

#include "playprobe/verify/notes/knowledge.h"

namespace playprobe {
namespace {

// People round a percentage to a multiple of five or ten.
constexpr double kFivePercent = 0.05;
constexpr double kTenPercent = 0.1;
constexpr double kHalfAPercent = 0.005;  // "By 33%" is how people say a third.

double implied_value(const Claim& claim, double was) {
  return claim.by ? was + *claim.by : was * claim.times.value_or(1);
}

Fit fit_of_size(const Claim& claim, double was, double is) {
  const double implied = implied_value(claim, was);
  const double apart = std::abs(is - implied);
  if ((is - was) * (implied - was) <= 0) return Fit::kWrong;
  if (about_equal(is, implied) || (claim.times && apart <= kHalfAPercent * was)) return Fit::kRight;
  if (!claim.times) return Fit::kWrong;
  // Half of 5 may be 2 or 3, and "by 30%" or "by 35%" may be a third.
  const auto is_nearest = [&, times = *claim.times](double step) {
    return std::abs(is / was - times) < step / 2 - 1e-9 &&
           about_equal(std::round(times / step) * step, times);
  };
  const bool rounded = is_nearest(kFivePercent) || is_nearest(kTenPercent) ||
                       is == std::floor(implied) || is == std::round(implied);
  return rounded ? Fit::kUnknown : Fit::kWrong;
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

Fit fit_of(const Claim& claim, const Both<double>& value, Measurement::Known known) {
  const auto& [was, is] = value;
  if (known == Measurement::Known::kBoth) return fit_of(claim, was, is);
  const bool ratio = known == Measurement::Known::kRatio;
  Claim change{.direction = claim.direction};
  if (ratio) {
    change.times = claim.was && claim.is && *claim.was != 0 ? *claim.is / *claim.was : claim.times;
  } else {
    change.by = claim.was && claim.is ? *claim.is - *claim.was : claim.by;
  }
  const Fit fit = fit_of(change, was, is);
  const bool says_more = claim.was || claim.is || (ratio ? claim.by : claim.times);
  return fit == Fit::kRight && says_more ? Fit::kUnknown : fit;
}

std::optional<double> claimed_value(const Claim& claim, std::optional<double> was) {
  if (claim.is || !was || !(claim.by || claim.times)) return claim.is;
  return implied_value(claim, *was);
}

}  // namespace playprobe
