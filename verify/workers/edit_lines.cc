#include "playprobe/verify/workers/edit_lines.h"

namespace playprobe {

EditFinder::EditFinder(std::span<const EditLines> edits) {
  for (std::uint32_t edit = 0; edit < edits.size(); ++edit) {
    for (const bool runs : {true, false}) {
      for (const auto& [file, numbers] : runs ? edits[edit].runs : edits[edit].near) {
        for (const std::uint32_t number : numbers) by_place_[file][number].push_back({edit, runs});
      }
    }
  }
}

void EditFinder::learn(const std::vector<Function>& functions, const std::vector<Line>& lines) {
  while (by_id_.size() < lines.size()) {
    const Line& line = lines[by_id_.size()];
    std::span<const Touch>& touches = by_id_.emplace_back();
    const auto file = by_place_.find(functions[line.function].file);
    if (file == by_place_.end()) continue;
    if (const auto found = file->second.find(line.number); found != file->second.end()) {
      touches = found->second;
    }
  }
}

}  // namespace playprobe
