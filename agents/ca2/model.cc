#include "playprobe/agents/ca2/model.h"

#include <spdlog/fmt/fmt.h>

#include "playprobe/runtime/bytes.h"
#include "playprobe/runtime/checksummed_file.h"

namespace playprobe::ca2 {
namespace {

constexpr FileKind kModels{"CA2 weights", 1, "restore it from a copy, or train again"};

// The name of a setting that the model was built by, and that now has another value.
const char* altered_setting(const Options& stored, const Options& wanted) {
  if (stored.observe != wanted.observe) return "observe";
  if (stored.method != wanted.method) return "method";
  if (stored.stack != wanted.stack) return "stack";
  if (stored.width != wanted.width) return "width";
  if (stored.layers != wanted.layers) return "layers";
  return stored.context != wanted.context ? "context" : nullptr;
}

}  // namespace

Model new_model(const AgentSetup& setup, const Observation& first) {
  const Options options = read_options(setup.settings);
  Model model{.game = setup.game, .settings = setup.settings};
  model.shape = {.method = options.method == "bc"    ? GoalMethod::kCloning
                           : options.method == "iql" ? GoalMethod::kIql
                                                     : GoalMethod::kTransformer,
                 .stack = options.stack != "none",
                 .width = options.width,
                 .layers = options.layers,
                 .context = options.context};
  if (first.kind == Observation::Kind::kFrame) {
    model.shape.frame_height = first.frame.height;
    model.shape.frame_width = first.frame.width;
  }
  model.shape = roomy_shape(model);
  return model;
}

GoalShape roomy_shape(const Model& model) {
  const auto room = [](std::uint32_t names, std::uint32_t lot) { return (names / lot + 1) * lot; };
  GoalShape shape = model.shape;
  shape.features = room(model.features.size(), 128);
  shape.functions = room(model.functions.size(), 16);
  shape.actions = room(model.actions.size(), 16);
  return shape;
}

void save_model(const Model& model, const std::filesystem::path& path) {
  write_sealed(kModels, path,
               to_bytes(model.game, model.settings, model.cheap_steps, model.steps, model.shape,
                        model.features, model.functions.all(), model.actions.all(), model.standings,
                        model.learned));
}

Model read_model(const std::filesystem::path& path) {
  Model model;
  std::vector<std::string> functions;
  std::vector<std::string> actions;
  from_bytes(read_sealed(kModels, path), model.game, model.settings, model.cheap_steps, model.steps,
             model.shape, model.features, functions, actions, model.standings, model.learned);
  for (const std::string& name : functions) model.functions.intern(name);
  for (const std::string& name : actions) model.actions.intern(name);
  return model;
}

Model load_model(const AgentSetup& setup) {
  Model model = read_model(setup.model);
  if (model.game != setup.game) {
    throw Error(fmt::format("{} was trained on {}, not on {}: train a model for this game",
                            setup.model, model.game, setup.game));
  }
  AgentSettings settings = setup.settings;
  settings.insert(model.settings.begin(), model.settings.end());
  if (const char* name = altered_setting(read_options(model.settings), read_options(settings))) {
    throw Error(fmt::format(
        "{} has another shape than {}={} asks for: leave that out, or train a new model",
        setup.model, name, settings[name]));
  }
  model.settings = std::move(settings);
  return model;
}

}  // namespace playprobe::ca2
