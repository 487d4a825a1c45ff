// Printing the report of a comparison, in this order.
#ifndef BACKBURN_CLI_PRINT_COMPARISON_H
#define BACKBURN_CLI_PRINT_COMPARISON_H

#include <jansson.h>

void cli_print_verdict(const json_t *report);
void cli_print_figures(const json_t *report);

// The settings, and where the results are.
void cli_print_basis(const json_t *report);

#endif
