// Values to bytes and back, through cereal. For source files only: cereal is not a public
// dependency.
#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>
#include <utility>

namespace playprobe {

std::string to_bytes(const auto&... values) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive archive(stream);
  archive(values...);
  return std::move(stream).str();
}

void from_bytes(std::string bytes, auto&... values) {
  std::istringstream stream(std::move(bytes));
  cereal::PortableBinaryInputArchive archive(stream);
  archive(values...);
}

}  // namespace playprobe
