// The flags and printed lines of every command that burns fires.
#ifndef BACKBURN_CLI_FIRE_OPTIONS_H
#define BACKBURN_CLI_FIRE_OPTIONS_H

#include "backburn/compare.h"
#include "backburn/run.h"
#include "src/cli/command.h"

// Parses a command's own `options` along with the project, the ignitions, the drops, the fire and the
// weather.
bb_status cli_parse_run(cli_call *call, const cli_option *options, bb_run_def *def, bb_error *err);

// The same for many fires: it adds their number, their places, and ranges of wind.
bb_status cli_parse_fires(cli_call *call, const cli_option *options, int arguments, bb_fire_def *def,
                          bb_fires_def *fires, bb_error *err);

// The weather or how fires were drawn, the model's settings and the import's assumptions.
void cli_print_fire(const json_t *report);

#endif
