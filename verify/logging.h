// The log of a job's rounds and rulings.
#pragma once

namespace playprobe {

// Turns it on, to standard error.
void log_details();

}  // namespace playprobe
