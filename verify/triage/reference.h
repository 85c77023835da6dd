// The hybrid with every open edit undone. It replays the new version's play. Its first difference
// is traced to some edits, and those are closed: it gains them, and that difference is gone with
// all its consequences. The play that it could not follow is then tried again.
#pragma once

#include <functional>

#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/budget.h"
#include "playprobe/verify/triage/comparer.h"

namespace playprobe {

class Reference {
 public:
  struct Listener {
    // With other scripts on which the reference differed just then.
    std::function<void(Cause, std::vector<Script>)> found;
    std::function<void(Suspect)> doubted;
  };

  Reference(Hybrids& hybrids, const JobOptions& options, const Budget& budget, ReplayTotals& totals,
            Listener listener);

  // Until it has every edit, and so is the new version.
  bool wants_play() const { return !comparer_.undone().empty() && !given_up_; }
  void add(std::span<const Stretch> stretches);
  // The versions list different actions, which no replay shows.
  void suspect_start() { suspects_.add({{.kind = Symptom::Kind::kLoneAction}, {}, 1}); }
  void suspect(const Suspect& suspect) { suspects_.add(suspect); }
  // Forgets all play, which was recorded under other masks. Only while none of its tasks runs.
  void restart(const EditSet& reopened);

  // Each gives no task if there is nothing of the kind to do now.
  Task attribute();
  // With `despite_suspects` it goes on though there is a difference to explain.
  Task replay(bool despite_suspects);
  // Whether what waits is likely to show a difference.
  bool has_leads() const;

  const Comparer& comparer() const { return comparer_; }
  const EditSet& open() const { return open_; }
  TriageContext context() const;
  bool has_run(std::uint32_t edit) const { return run_[edit]; }
  bool has_agreed(std::uint32_t edit) const { return agreed_[edit] > 0; }
  bool has_given_up() const { return given_up_; }
  // The differences that nothing explains yet.
  std::vector<Suspect> suspects() const { return suspects_.all(); }

 private:
  void take_in(std::span<const Stretch> stretches, const Replayed& replayed);
  void close(const EditSet& edits);

  Hybrids& hybrids_;
  const Budget& budget_;
  Listener listener_;
  Comparer comparer_;
  EditSet open_;
  Backlog parted_;
  Suspects suspects_;
  std::vector<std::uint64_t> agreed_;  // By edit: the stretches that ran it and did not differ.
  std::vector<bool> run_;
  bool attributing_ = false;
  bool given_up_ = false;
};

}  // namespace playprobe
