// Follows two versions through the same actions and says, step by step, how they differ.
//
// The first step on which they differ is a change. So that a shallow change does not hide deep
// ones, the comparison goes on afterwards for as long as only a few facts are apart: it then
// compares what each step *does*, and keeps quiet about whatever those facts could explain.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "playprobe/envs/facts.h"
#include "playprobe/envs/names.h"
#include "playprobe/verify/symptom.h"

namespace playprobe {

enum Alignment : std::uint8_t {
  kTogether,  // No state has differed so far.
  kApart,     // Some has, but steps can still be compared.
  kLost,      // They no longer play the same game.
};

// The name under which printed text is masked and reported.
inline constexpr std::string_view kTextName = "<text>";

// What one version did on one step, in its own fact ids.
struct StepView {
  std::span<const Fact> changes;  // The new values. At the reset, all facts.
  Hash text = 0;
  Hash calls = 0;
};

class Comparison {
 public:
  Comparison();

  // Says what a version's fact ids stand for. Call again when it has more; `forget_ids` if they
  // have been dealt anew.
  void set_names(Side side, std::span<const std::string> names);
  void forget_ids(Side side) { ids_[side].clear(); }
  // Says that a version has shown a fact somewhere, if not in the play being compared.
  void declare(Side side, std::string_view fact) { facts_[intern(fact)].shown[side] = true; }

  // Takes up play at a state. To compare a reset, begin with no facts and step with no action.
  void begin(const Both<std::span<const Fact>>& facts, Alignment alignment);
  // The result is good until the next call.
  const std::vector<Symptom>& step(std::string_view action, const Both<StepView>& views);
  Alignment alignment() const { return alignment_; }
  bool facts_agree() const { return facts_apart_ == 0; }

  // The effects (see Gap) that both versions have had alike, and that were not taken before.
  std::vector<Hash> take_agreed();

 private:
  struct Entry {
    std::uint32_t family = 0;
    Both<bool> shown{};
    Both<Value> before{};
    Both<Value> now{};
    bool apart = false;
    std::uint64_t touched_at = 0;
  };
  struct Family {
    std::uint32_t apart = 0;  // How many of its facts are.
    std::uint64_t changes = 0;
    std::uint64_t changed_at = 0;
    bool in_play = false;  // Some action has changed it.
  };
  // The facts touched by a step, sorted by what they say.
  struct Sorting {
    std::vector<FactId> fresh;     // Were equal, now differ.
    std::vector<FactId> repriced;  // Were apart, and both versions moved them, but differently.
    std::vector<FactId> lone;
    std::vector<FactId> alike;
    bool explained = false;  // Facts that were apart played a part in the step.
  };

  FactId intern(std::string_view fact);
  Entry& touch(FactId id);
  void sort_touched(Hash action);
  void report(std::string_view action, const Both<StepView>& views);
  bool modes_apart() const;
  void realign();
  void update_apart(Entry& entry);
  Hash effect(Hash action, const Entry& entry, Side side) const;
  std::vector<Gap> gaps(Hash action, std::span<const FactId> ids) const;
  std::vector<std::string> context() const;

  Names names_;
  Names family_names_;
  Both<std::vector<FactId>> ids_;
  std::vector<Entry> facts_;
  std::vector<Family> families_;

  Alignment alignment_ = kTogether;
  std::uint32_t facts_apart_ = 0;
  std::uint32_t families_apart_ = 0;
  std::uint64_t steps_ = 0;
  std::vector<FactId> in_use_;  // May not be zero.
  std::vector<FactId> touched_;
  Sorting sorting_;
  std::vector<Symptom> symptoms_;
  std::unordered_set<Hash> agreed_;
  std::vector<Hash> newly_agreed_;
};

}  // namespace playprobe
