/* A front end for the puzzles that draws nothing, and keeps the status bar. */
#include <stdio.h>

#include "puzzles.h"

extern const drawing_api screen;
extern char status_line[200];
