#include "playprobe/agents/baselines/genetic.h"

#include <algorithm>
#include <cmath>

#include "playprobe/agents/baselines/random.h"

namespace playprobe {
namespace {

// A gene names one action for good. Where that is not legal, it picks among those that are.
ActionId express(std::uint32_t gene, const Driver& driver) {
  const Outcome& now = driver.now();
  const std::uint32_t listed = std::max(driver.vocabulary().listed_actions, 1U);
  if (now.allows(gene % listed)) return gene % listed;
  return now.legal[gene / listed % now.legal.size()];
}

}  // namespace

GeneticOptions read_genetic_options(const AgentSettings& settings) {
  GeneticOptions options;
  SettingsReader read("ga", settings);
  read.number("population", options.population, 2, 10'000);
  read.number("length", options.length, 1, 10'000);
  read.number("generations", options.generations, 1, 1e9);
  read.number("crossover", options.crossover, 0, 1);
  read.number("mutation", options.mutation, 0, 1);
  options.elite = std::min(options.elite, options.population - 1);
  read.number("elite", options.elite, 0, options.population - 1);
  read.finish();
  return options;
}

void GeneticAgent::play(Driver& driver) {
  if (!bookmark_.resume(driver)) {
    if (tried_ == population_.size()) {
      population_.empty() || ++generation_ == options_.generations ? populate() : breed();
    }
    if (!driver.go_to(start_) || !driver.alive()) {
      populate();  // Nothing can be played on this seed.
      return;
    }
    ++tried_;
    ++trials_;
    expressed_ = 0;
  }
  try_out(population_[tried_ - 1], driver);
  if (expressed_ < options_.length) bookmark_.place(driver);
}

void GeneticAgent::try_out(Individual& individual, Driver& driver) {
  auto& [reward, variety] = individual.fitness;
  while (expressed_ < options_.length && driver.can_step()) {
    const ActionId action = express(individual.genes[expressed_++], driver);
    if (driver.risky(action)) continue;
    driver.step(action);
    if (driver.crash()) break;
    const Value paid = driver.now().facts[kReward];
    if (!paid.is_text() && std::isfinite(paid.number())) reward += paid.number();
    last_changed_.resize(driver.vocabulary().facts.size());
    for (const FactChange& change : driver.changes()) {
      variety += std::exchange(last_changed_[change.id], trials_) != trials_ ? 1 : 0;
    }
  }
}

void GeneticAgent::populate() {
  start_ = random_start(random_);
  population_.assign(options_.population, {Genes(options_.length), {}});
  for (Individual& individual : population_) {
    std::ranges::generate(individual.genes, [&] { return new_gene(); });
  }
  tried_ = generation_ = 0;
}

void GeneticAgent::breed() {
  std::ranges::stable_sort(population_, std::greater(), &Individual::fitness);
  std::vector<Individual> next(population_.begin(), population_.begin() + options_.elite);
  tried_ = next.size();
  while (next.size() < population_.size()) {
    Genes child = tournament();
    if (chance(options_.crossover)) {
      const Genes& other = tournament();
      const auto cut = static_cast<std::ptrdiff_t>(random_() % child.size());
      std::copy(other.begin() + cut, other.end(), child.begin() + cut);
    }
    next.push_back({mutated(child), {}});
  }
  population_ = std::move(next);
}

// The fittest of three, in a population that is sorted.
const GeneticAgent::Genes& GeneticAgent::tournament() {
  const auto any = [&] { return random_() % population_.size(); };
  return population_[std::min({any(), any(), any()})].genes;
}

GeneticAgent::Genes GeneticAgent::mutated(const Genes& genes) {
  enum : std::uint8_t { kReplace, kInsert, kDrop, kKeep };
  Genes result;
  for (const std::uint32_t gene : genes) {
    const auto change = chance(options_.mutation) ? random_() % kKeep : std::uint64_t{kKeep};
    if (change == kReplace || change == kInsert) result.push_back(new_gene());
    if (change == kInsert || change == kKeep) result.push_back(gene);
  }
  while (result.size() < genes.size()) result.push_back(new_gene());
  result.resize(genes.size());
  return result;
}

}  // namespace playprobe
