#include "screen.h"

#include <stdarg.h>

char status_line[200];

/* A puzzle's drawing code runs as far as these. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
static void text(void* h, int x, int y, int font, int size, int align, int ink, const char* s) {}
static void box(void* h, int x, int y, int width, int height, int ink) {}
static void polygon(void* h, const int* corners, int count, int fill, int outline) {}
static void area(void* h, int x, int y, int width, int height) {}
static void nothing(void* h) {}
static blitter* new_blitter(void* h, int width, int height) { return (blitter*)status_line; }
static void free_blitter(void* h, blitter* saved) {}
static void blit(void* h, blitter* saved, int x, int y) {}
static void status(void* h, const char* s) { snprintf(status_line, sizeof status_line, "%s", s); }

const drawing_api screen = {
    .draw_text = text,
    .draw_rect = box,
    .draw_line = box,
    .draw_circle = box,
    .draw_polygon = polygon,
    .draw_update = area,
    .clip = area,
    .unclip = nothing,
    .start_draw = nothing,
    .end_draw = nothing,
    .status_bar = status,
    .blitter_new = new_blitter,
    .blitter_free = free_blitter,
    .blitter_save = blit,
    .blitter_load = blit,
};

void activate_timer(frontend* unused) {}
void deactivate_timer(frontend* unused) {}
void frontend_default_colour(frontend* unused, float* rgb) { rgb[0] = rgb[1] = rgb[2] = 0.8F; }
void document_add_puzzle(document* d, const game* g, game_params* p, game_state* a, game_state* b) {
}

void get_random_seed(void** bytes, int* size) {
  *bytes = dupstr("");
  *size = 1;
}

void fatal(const char* format, ...) {
  va_list values;
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
  abort();
}
