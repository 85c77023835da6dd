// Tells from a trace which of an update's edits ran.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "playprobe/instrumentation/trace/trace.h"

namespace playprobe {

// Where an edit is in the new version.
struct EditLines {
  SourceLines runs;  // Running one of these runs its code, or uses its value.
  SourceLines near;  // These guard it, or read the table that holds it.

  void serialize(auto& archive) { archive(runs, near); }
};

class EditFinder {
 public:
  struct Touch {
    std::uint32_t edit = 0;
    bool runs = false;  // Or else it only comes near.
  };

  explicit EditFinder(std::span<const EditLines> edits);

  // The edits at one line of a trace. All calls must be about the same `functions` and `lines`.
  std::span<const Touch> at(LineId id, const std::vector<Function>& functions,
                            const std::vector<Line>& lines) {
    if (id >= by_id_.size()) learn(functions, lines);
    return by_id_[id];
  }

 private:
  void learn(const std::vector<Function>& functions, const std::vector<Line>& lines);

  std::map<std::string, std::map<std::uint32_t, std::vector<Touch>>> by_place_;
  std::vector<std::span<const Touch>> by_id_;
};

}  // namespace playprobe
