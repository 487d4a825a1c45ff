// The program's commands, each defined in its command_NAME.c.
#ifndef BACKBURN_CLI_COMMANDS_H
#define BACKBURN_CLI_COMMANDS_H

#include "src/cli/command.h"

extern const cli_command cli_import_command;
extern const cli_command cli_legend_command;
extern const cli_command cli_info_command;
extern const cli_command cli_trees_command;
extern const cli_command cli_grow_command;
extern const cli_command cli_plan_command;
extern const cli_command cli_run_command;
extern const cli_command cli_rerun_command;
extern const cli_command cli_compare_command;
extern const cli_command cli_optimize_command;
extern const cli_command cli_view_command;
extern const cli_command cli_behave_command;
extern const cli_command cli_score_command;
extern const cli_command cli_bench_command;

#endif
