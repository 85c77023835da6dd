/* The functions that -finstrument-functions and -fsanitize-coverage=trace-pc,trace-cmp call. Each
 * library with such code needs them once; playprobe.h and playprobe_instrument() both bring them.
 *
 * They are assembly so that they are never instrumented themselves, and are fast at -O0. Each jumps
 * through `playprobe_hooks_1`, five words that playprobe fills in: the thread being traced, its
 * tracer, and a function for each hook. In any other thread or program they return at once.
 *
 * Comparisons go through `playprobe_comparisons_1`: the thread, its tracer, and one function. That
 * gets both operands, where the hook was called from, their kind, and the tracer. */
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

#define PLAYPROBE_COMPARISON(name, operands, kind) \
  ".weak __sanitizer_cov_trace_" name "\n.hidden __sanitizer_cov_trace_" name "\n" \
  ".type __sanitizer_cov_trace_" name ",@function\n.p2align 4\n__sanitizer_cov_trace_" name ":\n" \
  "movq %fs:0,%rax\n" \
  "cmpq playprobe_comparisons_1(%rip),%rax\n" \
  "jne 1f\n" \
  operands \
  "movq (%rsp),%rdx\n" \
  "movl $" kind ",%ecx\n" \
  "movq playprobe_comparisons_1+8(%rip),%r8\n" \
  "jmpq *playprobe_comparisons_1+16(%rip)\n" \
  "1: ret\n" \
  ".size __sanitizer_cov_trace_" name ",.-__sanitizer_cov_trace_" name "\n"

/* A constant is given first, and is passed on second, where source code mostly has it. */
#define PLAYPROBE_INTEGERS(bytes, widen) \
  PLAYPROBE_COMPARISON("cmp" bytes, widen, "0") \
  PLAYPROBE_COMPARISON("const_cmp" bytes, widen "xchgq %rdi,%rsi\n", "0")

__asm__(".ifndef playprobe_comparisons_1\n"
        ".pushsection .bss.playprobe_comparisons,\"awG\",@nobits,playprobe_comparisons_1,comdat\n"
        ".weak playprobe_comparisons_1\n.hidden playprobe_comparisons_1\n.p2align 6\n"
        "playprobe_comparisons_1: .zero 24\n"
        ".popsection\n"
        ".pushsection .text.playprobe_comparisons,\"axG\",@progbits,playprobe_comparisons_1,comdat\n"
        PLAYPROBE_INTEGERS("1", "movsbq %dil,%rdi\nmovsbq %sil,%rsi\n")
        PLAYPROBE_INTEGERS("2", "movswq %di,%rdi\nmovswq %si,%rsi\n")
        PLAYPROBE_INTEGERS("4", "movslq %edi,%rdi\nmovslq %esi,%rsi\n")
        PLAYPROBE_INTEGERS("8", "")
        PLAYPROBE_COMPARISON("cmpf", "cvtss2sd %xmm0,%xmm0\ncvtss2sd %xmm1,%xmm1\n"
                                     "movq %xmm0,%rdi\nmovq %xmm1,%rsi\n", "1")
        PLAYPROBE_COMPARISON("cmpd", "movq %xmm0,%rdi\nmovq %xmm1,%rsi\n", "1")
        PLAYPROBE_COMPARISON("switch", "", "2")
        ".popsection\n.endif\n");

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
