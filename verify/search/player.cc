#include "playprobe/verify/search/player.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

namespace playprobe {
namespace {

double seconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool saves_after(const PlayRequest& request, std::size_t steps) {
  return std::ranges::find(request.save_after, steps) != request.save_after.end();
}

}  // namespace

Played Player::play(const PlayRequest& request) {
  const Vocabulary& vocabulary = game_.vocabulary();
  const std::vector<std::string>& script = request.script.actions;
  std::mt19937_64 random(request.script.seed + (request.policy_seed << 32U));
  const auto choose = [&](std::size_t turn) -> std::optional<ActionId> {
    if (turn < script.size()) return game_.find_action(script[turn]);
    if (outcome_.all_legal) return random() % vocabulary.listed_actions;
    if (outcome_.legal.empty()) return std::nullopt;
    return outcome_.legal[random() % outcome_.legal.size()];
  };

  Played played;
  Episode& episode = played.episode;
  episode.seed = request.script.seed;
  std::string playing;
  const MaskedGame::Lifted lifted(game_, request.unmasked);
  try {
    game_.foresee({}, request.detailed);
    played.reset_seconds = seconds_of([&] { begin(request); });
    note_step(request, {}, played);
    const std::size_t turns =
        std::min<std::size_t>(script.size() + request.random_steps, kMaxEpisodeSteps);
    for (std::size_t turn = 0; turn < turns && !outcome_.over(); ++turn) {
      if (turn == 0 || saves_after(request, turn)) foresee(request, turn);
      const auto action = choose(turn);
      if (!action || !outcome_.allows(*action)) {
        if (request.skip_unavailable) continue;
        break;
      }
      playing = game_.action_name(*action);
      if (journal_ != nullptr) journal_->append(*action);
      const double seconds = seconds_of([&] {
        const Journal::Entry entry(journal_, Journal::Call::kStep);
        game_.step(*action, outcome_);
      });
      played.slowest_step_seconds = std::max(played.slowest_step_seconds, seconds);
      note_step(request, playing, played);
    }
  } catch (const GameCrash& crash) {
    episode.crash = crash.fault();
    Step step = episode.steps.empty() ? Step() : episode.steps.back();
    step.action = playing;
    step.text.clear();
    step.trace = request.detailed && !playing.empty() ? outcome_.trace : Trace();
    episode.steps.push_back(std::move(step));
  }

  game_.foresee({}, true);
  episode.fact_names = game_.fact_names();
  played.actions = game_.actions_digest();
  if (request.detailed) {
    episode.functions = vocabulary.code.functions();
    episode.call_paths = vocabulary.code.call_paths();
    episode.lines = vocabulary.code.lines();
  }
  return played;
}

void Player::begin(const PlayRequest& request) {
  const Seed seed = request.script.seed;
  if (journal_ != nullptr) journal_->write_route(seed, {});
  const Journal::Entry entry(journal_, Journal::Call::kOther);
  const std::string* snapshot = request.reuse_reset ? resets_.find(seed) : nullptr;
  if (request.snapshot) snapshot = &*request.snapshot;
  if (snapshot != nullptr) {
    game_.restore(*snapshot, outcome_);
    return;
  }
  game_.reset(seed, outcome_);
  if (!request.reuse_reset) return;
  if (auto taken = game_.snapshot()) resets_.add(seed, *std::move(taken));
}

// As far as the next snapshot, for which the game must not have run ahead.
void Player::foresee(const PlayRequest& request, std::size_t turn) {
  std::vector<ActionId> actions;
  for (; turn < request.script.actions.size(); ++turn) {
    const auto action = game_.find_action(request.script.actions[turn]);
    if (!action || (!actions.empty() && saves_after(request, turn))) break;
    actions.push_back(*action);
  }
  game_.foresee(actions, request.detailed);
}

void Player::note_step(const PlayRequest& request, std::string action, Played& played) {
  const auto taken = static_cast<std::uint32_t>(played.episode.steps.size());
  Step& step = played.episode.steps.emplace_back();
  step.action = std::move(action);
  step.facts = outcome_.facts;
  step.facts.merge(outcome_.shapes);
  step.text = outcome_.text;
  step.broken = outcome_.broken;
  played.legal.push_back(game_.legal_digest(outcome_));
  step.calls = game_.vocabulary().code.digest(outcome_.trace);
  if (request.detailed) {
    step.trace = outcome_.trace;
    if (!outcome_.all_legal) {
      step.legal.emplace();
      for (const ActionId legal : outcome_.legal) step.legal->push_back(game_.action_name(legal));
    }
  }
  if (outcome_.over() || !saves_after(request, taken)) return;
  try {
    const Journal::Entry entry(journal_, Journal::Call::kOther);
    if (auto snapshot = game_.snapshot()) played.snapshots[taken] = *std::move(snapshot);
  } catch (const GameCrash& crash) {
    // A game that cannot be saved is played without snapshots, unless it has just died of it.
    if (crash.fault().fatal)
      throw Error("the game's snapshot() ended its process: " + crash.fault().summary);
  }
}

}  // namespace playprobe
