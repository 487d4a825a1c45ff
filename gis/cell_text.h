// What the text of a table's cell, or of a feature's field, says.
#ifndef BACKBURN_GIS_CELL_TEXT_H
#define BACKBURN_GIS_CELL_TEXT_H

#include <stdbool.h>

// How a file writes its decimals.
typedef enum { BB_DECIMAL_POINT, BB_DECIMAL_COMMA, BB_DECIMAL_UNCLEAR } bb_decimal_mark;

// Reads a finite number with a decimal point or a decimal comma, and nothing else.
bool bb_table_number(const char *cell, double *number);

// The mark of a number that can only be a decimal, such as 2,5 or 0.125; unclear for any other text.
bb_decimal_mark bb_cell_decimal_mark(const char *cell);

// True for 1,250 or 1.250, unless that is the file's decimal mark.
bool bb_cell_may_be_thousands(const char *cell, bb_decimal_mark mark);

// Empty, or a word such as NA.
bool bb_cell_is_blank(const char *cell);

#endif
