#include "playprobe/verify/search/aimed_play.h"

namespace playprobe {
namespace {

constexpr std::size_t kLandmarksOfAims = 64;  // In one round.

}  // namespace

AimedPlay::AimedPlay(const Aims& aims, Agent& base, const Knowledge& knowledge, std::uint64_t seed)
    : aims_(aims),
      walker_(knowledge.map, knowledge.situation, mix(seed, 1)),
      travel_agent_(base, walker_, knowledge.situation, mix(seed, 2)),
      planning_agent_(aims, knowledge.experience, knowledge.naming, travel_agent_, seed),
      guards_(aims.targets),
      approaches_(guards_, knowledge.situation, mix(seed, 3)),
      condition_agent_({base, planning_agent_, walker_, knowledge.situation, approaches_}, aims,
                       knowledge.naming, mix(seed, 4)),
      retracer_(planning_agent_, walker_, knowledge.situation) {}

std::vector<Agent*> AimedPlay::agents() {
  if (!aims_.planning) return {&planning_agent_};
  return {&planning_agent_, &travel_agent_, &condition_agent_};
}

void AimedPlay::observe(Driver& driver) {
  planning_agent_.observe(driver);
  if (!aims_.planning) return;
  const bool at_target = guards_.observe(driver);
  const bool at_boundary = approaches_.observe(driver);
  travel_agent_.observe(driver);
  condition_agent_.observe(driver);
  if (!at_target && !at_boundary) return;
  retracer_.add(driver.route());
  if (driver.crash()) return;
  if (landmarks_.size() == kLandmarksOfAims) landmarks_.erase(landmarks_.begin());
  landmarks_.push_back(driver.route());
}

void AimedPlay::report(const MaskedGame& game, Round& round) {
  for (const Route& route : std::exchange(landmarks_, {}))
    round.landmarks.push_back(game.script(route));
  for (const Approach& approach : approaches_.all()) {
    const Site& site = game.vocabulary().code.sites()[approach.site];
    if (!approach.best.exists() || approach.kind >= Approach::kFurther || !guards_.is_watched(site))
      continue;
    const Orders seen = approaches_.seen(approach.site);
    const Hash news = mix(mix(seen, approach.gains), approach.best.route.key);
    if (std::exchange(reported_[&approach], news) == news) continue;

    NearMiss miss{site, seen, approach.best.distance, approach.texts[0], approach.texts[1]};
    if (approach.operands.numbers)
      std::tie(miss.left, miss.right) = std::pair(approach.operands.left, approach.operands.right);
    const bool leads = approach.link && approach.lead.distance < approach.best.distance;
    if (approach.open) miss.script = game.script(leads ? approach.lead.route : approach.best.route);
    round.coverage.merge({.near_misses = {{mix(mix(hash_text(site.file), site.line), site.number),
                                           std::move(miss)}}});
  }
}

}  // namespace playprobe
