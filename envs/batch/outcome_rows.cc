#include "playprobe/envs/batch/outcome_rows.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace playprobe {
namespace {

// A game may show more later than at first. These are not powers of two, whose rows would compete
// for the same lines of the cache.
constexpr std::size_t kSpareReadings = 260;
constexpr std::size_t kMaxReadings = 16'388;

void write_legal(const Outcome& outcome, bool over, std::uint32_t actions, std::uint8_t* legal) {
  const bool any = over || outcome.all_legal;  // The action after the end is ignored.
  std::fill_n(legal, actions, any);
  if (any) return;
  for (const ActionId action : outcome.legal) {
    if (action < actions) legal[action] = 1;
  }
}

}  // namespace

BatchShape shape_of(const Outcome& first, const Vocabulary& vocabulary, std::uint32_t size,
                    bool by_parts) {
  if (vocabulary.listed_actions == 0) {
    throw Error("a learner chooses among listed actions, but this game lists none");
  }
  BatchShape shape{.size = size,
                   .actions = vocabulary.listed_actions,
                   .observation_type = ObservationType::kReading,
                   .max_calls = Trace::kMaxCalls,
                   .has_illegal_actions = true,
                   .seats = Seats(vocabulary).count()};
  if (shape.seats > kMaxSeats) {
    throw Error(fmt::format("a learner plays at most {} seats, and this game has {}", kMaxSeats,
                            shape.seats));
  }
  if (by_parts && first.all_legal && shape.seats == 1) shape.parts = vocabulary.parts;
  shape.has_illegal_actions = shape.parts.empty();
  const Observation& seen = first.observation;
  if (seen.kind == Observation::Kind::kFrame) {
    shape.frame_height = seen.frame.height;
    shape.frame_width = seen.frame.width;
  } else {
    const std::size_t names = std::max<std::size_t>(seen.readings.size(), vocabulary.facts.size());
    shape.observation_size =
        static_cast<std::uint32_t>(std::min(2 * names + kSpareReadings, kMaxReadings));
  }
  return shape;
}

BatchShape first_shape(Game& game, const Vocabulary& vocabulary, Outcome& outcome,
                       std::uint32_t size, bool by_parts) {
  constexpr Seed kAttempts = 8;
  for (Seed seed = 0;; ++seed) {
    try {
      game.reset(seed, outcome);
      return shape_of(outcome, vocabulary, size, by_parts);
    } catch (const GameCrash& crash) {
      if (seed + 1 == kAttempts) throw Error("the game's reset fails: " + crash.fault().summary);
    }
  }
}

std::vector<std::string> listed_actions(const Vocabulary& vocabulary) {
  const std::vector<std::string>& all = vocabulary.actions.all();
  return {all.begin(), all.begin() + vocabulary.listed_actions};
}

void step_row(Game& game, const BatchShape& shape, const BatchBuffers& buffers, std::size_t row,
              Outcome& outcome) {
  if (shape.parts.empty()) return game.step(buffers.actions[row], outcome);
  const std::size_t words = shape.action_words();
  game.step_by_name(shape.parts.name({buffers.actions + row * words, words}), outcome);
}

bool OutcomeRows::write(const Outcome& outcome, Event event, const BatchShape& shape,
                        const BatchBuffers& out, std::size_t row) {
  // Free text is beyond a learner, so a state that allows nothing else is a dead end.
  const bool stuck = !outcome.all_legal && !outcome.facts[kTruncated] &&
                     (outcome.legal.empty() || outcome.legal.front() >= shape.actions);
  const bool terminated = event.crashed || outcome.facts[kDone] || stuck;
  const bool over = terminated || outcome.over() || event.cut_short;
  const Value reward = outcome.facts[kReward];
  const bool paid = !event.reset && !event.crashed && !reward.is_text();
  out.rewards[row * shape.seats] = paid ? static_cast<float>(reward.number()) : 0.0F;
  out.terminated[row] = terminated;
  out.truncated[row] = over && !terminated;
  out.crashed[row] = event.crashed;
  if (shape.seats > 1) write_seats(outcome, event, shape, out, row);
  if (shape.has_illegal_actions) {
    write_legal(outcome, over, shape.actions, out.legal + row * shape.actions);
  } else if (!over && !outcome.all_legal) {
    throw Error(
        "the game masks actions now, and did not at its reset: give an action_mask there too, or "
        "--set actions=listed");
  }
  if (!event.crashed) write_observation(outcome, shape, out, row);

  const Trace& trace = outcome.trace;
  const std::size_t made = event.reset ? 0 : trace.calls.size();
  const std::size_t count = std::min<std::size_t>(made, shape.max_calls);
  for (std::size_t i = 0; i < count; ++i)
    out.calls[row * shape.max_calls + i] = call(trace.calls[i]);
  out.call_counts[row] = static_cast<std::uint16_t>(count);
  out.overflow[row] = count != 0 && (trace.overflow || count < made);
  return over;
}

