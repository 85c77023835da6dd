// Tells whether any of many events happens more often on one side of paired trials. It may be
// asked after every trial, and the chance that it ever says so wrongly stays below kErrorRate.
//
// For each event, S is the sum over trials of the difference of the two counts, and V the sum of
// its squares. exp(S^2 / 2(V + r)) * sqrt(r / (V + r)) is an e-value (de la Pena's mixture):
// exactly if equal odds make a difference as likely as its opposite, and in the long run otherwise.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

class SequentialTest {
 public:
  static constexpr double kErrorRate = 0.001;

  struct Tally {
    Both<std::uint64_t> counts{};
    Both<std::uint32_t> leads{};  // The trials in which that side had more.
    double squares = 0;

    double log_e_value() const {
      constexpr double kPrior = 4;  // `r`. It only shifts which sizes of effect are seen soonest.
      const double sum = static_cast<double>(counts[kNew]) - static_cast<double>(counts[kOld]);
      return sum * sum / (2 * (squares + kPrior)) - std::log1p(squares / kPrior) / 2;
    }
    bool goes_both_ways() const { return leads[kOld] > 0 && leads[kNew] > 0; }
  };
  using Counts = std::unordered_map<Hash, Both<std::uint32_t>>;  // By event.

  void add(const Counts& trial) {
    for (const auto& [event, counts] : trial) {
      Tally& tally = tallies_[event];
      for (const Side side : {kOld, kNew}) {
        tally.counts[side] += counts[side];
        tally.leads[side] += counts[side] > counts[other(side)] ? 1 : 0;
      }
      tally.squares += std::pow(static_cast<double>(counts[kNew]) - counts[kOld], 2);
      rejected_ = rejected_ || differs(tally);
    }
  }

  // Each event has an even share of the error rate.
  bool differs(const Tally& tally) const {
    return tally.log_e_value() > std::log(static_cast<double>(tallies_.size()) / kErrorRate);
  }
  bool rejected() const { return rejected_; }  // Some event has differed.
  const std::unordered_map<Hash, Tally>& tallies() const { return tallies_; }

 private:
  std::unordered_map<Hash, Tally> tallies_;
  bool rejected_ = false;
};

}  // namespace playprobe
