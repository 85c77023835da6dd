// A job's budget of seconds or steps, as it is dealt out to experiments. Builds cost none of it.
#pragma once

#include <algorithm>

#include "playprobe/verify/triage/hybrids.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

class Budget {
 public:
  Budget(const JobOptions& options, const Control& control, const Hybrids& hybrids)
      : options_(options), control_(control), hybrids_(hybrids) {}

  bool by_steps() const { return options_.steps.has_value(); }
  double seconds() const { return stopwatch_.seconds() - hybrids_.build_seconds(); }
  double wall_seconds() const { return stopwatch_.seconds(); }
  double spent() const { return by_steps() ? 0 : seconds() / options_.seconds; }

  // A difference that has been seen must be explained, which may take this much longer.
  bool overdue() const {
    constexpr double kLeastOvertime = 10;
    return control_.stop ||
           (!by_steps() &&
            seconds() > options_.seconds + std::max(kLeastOvertime, options_.seconds / 2));
  }

  // For one piece of work that begins now, with so many more `waiting`: a `share` of the seconds,
  // or less if time is short. Under a budget of steps it gets `steps`.
  Allowance allowance(double share, std::uint64_t steps, std::size_t waiting) const {
    constexpr double kLeastSeconds = 0.3;  // However late it is, a long scenario is worth a moment.
    constexpr double kGone = 1e9;
    const double left =
        (options_.seconds - seconds()) * options_.jobs / static_cast<double>(3 * waiting + 3);
    const double own = std::max(std::min(share * options_.seconds, left), kLeastSeconds);
    return [this, own, steps, start = seconds()](std::uint64_t played) {
      if (control_.stop) return kGone;
      return by_steps() ? static_cast<double>(played) / static_cast<double>(steps)
                        : (seconds() - start) / own;
    };
  }

 private:
  const JobOptions& options_;
  const Control& control_;
  const Hybrids& hybrids_;
  Stopwatch stopwatch_;
};

}  // namespace playprobe
