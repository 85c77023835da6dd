// Shows what a Game showed as a row of a batch's buffers.
#pragma once

#include <cstdint>
#include <vector>

#include "playprobe/envs/batch/batch.h"
#include "playprobe/envs/core/seats.h"

namespace playprobe {

// The shape of a batch of the game whose first reset gave `first`.
BatchShape shape_of(const Outcome& first, const Vocabulary& vocabulary, std::uint32_t size,
                    bool by_parts = false);
// The same, of a game that it resets. It tries a few seeds before it blames the game.
BatchShape first_shape(Game& game, const Vocabulary& vocabulary, Outcome& outcome,
                       std::uint32_t size, bool by_parts = false);
// The actions that a learner chooses among.
std::vector<std::string> listed_actions(const Vocabulary& vocabulary);

// How a learner watches a game.
inline Watching watching_for(Sense sense, bool traces) {
  return {.sense = sense, .details = traces, .all_facts = sense == Sense::kFacts};
}
// Plays what is in a row of `actions`.
void step_row(Game& game, const BatchShape& shape, const BatchBuffers& buffers, std::size_t row,
              Outcome& outcome);

class OutcomeRows {
 public:
  // How the outcome came about.
  struct Event {
    bool reset = false;
    bool crashed = false;
    bool cut_short = false;  // The episode ends here, whatever the game says.
  };

  explicit OutcomeRows(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  // Fills in all but the action and the seed, and says whether the episode is over.
  bool write(const Outcome& outcome, Event event, const BatchShape& shape, const BatchBuffers& out,
             std::size_t row);
  void label(Labels& labels) const;

 private:
  void write_seats(const Outcome& outcome, Event event, const BatchShape& shape,
                   const BatchBuffers& out, std::size_t row);
  void write_observation(const Outcome& outcome, const BatchShape& shape, const BatchBuffers& out,
                         std::size_t row);
  Call call(CallPathId path);

  const Vocabulary& vocabulary_;
  Seats seats_{vocabulary_};
  Legend facts_;             // If those are what it shows.
  std::vector<Call> calls_;  // By CallPathId. Keys come from names, so all vocabularies agree.
  std::vector<Reading> readings_;
};

}  // namespace playprobe
