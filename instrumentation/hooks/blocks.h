// The stretches of code between the calls that -fsanitize-coverage=trace-pc put into a library.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "playprobe/instrumentation/symbols/own_code.h"

namespace playprobe {

class Blocks {
 public:
  explicit Blocks(std::string library);

  // The game's lines in the block whose hook returns to this address in the file.
  std::vector<CodePlace> lines(Address start, OwnCode& own) const;
  // All that play could be seen to reach. In a library without hooks, all that have code.
  std::vector<CodePlace> all_lines(OwnCode& own) const;

 private:
  std::vector<CodePlace> lines_at(const std::vector<Address>& statements, OwnCode& own) const;

  std::string library_;
  std::shared_ptr<Binary> binary_;
  std::vector<Address> starts_;
};

}  // namespace playprobe
