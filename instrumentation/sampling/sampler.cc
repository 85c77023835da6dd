#include "playprobe/instrumentation/sampling/sampler.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <new>
#include <system_error>

namespace playprobe {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr std::size_t kMaxStackBytes = std::size_t{256} << 10U;  // The innermost are kept.
constexpr std::size_t kRedZone = 128;                            // In use below the stack pointer.
constexpr std::size_t kCallerBytes = 512;  // Between `open` and the function that plays the step.

constexpr auto kRelaxed = std::memory_order_relaxed;

std::atomic<std::uint64_t> forks = 0;

// Not memcpy, which a sanitizer would check against the gaps that it keeps between variables.
void copy_words(std::uint64_t* to, Address from, std::size_t count) {
  asm volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

}  // namespace

// In the buffer, followed by the words from `first` on.
struct Sampler::Sample {
  Address instruction;
  Address stack_pointer;
  Address frame_pointer;
  Address first;
  std::size_t words;

  static constexpr std::size_t kOwnWords = 5;

  // Zero for what was not copied.
  std::uint64_t read(Address address) const {
    const std::size_t index = (address - first) / kWord;
    return index < words ? reinterpret_cast<const std::uint64_t*>(this + 1)[index] : 0;
  }
};

Sampler& Sampler::of_this_thread() {
  static thread_local const std::unique_ptr<Sampler> sampler(new Sampler);
  return *sampler;
}

Sampler::Sampler() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  stack_begin_ = std::bit_cast<Address>(lowest);
  stack_end_ = stack_begin_ + size;
}

std::array<Region, 2> Sampler::memory() const {
  const auto self = std::bit_cast<Address>(this);
  return {{{self, self + sizeof(Sampler)}, {stack_begin_, stack_end_}}};
}

Sampler::~Sampler() {
  if (timer_ && forks_ == forks) timer_delete(*timer_);
}

void Sampler::make_timer() {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);

  // Timers of CPU time tick only as often as the scheduler does.
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  if (timer_create(CLOCK_MONOTONIC, &event, &timer_.emplace()) != 0) {
    timer_.reset();
    throw std::system_error(errno, std::generic_category(), "cannot make the sampler's timer");
  }
  forks_ = forks;
  per_second_ = 0;
}

void Sampler::set_timer(std::uint32_t per_second) {
  constexpr long kSecond = 1'000'000'000;
  const long period = per_second == 0 ? 0 : kSecond / per_second;
  const itimerspec times{{period / kSecond, period % kSecond},
                         {period / kSecond, period % kSecond}};
  per_second_.store(per_second, kRelaxed);
  timer_settime(*timer_, 0, &times, nullptr);
}

void Sampler::start(std::uint32_t per_second) {
  if (!timer_ || forks_ != forks.load(kRelaxed)) make_timer();
  if (per_second_.load(kRelaxed) != per_second) set_timer(per_second);
}

void Sampler::open() {
  idle_.store(0, kRelaxed);
  const Address base = std::bit_cast<Address>(__builtin_frame_address(0)) + kCallerBytes;
  base_.store(std::min(base, stack_end_), std::memory_order_release);
}

void Sampler::on_signal(int /*signal*/, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return;
  auto& self = *static_cast<Sampler*>(info->si_value.sival_ptr);
  if (self.base_.load(kRelaxed) != 0) {
    self.take(static_cast<const ucontext_t*>(context)->uc_mcontext);
  } else if (self.idle_.fetch_add(1, kRelaxed) > self.per_second_.load(kRelaxed) / 4) {
    // After a quarter of a second with no step, the thread is left in peace.
    const int error = errno;
    self.set_timer(0);
    errno = error;
  }
}

void Sampler::take(const mcontext_t& registers) {
  const auto read = [&](int which) { return static_cast<Address>(registers.gregs[which]); };
  Sample sample{read(REG_RIP), read(REG_RSP), read(REG_RBP), read(REG_RSP) - kRedZone, 0};
  const Address base = base_.load(kRelaxed);
  // On a coroutine's stack there is only the instruction.
  if (stack_begin_ <= sample.first && sample.first < base) {
    sample.words = std::min(base - sample.first, kMaxStackBytes) / kWord;
  }
  const std::size_t used = used_.load(kRelaxed);
  if (used + Sample::kOwnWords + sample.words > kBufferWords) {
    full_.store(true, kRelaxed);
    return;
  }
  new (&words_[used]) Sample(sample);
  copy_words(&words_[used + Sample::kOwnWords], sample.first, sample.words);
  used_.store(used + Sample::kOwnWords + sample.words, std::memory_order_release);
}

bool Sampler::drain(const std::function<void(const SampledStack&)>& use) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  for (std::size_t at = 0; at < used_.load(kRelaxed);) {
    const Sample& sample = *std::launder(reinterpret_cast<const Sample*>(&words_[at]));
    unwind(sample);
    use(stack_);
    at += Sample::kOwnWords + sample.words;
  }
  used_.store(0, kRelaxed);
  const bool whole = !full_.load(kRelaxed);
  full_.store(false, kRelaxed);
  return whole;
}

void Sampler::unwind(const Sample& sample) {
  using Base = FrameRule::Base;
  using Saved = FrameRule::Saved;
  const auto plus = [](Address address, std::int32_t offset) {
    return address + static_cast<Address>(offset);
  };
  Address stack_pointer = sample.stack_pointer;
  Address frame_pointer = sample.frame_pointer;
  stack_.assign(1, sample.instruction);
  for (FrameRule rule; (rule = rule_at(stack_.back())).base != Base::kOutermost;) {
    Address base =
        plus(rule.base == Base::kStackPointer ? stack_pointer : frame_pointer, rule.base_offset);
    if (rule.base == Base::kBehindFramePointer) base = sample.read(base);
    const Address next = sample.read(base - kWord);
    if (base <= stack_pointer || next == 0) return;
    if (rule.saved != Saved::kNot) {
      frame_pointer = sample.read(
          plus(rule.saved == Saved::kFromBase ? base : frame_pointer, rule.saved_offset));
    }
    stack_pointer = base;
    stack_.push_back(next - 1);
  }
}

FrameRule Sampler::rule_at(Address address) {
  if (const auto known = rules_.find(address); known != rules_.end()) return known->second;
  const Module* module = modules_.holding(address);
  if (module == nullptr) return {.base = FrameRule::Base::kOutermost};
  const auto binary = Binary::open(module->path);
  return rules_[address] = binary ? binary->frame_rule(address - module->bias) : FrameRule();
}

}  // namespace playprobe
