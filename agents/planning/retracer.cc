#include "playprobe/agents/planning/retracer.h"

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

constexpr std::size_t kShortRoute = 24;  // The shrinker makes quick work of a shorter one.
constexpr std::size_t kMostWaiting = 16;
constexpr std::uint64_t kStepsPerRetraced = 8;

}  // namespace

void Retracer::add(const Route& route) {
  if (route.actions.size() <= kShortRoute) return;
  if (!waiting_.empty() && waiting_.back().key == route.key) return;
  waiting_.push_back(route);
  if (waiting_.size() > kMostWaiting) waiting_.pop_front();
}

void Retracer::play(Driver& driver) {
  while (!waiting_.empty() && !driver.exhausted() && steps_ * kStepsPerRetraced <= driver.steps()) {
    const std::uint64_t before = driver.steps();
    const Route route = std::move(waiting_.back());
    waiting_.pop_back();
    retrace(route, driver);
    steps_ += driver.steps() - before;
  }
}

void Retracer::retrace(const Route& route, Driver& driver) {
  const Geography& geography = walker_.map().geography();
  const std::size_t last = route.actions.size() - 1;
  std::vector<Deed> deeds;
  if (geography.is_known()) {
    if (!driver.go_to(Route(route.seed))) return;
    Deed next{walker_.here(driver), {}};
    for (std::size_t i = 0; i <= last; ++i) {
      const ActionId action = route.actions[i];
      const Spot from = walker_.here(driver);
      if (i < last && !try_step(driver, action)) return;
      if (geography.move_of(action) != nullptr || walker_.here(driver) != from) {
        next = {from, {action}};
        if (i == last) deeds.push_back(next);
      } else if (i == last || !situation_.effects().empty()) {
        next.actions.push_back(action);
        deeds.push_back(std::exchange(next, {from, {}}));
      }
    }
  } else if (!go_along(driver, route, last)) {
    return;
  }
  const std::vector<Need> needs = planning_agent_.needs_of(route.actions[last], driver.now().facts);

  if (!needs.empty() && driver.go_to(Route(route.seed)) && planning_agent_.pursue(needs, driver))
    try_step(driver, route.actions[last]);
  if (deeds.empty()) return;
  redo(route, std::span(deeds).last(1), driver);
  if (deeds.size() > 1) redo(route, deeds, driver);
}

void Retracer::redo(const Route& route, std::span<const Deed> deeds, Driver& driver) {
  if (!driver.go_to(Route(route.seed))) return;
  for (const Deed& deed : deeds) {
    const std::size_t played = driver.route().actions.size();
    if (played >= route.actions.size()) return;
    if (!walker_.walk(deed.from, driver, static_cast<std::uint32_t>(route.actions.size() - played)))
      return;
    try_steps(driver, deed.actions);
  }
}

}  // namespace playprobe
