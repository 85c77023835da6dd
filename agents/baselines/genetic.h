// The GA baseline of the KLPEG paper: sequences of actions, bred by crossover and mutation.
//
// A population evolves on one seed of the game. After its last generation a new one starts on
// another. The fitter of two sequences earned more reward or, failing that, did more different
// things, so that there is something to select for in a game that pays nothing.
#pragma once

#include <random>
#include <utility>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/agents/core/bookmark.h"

namespace playprobe {

// The first three are the paper's. It gives no more.
struct GeneticOptions {
  std::uint32_t population = 50;
  std::uint32_t length = 100;
  std::uint32_t generations = 150;
  float crossover = 0.8F;   // The share of children that have two parents.
  float mutation = 0.03F;   // The chance that a gene is replaced, dropped or preceded by a new one.
  std::uint32_t elite = 2;  // The fittest, which pass on unchanged.
};

GeneticOptions read_genetic_options(const AgentSettings& settings);

class GeneticAgent final : public Agent {
 public:
  GeneticAgent(std::uint64_t seed, const GeneticOptions& options)
      : options_(options), random_(seed) {}

  // Plays one individual.
  void play(Driver& driver) override;

 private:
  using Genes = std::vector<std::uint32_t>;
  using Fitness = std::pair<double, std::size_t>;
  struct Individual {
    Genes genes;
    Fitness fitness;
  };

  void try_out(Individual& individual, Driver& driver);
  void populate();
  void breed();
  const Genes& tournament();
  Genes mutated(const Genes& genes);
  std::uint32_t new_gene() { return static_cast<std::uint32_t>(random_()); }
  bool chance(float probability) { return std::bernoulli_distribution(probability)(random_); }

  GeneticOptions options_;
  std::mt19937_64 random_;
  Route start_;
  std::vector<Individual> population_;
  std::size_t tried_ = 0;        // Those before this have their fitness.
  std::uint32_t expressed_ = 0;  // Genes of the latest to be tried.
  Bookmark bookmark_;
  std::uint32_t generation_ = 0;
  std::vector<std::uint64_t> last_changed_;  // By fact: the value of `trials_` at the time.
  std::uint64_t trials_ = 0;
};

}  // namespace playprobe