void OutcomeRows::write_seats(const Outcome& outcome, Event event, const BatchShape& shape,
                              const BatchBuffers& out, std::size_t row) {
  std::fill_n(out.rewards + row * shape.seats, shape.seats, 0.0F);
  if (event.crashed) return;
  const std::vector<double> returns = seats_.returns(outcome.facts, 0);
  if (returns.size() != shape.seats) {
    throw Error("the game's number of seats has changed: give returns() one length throughout");
  }
  for (std::size_t seat = 0; seat < shape.seats; ++seat) {
    const std::size_t place = row * shape.seats + seat;
    const double before = std::exchange(out.returns[place], returns[seat]);
    if (!event.reset) out.rewards[place] = static_cast<float>(returns[seat] - before);
  }
  // Once it is over, a game may well say that it is nobody's turn.
  const auto player = vocabulary_.facts.find("player");
  const double turn = player ? Seats::number_in(outcome.facts, *player) : -1;
  if (outcome.over() && !(turn >= 0 && turn < shape.seats && !outcome.facts[*player].is_text()))
    return;
  out.movers[row] = static_cast<std::uint8_t>(seats_.to_move(outcome.facts));
}

void OutcomeRows::label(Labels& labels) const {
  for (const Legend* legend : {&vocabulary_.observed, &facts_}) {
    labels.names.insert(legend->names.all().begin(), legend->names.all().end());
    labels.texts.insert(legend->texts.all().begin(), legend->texts.all().end());
  }
  if (Seats(vocabulary_).count() > 1 && vocabulary_.observed.names.size() != 0) {
    labels.names.emplace("player");
  }
}

void OutcomeRows::write_observation(const Outcome& outcome, const BatchShape& shape,
                                    const BatchBuffers& out, std::size_t row) {
  const Observation& seen = outcome.observation;
  const bool framed = seen.kind == Observation::Kind::kFrame;
  if (framed != (out.frames != nullptr) || (framed && (seen.frame.height != shape.frame_height ||
                                                       seen.frame.width != shape.frame_width))) {
    throw Error(
        "the game's observation changed its shape: give pictures of one size on every step");
  }
  if (framed) {
    std::ranges::copy(seen.frame.pixels, out.frames + row * shape.frame_bytes());
    return;
  }
  const bool own = seen.kind == Observation::Kind::kReadings;
  // One policy plays every seat, so it has to be told which.
  const bool tells_seat = own && shape.seats > 1 && out.movers[row] != 0;
  if (!own) {
    read_facts(outcome.facts, vocabulary_.facts, readings_);
    facts_.note(outcome.facts, vocabulary_.facts);
  } else if (tells_seat) {
    readings_ = seen.readings;
    readings_.push_back(reading_of(reading_name("player"), out.movers[row]));
  }
  const std::vector<Reading>& readings = own && !tells_seat ? seen.readings : readings_;
  if (readings.size() > shape.observation_size) {
    throw Error(
        fmt::format("the game showed {} values at once, and a learner has room for {}: give it an "
                    "observation() of a fixed size, or leave facts out with --mask",
                    readings.size(), shape.observation_size));
  }
  std::ranges::copy(readings,
                    static_cast<Reading*>(out.observations) + row * shape.observation_size);
  out.reading_counts[row] = static_cast<std::uint16_t>(readings.size());
}

Call OutcomeRows::call(CallPathId path) {
  const CodeMap& code = vocabulary_.code;
  while (calls_.size() <= path) {  // A path's caller was interned before it.
    const CallPath& next = code.call_paths()[calls_.size()];
    const Function& function = code.functions()[next.function];
    calls_.push_back(make_call(function_key(function.name, function.file),
                               next.caller == kNoCaller ? 0 : depth_of(calls_[next.caller]) + 1));
  }
  return calls_[path];
}

}  // namespace playprobe
