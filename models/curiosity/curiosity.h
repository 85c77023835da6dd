// Curiosity by prediction error: a step is as surprising as a model still gets it wrong.
#pragma once

#include <memory>
#include <vector>

#include "playprobe/models/curiosity/transitions.h"

namespace playprobe {

class Predictor {
 public:
  Predictor() = default;
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;
  virtual ~Predictor() = default;

  // Writes the error of each step to `surprise`, at the row that it leads to. Then learns them.
  virtual void learn(const Transitions& steps, float learning_rate, float* surprise) = 0;
  virtual std::vector<Network*> networks() = 0;
};

struct PredictorOptions {
  NetworkShape sees;  // Only its inputs matter.
  std::uint32_t actions = 0;
  std::uint32_t capacity = 0;  // The most steps at once.
  std::uint64_t seed = 0;
};

// Random network distillation (Burda et al. 2018): predicts what a fixed random network makes of
// the new state. The error fades as the state becomes familiar, even if chance led there.
std::unique_ptr<Predictor> make_rnd(Compute& compute, const PredictorOptions& options);
// The intrinsic curiosity module (Pathak et al. 2017): predicts the new state from the old one and
// the action, in a code that is trained to tell which action was taken.
std::unique_ptr<Predictor> make_icm(Compute& compute, const PredictorOptions& options);

}  // namespace playprobe
