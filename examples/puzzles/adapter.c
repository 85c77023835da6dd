/* Plays any of Simon Tatham's puzzles through its mid-end, with the mouse and keys. */
#include <playprobe.h>
#include <string.h>

#include "screen.h"

enum { SIDE = 5, CLICKS = 2 * SIDE * SIDE };

static const char* const boards[] = {BOARDS};
static const struct {
  const char* name;
  int code;
} keys[] = {
    {"up", CURSOR_UP},        {"down", CURSOR_DOWN},
    {"left", CURSOR_LEFT},    {"right", CURSOR_RIGHT},
    {"enter", CURSOR_SELECT}, {"space", CURSOR_SELECT2},
    {"type 1", '1'},          {"type 2", '2'},
    {"type 3", '3'},          {"type 4", '4'},
    {"backspace", '\b'},      {"undo", UI_UNDO},
    {"redo", UI_REDO},        {"hint", 'h'},
    {"solve", UI_SOLVE},
};

static midend* puzzle;
static int columns, rows, width, height;
static bool generated;

static const char* click_name(int index) {
  static char name[32];
  snprintf(name, sizeof name, "%s %d %d", index % 2 ? "right-click" : "click", index / 2 % SIDE,
           index / 2 / SIDE);
  return name;
}

static void list(playprobe_out* out, int within_columns, int within_rows, bool solvers) {
  for (int i = 0; i < CLICKS; ++i) {
    if (i / 2 % SIDE < within_columns && i / 2 / SIDE < within_rows) {
      playprobe_name(out, click_name(i));
    }
  }
  for (size_t i = 0; i < lenof(keys) - (solvers ? 0 : 2); ++i) playprobe_name(out, keys[i].name);
}

void playprobe_actions(playprobe_out* out) { list(out, SIDE, SIDE, true); }
/* A solver can take minutes over a board that was typed in, with no clues. */
void playprobe_legal_actions(playprobe_out* out) { list(out, columns, rows, generated); }

void playprobe_reset(uint32_t seed) {
  const char* board = boards[seed % lenof(boards)];
  char id[64];
  generated = !strchr(board, ':');
  snprintf(id, sizeof id, generated ? "%s#%u" : "%s", board, seed);
  sscanf(board, "%dx%d", &columns, &rows);
  if (strcmp(thegame.name, "Solo") == 0) columns = rows = columns * rows;

  if (puzzle) midend_free(puzzle);
  puzzle = midend_new(NULL, &thegame, &screen, NULL);
  const char* refusal = midend_game_id(puzzle, id);
  if (refusal) fatal("%s: %s\n", id, refusal);
  midend_new_game(puzzle);
  width = height = 4000;
  midend_size(puzzle, &width, &height, false, 1);
  int colours;
  sfree(midend_colours(puzzle, &colours));
  status_line[0] = '\0';
  midend_redraw(puzzle);
}

const char* playprobe_step(int index, const char* action) {
  if (index < CLICKS) {
    const int tile = midend_tilesize(puzzle);
    const int x = width / 2 + tile * (2 * (index / 2 % SIDE) + 1 - columns) / 2;
    const int y = height / 2 + tile * (2 * (index / 2 / SIDE) + 1 - rows) / 2;
    midend_process_key(puzzle, x, y, index % 2 ? RIGHT_BUTTON : LEFT_BUTTON, NULL);
    midend_process_key(puzzle, x, y, index % 2 ? RIGHT_RELEASE : LEFT_RELEASE, NULL);
  } else {
    midend_process_key(puzzle, 0, 0, keys[index - CLICKS].code, NULL);
  }
  midend_timer(puzzle, 0.05F); /* Part of the way through an animation, */
  midend_timer(puzzle, 10);    /* then to its end. */
  /* Mines puts its clock first. */
  return thegame.is_timed && strchr(status_line, ']') ? strchr(status_line, ']') + 1 : status_line;
}

/* The board as the puzzle writes it out, less its rules. */
void playprobe_facts(playprobe_out* out) {
  char* board = midend_can_format_as_text_now(puzzle) ? midend_text_format(puzzle) : NULL;
  for (int i = 0; board && board[i]; ++i) {
    char name[32], mark[2] = {board[i], '\0'};
    if (strchr(" +-|\n", board[i])) continue;
    snprintf(name, sizeof name, "board.%d", i);
    playprobe_text(out, name, mark);
  }
  sfree(board);
  int x, y, w, h;
  if (midend_get_cursor_location(puzzle, &x, &y, &w, &h)) {
    playprobe_int(out, "cursor.x", x);
    playprobe_int(out, "cursor.y", y);
  }
  playprobe_int(out, "solved", midend_status(puzzle) > 0);
  playprobe_int(out, "lost", midend_status(puzzle) < 0);
}

void playprobe_tasks(playprobe_out* out) { playprobe_name(out, "solved"); }
