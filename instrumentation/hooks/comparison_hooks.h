// The operands of compiled code's comparisons, from the hooks of -fsanitize-coverage=trace-cmp.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/symbols/modules.h"
#include "playprobe/instrumentation/symbols/own_code.h"
#include "playprobe/instrumentation/trace/comparison_writer.h"

namespace playprobe {

class ComparisonHooks {
 public:
  // `listen_all` switches every hook to a thread, or off. The game may have its own allocator, with
  // hooks in it, so they are off whenever memory may be taken.
  ComparisonHooks(OwnCode& own, Modules& modules, CodeMap& code,
                  std::function<void(void* thread)> listen_all);

  void begin(Trace& trace);
  void listen(void* thread) {
    for (Table* table : tables_) table->thread = thread;
  }

 private:
  enum class Kind : std::uint32_t { kIntegers, kReals, kSwitch };  // As the kit numbers them.
  struct Table {
    void* thread;
    ComparisonHooks* hooks;
    void (*compare)(std::int64_t left, std::int64_t right, Address from, Kind kind,
                    ComparisonHooks*);
  };
  struct Recent {
    Address from = 0;
    std::optional<SiteId> site;
  };
  static constexpr std::size_t kRecent = std::size_t{1} << 12U;

  static void compare(std::int64_t left, std::int64_t right, Address from, Kind kind,
                      ComparisonHooks* self);
  // The cases of a switch are told apart by `offset`, as if each had an address of its own.
  std::optional<SiteId> site_at(Address from, std::uint32_t offset = 0);

  OwnCode& own_;
  Modules& modules_;
  CodeMap& code_;
  std::function<void(void*)> listen_all_;
  ComparisonWriter writer_;
  std::vector<Table*> tables_;
  std::array<Recent, kRecent> recent_;
  std::unordered_map<Address, std::optional<SiteId>> sites_;
};

}  // namespace playprobe
