#include "playprobe/agents/ca2/route_finder.h"

#include <limits>

namespace playprobe::ca2 {
namespace {

constexpr std::uint32_t kFewDemonstrations = 16;
constexpr float kWeakSuccess = 0.5F;
constexpr int kMaxIdleStretches = 100;

}  // namespace

bool is_weak(const Standings& standings, const std::string& function) {
  const auto found = standings.find(function);
  return found == standings.end() || found->second.demonstrations < kFewDemonstrations ||
         found->second.success < kWeakSuccess;
}

std::vector<Way> RouteFinder::search(const Standings& standings, std::uint64_t steps) {
  Driver& driver = table_.driver;
  standings_ = &standings;
  weak_.clear();
  const std::uint64_t end = driver.steps() + steps;
  driver.set_limit(end + steps);
  for (int idle = 0; idle < kMaxIdleStretches && driver.steps() < end;) {
    const std::uint64_t before = driver.steps();
    agent_->play(driver);
    idle = driver.steps() == before ? idle + 1 : 0;
  }
  driver.set_limit(std::numeric_limits<std::uint64_t>::max());
  standings_ = nullptr;

  std::vector<Way> ways;
  for (const auto& [function, route] : std::exchange(found_, {})) {
    reported_[{function, route.seed}] = route.actions.size();
    group_.note(driver, route.seed);
    ways.push_back({table_.script(route), table_.reader.keys()[function]});
  }
  return ways;
}

void RouteFinder::show(const Script& script) {
  if (!group_.begin(table_.driver, script.seed)) return;
  for (const std::string& action : script.actions) table_.try_step(action);
}

void RouteFinder::stepped(Driver& driver) {
  agent_->observe(driver);
  if (standings_ == nullptr) return;
  const Route& route = driver.route();
  const auto calls = table_.calls();
  const std::vector<std::string>& keys = table_.reader.keys();
  while (weak_.size() < keys.size()) weak_.push_back(is_weak(*standings_, keys[weak_.size()]));
  for (const Call& call : calls) {
    if (!weak_[call.function]) continue;
    const auto best = found_.find(call.function);
    if (best != found_.end() && best->second.actions.size() <= route.actions.size()) continue;
    const auto before = reported_.find({call.function, route.seed});
    if (before != reported_.end() && before->second <= route.actions.size()) continue;
    found_.insert_or_assign(call.function, route);
  }
}

}  // namespace playprobe::ca2
