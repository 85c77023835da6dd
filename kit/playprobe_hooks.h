/* The functions that -finstrument-functions and -fsanitize-coverage=trace-pc call. Each library
 * with such code needs them once; playprobe.h and playprobe_instrument() both bring them.
 *
 * They are assembly so that they are never instrumented themselves, and are fast at -O0. Each jumps
 * through `playprobe_hooks_1`, five words that playprobe fills in: the thread being traced, its
 * tracer, and a function for each hook. In any other thread or program they return at once. */
#ifndef PLAYPROBE_HOOKS_H
#define PLAYPROBE_HOOKS_H

#pragma GCC system_header /* C89 objects to a string this long. */

/* clang-format off */
#define PLAYPROBE_HOOK(name, first_argument, entry) \
  ".weak " name "\n.hidden " name "\n.type " name ",@function\n.p2align 6\n" name ":\n" \
  "movq %fs:0,%rax\n" \
  "cmpq playprobe_hooks_1(%rip),%rax\n" \
  "jne 1f\n" \
  first_argument \
  "movq %rsp,%rsi\n" \
  "movq playprobe_hooks_1+8(%rip),%rdx\n" \
  "jmpq *playprobe_hooks_1+" entry "(%rip)\n" \
  "1: ret\n" \
  ".size " name ",.-" name "\n"

__asm__(".ifndef playprobe_hooks_1\n"
        ".pushsection .bss.playprobe_hooks,\"awG\",@nobits,playprobe_hooks_1,comdat\n"
        ".weak playprobe_hooks_1\n.hidden playprobe_hooks_1\n.p2align 6\n"
        "playprobe_hooks_1: .zero 40\n"
        ".popsection\n"
        ".pushsection .text.playprobe_hooks,\"axG\",@progbits,playprobe_hooks_1,comdat\n"
        PLAYPROBE_HOOK("__cyg_profile_func_enter", "", "16")
        PLAYPROBE_HOOK("__cyg_profile_func_exit", "", "24")
        PLAYPROBE_HOOK("__sanitizer_cov_trace_pc", "movq (%rsp),%rdi\n", "32")
        ".popsection\n.endif\n");
/* clang-format on */

#endif
