#include "playprobe/agents/conditions/guards.h"

#include <algorithm>

namespace playprobe {
namespace {

void add_all(SourceLines& lines, const SourceLines& more) {
  for (const auto& [file, numbers] : more) lines[file].insert(numbers.begin(), numbers.end());
}

bool has_any(const SourceLines& lines, const SourceLines& wanted) {
  return std::ranges::any_of(wanted, [&](const auto& file) {
    return std::ranges::any_of(file.second,
                               [&](auto line) { return has_line(lines, file.first, line); });
  });
}

}  // namespace

SourceLines watched_lines(const std::vector<CodeTarget>& targets) {
  SourceLines lines;
  for (const CodeTarget& target : targets) {
    add_all(lines, target.lines);
    for (const std::vector<Guard>& chain : target.guards) {
      for (const Guard& guard : chain) {
        add_all(lines, guard.lines);
        add_all(lines, guard.called);
      }
    }
  }
  return lines;
}

Guards::Guards(const std::vector<CodeTarget>& targets)
    : targets_(targets), watched_(watched_lines(targets)), shortest_(targets.size()) {
  for (const CodeTarget& target : targets) {
    if (target.edited) add_all(edited_, target.lines);
  }
}

bool Guards::observe(const Driver& driver) {
  if (targets_.empty()) return false;
  const CodeMap& code = driver.vocabulary().code;
  while (at_line_.size() < code.lines().size()) {
    const Line& line = code.lines()[at_line_.size()];
    std::vector<std::uint32_t>& here = at_line_.emplace_back();
    for (std::uint32_t i = 0; i < targets_.size(); ++i) {
      if (has_line(targets_[i].lines, code.functions()[line.function].file, line.number))
        here.push_back(i);
    }
  }
  line_has_run_.resize(at_line_.size());
  const std::size_t length = driver.route().actions.size();
  bool nearer = false;
  bool shorter = false;
  for (const LineId id : driver.now().trace.lines) {
    if (!line_has_run_[id]) {
      line_has_run_[id] = true;
      const Line& line = code.lines()[id];
      const std::string& file = code.functions()[line.function].file;
      nearer |= has_line(watched_, file, line.number) && run_[file].insert(line.number).second;
    }
    for (const std::uint32_t target : at_line_[id]) {
      if (shortest_[target] && 8 * length >= 7 * *shortest_[target]) continue;
      shortest_[target] = length;
      shorter = true;
    }
  }
  if (nearer) find_blocking();
  return shorter;
}

void Guards::find_blocking() {
  ++revision_;
  blocking_.clear();
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    if (shortest_[i]) continue;
    for (const std::vector<Guard>& chain : targets_[i].guards) {
      const auto last = std::ranges::find_if(
          chain, [&](const Guard& guard) { return has_any(run_, guard.lines); });
      if (last == chain.end()) continue;
      add_all(blocking_, last->lines);
      add_all(blocking_, last->called);
    }
  }
}

}  // namespace playprobe
