// Writing rows of CSV that a spreadsheet opens safely.
#ifndef BACKBURN_WORKFLOW_COMMON_CSV_H
#define BACKBURN_WORKFLOW_COMMON_CSV_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

// The members of an object as one line: their names, or their values. A null is an empty cell.
void bb_csv_append(GString *text, json_t *row, bool names);

#endif
