#include "playprobe/agents/ca2/options.h"

#include "playprobe/models/goals/goal_network.h"

namespace playprobe::ca2 {

Options read_options(const AgentSettings& settings) {
  Options options;
  SettingsReader read("ca2", settings);
  read.word("observe", options.observe, {"state", "facts", "frames"});
  read.word("method", options.method, {"transformer", "bc", "iql"});
  read.word("stack", options.stack, {"trace", "none", "zeros", "noise"});
  read.number("width", options.width, 8, 1024);
  read.number("layers", options.layers, 1, 12);
  read.number("context", options.context, 1, 64);
  read.number("batch", options.batch, 16, 65536);
  read.number("learning_rate", options.learning_rate, 0, 1);
  read.number("improve", options.improve, 0, 1);
  read.number("instances", options.instances, 1, 256);
  read.number("episodes", options.episodes, 2, 10'000);
  read.number("limit", options.limit, 1, 100'000);
  read.number("temperature", options.temperature, 0.01, 10);
  read.number("pace", options.pace, 0, 1);
  read.number("attempts", options.attempts, 0, 1'000'000);
  read.finish();
  if (options.width % GoalShape::kHeads != 0) {
    throw Error("ca2's width is shared by four heads of attention: give a multiple of 4");
  }
  return options;
}

}  // namespace playprobe::ca2
