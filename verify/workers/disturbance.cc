#include "playprobe/verify/workers/disturbance.h"

#include "playprobe/envs/batch/step.h"

namespace playprobe {

bool plays_undisturbed(const GameFactory& make) {
  constexpr std::uint32_t kSteps = 64;
  struct Instance {
    Vocabulary vocabulary;
    std::unique_ptr<Game> game;
    Outcome outcome;

    void play(Seed seed, std::uint32_t step) {
      const std::uint32_t luck = draw(seed, 0, step);
      if (step == 0 || outcome.over() || (!outcome.all_legal && outcome.legal.empty())) {
        return game->reset(luck % kFirstUnseenSeed, outcome);
      }
      game->step(outcome.all_legal ? luck % vocabulary.listed_actions
                                   : outcome.legal[luck % outcome.legal.size()],
                 outcome);
    }
  };
  Instance first;
  Instance second;
  first.game = make(first.vocabulary);
  if (!first.vocabulary.automatic_snapshots) return false;  // Its state may lie anywhere.
  if (first.vocabulary.listed_actions == 0) return false;
  first.game->watch({.details = false});
  std::vector<Facts> alone;
  for (std::uint32_t step = 0; step < kSteps; ++step) {
    first.play(1, step);
    alone.push_back(first.outcome.facts);
  }
  second.game = make(second.vocabulary);
  second.game->watch({.details = false});
  for (std::uint32_t step = 0; step < kSteps; ++step) {
    first.play(1, step);
    if (first.outcome.facts != alone[step]) return false;
    second.play(2, step);
  }
  // A snapshot has the global generators too, which a reset may seed for draws that come much
  // later.
  const std::optional<std::string> held = first.game->snapshot();
  second.play(3, 0);
  return first.game->snapshot() == held;
}

}  // namespace playprobe
