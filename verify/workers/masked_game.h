// A version as a job sees it: with some facts masked, and old names replaced by new ones.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/envs/core/script.h"
#include "playprobe/verify/oracles/text_masks.h"

namespace playprobe {

// Whether a name is one of `masks`, matches one as a glob pattern, or has the part that one gives
// as `<name> PART`.
bool masked(const std::string& name, const std::vector<std::string>& masks);

// Ids are the inner game's. Masked facts are absent, so not even the search depends on them.
class MaskedGame final : public Game {
 public:
  // While it lives, one of the masks is not applied.
  class Lifted {
   public:
    Lifted(MaskedGame& masked, const std::string& mask) : masked_(masked) { masked.lift(mask); }
    Lifted(const Lifted&) = delete;
    Lifted& operator=(const Lifted&) = delete;
    ~Lifted() { masked_.lift({}); }

   private:
    MaskedGame& masked_;
  };

  MaskedGame(std::unique_ptr<Game> game, Vocabulary& vocabulary,
             std::map<std::string, std::string> renames, std::vector<std::string> masks,
             std::set<std::string> lone_actions = {});

  void reset(Seed seed, Outcome& outcome) override;
  void step(ActionId action, Outcome& outcome) override;
  void step_by_name(const std::string& action, Outcome& outcome) override;
  // That of a reset holds its text, which `restore` then shows again.
  std::optional<std::string> snapshot() override;
  void restore(std::string_view snapshot, Outcome& outcome) override;
  std::optional<std::string> save() override { return game_->save(); }
  void load(std::string_view saved, Outcome& outcome) override;
  void watch(const Watching& watching) override { game_->watch(watching); }
  void foresee(std::span<const ActionId> actions, bool traces_read) override {
    game_->foresee(actions, traces_read);
  }

  const Vocabulary& vocabulary() const { return vocabulary_; }
  const std::string& renamed(const std::string& name) const;
  const std::string& action_name(ActionId action) const {
    return renamed(vocabulary_.actions[action]);
  }
  const std::vector<std::string>& fact_names() const { return fact_names_; }

  // Nothing if this version lacks the action.
  std::optional<ActionId> find_action(const std::string& name);
  Script script(const Route& route) const;
  std::optional<Route> route(const Script& script);

  // Both are equal in any two versions that have the same actions, and that forbid the same of
  // those that are not `lone_actions`.
  Hash actions_digest();
  Hash legal_digest(const Outcome& outcome);

 private:
  void lift(const std::string& mask);
  std::string renamed_fact(const std::string& name) const;
  bool hides(const std::string& fact) const;
  void apply(Outcome& outcome);
  void hash_actions();

  std::unique_ptr<Game> game_;
  Vocabulary& vocabulary_;
  std::map<std::string, std::string> renames_;
  std::vector<std::string> all_masks_;
  std::string lifted_;
  std::vector<std::string> masks_;  // Those in force.
  TextMasks text_masks_;
  std::string opening_;  // The text of the reset, until a step is taken.
  std::vector<std::string> fact_names_;
  std::vector<bool> fact_masked_;
  std::set<std::string> lone_actions_;
  std::vector<Hash> action_hashes_;  // 0 for a lone action.
  Hash all_listed_ = 0;
  Hash shared_listed_ = 0;
};

}  // namespace playprobe
