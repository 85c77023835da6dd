// Turns what is known before a step into a network's inputs, for learning and for playing alike.
#pragma once

#include <span>
#include <unordered_map>

#include "playprobe/agents/ca2/calls.h"
#include "playprobe/runtime/random.h"

namespace playprobe::ca2 {

// One of the two is empty.
struct StepInputs {
  std::span<const Reading> readings;
  std::span<const std::uint8_t> pixels;
};

// What a game shows now. `room` may be used to hold it. Throws an Error if it is not the kind or
// size of thing that the shape is for.
StepInputs sight_of(const Outcome& now, const Vocabulary& vocabulary, const GoalShape& shape,
                    std::vector<Reading>& room);
// Gives what is new in these a row each.
void learn_features(std::span<const Reading> readings, Lexicon& features);
// Appends the model's rows for the names that `rows` does not cover yet.
void translate(std::span<const std::string> names, const Names& table,
               std::vector<std::uint32_t>& rows);

class InputWriter {
 public:
  InputWriter(const Model& model, const Options& options, Moments& moments, Random& random)
      : model_(model), options_(options), moments_(moments), random_(random) {
    moments = {};
  }

  // `last_calls` are those of the step before, and `function_rows` translates them.
  void add(std::uint32_t goal, std::uint32_t last_action, const StepInputs& sight,
           std::span<const Call> last_calls, std::span<const std::uint32_t> function_rows);

 private:
  void add_stack();

  const Model& model_;
  const Options& options_;
  Moments& moments_;
  Random& random_;
  std::vector<Call> stack_;  // In rows.
  std::unordered_map<Hash, std::int64_t> stacks_;
};

}  // namespace playprobe::ca2
