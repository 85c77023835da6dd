// Takes good states to places: far ones, new ones, and those where something rare was seen or got.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/agents/travel/walker.h"
#include "playprobe/kg/rules/operator.h"

namespace playprobe {

class TravelAgent final : public Agent {
 public:
  // It sets out from the states that `base` offers.
  TravelAgent(Agent& base, Walker& walker, const Situation& situation, std::uint64_t seed)
      : base_(base), walker_(walker), situation_(situation), random_(seed) {}

  void play(Driver& driver) override;
  void observe(Driver& driver) override;
  double share() const override;
  // Ways to come to each thing that has been seen somewhere, for plans. Their action is a move.
  std::vector<Operator> errands() const;
  // Goes to the nearest place where a move had this effect, but for those `tried`, and adds that
  // one.
  void run_errand(const Effect& effect, std::unordered_set<Hash>& tried, Driver& driver);
  bool is_place(FactId fact) const { return walker_.map().geography().is_place(fact); }
  bool is_move(ActionId action) const {
    return walker_.map().geography().move_of(action) != nullptr;
  }
  // Takes note of what is to be seen in a state that it was not shown the way to.
  void adopt(const Driver& driver);

 private:
  // A move that ended where something was to be seen or had.
  struct Arrival {
    Spot from{};
    ActionId move = 0;
  };
  struct Sight {
    std::optional<Effect> effect;  // Of the move, if something was seen.
    std::optional<FactId> gain;    // The fact that rose there.
    std::uint32_t count = 0;       // Of different arrivals, about.
    bool has_given = false;        // It has gone, as something was gained.
    std::vector<Arrival> arrivals;
  };
  struct Outpost {
    Route route;
    std::optional<Spot> bearing;  // If it lies further that way than play has been.
  };
  using Sights = std::map<Hash, Sight>;

  void note(Sight& sight);
  std::optional<Spot> new_bearing(const Driver& driver);
  void note_outpost(Driver& driver, const std::optional<Spot>& bearing);
  void push_on(Driver& driver);
  void set_out(Driver& driver);
  void run_errand(Driver& driver);
  void look_around(Driver& driver);
  void survey(Driver& driver, std::uint32_t spots);
  bool comb(Driver& driver);
  Hash belongings(const Driver& driver) const;
  void head_out(Driver& driver, std::uint32_t most_steps, const std::optional<Spot>& bearing = {});
  void rummage(Driver& driver, Hash sight, bool thorough);
  Sights& sights_of(const Driver& driver);

  Agent& base_;
  Walker& walker_;
  const Situation& situation_;
  Random random_;
  std::map<Seed, Sights> sights_;
  std::uint64_t revision_ = 0;
  std::vector<std::int64_t>
      by_deeds_;                     // By fact: its changes by other actions, less those by moves.
  std::unordered_set<Hash> combed_;  // By seed, spot and belongings.
  Tally errands_{14};                // By sight and belongings.
  Tally gains_{14};                  // By sight and action.
  std::optional<Arrival> arrival_;   // The last move of the present play.
  // States that have just come to a new spot, by how rare their surroundings are.
  std::multimap<double, Outpost> outposts_;
  std::uint64_t spots_at_outpost_ = 0;
  std::map<ActionId, std::int64_t> farthest_;  // On any seed, the way that each move goes.
  double yield_ = 1;                           // New spots for a step from them, lately.
  double owed_to_outposts_ = 0;
  float best_worth_ = 0;
  double fruitless_ = 0;  // Its own steps since it found anything.
};

}  // namespace playprobe
