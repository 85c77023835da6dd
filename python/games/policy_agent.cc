#include "python/games/policy_agent.h"

#include <pybind11/stl.h>

#include <random>

#include "playprobe/agents/baselines/random.h"
#include "python/games/utf8.h"

namespace py = pybind11;

namespace playprobe {
namespace {

class PolicyAgent final : public Agent {
 public:
  PolicyAgent(py::handle choose, std::uint64_t seed, const AgentSettings& settings)
      : choose_(choose), random_(seed) {
    SettingsReader read("a policy", settings);
    read.word("observe", observe_, {"state", "frames"});
    read.finish();
  }

  void play(Driver& driver) override {
    driver.watch({.sense = observe_ == "frames" ? Sense::kFrames : Sense::kNative});
    if (!bookmark_.resume(driver) && !driver.go_to(random_start(random_))) return;
    while (driver.can_step()) {
      std::optional<ActionId> action = ask(driver);
      if (driver.risky(*action)) action = random_safe_action(driver, random_);
      if (!action) return;
      driver.step(*action);
    }
    bookmark_.place(driver);
  }

 private:
  ActionId ask(const Driver& driver) {
    const py::gil_scoped_acquire_simple gil;
    const Vocabulary& vocabulary = driver.vocabulary();
    const Outcome& now = driver.now();
    try {
      if (driver.route().actions.empty() || named_ != vocabulary.actions.size()) {
        named_ = vocabulary.actions.size();
        choose_.attr("set_actions")(vocabulary.actions.all(), vocabulary.listed_actions);
      }
      if (driver.route().actions.empty()) choose_.attr("begin")(driver.route().seed);
      py::dict facts;
      for (const Fact& fact : now.facts.all()) {
        facts[py::str(vocabulary.facts[fact.id])] = now.facts.literal(fact.id);
      }
      const py::object legal = now.all_legal ? py::none() : py::cast(now.legal);
      return choose_(facts, py::bytes(now.text), legal, shown(now.observation),
                     driver.route().actions.size())
          .cast<ActionId>();
    } catch (const py::error_already_set& error) {
      throw Error(utf8(py::str(error.value())));
    }
  }

  static py::object shown(const Observation& seen) {
    if (seen.kind == Observation::Kind::kNative) return py::bytes(seen.native);
    if (seen.kind != Observation::Kind::kFrame) return py::none();
    const auto& [height, width, pixels] = seen.frame;
    return py::make_tuple(height, width,
                          py::bytes(reinterpret_cast<const char*>(pixels.data()), pixels.size()));
  }

  py::handle choose_;
  std::mt19937_64 random_;
  Bookmark bookmark_;
  std::string observe_ = "state";
  std::uint32_t named_ = 0;
};

}  // namespace

AgentKind policy_agent(py::handle choose) {
  choose.inc_ref();  // The registry outlives the interpreter.
  return {[choose](std::uint64_t seed, const AgentSetup& setup) {
    return std::make_unique<PolicyAgent>(choose, seed, setup.settings);
  }};
}

}  // namespace playprobe
