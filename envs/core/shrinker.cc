#include "playprobe/envs/core/shrinker.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

namespace playprobe {
namespace {

// The passes whose cost grows with the square of the length wait until it is below this.
constexpr std::size_t kShort = 40;
constexpr std::size_t kWidestWindow = 6;
constexpr std::size_t kFewActions = 16;
constexpr Seed kSimpleSeeds = 3;

Script without(Script script, std::size_t start, std::size_t count) {
  const auto first = script.actions.begin() + static_cast<std::ptrdiff_t>(start);
  script.actions.erase(first, first + static_cast<std::ptrdiff_t>(count));
  return script;
}

class Shrinker {
 public:
  Shrinker(Witness witness, const ShrinkOptions& options)
      : best_(std::move(witness)), options_(options) {}

  // Cheap passes first, and back to them after any gain by a dear one.
  Script run() {
    while (!stopped_ && (drop_detours() || drop_actions() || drop_chunks() || drop_opposites() ||
                         drop_windows() || drop_pairs() || take_shortcuts() || lower_seed())) {
    }
    return best_.script;
  }

 private:
  std::size_t length() const { return best_.script.actions.size(); }

  bool attempt(const Script& candidate) {
    Hash key = candidate.seed;
    for (const std::string& action : candidate.actions) key = mix(key, hash_text(action));
    if (stopped_ || !tried_.insert(key).second) return false;
    stopped_ = options_.out_of_budget();
    if (stopped_) return false;
    auto witness = options_.test(candidate);
    if (!witness || !simpler(witness->script, best_.script)) return false;
    best_ = *std::move(witness);
    return true;
  }

  // The last step stays, here and below: it is the one that shows the symptom.
  std::size_t end_of_detour(std::size_t start, bool by_same_action = false) const {
    const auto& actions = best_.script.actions;
    const auto is_back = [&](std::size_t end) {
      return best_.states[end] == best_.states[start] &&
             (!by_same_action || (start > 0 && actions[end - 1] == actions[start - 1]));
    };
    std::size_t end = std::min(length(), best_.states.size()) - 1;
    while (end > start && !is_back(end)) --end;
    return end;
  }

  bool drop_every_detour(bool by_same_action) {
    Script direct{best_.script.seed, {}};
    for (std::size_t i = 0; i < length(); ++i) {
      i = std::max(i, end_of_detour(i, by_same_action));
      direct.actions.push_back(best_.script.actions[i]);
    }
    return direct != best_.script && attempt(direct);
  }

  // Facts often leave out what the latest action set, such as the way that the player faces. So
  // the second try keeps any detour that ends by another action than the one before it.
  bool drop_detours() {
    if (length() == 0) return false;
    if (drop_every_detour(false) || drop_every_detour(true)) return true;
    bool gained = false;
    for (std::size_t i = 0; i + 1 < length() && !stopped_; ++i) {
      const std::size_t end = end_of_detour(i);
      if (end > i + 1) gained |= attempt(without(best_.script, i, end - i));
    }
    return gained;
  }

  // Every use of one action at once.
  bool drop_actions() {
    bool gained = false;
    const std::set<std::string> actions(best_.script.actions.begin(), best_.script.actions.end());
    for (const std::string& action : actions) {
      Script candidate = best_.script;
      auto& steps = candidate.actions;
      if (steps.empty()) break;
      steps.erase(std::remove(steps.begin(), steps.end() - 1, action), steps.end() - 1);
      if (steps.size() + 1 < length()) gained |= attempt(candidate);
    }
    return gained;
  }

  // From the end, where a cut disturbs the least.
  bool sweep(std::size_t size, std::size_t stride) {
    bool gained = false;
    for (std::size_t end = length(); end > size && !stopped_; end = std::min(end, length())) {
      const bool dropped = attempt(without(best_.script, end - 1 - size, size));
      gained |= dropped;
      end -= dropped ? size : stride;
    }
    return gained;
  }

  bool drop_chunks() {
    bool gained = false;
    if (length() > 1) gained = attempt(without(best_.script, 0, length() - 1));
    for (std::size_t size = std::bit_floor(length() / 2); size > 0; size /= 2)
      gained |= sweep(size, size);
    return gained;
  }

  bool drop_windows() {
    bool gained = false;
    for (std::size_t size = 2; size <= kWidestWindow; ++size) gained |= sweep(size, 1);
    return gained;
  }

  // Two actions that undo each other, such as a step out and a step back, do so anywhere. So each
  // two are tried only where they are nearest, and again for as long as that works.
  bool drop_opposites() {
    const std::set<std::string> actions(best_.script.actions.begin(), best_.script.actions.end());
    if (actions.size() > kFewActions) return false;
    bool gained = false;
    for (const std::string& first : actions) {
      for (const std::string& second : actions) {
        while (drop_nearest(first, second)) gained = true;
      }
    }
    return gained;
  }

  bool drop_nearest(const std::string& first, const std::string& second) {
    const auto& steps = best_.script.actions;
    std::optional<std::size_t> latest;
    std::size_t start = 0;
    std::size_t gap = length();
    for (std::size_t i = 0; i + 1 < length(); ++i) {
      if (latest && steps[i] == second && i - *latest <= gap) {
        start = *latest;
        gap = i - start;
      }
      if (steps[i] == first) latest = i;
    }
    return gap < length() && attempt(without(without(best_.script, start + gap, 1), start, 1));
  }

  bool drop_pairs() {
    for (std::size_t gap = 2; length() <= kShort && gap + 1 < length(); ++gap) {
      for (std::size_t i = 0; i + gap + 1 < length(); ++i) {
        if (attempt(without(without(best_.script, i + gap, 1), i, 1))) return true;
      }
    }
    return false;
  }

  bool take_shortcuts() {
    if (length() > kShort) return false;
    std::set<std::string> actions(best_.script.actions.begin(), best_.script.actions.end());
    actions.insert(options_.shortcuts.begin(), options_.shortcuts.end());
    for (std::size_t size = 2; size <= kWidestWindow; ++size) {
      for (std::size_t i = 0; i + size < length(); ++i) {
        Script candidate = without(best_.script, i, size - 1);
        for (const std::string& action : actions) {
          candidate.actions[i] = action;
          if (attempt(candidate)) return true;
        }
      }
    }
    return false;
  }

  bool lower_seed() {
    for (Seed seed = 0; seed < std::min(kSimpleSeeds, best_.script.seed); ++seed) {
      if (attempt({seed, best_.script.actions})) return true;
    }
    return false;
  }

  Witness best_;
  const ShrinkOptions& options_;
  std::unordered_set<Hash> tried_;
  bool stopped_ = false;
};

}  // namespace

// Facts that change on most steps are left out, or no state would ever come round again.
std::vector<Hash> states_of(const Episode& episode, std::size_t steps) {
  std::map<FactId, std::size_t> changed;
  std::vector<FactChange> changes;
  for (std::size_t step = 1; step <= steps; ++step) {
    episode.steps[step].facts.changes_since(episode.steps[step - 1].facts, changes);
    for (const FactChange& change : changes) ++changed[change.id];
  }
  std::vector<Hash> states(steps + 1);
  for (std::size_t step = 0; step <= steps; ++step) {
    for (const auto& [id, value] : episode.steps[step].facts.all()) {
      if (id != kReward && changed[id] * 10 < steps * 9) states[step] += mix(id, value.hash());
    }
  }
  return states;
}

Script shrink(Witness witness, const ShrinkOptions& options) {
  return Shrinker(std::move(witness), options).run();
}

}  // namespace playprobe
