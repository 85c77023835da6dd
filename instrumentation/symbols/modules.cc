#include "playprobe/instrumentation/symbols/modules.h"

#include <link.h>

#include <algorithm>
#include <limits>
#include <span>

namespace playprobe {

const std::vector<Module>& Modules::all() {
  modules_.clear();
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    Module module{*info->dlpi_name != '\0' ? info->dlpi_name : "/proc/self/exe", info->dlpi_addr,
                  std::numeric_limits<Address>::max(), 0};
    for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      module.begin = std::min(module.begin, module.bias + segment.p_vaddr);
      module.end = std::max(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
    }
    static_cast<std::vector<Module>*>(list)->push_back(std::move(module));
    return 0;
  };
  dl_iterate_phdr(add, &modules_);
  return modules_;
}

const Module* Modules::holding(Address address) {
  const auto find = [&](const std::vector<Module>& modules) -> const Module* {
    const auto found = std::ranges::find_if(
        modules, [&](const Module& each) { return each.begin <= address && address < each.end; });
    return found == modules.end() ? nullptr : &*found;
  };
  const Module* module = find(modules_);
  return module != nullptr ? module : find(all());
}

}  // namespace playprobe
