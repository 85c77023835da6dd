#include "playprobe/agents/planning/supply_chain.h"

#include <algorithm>
#include <cmath>

namespace playprobe {
namespace {

constexpr std::size_t kLongestChain = 6;

double change_to(FactId fact, const Sample& sample) {
  const auto change = std::ranges::find(sample.changes, fact, &FactChange::id);
  return change == sample.changes.end() ? 0 : amount_of(*change);
}

// Null if none has any weight.
SharedSample draw_sample(const Experience& experience, Random& random, const auto& weight_of) {
  SharedSample chosen;
  double total = 0;
  for (const auto& [action, record] : experience.actions()) {
    for (const EffectRecord& effect : record.effects) {
      for (const auto& [amount, sample] : effect.shortest) {
        const double weight = weight_of(*sample);
        total += weight;
        if (random.fraction() * total < weight) chosen = sample;
      }
    }
  }
  return chosen;
}

}  // namespace

std::vector<SharedSample> draw_supply_chain(const Experience& experience, FactId fact, bool up,
                                            Random& random) {
  const double way = up ? 1 : -1;
  const double greed = 1 + 4 * random.fraction();
  std::vector<SharedSample> chain{draw_sample(experience, random, [&](const Sample& sample) {
    return std::pow(std::max(way * change_to(fact, sample), 0.0), greed);
  })};
  if (!chain.front()) return {};
  std::vector<FactId> supplied{fact};
  for (std::size_t i = 0; i < chain.size() && chain.size() < kLongestChain; ++i) {
    const SharedSample user = chain[i];
    for (const FactChange& cost : user->changes) {
      if (cost.id <= kTruncated || amount_of(cost) >= 0 ||
          std::ranges::count(supplied, cost.id) > 0)
        continue;
      supplied.push_back(cost.id);
      SharedSample supplier = draw_sample(experience, random, [&](const Sample& sample) {
        const double price = std::max(-way * change_to(fact, sample), 0.0);
        return std::pow(std::max(change_to(cost.id, sample), 0.0) / (1 + price), 2 * greed);
      });
      if (supplier) chain.push_back(std::move(supplier));
    }
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace playprobe
