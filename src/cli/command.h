// What a command of the program is made of. Each is a file, command_NAME.c, and a line in main.c's table.
//
// A command's `run` fills a definition through cli_parse and makes one library call. The framework does
// the rest: --help, --json, warnings, errors, the progress bar, Ctrl-C and the exit status.
#ifndef BACKBURN_CLI_COMMAND_H
#define BACKBURN_CLI_COMMAND_H

#include <jansson.h>
#include <stddef.h>

#include "backburn/backburn.h"

// The kind of an option's value, and what its target points to. A target is left alone unless its option
// is given. Texts last until the command ends.
typedef enum {
    CLI_FLAG,      // bool
    CLI_TEXT,      // const char *
    CLI_TEXTS,     // const char *const *, ending in NULL: `--dem a b` or `--dem a --dem b`
    CLI_REPEATED,  // the same, but only as `--ignite a --ignite b`
    CLI_CHOICE,    // int or an enum: the place of the word in a placeholder such as "auto|cpu|cuda"
    CLI_NUMBER,    // double, finite
    CLI_COUNT,     // int, 1 or more
    CLI_WHOLE,     // int, 0 or more
    CLI_SEED,      // uint64_t, at most 2^53, so that JSON keeps it exactly
    CLI_LENGTH,    // double, above zero, in m: 60, 60m, 1.5km, 200ft
    CLI_DISTANCE,  // the same, or zero
    CLI_SPEED,     // double, in m/s: 30km/h, 8m/s, 20mph, 15kn
    CLI_DURATION,  // double, above zero, in s: 90s, 12min, 4h, 2d, 1h30min
    CLI_DELAY,     // the same, or zero, which needs no unit
} cli_kind;

typedef struct {
    const char *name;  // without the dashes
    cli_kind kind;
    void *target;
    const char *placeholder;  // NULL for a flag
    const char *help;
} cli_option;

// A row that is no option, but starts a part of --help.
#define CLI_HEADING(title) ((cli_option){.name = "", .help = (title)})

typedef struct cli_call cli_call;

typedef struct {
    const char *name;
    const char *arguments;  // for the usage line, such as "PROJECT.gpkg"
    const char *summary;    // one line
    const char *details;    // more for --help, already wrapped; may be NULL
    const char *example;    // whole command lines
    bb_status (*run)(cli_call *call, char **report, bb_error *err);
    void (*print)(const json_t *report);  // for people, on stdout, without the warnings
} cli_command;

// Reads the command line into the targets of `options`, which ends in {0}, and checks the number of other
// arguments. Return at once any status but BB_OK: that is also how --help ends a command.
bb_status cli_parse(cli_call *call, const cli_option *options, int min_arguments, int max_arguments,
                    bb_error *err);

// The same for several lists of options, which end in NULL.
bb_status cli_parse_groups(cli_call *call, const cli_option *const *groups, int min_arguments,
                           int max_arguments, bb_error *err);

// Counts from 0; NULL past the last.
const char *cli_argument(const cli_call *call, int index);

bool cli_given(const cli_call *call, const char *option_name);

// Gives back `memory`, which is from GLib, and frees it when the command ends.
void *cli_keep(cli_call *call, void *memory);

// Draws a bar on a terminal or prints the lines of --progress, and cancels after Ctrl-C.
bb_progress cli_progress(cli_call *call);

#endif
