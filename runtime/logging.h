// The log of a job's rounds and judgements.
#pragma once

namespace playprobe {

// Turns it on, to standard error.
void log_details();

}  // namespace playprobe
