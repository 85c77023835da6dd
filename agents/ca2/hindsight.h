// Draws what to learn from. Any function that a demonstration enters may, in hindsight, be its
// goal.
#pragma once

#include <vector>

#include "playprobe/agents/ca2/dataset.h"

namespace playprobe::ca2 {

class Hindsight {
 public:
  explicit Hindsight(const Dataset& data) : data_(data) {}

  // Takes in the demonstrations that are new, and gives the model their names and counts.
  void catch_up(Model& model);
  std::uint64_t taught_steps() const { return taught_steps_; }

  // Goals are drawn first, so that a rare function is learned as well as a common one. Long ways
  // and frequent failure earn more. Only once there are `taught_steps`.
  void draw(const Model& model, const Options& options, std::uint32_t steps, Random& random,
            GoalBatch& batch) const;

 private:
  // Steps `from` to `last` of an episode lead to a function, and only the last enters it.
  struct Lead {
    std::uint32_t episode, from, last;

    std::uint32_t length() const { return last - from + 1; }
  };
  struct Leads {
    std::vector<Lead> meant;    // Shrunk for this very function.
    std::vector<Lead> passing;  // On the way to others.
  };

  void index(std::uint32_t number, Model& model);
  static Lead choose(const Leads& leads, Random& random);

  const Dataset& data_;
  std::uint32_t indexed_ = 0;
  std::uint64_t taught_steps_ = 0;
  // By the dataset's numbers.
  std::vector<Leads> leads_;
  std::vector<std::uint32_t> function_rows_;
  std::vector<std::uint32_t> action_rows_;
  std::vector<double> weights_;  // Added up.
};

}  // namespace playprobe::ca2
