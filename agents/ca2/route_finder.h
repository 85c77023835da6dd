// Archive search in training: finds ways to the functions that the policy has not learned.
#pragma once

#include <map>
#include <vector>

#include "playprobe/agents/ca2/dataset.h"
#include "playprobe/agents/ca2/instance.h"

namespace playprobe::ca2 {

// Whether a function is worth more demonstrations than the policy's own successes give it.
bool is_weak(const Standings& standings, const std::string& function);

class RouteFinder final : Driver::Listener {
 public:
  RouteFinder(InstanceGroup& group, std::uint64_t seed)
      : group_(group), table_(group, 96), agent_(make_agent("archive", seed)) {
    table_.driver.set_listener(this);
  }

  // The shortest way that it meets to each weak function, if that beats its earlier ones on the
  // seed.
  std::vector<Way> search(const Standings& standings, std::uint64_t steps);
  // Lets it search on from where other play got to.
  void show(const Script& script);
  std::uint64_t steps() const { return table_.driver.steps(); }

 private:
  void arrived(Driver& driver) override { agent_->observe(driver); }
  void stepped(Driver& driver) override;

  InstanceGroup& group_;
  TrainingInstance table_;
  std::unique_ptr<Agent> agent_;
  const Standings* standings_ = nullptr;  // During a search.
  std::vector<bool> weak_;                // By function.
  std::map<std::int32_t, Route> found_;
  std::map<std::pair<std::int32_t, Seed>, std::size_t> reported_;
};

}  // namespace playprobe::ca2
