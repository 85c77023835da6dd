#include "python/learning/stored_policies.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "playprobe/agents/ca2/model.h"
#include "playprobe/agents/ppo/checkpoint.h"

namespace py = pybind11;
using namespace py::literals;

namespace playprobe {
namespace {

py::array_t<float> array_of(const std::vector<float>& values) {
  return py::array_t<float>(std::ssize(values), values.data());
}

py::list words_of(const Lexicon& lexicon) {
  py::list words;
  for (const Lexicon::Word& word : lexicon.words()) {
    words.append(py::make_tuple(word.name, word.code, word.mean, word.variance));
  }
  return words;
}

// Each as its inputs, its outputs and where its bias lies.
py::list layers_of(const NetworkShape& shape) {
  py::list layers;
  for (const Layer& layer : lay_out_layers(shape)) {
    layers.append(py::make_tuple(layer.inputs, layer.outputs, layer.bias));
  }
  return layers;
}

// The slots that a policy has but never learned from keep their first weights, which are not
// stored.
std::vector<float> trunk_weights(const ppo::Policy& policy) {
  if (!policy.own_input.empty()) return policy.network.trunk.weights;
  Compute compute;
  Network trunk(compute, policy.shape.trunk,
                {.seed = policy.seed, .slot_deviation = policy.slot_deviation, .learns = false});
  trunk.restore({policy.network.trunk.weights});
  return trunk.all_weights();
}

py::dict stored_ppo(const std::string& path) {
  const ppo::Checkpoint stored = ppo::read_checkpoint(path);
  const ppo::Policy& policy = stored.policy();
  const NetworkShape& trunk = policy.shape.trunk;
  py::list parts;
  for (const ActionPart& part : policy.parts.parts) {
    parts.append(py::make_tuple(part.before, part.low, part.high, part.whole, part.choices()));
  }
  const std::uint32_t memory = policy.shape.memory;
  return py::dict("game"_a = stored.game, "actions"_a = stored.actions, "parts"_a = parts,
                  "after"_a = policy.parts.after, "names"_a = stored.labels.names,
                  "texts"_a = stored.labels.texts, "words"_a = words_of(policy.stats.lexicon),
                  "unit"_a = policy.stats.lexicon.unit(),
                  "columns"_a = words_of(policy.stats.columns), "own_input"_a = policy.own_input,
                  "frame"_a = py::make_tuple(trunk.frame_height, trunk.frame_width),
                  "patch"_a = trunk.patch, "convolved"_a = trunk.channels.size(),
                  "mean_frame"_a = array_of(policy.stats.mean_frame),
                  "trunk_layers"_a = layers_of(trunk), "trunk"_a = array_of(trunk_weights(policy)),
                  "memory"_a = memory,
                  "head_layers"_a = memory == 0 ? py::list() : layers_of(policy.shape.head),
                  "head"_a = array_of(policy.network.head.weights));
}

py::dict stored_ca2(const std::string& path) {
  const ca2::Model model = ca2::read_model(path);
  const ca2::Options options = ca2::read_options(model.settings);
  py::dict weights;
  for (const auto& [name, values] : model.learned.weights)
    weights[py::str(name)] = array_of(values);
  const GoalShape& shape = model.shape;
  return py::dict("game"_a = model.game, "actions"_a = model.actions.all(),
                  "functions"_a = model.functions.all(), "words"_a = words_of(model.features),
                  "weights"_a = weights,
                  "frame"_a = py::make_tuple(shape.frame_height, shape.frame_width),
                  "transformer"_a = shape.method == GoalMethod::kTransformer,
                  "stack"_a = options.stack, "width"_a = shape.width, "layers"_a = shape.layers,
                  "context"_a = shape.context, "pace"_a = options.pace);
}

}  // namespace

void bind_stored_policies(py::module_& module) {
  module.def("stored_ppo", stored_ppo);
  module.def("ppo_settings",
             [](const std::string& path) { return ppo::read_checkpoint(path).settings; });
  module.def("stored_ca2", stored_ca2);
}

}  // namespace playprobe
