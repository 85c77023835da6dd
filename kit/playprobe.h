/* The interface of a C or C++ game: define these functions in a shared library.
 *
 * The game keeps its state where it likes, globals included. Each instance gets a process of its
 * own, and all calls come from one thread. The seed and the actions must fix everything that the
 * game shows. Strings that are handed to playprobe are copied at once. */
#ifndef PLAYPROBE_H
#define PLAYPROBE_H

#include <stddef.h>
#include <stdint.h>

#define PLAYPROBE_INTERFACE 1

#ifdef __cplusplus
extern "C" {
#endif

#define PLAYPROBE_EXPORT __attribute__((visibility("default")))
#define PLAYPROBE_INLINE static __inline__ __attribute__((unused, no_instrument_function))

/* Where a function puts its answer, through the functions at the end of this file. */
typedef struct playprobe_out playprobe_out;

/* Lists the actions with playprobe_name. Called once, before the first reset. */
PLAYPROBE_EXPORT void playprobe_actions(playprobe_out* out);
PLAYPROBE_EXPORT void playprobe_reset(uint32_t seed);
/* `index` is the action's place in the list, or -1 for free text. Returns what the game printed,
 * or NULL. */
PLAYPROBE_EXPORT const char* playprobe_step(int index, const char* action);
/* Shows the state with playprobe_int, playprobe_int_at, playprobe_real and playprobe_text. A fact
 * left out is zero. "reward" (this step's), "done" and "truncated" have their usual meaning. */
PLAYPROBE_EXPORT void playprobe_facts(playprobe_out* out);

/* The rest is optional. These three answer with playprobe_name. */
PLAYPROBE_EXPORT void playprobe_legal_actions(playprobe_out* out); /* Those allowed now. */
PLAYPROBE_EXPORT void playprobe_invariants(playprobe_out* out);    /* Those that do not hold. */
PLAYPROBE_EXPORT void playprobe_tasks(playprobe_out* out); /* Facts that mark a task as done. */
/* Saves the whole state with playprobe_bytes, in any number of pieces, or in none if this state
 * cannot be saved. Another process may restore it, so it must hold no pointer. */
PLAYPROBE_EXPORT void playprobe_snapshot(playprobe_out* out);
PLAYPROBE_EXPORT void playprobe_restore(const void* bytes, size_t size);
/* For several players: calls playprobe_earned once for each seat, in order. The fact "player" is
 * then whose turn it is, from 0. */
PLAYPROBE_EXPORT void playprobe_returns(playprobe_out* out);
/* The game's own save format, which later versions have to load. They work as the two above for
 * snapshots do, and a load comes after a reset. It returns NULL, or why it refuses the save. */
PLAYPROBE_EXPORT void playprobe_save(playprobe_out* out);
PLAYPROBE_EXPORT const char* playprobe_load(const void* bytes, size_t size);
/* What a learner sees in place of the facts, given as they are. */
PLAYPROBE_EXPORT void playprobe_observation(playprobe_out* out);
/* Answers with playprobe_picture. */
PLAYPROBE_EXPORT void playprobe_frame(playprobe_out* out);
/* Returns 1 if playprobe_step takes any string. */
PLAYPROBE_EXPORT int playprobe_free_text(void);

struct playprobe_out {
  void (*name)(playprobe_out*, const char*);
  void (*integer)(playprobe_out*, const char*, int64_t index, int64_t);
  void (*real)(playprobe_out*, const char*, double);
  void (*text)(playprobe_out*, const char*, const char*);
  void (*bytes)(playprobe_out*, const void*, size_t);
  void (*picture)(playprobe_out*, uint32_t width, uint32_t height, const uint8_t*);
};

PLAYPROBE_INLINE void playprobe_name(playprobe_out* out, const char* name) { out->name(out, name); }
PLAYPROBE_INLINE void playprobe_int(playprobe_out* out, const char* fact, int64_t value) {
  out->integer(out, fact, -1, value);
}
/* One element of an array: the fact "cell.3" for "cell" and 3. */
PLAYPROBE_INLINE void playprobe_int_at(playprobe_out* out, const char* array, uint32_t index,
                                       int64_t value) {
  out->integer(out, array, index, value);
}
PLAYPROBE_INLINE void playprobe_real(playprobe_out* out, const char* fact, double value) {
  out->real(out, fact, value);
}
/* What the next seat has earned in this episode so far. */
PLAYPROBE_INLINE void playprobe_earned(playprobe_out* out, double amount) {
  out->real(out, NULL, amount);
}
PLAYPROBE_INLINE void playprobe_text(playprobe_out* out, const char* fact, const char* value) {
  out->text(out, fact, value);
}
PLAYPROBE_INLINE void playprobe_bytes(playprobe_out* out, const void* bytes, size_t size) {
  out->bytes(out, bytes, size);
}
/* By row, then column, then red, green and blue. */
PLAYPROBE_INLINE void playprobe_picture(playprobe_out* out, uint32_t width, uint32_t height,
                                        const uint8_t* pixels) {
  out->picture(out, width, height, pixels);
}

#ifndef PLAYPROBE_HOST
/* Tells playprobe which version of this file the library was built with. */
PLAYPROBE_EXPORT extern uint32_t playprobe_interface;
__attribute__((weak)) uint32_t playprobe_interface = PLAYPROBE_INTERFACE;
#include "playprobe_hooks.h"
#endif

#ifdef __cplusplus
}
#endif

#endif
