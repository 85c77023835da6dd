// The errors that end a job.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

namespace playprobe {

// The job cannot be done (exit status 2). The message names the cause and the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The game could not be imported, loaded or started. That is a finding if the old version can be.
class CreationError : public Error {
 public:
  explicit CreationError(const std::string& message)
      : CreationError(message, message.substr(0, std::min({message.find('\n'), message.find("; "),
                                                           message.find(". ")}))) {}
  CreationError(const std::string& message, const std::string& cause)
      : Error(message), cause_(cause) {}

  // The message without its advice.
  std::string cause() const { return cause_.what(); }

 private:
  std::runtime_error cause_;  // Unlike a string, it is copied without throwing.
};

}  // namespace playprobe
