// Keeps, for each comparison that has yet to go some way, the play that came nearest.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/conditions/guards.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

struct Closest {
  double distance = HUGE_VAL;
  Route route;  // The shortest that came so near.

  bool exists() const { return distance < HUGE_VAL; }
};

// One way of nearing one comparison.
struct Approach {
  enum Kind : std::uint8_t {
    // From an order that it has had.
    kFromBelow = kBelow,
    kFromEqual = kEqual,
    kFromAbove = kAbove,
    kFurther,  // By getting through more of the loop that it is in.
    kRefusal,  // By getting an action that has never worked through more of the code that refuses
               // it.
  };
  // The richest state at about one distance. The nearest state of all may be about to die.
  struct Rung {
    float worth = 0;
    Route route;
    std::uint32_t picks = 0;
  };
  // A fact that has always had the value of an operand, and so shows the distance at every step.
  struct Link {
    FactId fact = 0;
    bool is_left = true;
    double other = 0;  // The other operand.
  };

  SiteId site = 0;
  Kind kind = kFromBelow;
  bool open = false;
  bool aimed = false;

  Closest best;  // Its last step made the comparison.
  Operands operands;
  std::array<std::string, 2> texts;
  std::vector<Route> level;  // Other routes that came as near, to drift along a plateau.
  std::uint64_t level_count = 0;

  std::map<int, Rung> ladder;  // If it is aimed at.
  double rung_height = 0;

  std::optional<Link> link;
  Closest lead;                // By the link.
  std::optional<Route> ready;  // A state whose linked fact would turn the comparison.

  std::uint64_t gains = 0;        // How often either record was broken.
  std::uint64_t measured_at = 0;  // The driver's steps when it last ran, and its distance then.
  double latest = 0;
  Hash latest_operands = 0;
};

class Approaches {
 public:
  Approaches(const Guards& guards, const Situation& situation, std::uint64_t seed)
      : guards_(guards), situation_(situation), random_(seed) {}

  // True if an edited comparison has just had a new order, or come next to turning.
  bool observe(const Driver& driver);
  // They never move, and are never removed.
  std::deque<Approach>& all() { return all_; }
  const std::deque<Approach>& all() const { return all_; }
  Orders seen(SiteId site) const { return sites_[site].seen; }
  // In the present state, by the link or by the last step.
  std::optional<double> distance(const Approach& approach, const Driver& driver) const;

 private:
  struct SiteState {
    Orders seen = 0;
    bool edited = false;
    bool blocks = false;
    std::uint32_t steps = 0;  // That ran it, and a bit for each action that has.
    std::uint64_t actions = 0;
    bool of_few_actions = false;
    bool any_open = true;
    std::uint32_t most_count = 0;
    std::array<Approach*, 4> approaches{};  // By kind.
    // For each operand: the facts that have matched it so far, and how many values it has had.
    std::array<std::vector<FactId>, 2> matching;
    std::array<double, 2> last_value{};
    std::array<std::uint32_t, 2> values{};
  };

  struct Refused {
    bool has_worked = false;
    double first_distance = 0;
    Approach* approach = nullptr;  // Once it has got further than at first.
  };

  void tell_from_world(SiteState& state, const Driver& driver);
  void note_refusal(const Driver& driver);
  void climb(Approach& approach, double distance, const Driver& driver);
  bool take(const Comparison& comparison, const Driver& driver);
  void review(SiteState& state, const Site& site);
  void measure(Approach& approach, double distance, const Operands& operands, const Driver& driver);
  void find_link(SiteState& state, const Operands& operands, const Driver& driver);
  void follow_link(Approach& approach, const Driver& driver);

  const Guards& guards_;
  const Situation& situation_;
  Random random_;
  std::deque<Approach> all_;
  std::vector<SiteState> sites_;
  std::vector<Refused> actions_;
  std::vector<Approach*> linked_;
  std::uint64_t guards_revision_ = 0;
};

}  // namespace playprobe
