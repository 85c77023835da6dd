// Keeps track, in a worker, of what its play has reached.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

class CoverageTracker {
 public:
  // With `shortcuts`, a much shorter way to a function is a landmark too.
  CoverageTracker(const MaskedGame& game, bool shortcuts)
      : game_(game), seeking_shortcuts_(shortcuts) {}

  void tally_log(bool wanted) { tally_log_ = wanted; }
  void tally_stacks(bool wanted) { tally_stacks_ = wanted; }
  void observe(const Driver& driver);
  // Adds what is new since the last call.
  void report(Round& round);
  void report_actions(Coverage& coverage) const;

 private:
  // The first few facts that an action was seen to change.
  struct Tally {
    bool tried = false;
    std::uint8_t count = 0;
    std::array<FactId, 7> changed{};
  };

  bool observe_code(const Trace& trace);
  void observe_shortcuts(const Driver& driver, bool landmark);
  void observe_stacks(const Driver& driver);
  void observe_log(std::string_view text);
  bool reach(FunctionId function);
  void tally(ActionId action, FactId fact);

  const MaskedGame& game_;
  bool seeking_shortcuts_;
  std::vector<std::size_t> shortest_;  // By function; 0 until it is entered.
  std::map<FunctionId, Route> shortcuts_;
  std::vector<std::uint8_t> call_paths_;
  std::vector<std::uint8_t> functions_;
  std::vector<std::uint8_t> lines_;
  std::vector<std::uint8_t> nonzero_;
  std::vector<std::uint64_t> fact_changes_;
  std::vector<Tally> tallies_;
  std::vector<std::uint8_t> changed_;
  std::unordered_set<std::size_t> log_;  // Hashes of lines.
  bool tally_log_ = false;
  bool tally_stacks_ = false;
  std::map<std::pair<std::optional<ActionId>, CallPathId>, std::uint64_t> stacks_;
  std::uint64_t steps_ = 0;
  std::uint64_t sound_steps_ = 0;

  Coverage news_;
  std::vector<Route> landmarks_;
  std::size_t facts_reported_ = 0;
};

}  // namespace playprobe
