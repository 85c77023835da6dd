// Puts the last step of two plays into words, and into what a scenario expects.
#pragma once

#include "playprobe/verify/triage/finding.h"

namespace playprobe {

// The episodes have traces and legal actions. They are those of one script without some edits and
// with them, and `symptom` is what their last step shows.
StepEffect effect_of(const Both<Episode>& episodes, const Symptom& symptom);

// Whether another version's play of the script ends as the one without the edits does, as far as
// `effect` goes. Then a scenario can expect that of it.
bool ends_alike(const Episode& other, const Both<Episode>& episodes, const Symptom& symptom,
                const StepEffect& effect);

// Sets the summary, and has the scenario expect what `passing` shows. Needs the finding's script,
// symptom, episodes and effect.
void describe_change(Finding& finding, const Episode& passing);

// "`sell`", or "At the start".
std::string when(const Script& script);

}  // namespace playprobe
