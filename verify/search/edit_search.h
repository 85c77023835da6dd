// Plays around the places where an edit has seldom run. Running a changed condition once is
// not enough: old and new may disagree on few of its values.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/runtime/random.h"
#include "playprobe/verify/workers/edit_lines.h"

namespace playprobe {

class EditSearch final : public Agent {
 public:
  EditSearch(std::span<const EditLines> edits, std::uint64_t seed);

  // Shows it each state that any play reaches. Returns the edits that ran, until the next call.
  std::span<const std::uint32_t> note(const Driver& driver);
  void aim_at(std::vector<std::uint32_t> edits) { aimed_ = std::move(edits); }

  double share() const override;
  void play(Driver& driver) override;

 private:
  struct Sightings {
    std::uint64_t visits = 0;
    std::uint64_t last_step = 0;
    std::vector<Route> routes;  // A fair sample of those whose last step came here.
  };

  bool is_aim(std::uint32_t edit) const;

  EditFinder finder_;
  Random random_;
  std::vector<Sightings> sites_;  // By edit.
  std::vector<std::uint32_t> aimed_;
  std::vector<std::uint32_t> ran_;
};

}  // namespace playprobe
