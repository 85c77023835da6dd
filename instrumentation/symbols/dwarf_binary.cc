// The Binary that elfutils reads.
#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <span>
#include <tuple>

#include "playprobe/instrumentation/symbols/dwarf_unit.h"

namespace playprobe {
namespace {

// DWARF's numbers for registers.
constexpr int kFramePointer = 6;
constexpr int kStackPointer = 7;

FrameRule read_rule(Dwarf_Frame* frame) {
  FrameRule rule;
  Dwarf_Op own[3];
  Dwarf_Op* first = nullptr;
  std::size_t count = 0;
  dwarf_frame_register(frame, dwarf_frame_info(frame, nullptr, nullptr, nullptr), own, &first,
                       &count);
  if (count == 0) return {.base = FrameRule::Base::kOutermost};

  if (dwarf_frame_cfa(frame, &first, &count) != 0) return rule;
  if (count == 1 && first->atom == DW_OP_bregx) {
    if (first->number != kFramePointer && first->number != kStackPointer) {
      return {.base = FrameRule::Base::kOutermost};
    }
    if (first->number == kFramePointer) rule.base = FrameRule::Base::kFramePointer;
    rule.base_offset = static_cast<std::int32_t>(first->number2);
  } else if (count == 2 && first->atom == DW_OP_breg6 && first[1].atom == DW_OP_deref) {
    rule.base = FrameRule::Base::kBehindFramePointer;  // A frame that realigns the stack.
    rule.base_offset = static_cast<std::int32_t>(first->number);
  }

  if (dwarf_frame_register(frame, kFramePointer, own, &first, &count) == 0 && count > 0) {
    const Dwarf_Op& last = first[count - 1];
    if (last.atom == DW_OP_plus_uconst) rule.saved = FrameRule::Saved::kFromBase;
    if (last.atom == DW_OP_breg6) rule.saved = FrameRule::Saved::kFromFramePointer;
    rule.saved_offset = static_cast<std::int32_t>(last.number);
  }
  return rule;
}

class DwarfBinary final : public Binary {
 public:
  explicit DwarfBinary(Elf* elf) : elf_(elf, elf_end) {}

  bool stripped() override {
    const std::scoped_lock lock(mutex_);
    read();
    return symbols_.empty();
  }

  std::vector<std::string> sources() override {
    const std::scoped_lock lock(mutex_);
    read();
    std::vector<std::string> files;
    files.reserve(units_.size());
    for (DwarfUnit& unit : units_) files.push_back(unit.source());
    return files;
  }

  std::optional<Address> symbol(std::string_view name) override {
    const std::scoped_lock lock(mutex_);
    read();
    for (const auto& [text, address] : symbols_) {
      if (text == name) return address;
    }
    return std::nullopt;
  }

  std::vector<Address> calls_of(Address function) override {
    constexpr unsigned char kCall = 0xe8;
    constexpr std::size_t kCallBytes = 5;
    const std::scoped_lock lock(mutex_);
    std::vector<Address> after;
    each_section([&](const GElf_Shdr& header, Elf_Scn* section) {
      const Elf_Data* data =
          (header.sh_flags & SHF_EXECINSTR) != 0 ? elf_getdata(section, nullptr) : nullptr;
      if (data == nullptr || data->d_buf == nullptr) return;
      const std::span code(static_cast<const unsigned char*>(data->d_buf), data->d_size);
      for (std::size_t at = 0; at + kCallBytes <= code.size(); ++at) {
        if (code[at] != kCall) continue;
        std::int32_t distance = 0;
        std::memcpy(&distance, &code[at + 1], sizeof distance);
        const Address next = header.sh_addr + at + kCallBytes;
        if (next + static_cast<Address>(distance) == function) after.push_back(next);
      }
    });
    return after;
  }

