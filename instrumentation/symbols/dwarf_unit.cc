#include "playprobe/instrumentation/symbols/dwarf_unit.h"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

namespace playprobe {
namespace {

std::uint32_t number(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return static_cast<std::uint32_t>(value);
}

// Follows a copy or a definition back to the entry that stands in its namespace or class.
Dwarf_Die declaration_of(Dwarf_Die entry) {
  constexpr int kMaxLinks = 8;
  for (int link = 0; link < kMaxLinks; ++link) {
    Dwarf_Attribute attribute;
    if (dwarf_attr(&entry, DW_AT_abstract_origin, &attribute) == nullptr &&
        dwarf_attr(&entry, DW_AT_specification, &attribute) == nullptr) {
      break;
    }
    dwarf_formref_die(&attribute, &entry);
  }
  return entry;
}

// Adds the inlined calls in `parent` that hold the address, outermost first.
bool descend(Dwarf_Die parent, Address address, std::vector<Dwarf_Die>& chain) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_lexical_block && descend(child, address, chain)) return true;
    if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) == 1) {
      chain.push_back(child);
      descend(child, address, chain);
      return true;
    }
  }
  return false;
}

}  // namespace

void add_ranges(Dwarf_Die& entry, std::size_t owner, std::vector<AddressRange>& ranges) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &begin, &end)) > 0;) {
    // Code that the linker dropped is left at or near zero.
    if (begin > 1 && begin < end) ranges.push_back({begin, end, owner});
  }
}

void sort_ranges(std::vector<AddressRange>& ranges) {
  std::ranges::stable_sort(ranges, {}, &AddressRange::begin);
}

const AddressRange* find_range(const std::vector<AddressRange>& ranges, Address address) {
  const auto after = std::ranges::upper_bound(ranges, address, {}, &AddressRange::begin);
  return after != ranges.begin() && address < (after - 1)->end ? &*(after - 1) : nullptr;
}

void DwarfUnit::read() {
  if (std::exchange(read_, true)) return;
  read_entries(root_, 0);
  sort_ranges(ranges_);
  Dwarf_Lines* lines = nullptr;
  std::size_t count = 0;
  if (dwarf_getsrclines(&root_, &lines, &count) != 0) return;
  for (std::size_t i = 0; i < count; ++i) {
    Dwarf_Line* entry = dwarf_onesrcline(lines, i);
    Row row{.file = dwarf_linesrc(entry, nullptr, nullptr)};
    int line = 0;
    bool last = false;
    dwarf_lineaddr(entry, &row.address);
    dwarf_lineno(entry, &line);
    dwarf_linebeginstatement(entry, &row.statement);
    dwarf_lineendsequence(entry, &last);
    row.line = static_cast<std::uint32_t>(line);
    if (!last) rows_.push_back(row);
  }
}

void DwarfUnit::read_entries(Dwarf_Die& parent, Dwarf_Off scope) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    switch (dwarf_tag(&child)) {
      case DW_TAG_subprogram:
        add_ranges(child, functions_.size(), ranges_);
        functions_.push_back(child);
        [[fallthrough]];
      case DW_TAG_namespace:
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
      case DW_TAG_union_type:
        if (scope != 0) scopes_[dwarf_dieoffset(&child)] = scope;
        read_entries(child, dwarf_dieoffset(&child));
        break;
      case DW_TAG_lexical_block:
        read_entries(child, scope);
        break;
      default:
        break;
    }
  }
}

std::string DwarfUnit::name_of(Dwarf_Die entry) {
  entry = declaration_of(entry);
  const char* written = dwarf_diename(&entry);
  std::string name = plain_name(written != nullptr ? written : "");
  if (name.empty() && dwarf_tag(&entry) != DW_TAG_namespace) name = "lambda";
  const auto scope = scopes_.find(dwarf_dieoffset(&entry));
  Dwarf_Die around;
  if (scope == scopes_.end() ||
      dwarf_offdie(dwarf_cu_getdwarf(root_.cu), scope->second, &around) == nullptr) {
    return name;
  }
  std::string outer = name_of(around);
  if (name.empty() || (name == "operator()" && outer.ends_with("lambda"))) return outer;
  return outer.empty() ? name : outer + "::" + name;
}

std::string DwarfUnit::absolute(const char* file) {
  if (file == nullptr) return {};
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&root_, DW_AT_comp_dir, &attribute));
  return (std::filesystem::path(folder != nullptr ? folder : "") / file).lexically_normal();
}

std::vector<CodePlace> DwarfUnit::places(Address address) {
  read();
  const AddressRange* range = find_range(ranges_, address);
  if (range == nullptr) return {};
  std::vector<Dwarf_Die> chain{functions_[range->owner]};
  descend(chain.front(), address, chain);

  const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::address);
  Row at = after == rows_.begin() ? Row() : *(after - 1);
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&root_, &files, nullptr);
  std::vector<CodePlace> places;
  for (auto entry = chain.rbegin(); entry != chain.rend(); ++entry) {
    places.push_back({name_of(*entry), absolute(at.file), at.line});
    at.file = dwarf_filesrc(files, number(*entry, DW_AT_call_file), nullptr, nullptr);
    at.line = number(*entry, DW_AT_call_line);
  }
  return places;
}

std::vector<Address> DwarfUnit::statements(Address begin, Address end) {
  read();
  const AddressRange* range = find_range(ranges_, begin);
  if (range == nullptr) return {};
  std::vector<Address> addresses{begin};
  auto row = std::ranges::upper_bound(rows_, begin, {}, &Row::address);
  for (; row != rows_.end() && row->address < std::min(end, range->end); ++row) {
    if (row->statement && row->address != addresses.back()) addresses.push_back(row->address);
  }
  return addresses;
}

void DwarfUnit::add_all_statements(std::vector<Address>& addresses) {
  read();
  for (const Row& row : rows_) {
    if (row.statement && find_range(ranges_, row.address) != nullptr) {
      addresses.push_back(row.address);
    }
  }
}

}  // namespace playprobe
