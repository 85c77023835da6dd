// Stands in for the dwarf_ files in a build without elfutils.
#include "playprobe/instrumentation/symbols/binary.h"

#ifndef PLAYPROBE_DWARF

namespace playprobe {

bool Binary::supported() { return false; }
std::shared_ptr<Binary> Binary::open(const std::string& /*path*/) { return nullptr; }

}  // namespace playprobe

#endif
