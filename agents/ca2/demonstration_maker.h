// Makes a demonstration of a way: shrinks it, so that no wandering is taught, and plays it again.
#pragma once

#include <functional>
#include <optional>

#include "playprobe/agents/ca2/dataset.h"
#include "playprobe/agents/ca2/instance.h"
#include "playprobe/envs/core/shrinker.h"

namespace playprobe::ca2 {

class DemonstrationMaker {
 public:
  DemonstrationMaker(InstanceGroup& group, const Options& options)
      : options_(options), group_(group), table_(group, 32) {}

  // Shrinking gets `effort` steps for each of the way's. Nothing, if the way does not get there.
  std::optional<Demonstration> edit(Way way, std::uint32_t effort, const GoalShape& shape,
                                    const std::function<bool()>& out_of_time);
  std::uint64_t steps() const { return table_.driver.steps(); }

 private:
  void shorten(Way& way, std::uint32_t effort, const std::function<bool()>& out_of_time);
  std::optional<Witness> test(const Script& candidate, const std::string& goal);
  std::optional<Demonstration> record(const Way& way, const GoalShape& shape);
  bool arrived(const std::string& goal);
  Hash state() const;

  const Options& options_;
  InstanceGroup& group_;
  TrainingInstance table_;
  Route scene_;   // Where the taught steps begin.
  Witness last_;  // The last candidate that got there, from the scene on.
  std::uint32_t facts_told_ = 0;
};

}  // namespace playprobe::ca2
