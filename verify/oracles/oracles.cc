#include "playprobe/verify/oracles/oracles.h"

#include <algorithm>
#include <cctype>

namespace playprobe {

Fault invariant_fault(const std::string& invariant) {
  std::string signature = "invariant ";
  for (const char c : invariant) {
    const bool numeric = std::isdigit(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '.';
    if (!numeric) signature += c;
  }
  return {FaultKind::kInvariant, signature, "Invariant broken: " + invariant, "", false};
}

std::vector<Fault> faults_of(const Driver& driver) {
  std::vector<Fault> faults;
  if (driver.crash()) faults.push_back(*driver.crash());
  for (const std::string& invariant : driver.newly_broken()) {
    faults.push_back(invariant_fault(invariant));
  }
  return faults;
}

std::vector<Fault> faults_of(const Episode& episode, std::size_t step) {
  std::vector<Fault> faults;
  if (episode.crash && step == episode.length()) faults.push_back(*episode.crash);
  const auto broken_before = [&](const std::string& invariant) {
    const auto& before = episode.steps[step - 1].broken;
    return std::find(before.begin(), before.end(), invariant) != before.end();
  };
  for (const std::string& invariant : episode.steps[step].broken) {
    if (step == 0 || !broken_before(invariant)) {
      faults.push_back(invariant_fault(invariant));
    }
  }
  return faults;
}

std::string failure_of(const Fault& fault) {
  if (fault.kind == FaultKind::kInvariant) return fault.summary;
  return fault.summary.substr(0, fault.summary.find(" in "));
}

std::string identity_of(const Fault& fault) {
  if (fault.kind != FaultKind::kHang) return fault.signature;
  return fault.summary.substr(0, fault.summary.find(','));
}

bool ends_play(std::span<const Fault> faults) {
  return !faults.empty() && faults.front().kind != FaultKind::kInvariant;
}

bool shared(const Fault& fault, std::span<const Fault> others) {
  return std::any_of(others.begin(), others.end(), [&](const Fault& other) {
    return other.signature == fault.signature || failure_of(other) == failure_of(fault);
  });
}

}  // namespace playprobe
