#include "playprobe/agents/ppo/policy.h"

#include <spdlog/fmt/fmt.h>

#include <numeric>
#include <sstream>

namespace playprobe::ppo {
namespace {

constexpr std::uint32_t kMaxChoices = 10'000;
constexpr std::uint32_t kSlotsPerReading = 32;
constexpr std::uint32_t kFewestSlots = 4096;
constexpr std::uint32_t kMostSlots = 49'152;

constexpr std::uint32_t kSpareColumns = 256;

std::uint32_t outputs_for(const BatchShape& game) {
  std::uint32_t outputs = game.parts.empty() ? game.actions : 0;
  for (const ActionPart& part : game.parts.parts) {
    outputs += part.choices() == 0 ? Bell::kOutputs : part.choices();
  }
  return outputs;
}

// The shape of the one array that these are the elements of, as "obs.2.0" is. Otherwise nothing.
std::vector<std::uint32_t> array_shape(const std::vector<std::string>& names) {
  std::vector<std::uint32_t> shape;
  if (names.empty() || !names.back().starts_with("obs.")) return shape;
  std::istringstream indices(names.back().substr(3));
  char dot = 0;
  for (std::uint32_t index = 0; indices >> dot >> index;) shape.push_back(index + 1);
  const auto size = std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  return size == names.size() ? shape : std::vector<std::uint32_t>();
}

// Numbers get their columns in the order in which the game shows them.
void lay_out_columns(Policy& policy, const BatchShape& game, const Vocabulary& vocabulary,
                     const Observation& first) {
  Lexicon& columns = policy.stats.columns;
  if (game.frame_height != 0) {
    policy.own_input = {game.frame_height, game.frame_width, 3};
    return;
  }
  if (game.observation_type == ObservationType::kByte) {
    columns = Lexicon(game.observation_size);
    while (columns.size() < columns.capacity())
      columns.slot(columns.size(), Lexicon::kAmount, true);
    policy.own_input = {columns.size()};
    return;
  }
  std::vector<std::string> names = vocabulary.observed.names.all();
  std::erase(names, "shape");
  policy.own_input = game.seats == 1 ? array_shape(names) : std::vector<std::uint32_t>();
  if (first.kind == Observation::Kind::kNone) {
    names = {vocabulary.facts.all().begin() + kTruncated + 1, vocabulary.facts.all().end()};
  }
  const auto count = static_cast<std::uint32_t>(names.size());
  columns = Lexicon(policy.own_input.empty() ? count + kSpareColumns : count);
  if (policy.own_input.empty()) policy.own_input = {columns.capacity()};
  for (const std::string& name : names) columns.slot(reading_name(name), Lexicon::kAmount, true);
}

std::unique_ptr<OwnEngine> own_trunk(const Policy& policy, const std::string& file) {
  if (policy.own_input.empty()) return nullptr;
  if (!own_engine_maker()) throw Error("a network of your own can be used only from Python");
  return own_engine_maker()(file, policy);
}

}  // namespace

OwnEngineMaker& own_engine_maker() {
  static OwnEngineMaker maker;
  return maker;
}

PolicyNetwork::PolicyNetwork(Compute& compute, const Policy& policy, const std::string& own,
                             const BatchShape& game, std::uint32_t moments, std::uint32_t minibatch)
    : RecurrentNetwork(compute, policy.shape,
                       {.capacity = std::max(game.size, minibatch),
                        .seed = policy.seed,
                        .slot_deviation = policy.slot_deviation,
                        .output_gain = 0.01F,
                        .learns = minibatch != 0},
                       {game.size, game.seats, moments}, own_trunk(policy, own)),
      choices_(compute, policy.parts.parts.size()),
      heads_{policy.shape.outputs() - kValueHeads, static_cast<std::uint32_t>(game.action_words()),
             choices_.data()} {
  std::vector<std::uint32_t> choices;
  choices.reserve(choices_.size());
  for (const ActionPart& part : policy.parts.parts) choices.push_back(part.choices());
  choices_.write(choices);
  restore(minibatch != 0 ? policy.network : policy.network.weights_alone());
}

Policy new_policy(const Options& options, const BatchShape& game, std::uint64_t seed,
                  const Vocabulary& names, const Observation& first) {
  if (game.parts.empty() && game.actions > kMaxChoices) {
    throw Error(
        fmt::format("ppo chooses among at most {} actions, and this game lists {}: use "
                    "the archive agent",
                    kMaxChoices, game.actions));
  }
  NetworkShape shape{.hidden = options.hidden, .outputs = outputs_for(game) + kValueHeads};
  if (game.frame_height != 0) {
    shape.frame_height = game.frame_height;
    shape.frame_width = game.frame_width;
    shape.patch = options.patch;
    shape.channels = options.channels;
  } else {
    // A row of Readings has room for twice what the game showed at first.
    const std::uint32_t spare = game.observation_type == ObservationType::kReading ? 2 : 1;
    shape.slots =
        std::clamp(game.observation_size / spare * kSlotsPerReading, kFewestSlots, kMostSlots);
  }
  Policy policy{
      RecurrentShape::of(shape, options.memory), seed, {Lexicon(shape.slots)}, {}, game.parts};
  policy.slot_deviation = options.slot_deviation;
  if (!options.network.empty()) lay_out_columns(policy, game, names, first);
  return policy;
}

}  // namespace playprobe::ppo
