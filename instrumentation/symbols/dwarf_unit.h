// The functions and lines of one compiled source file, indexed by address.
#pragma once

#include <elfutils/libdw.h>

#include <unordered_map>
#include <utility>
#include <vector>

#include "playprobe/instrumentation/symbols/binary.h"

namespace playprobe {

struct AddressRange {
  Address begin = 0;
  Address end = 0;
  std::size_t owner = 0;
};

// Adds the ranges of a function or a unit.
void add_ranges(Dwarf_Die& entry, std::size_t owner, std::vector<AddressRange>& ranges);
void sort_ranges(std::vector<AddressRange>& ranges);
// In sorted ranges that do not overlap. Null if none holds the address.
const AddressRange* find_range(const std::vector<AddressRange>& ranges, Address address);

class DwarfUnit {
 public:
  explicit DwarfUnit(const Dwarf_Die& root) : root_(root) {}

  std::string source() { return absolute(dwarf_diename(&root_)); }
  // As in Binary.
  std::vector<CodePlace> places(Address address);
  std::vector<Address> statements(Address begin, Address end);
  void add_all_statements(std::vector<Address>& addresses);

 private:
  struct Row {
    Address address = 0;
    const char* file = nullptr;
    std::uint32_t line = 0;
    bool statement = false;
  };

  void read();
  void read_entries(Dwarf_Die& parent, Dwarf_Off scope);
  std::string name_of(Dwarf_Die entry);
  std::string absolute(const char* file);

  Dwarf_Die root_;
  bool read_ = false;
  std::vector<Dwarf_Die> functions_;
  std::vector<AddressRange> ranges_;                 // Of `functions_`.
  std::unordered_map<Dwarf_Off, Dwarf_Off> scopes_;  // What each function or class is declared in.
  std::vector<Row> rows_;
};

}  // namespace playprobe
