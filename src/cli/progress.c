#include "src/cli/progress.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, STAGE_WIDTH = 44, FIRST_DRAW_US = 300000, REDRAW_US = 100000 };

static volatile sig_atomic_t interrupted;  // a signal handler can reach nothing but a global

static void note_interrupt(int signal_number) {
    (void)signal_number;
    interrupted = 1;
}

static void catch_once(int signal_number) {
    struct sigaction before;
    sigaction(signal_number, NULL, &before);
    if (before.sa_handler == SIG_IGN) return;  // as under nohup
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(signal_number, &action, NULL);
}

static double bounded(double done_frac) {
    return done_frac > 0 ? MIN(done_frac, 1) : 0;
}

static void draw(const char *stage, double done_frac) {
    const double shown_frac = bounded(done_frac);
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) cells[i] = i < (int)(shown_frac * BAR_WIDTH) ? '#' : '.';
    fprintf(stderr, "\r[%s] %3.0f%% %.*s\033[K", cells, 100 * shown_frac, STAGE_WIDTH, stage);
}

static bool report(void *user, const char *stage, double done_frac) {
    cli_bar *bar = user;
    const int64_t now_us = g_get_monotonic_time();
    if (now_us >= bar->next_draw_us) {
        draw(stage, done_frac);
        *bar = (cli_bar){.next_draw_us = now_us + REDRAW_US, .is_drawn = true};
    }
    return !interrupted;
}

static bool report_line(void *user, const char *stage, double done_frac) {
    cli_bar *bar = user;
    char line[sizeof bar->last_line];
    const int percent = (int)(100 * bounded(done_frac));
    g_snprintf(line, sizeof line, "%d %s", percent, stage);
    if (strcmp(line, bar->last_line) != 0) {
        fprintf(stderr, "progress: %d %s\n", percent, stage);
        g_strlcpy(bar->last_line, line, sizeof bar->last_line);
    }
    return !interrupted;
}

bb_progress cli_bar_start(cli_bar *bar, bool as_lines) {
    catch_once(SIGINT);
    catch_once(SIGTERM);
    catch_once(SIGHUP);
    bar->next_draw_us = isatty(STDERR_FILENO) ? g_get_monotonic_time() + FIRST_DRAW_US : INT64_MAX;
    return (bb_progress){as_lines ? report_line : report, bar};
}

void cli_bar_erase(cli_bar *bar) {
    if (bar->is_drawn) fputs("\r\033[K", stderr);
    bar->is_drawn = false;
}