  std::vector<CodePlace> places(Address address) override {
    const std::scoped_lock lock(mutex_);
    read();
    if (const AddressRange* unit = find_range(unit_ranges_, address)) {
      auto found = units_[unit->owner].places(address);
      if (!found.empty()) return found;
    }
    const AddressRange* function = find_range(symbol_ranges_, address);
    if (function == nullptr) return {};
    return {{plain_name(symbols_[function->owner].first), {}, 0}};
  }

  std::vector<Address> statements(Address begin, Address end) override {
    const std::scoped_lock lock(mutex_);
    read();
    const AddressRange* unit = find_range(unit_ranges_, begin);
    return unit != nullptr ? units_[unit->owner].statements(begin, end) : std::vector<Address>();
  }

  std::vector<Address> all_statements() override {
    const std::scoped_lock lock(mutex_);
    read();
    std::vector<Address> addresses;
    for (DwarfUnit& unit : units_) unit.add_all_statements(addresses);
    return addresses;
  }

  FrameRule frame_rule(Address address) override {
    const std::scoped_lock lock(mutex_);
    if (!frames_) frames_.reset(dwarf_getcfi_elf(elf_.get()));
    Dwarf_Frame* frame = nullptr;
    if (!frames_ || dwarf_cfi_addrframe(frames_.get(), address, &frame) != 0) return {};
    const FrameRule rule = read_rule(frame);
    std::free(frame);
    return rule;
  }

 private:
  void each_section(const auto& use) {
    GElf_Shdr header;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
      if (gelf_getshdr(section, &header) != nullptr) use(header, section);
    }
  }

  void read() {
    if (std::exchange(read_, true)) return;
    each_section([&](const GElf_Shdr& header, Elf_Scn* section) {
      if (header.sh_type == SHT_SYMTAB) read_symbols(header, elf_getdata(section, nullptr));
    });
    sort_ranges(symbol_ranges_);
    dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
    Dwarf_Die root;
    for (Dwarf_CU* unit = nullptr; dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, nullptr,
                                                             nullptr, &root, nullptr) == 0;) {
      const std::size_t before = unit_ranges_.size();
      add_ranges(root, units_.size(), unit_ranges_);
      if (unit_ranges_.size() > before) units_.emplace_back(root);
    }
    sort_ranges(unit_ranges_);
  }

  void read_symbols(const GElf_Shdr& header, Elf_Data* data) {
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry) != nullptr; ++i) {
      const char* name = elf_strptr(elf_.get(), header.sh_link, entry.st_name);
      if (name == nullptr || entry.st_shndx == SHN_UNDEF) continue;
      if (GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_size > 0) {
        symbol_ranges_.push_back({entry.st_value, entry.st_value + entry.st_size, symbols_.size()});
      }
      symbols_.emplace_back(name, entry.st_value);
    }
  }

  std::mutex mutex_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
  std::unique_ptr<Dwarf_CFI, int (*)(Dwarf_CFI*)> frames_{nullptr, dwarf_cfi_end};
  bool read_ = false;
  std::vector<std::pair<std::string_view, Address>> symbols_;
  std::vector<AddressRange> symbol_ranges_;
  std::vector<DwarfUnit> units_;
  std::vector<AddressRange> unit_ranges_;
};

std::shared_ptr<Binary> read_file(const std::string& path) {
  elf_version(EV_CURRENT);
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
  const bool readable = elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0;
  close(file);
  if (readable) return std::make_shared<DwarfBinary>(elf);
  elf_end(elf);
  return nullptr;
}

}  // namespace

bool Binary::supported() { return true; }

std::shared_ptr<Binary> Binary::open(const std::string& path) {
  constexpr std::size_t kMaxKept = 64;
  static std::mutex mutex;
  static std::map<std::tuple<dev_t, ino_t, time_t, long>, std::shared_ptr<Binary>> kept;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return nullptr;
  const std::scoped_lock lock(mutex);
  if (kept.size() >= kMaxKept) kept.clear();
  auto& binary =
      kept[{status.st_dev, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec}];
  if (!binary) binary = read_file(path);
  return binary;
}

}  // namespace playprobe
