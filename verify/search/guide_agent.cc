#include "playprobe/verify/search/guide_agent.h"

#include <spdlog/spdlog.h>

#include "playprobe/runtime/error.h"

namespace playprobe {
namespace {

constexpr double kGuideShare = 0.4;
// A policy with no goals plays the game its own way, and has soon shown search where that leads.
constexpr double kStepsToShowTheWay = 2000;

class GuideAgent final : public Agent {
 public:
  GuideAgent(const Guide& guide, std::uint64_t seed)
      : model_(make_agent(guide.agent, seed, guide.setup)),
        has_goals_(!guide.setup.goals.empty()) {}

  double share() const override {
    return !model_      ? 0
           : has_goals_ ? kGuideShare
                        : kGuideShare / std::sqrt(1 + steps_ / kStepsToShowTheWay);
  }

  void play(Driver& driver) override {
    const std::uint64_t before = driver.steps();
    try {
      model_->play(driver);
      if (driver.steps() == before && !driver.exhausted()) model_.reset();
    } catch (const Error& error) {
      spdlog::warn("The model was left out: {}", error.what());
      model_.reset();
      driver.watch({});
    }
    steps_ += static_cast<double>(driver.steps() - before);
  }

 private:
  std::unique_ptr<Agent> model_;
  bool has_goals_;
  double steps_ = 0;
};

}  // namespace

std::unique_ptr<Agent> make_guide(const Guide& guide, std::uint64_t seed) {
  return std::make_unique<GuideAgent>(guide, seed);
}

}  // namespace playprobe
