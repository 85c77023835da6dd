#include "playprobe/runtime/memory.h"

#include <spdlog/fmt/fmt.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

namespace playprobe {
namespace {

// Empty once the process has ended.
std::string proc_file(pid_t id, std::string_view name) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", id, name)).rdbuf();
  return std::move(text).str();
}

std::uint64_t kilobytes_at(const std::string& text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::strtoull(&text[at + label.size()], nullptr, 10);
}

void add_children(pid_t id, std::vector<pid_t>& found) {
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", id), gone), end;
       thread != end; thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) found.push_back(child);
  }
}

}  // namespace

std::uint64_t resident_kb(pid_t id) { return kilobytes_at(proc_file(id, "status"), "\nVmRSS:"); }

std::vector<pid_t> descendants(pid_t id) {
  std::vector<pid_t> found;
  add_children(id, found);
  for (std::size_t next = 0; next < found.size(); ++next) add_children(found[next], found);
  return found;
}

bool outgrown(const std::vector<pid_t>& processes, std::uint64_t megabytes) {
  std::vector<pid_t> counted;
  std::uint64_t resident = 0;
  for (const pid_t id : processes) {
    const std::string status = proc_file(id, "status");
    if (status.starts_with(fmt::format("Name:\t{}\n", kReplayForkName))) continue;
    if (kilobytes_at(status, "\nVmHWM:") >> 10U > megabytes) return true;
    resident += kilobytes_at(status, "\nVmRSS:");
    counted.push_back(id);
  }
  if (resident >> 10U <= megabytes) return false;
  // That sum has a page once for each fork that shares it. This one is fair, and far slower.
  std::uint64_t shares = 0;
  for (const pid_t id : counted) shares += kilobytes_at(proc_file(id, "smaps_rollup"), "\nPss:");
  return shares >> 10U > megabytes;
}

}  // namespace playprobe
