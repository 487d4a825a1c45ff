// One use of a command: its command line, and its progress bar.
#ifndef BACKBURN_CLI_CALL_H
#define BACKBURN_CLI_CALL_H

#include <glib.h>

#include "src/cli/command.h"
#include "src/cli/progress.h"

struct cli_call {
    const cli_command *command;
    char **words;       // from the command's name on
    GHashTable *given;  // an option's name to its values
    GStrv arguments;
    GSList *kept;  // memory to free
    bool wants_json, wants_progress, showed_help;
    cli_bar bar;
};

void cli_call_free(cli_call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_call, cli_call_free)

#endif
