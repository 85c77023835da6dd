#include "playprobe/agents/ca2/input_writer.h"

#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace playprobe::ca2 {
namespace {

constexpr std::uint32_t kNoiseCalls = 8;
constexpr std::uint32_t kNoiseDepth = 4;

std::string describe(std::uint32_t height, std::uint32_t width) {
  return height == 0 ? "values" : fmt::format("frames of {} by {}", width, height);
}

}  // namespace

StepInputs sight_of(const Outcome& now, const Vocabulary& vocabulary, const GoalShape& shape,
                    std::vector<Reading>& room) {
  const Observation& seen = now.observation;
  const bool framed = seen.kind == Observation::Kind::kFrame;
  const std::uint32_t height = framed ? seen.frame.height : 0;
  const std::uint32_t width = framed ? seen.frame.width : 0;
  if (height != shape.frame_height || width != shape.frame_width) {
    throw Error(fmt::format(
        "the model was made for {}, and the game now shows {}. Train a model on this version, "
        "and keep its frames at one size",
        describe(shape.frame_height, shape.frame_width), describe(height, width)));
  }
  if (framed) return {.pixels = seen.frame.pixels};
  if (seen.kind == Observation::Kind::kReadings) return {seen.readings};
  read_facts(now.facts, vocabulary.facts, room);
  return {room};
}

void learn_features(std::span<const Reading> readings, Lexicon& features) {
  for (const Reading& reading : readings) {
    features.slot(reading.name, Lexicon::kAmount, /*learning=*/true);
    features.slot(reading.name, reading.code, /*learning=*/true);
  }
}

void translate(std::span<const std::string> names, const Names& table,
               std::vector<std::uint32_t>& rows) {
  for (const std::string& name : names.subspan(rows.size())) {
    rows.push_back(Model::row_of(table, name));
  }
}

void InputWriter::add(std::uint32_t goal, std::uint32_t last_action, const StepInputs& sight,
                      std::span<const Call> last_calls,
                      std::span<const std::uint32_t> function_rows) {
  moments_.goals.push_back(goal);
  moments_.last_actions.push_back(last_action);
  moments_.frames.insert(moments_.frames.end(), sight.pixels.begin(), sight.pixels.end());
  moments_.feature_starts.push_back(std::ssize(moments_.features));
  const auto add_feature = [&](std::uint32_t name, std::uint32_t code, float amount) {
    if (const auto slot = model_.features.find(name, code)) {
      moments_.features.push_back(*slot);
      moments_.amounts.push_back(amount);
    }
  };
  for (const auto& [name, code, amount] : sight.readings) {
    add_feature(name, code, 1);
    // So that five logs have much in common with the four that it has seen.
    const float size = amount == 0 ? 1 : std::log2(1 + std::abs(amount));
    add_feature(name, Lexicon::kAmount, std::copysign(std::sqrt(size), amount));
  }

  if (!model_.shape.stack) return;
  const auto row = [&](std::int32_t id) {
    return static_cast<std::int32_t>(id == Call::kNobody ? 0 : function_rows[id]);
  };
  const auto any = [&](std::uint32_t count) {
    return static_cast<std::int32_t>(random_.below(count));
  };
  stack_.clear();
  if (options_.stack == "noise") {
    const std::uint32_t rows = model_.functions.size() + 1;
    while (stack_.size() < kNoiseCalls) stack_.push_back({any(rows), any(rows), any(kNoiseDepth)});
  } else if (options_.stack == "trace") {
    for (const Call& call : last_calls) {
      if (stack_.size() == GoalShape::kMaxCalls) break;
      stack_.push_back({row(call.function), row(call.caller), call.depth});
    }
  }
  add_stack();
}

void InputWriter::add_stack() {
  Hash key = 0;
  for (const Call& call : stack_) key = mix(mix(mix(key, call.function), call.caller), call.depth);
  const auto [known, added] = stacks_.try_emplace(key, moments_.stack_count);
  moments_.stacks.push_back(known->second);
  if (!added) return;
  Moments::Calls& calls = moments_.calls;
  std::int64_t place = 0;
  for (const Call& call : stack_) {
    calls.stacks.push_back(moments_.stack_count);
    calls.functions.push_back(call.function);
    calls.callers.push_back(call.caller);
    calls.depths.push_back(std::min<std::int64_t>(call.depth, GoalShape::kMaxDepth - 1));
    calls.places.push_back(place++);
  }
  ++moments_.stack_count;
}

}  // namespace playprobe::ca2
