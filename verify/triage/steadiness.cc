#include "playprobe/verify/triage/steadiness.h"

#include <algorithm>
#include <map>
#include <set>

#include "playprobe/verify/triage/difference.h"

namespace playprobe {
namespace {

// A coin that differs on half the seeds, either way, passes one time in eight million.
constexpr Seed kSeedsToBeSteady = 12;
// For each seed on which a script can be played to its end, so many may fail it.
constexpr Seed kTriesPerSeed = 3;

class SteadinessTest {
 public:
  SteadinessTest(Hybrids& hybrids, const EditSet& undone) : hybrids_(hybrids), undone_(undone) {}

  std::uint64_t steps() const { return steps_; }

  std::vector<Gap> steady_gaps(const Suspect& suspect) {
    std::vector<Gap> gaps = suspect.symptom.gaps;
    std::map<std::string, Both<std::set<Hash>>> events;  // By family.
    Seed played = 0;
    for (Seed tried = 1; played < kSeedsToBeSteady && !gaps.empty(); ++tried) {
      if (tried > kTriesPerSeed * (played + 1)) return {};
      const auto seen = last_gaps({suspect.script.seed + tried, suspect.script.actions},
                                  suspect.symptom.restored);
      if (!seen) continue;
      ++played;
      std::erase_if(gaps, [&](const Gap& gap) {
        const auto same = std::ranges::find(*seen, gap.family, &Gap::family);
        if (same == seen->end() || same->size != gap.size) return true;
        auto& [was, is] = events[gap.family];
        was.insert(same->events[kOld]);
        is.insert(same->events[kNew]);
        return was.contains(same->events[kNew]) || is.contains(same->events[kOld]);
      });
    }
    return gaps;
  }

 private:
  // Nothing if the new version cannot play the whole script.
  std::optional<std::vector<Gap>> last_gaps(const Script& script, bool restored) {
    const std::size_t last = script.actions.size();
    const Played is = hybrids_.play({}, {.script = script});
    steps_ += cost_of(is);
    if (is.episode.length() < last || is.episode.crash) return std::nullopt;
    const std::optional<Played> was = restored ? hybrids_.play_last_step(undone_, script)
                                               : hybrids_.play(undone_, {.script = script});
    steps_ += cost_of(is);
    if (!was) return std::nullopt;
    std::vector<Gap> gaps;
    const auto keep = [&](const Symptom& seen) {
      if (seen.action == script.actions.back()) gaps = seen.gaps;
      return false;
    };
    find_difference(*was, is, keep, restored ? std::optional(last - 1) : std::nullopt);
    return gaps;
  }

  Hybrids& hybrids_;
  const EditSet& undone_;
  std::uint64_t steps_ = 0;
};

}  // namespace

std::vector<Suspect> steady_among(std::span<const Suspect> suspects, Hybrids& hybrids,
                                  const EditSet& undone, const Allowance& allowance) {
  SteadinessTest test(hybrids, undone);
  std::vector<Suspect> steady;
  for (Suspect suspect : suspects) {
    if (allowance(test.steps()) > 1) break;
    suspect.symptom.gaps = test.steady_gaps(suspect);
    if (!suspect.symptom.gaps.empty()) steady.push_back(std::move(suspect));
  }
  return steady;
}

}  // namespace playprobe
