#include "playprobe/verify/search/edit_search.h"

#include <algorithm>

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

constexpr double kEditsShare = 0.15;
constexpr std::size_t kRoutesPerEdit = 6;
// An edit that has run this often runs in ordinary play, and needs no help.
constexpr std::uint64_t kOftenRun = 2000;
constexpr std::uint32_t kMostStepsBack = 3;
constexpr std::uint32_t kStepsAroundEdit = 16;
// Many conditions turn only once the same thing has been done several times.
constexpr float kRepeatShare = 0.35F;

}  // namespace

EditSearch::EditSearch(std::span<const EditLines> edits, std::uint64_t seed)
    : finder_(edits), random_(seed), sites_(edits.size()) {}

std::span<const std::uint32_t> EditSearch::note(const Driver& driver) {
  ran_.clear();
  if (sites_.empty()) return ran_;
  const CodeMap& code = driver.vocabulary().code;
  for (const LineId line : driver.now().trace.lines) {
    for (const auto& [edit, runs] : finder_.at(line, code.functions(), code.lines())) {
      if (runs) ran_.push_back(edit);
      Sightings& site = sites_[edit];
      if (!driver.stepped() || std::exchange(site.last_step, driver.steps()) == driver.steps() ||
          ++site.visits >= kOftenRun) {
        continue;
      }
      if (site.routes.size() < kRoutesPerEdit) {
        site.routes.push_back(driver.route());
      } else if (const std::size_t place = random_.below(site.visits); place < kRoutesPerEdit) {
        site.routes[place] = driver.route();
      }
    }
  }
  return ran_;
}

bool EditSearch::is_aim(std::uint32_t edit) const {
  return !sites_[edit].routes.empty() && sites_[edit].visits < kOftenRun;
}

double EditSearch::share() const {
  return std::ranges::any_of(aimed_, [&](std::uint32_t edit) { return is_aim(edit); }) ? kEditsShare
                                                                                       : 0;
}

void EditSearch::play(Driver& driver) {
  std::vector<std::uint32_t> aims;
  std::ranges::copy_if(aimed_, std::back_inserter(aims), [&](auto edit) { return is_aim(edit); });
  const Sightings& one = sites_[random_.one_of(aims)];
  const Sightings& another = sites_[random_.one_of(aims)];
  const Route way = random_.one_of((one.visits <= another.visits ? one : another).routes);

  const std::size_t back =
      std::min<std::size_t>(random_.below(kMostStepsBack + 1), way.actions.size());
  const Route start = prefix(way, way.actions.size() - back, driver);
  if (!driver.go_to(start)) return;
  for (std::uint32_t step = 0; step < kStepsAroundEdit && driver.can_step(); ++step) {
    const bool repeat = random_.chance(kRepeatShare) && driver.now().allows(way.actions.back());
    const auto action = repeat ? way.actions.back() : any_legal_action(driver, random_);
    if (action && !driver.risky(*action)) driver.step(*action);
  }
}

}  // namespace playprobe
