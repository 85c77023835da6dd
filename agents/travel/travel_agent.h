// Takes good states to places: far ones, new ones, and those where something rare was seen or got.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/agents/travel/walker.h"

namespace playprobe {

class TravelAgent final : public Agent {
 public:
  // It sets out from the states that `base` offers.
  TravelAgent(Agent& base, Walker& walker, const Situation& situation, std::uint64_t seed)
      : base_(base), walker_(walker), situation_(situation), random_(seed) {}

  void play(Driver& driver) override;
  void observe(Driver& driver) override;
  double share() const override;

 private:
  // A move that ended where something was to be seen or had.
  struct Arrival {
    Spot from{};
    ActionId move = 0;
  };
  struct Sight {
    std::optional<FactId> gain;  // The fact that rose there.
    std::uint32_t count = 0;     // Of different arrivals, about.
    std::uint32_t errands = 0;
    std::vector<Arrival> arrivals;
  };
  using Sights = std::map<Hash, Sight>;

  void note(Sight& sight);
  void run_errand(Driver& driver);
  void survey(Driver& driver, std::uint32_t spots);
  void head_out(Driver& driver);
  void rummage(Driver& driver);
  Sights& sights_of(const Driver& driver);

  Agent& base_;
  Walker& walker_;
  const Situation& situation_;
  Random random_;
  std::map<Seed, Sights> sights_;
  std::uint64_t revision_ = 0;
  std::optional<Arrival> arrival_;  // The last move of the present play.
  std::optional<Route> outpost_;    // Where the last trip ended, if it was finding new spots.
  float best_worth_ = 0;
  double fruitless_ = 0;  // Its own steps since it found anything.
};

}  // namespace playprobe
