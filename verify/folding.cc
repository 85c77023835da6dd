#include "playprobe/verify/folding.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

// A fact that one version never shows is often just the rest of what another finding's step did.
bool same_step(const Judged& earlier, const Judged& later) {
  const Script& script = later.finding.script;
  return later.group->symptom().kind == Kind::kLoneFact && !script.actions.empty() &&
         earlier.finding.script == script && !earlier.finding.facts.empty();
}

// One changed timer shows in many facts and after many actions, but always by the same call.
bool same_fork(const Judged& earlier, const Judged& later) {
  if (earlier.finding.fork.empty() || earlier.finding.fork != later.finding.fork) return false;
  const auto in_earlier = [&](const Difference& difference) {
    const auto& facts = earlier.finding.facts;
    return difference.fact != "reward" &&
           std::any_of(facts.begin(), facts.end(), [&](const Difference& own) {
             return family_of(own.fact) == family_of(difference.fact);
           });
  };
  const auto& facts = later.finding.facts;
  const bool same_action = earlier.group->actions == later.group->actions;
  return earlier.group->actions.size() >= kManyActions ||
         std::any_of(facts.begin(), facts.end(), in_earlier) || (same_action && later.finding.text);
}

std::set<std::string> last_functions(const Finding& finding) {
  const Episode& episode = finding.episodes[finding.symptom.side];
  std::set<std::string> names;
  for (const CallPathId path : episode.steps.back().trace.calls) {
    names.insert(episode.functions[episode.call_paths[path].function].name);
  }
  return names;
}

// Two ways to break one invariant, which shrinking has shown to end in the same deed.
bool same_breach(const Judged& earlier, const Judged& later) {
  const Finding& a = earlier.finding;
  const Finding& b = later.finding;
  if (a.symptom.kind != Kind::kFault || a.symptom.fault.signature != b.symptom.fault.signature ||
      a.kind != b.kind || a.script.actions.empty() || b.script.actions.empty()) {
    return false;
  }
  const auto& marks = earlier.group->symptom().context;
  return a.in_both == b.in_both && (a.script.actions.back() == b.script.actions.back() ||
                                    (!marks.empty() && last_functions(b).contains(marks.front())));
}

// An invariant's first finding has the same id whether or not the search found others.
void name_breaches(std::vector<Finding>& findings) {
  std::set<std::string> ids;
  for (const bool in_both : {false, true}) {
    for (Finding& finding : findings) {
      if (finding.kind != "invariant" || finding.in_both != in_both) continue;
      const Hash id =
          mix(static_cast<Hash>(Kind::kFault), hash_text(finding.symptom.fault.signature));
      const std::string last = finding.script.actions.empty() ? "" : finding.script.actions.back();
      finding.id = short_id(id);
      if (ids.insert(finding.id).second) continue;
      finding.id = short_id(mix(id, hash_text(last)));
      finding.summary += fmt::format(" (by `{}`)", last);
    }
  }
}

}  // namespace

std::vector<Finding> fold(const std::vector<Judged>& judged, bool calls_tell) {
  std::vector<Judged> causes;
  for (const Judged& later : judged) {
    const auto cause = std::find_if(causes.begin(), causes.end(), [&](const Judged& earlier) {
      return same_step(earlier, later) || same_breach(earlier, later) ||
             (calls_tell && same_fork(earlier, later));
    });
    if (cause == causes.end()) {
      causes.push_back(later);
    } else {
      cause->finding.detail += "Also shows as " + later.finding.summary + "\n";
    }
  }
  std::vector<Finding> findings;
  findings.reserve(causes.size());
  for (Judged& cause : causes) findings.push_back(std::move(cause.finding));
  name_breaches(findings);
  return findings;
}

}  // namespace playprobe
