// Printing from a report.
#ifndef BACKBURN_CLI_PRINT_H
#define BACKBURN_CLI_PRINT_H

#include <jansson.h>

#include "src/workflow/common/report.h"

// " (default)" if the report lists the setting among its `defaults`, or else "".
const char *cli_default_mark(const json_t *report, const char *setting);

typedef struct {
    const char *title, *key;
    int decimals;  // CLI_TEXT_COLUMN for text
} cli_column;

enum { CLI_TEXT_COLUMN = -1 };

// Prints an array of objects, indented and aligned. `columns` ends in {0}.
void cli_print_table(const json_t *rows, const cli_column *columns);

#endif
