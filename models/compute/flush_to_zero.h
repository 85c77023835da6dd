// While one exists, numbers too small to be normal count as zero on its thread. They are a hundred
// times slower, and Adam's averages for rows that are seldom used fade into them.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace playprobe {

class FlushToZero {
#ifdef __x86_64__
 public:
  FlushToZero() { _mm_setcsr(before_ | kResultsAndOperands); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _mm_setcsr(before_); }

 private:
  static constexpr unsigned kResultsAndOperands = 0x8040;
  unsigned before_ = _mm_getcsr();
#endif
};

}  // namespace playprobe
