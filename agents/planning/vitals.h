// Learns which numbers end the game when they run out, or fill up, so that plans can mind them.
#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "playprobe/envs/core/driver.h"
#include "playprobe/kg/rules/operator.h"

namespace playprobe {

class Vitals {
 public:
  void observe(const Driver& driver) {
    if (!driver.stepped() || driver.crash()) return;
    const bool died = static_cast<bool>(driver.now().facts[kDone]);
    for (const auto& [fact, before, after] : driver.changes()) {
      if (fact <= kTruncated || before.is_text() || after.is_text()) continue;
      if (!died && !meters_.contains(fact)) continue;
      if (meters_.size() == kMostMeters && !meters_.contains(fact)) continue;
      const auto [entry, added] = meters_.try_emplace(fact);
      Meter& meter = entry->second;
      if (added) meter.way = after.number() < before.number() ? 1 : -1;
      const double from = meter.way * before.number();
      const double to = meter.way * after.number();
      if (!died) {
        meter.lowest_alive = std::min(meter.lowest_alive, to);
        meter.highest = std::max({meter.highest, from, to});
        meter.refills += to > from ? 1 : 0;
      } else if (to < from && to < meter.lowest_alive) {
        meter.fatal = std::max(meter.fatal, to);
        meter.drop = std::max(meter.drop, from - to);
        ++meter.deaths;
      }
    }
  }

  // For the first vital that is within two blows of ending the game. That is taken to be from a
  // fifth to a third of its range, so that plans still get on with their goals.
  std::optional<Need> urgent(const Facts& facts) const {
    for (const auto& [fact, meter] : meters_) {
      const bool is_vital =
          meter.deaths >= kFewestDeaths && meter.refills > 0 && meter.fatal < meter.lowest_alive;
      if (!is_vital || facts[fact].is_text()) continue;
      const double range = meter.highest - meter.fatal;
      const double margin = std::min(std::max(2 * meter.drop, range / 5), range / 3);
      const double safe = std::min(meter.fatal + margin + 1, meter.highest);
      if (meter.way * facts[fact].number() < safe)
        return Need{fact, meter.way > 0 ? Test::kAtLeast : Test::kAtMost,
                    Value::real(meter.way * safe)};
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kMostMeters = 64;
  static constexpr std::uint32_t kFewestDeaths = 3;

  // All its values are multiplied by `way`, so that low is bad.
  struct Meter {
    double way = 1;
    double lowest_alive = HUGE_VAL;
    double highest = -HUGE_VAL;
    double fatal = -HUGE_VAL;
    double drop = 0;
    std::uint32_t deaths = 0;
    std::uint32_t refills = 0;
  };

  std::map<FactId, Meter> meters_;
};

}  // namespace playprobe
