#include "playprobe/verify/search/player.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

#include "playprobe/runtime/stopwatch.h"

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
  Played played = play_once(request);
  for (std::uint32_t timing = 1; timing < request.timings && !played.episode.crash; ++timing) {
    const std::vector<double> again = play_once(request).seconds;
    for (std::size_t step = 0; step < std::min(again.size(), played.seconds.size()); ++step)
      played.seconds[step] = std::min(played.seconds[step], again[step]);
  }
  return played;
}

Played Player::play_once(const PlayRequest& request) {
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
    if (request.saved) {
      const Journal::Entry entry(journal_, Journal::Call::kOther);
      game_.load(*request.saved, outcome_);
    }
    if (request.reload_after == 0) reload(request);
    if (request.timings > 0) played.seconds = {played.reset_seconds};
    note_step(request, {}, played);
    const Stopwatch stopwatch;
    const std::size_t turns =
        std::min<std::size_t>(script.size() + request.random_steps, kMaxEpisodeSteps);
    for (std::size_t turn = 0; turn < turns && !outcome_.over(); ++turn) {
      if (request.most_seconds > 0 && stopwatch.seconds() > request.most_seconds) break;
      // A game that has run ahead can be neither timed nor saved.
      const bool may_run_ahead = request.timings == 0 && !request.reload_after;
      if (may_run_ahead && (turn == 0 || saves_after(request, turn))) foresee(request, turn);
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
      if (request.timings > 0) played.seconds.push_back(seconds);
      if (request.reload_after == episode.steps.size()) reload(request);
      note_step(request, playing, played);
    }
    if (request.writes_save) played.saved = write_save();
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

std::optional<std::string> Player::write_save() {
  const Journal::Entry entry(journal_, Journal::Call::kOther);
  return outcome_.over() ? std::nullopt : game_.save();
}

// What the step before paid and printed is no part of a save.
void Player::reload(const PlayRequest& request) {
  const std::optional<std::string> saved = write_save();
  if (!saved) return;
  Outcome before = outcome_;
  const Journal::Entry entry(journal_, Journal::Call::kOther);
  game_.reset(request.script.seed + 1 + static_cast<Seed>(request.policy_seed), outcome_);
  game_.load(*saved, outcome_);
  outcome_.text = std::move(before.text);
  outcome_.facts.erase_if([](FactId id) { return id == kReward; });
  outcome_.facts.set(kReward, before.facts[kReward]);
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
