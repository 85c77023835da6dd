// An update as `check` gets it: its edits, and the means to undo any of them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/verify/triage/finding.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

struct Edit {
  EditLines lines;
  std::vector<std::string> words;     // The names in it and around it.
  bool is_play = true;                // Not docs or tests, as far as its file's name tells.
  std::vector<Both<double>> numbers;  // Those that it changes.
  // It adds or removes a random draw, or only puts things in another order.
  bool may_move_chance = false;
  // Nothing is known of what is inside, as in a binary. Each of its effects is a finding.
  bool opaque = false;
  bool always_runs = false;  // It is the whole game, or what the game is built on.
};

struct Update {
  std::vector<Edit> edits;
  // The new version with these edits undone, or nothing if that does not build. Any thread calls
  // it.
  std::function<std::optional<Version>(const EditSet& undone)> hybrid;

  // Stands for whatever else differs between the versions. Undoing it gives the old version.
  std::uint32_t rest() const { return static_cast<std::uint32_t>(edits.size()); }
  bool is_opaque(const EditSet& some) const;
};

// Edits that change play, and that do so only together.
struct Cause {
  EditSet edits;
  // The hybrid that lacks it. Other than `edits` if those are not known.
  EditSet undone;
  Script script;  // Its last step is the first to differ.
};

EditSet with(const EditSet& some, const EditSet& more);
EditSet without(const EditSet& some, const EditSet& less);

}  // namespace playprobe
