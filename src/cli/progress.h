// The progress bar or its lines, and Ctrl-C.
#ifndef BACKBURN_CLI_PROGRESS_H
#define BACKBURN_CLI_PROGRESS_H

#include <stdint.h>

#include "backburn/status.h"

typedef struct {
    int64_t next_draw_us;
    bool is_drawn;
    char last_line[256];
} cli_bar;

// From now on, the first Ctrl-C cancels at the next report of progress, and a second ends the program.
// `as_lines` is for other programs: "progress: PERCENT STAGE" whenever either changes, in place of the bar.
bb_progress cli_bar_start(cli_bar *bar, bool as_lines);

void cli_bar_erase(cli_bar *bar);

#endif
