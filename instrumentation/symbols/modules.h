// The program and the libraries that this process has loaded.
#pragma once

#include <string>
#include <vector>

#include "playprobe/instrumentation/symbols/binary.h"

namespace playprobe {

struct Region {
  Address begin = 0;
  Address end = 0;
};

struct Module {
  std::string path;
  Address bias = 0;  // What was added to the addresses in its file.
  Address begin = 0;
  Address end = 0;
};

class Modules {
 public:
  // Looks again.
  const std::vector<Module>& all();
  // Valid until the next call. Null for an address in none of them.
  const Module* holding(Address address);

 private:
  std::vector<Module> modules_;
};

}  // namespace playprobe
