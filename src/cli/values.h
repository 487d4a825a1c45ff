// Reading the values of options. An error is wrong usage, and names `--option`.
#ifndef BACKBURN_CLI_VALUES_H
#define BACKBURN_CLI_VALUES_H

#include "src/cli/command.h"

// For every kind that takes one value. A command calls it for a CLI_TEXT that may be one of two things.
bb_status cli_read_value(const cli_option *option, const char *text, bb_error *err);

// True if `text` is exactly `count` finite numbers with commas between them.
bool cli_read_numbers(const char *text, double *numbers, int count);

// At commas. A name that holds one is written with a backslash before it. Release them with g_strfreev.
char **cli_split_names(const char *text);

#endif
