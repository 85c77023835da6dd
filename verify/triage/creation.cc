#include "playprobe/verify/triage/creation.h"

#include "playprobe/verify/triage/bisection.h"

namespace playprobe {

Finding judge_failed_creation(const TriageContext& context, const CreationError& error) {
  const EditTest starts = [&](const EditSet& undone) {
    return !broken(context.hybrids.play(undone, {}));
  };
  const EditSet all = context.all_edits();
  Finding finding{.kind = "crash", .detail = error.what()};
  if (!all.empty() && starts(all))
    finding.edits = fewest_edits(all, starts, context.out_of_time).value_or(EditSet());
  finding.summary = "The game cannot be created: " + error.cause();
  finding.id = short_id(hash_text(family_of(error.cause())));
  finding.symptom = {.kind = Symptom::Kind::kFault,
                     .fault = {.signature = finding.summary, .summary = finding.summary}};
  return finding;
}

}  // namespace playprobe
