// Finds the sums of numbers that no step has changed: the null space of all steps' changes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace playprobe {

class KeptSums {
 public:
  struct Term {
    std::uint32_t number = 0;
    double change = 0;
  };
  // Later numbers are in no sum, which bounds the work for a step.
  static constexpr std::uint32_t kMostNumbers = 192;

  // One step's changes. True if they break a sum that had been kept.
  bool add(std::span<const Term> step);
  // Those in which every number counts once, and that have more than one.
  std::vector<std::vector<std::uint32_t>> plain_sums() const;

 private:
  std::vector<std::vector<double>> sums_;  // Each has a weight for every number.
  std::vector<bool> met_ = std::vector<bool>(kMostNumbers);
  std::vector<double> changes_;
};

}  // namespace playprobe
