// The edge of what play has achieved: states in which something seldom seen has just come about.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

class Frontier {
 public:
  struct Outpost {
    Route route;
    std::optional<FactId> fact;  // What its last step raised.
    double level = 0;            // And to what.
    bool fresh = false;          // Nothing has been played from it yet.
  };

  void observe(const Driver& driver, Random& random);
  // The less often its like has been seen or picked, the likelier.
  std::optional<Outpost> pick(Random& random);
  // How many times the fact has risen from zero.
  std::uint64_t gains(FactId fact) const;
  // Those that have ever been done.
  const std::set<FactId>& tasks() const { return tasks_; }

 private:
  struct Feat {
    std::uint64_t seen = 0;
    std::uint64_t picks = 0;
    std::vector<Outpost> outposts;  // The first is the nearest to a reset.
  };

  void note(Hash key, std::optional<FactId> fact, double level, const Route& route, Random& random);

  std::map<Hash, Feat> feats_;
  std::set<FactId> tasks_;
  std::vector<std::uint64_t> plays_;  // By action.
};

}  // namespace playprobe
