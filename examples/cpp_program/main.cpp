// Compares two versions of a game with no Python. Any GameFactory will do for the built-in one.
#include <playprobe/envs/registry.h>
#include <playprobe/verify/jobs/check.h>
#include <playprobe/verify/local_worker.h>

#include <iostream>

namespace {

playprobe::Version kitchen(const std::string& version) {
  const auto host = [=] { return playprobe::Host{playprobe::builtin_game("kitchen", version)}; };
  return {version, [=] { return playprobe::make_local_worker(host); }};
}

}  // namespace

int main(int count, char** versions) {
  if (count != 3) {
    std::cerr << "usage: compare_versions OLD NEW\n";
    return 2;
  }
  playprobe::JobOptions options;
  options.steps = 5000;
  playprobe::Control control;
  const auto result =
      playprobe::CheckJob({kitchen(versions[1]), kitchen(versions[2])}, options, control).run();
  for (const playprobe::Finding& finding : result.findings) std::cout << finding.summary << '\n';
  return result.findings.empty() ? 0 : 1;
}
