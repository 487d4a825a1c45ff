// The program: finds the command, and runs it.
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "src/cli/commands.h"
#include "src/cli/execute.h"

// In the order that a user meets them.
static const cli_command *const commands[] = {
    &cli_import_command,   &cli_legend_command, &cli_info_command,
    &cli_trees_command,    &cli_grow_command,   &cli_plan_command,
    &cli_run_command,      &cli_rerun_command,  &cli_compare_command,
    &cli_optimize_command, &cli_view_command,   &cli_score_command,
    &cli_behave_command,   &cli_bench_command,  NULL,
};

static const cli_command *find_command(const char *name) {
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) return *command;
    }
    return NULL;
}

static void print_overview(FILE *stream) {
    fputs("Usage: backburn COMMAND [ARGUMENT...] [OPTION...]\n\n"
          "Burns simulated wildfires through real terrain, to try out firebreak plans.\n\nCommands:\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'backburn COMMAND --help' shows a command's options and an example.\n"
          "'backburn --version' shows the version.\n",
          stream);
}

static int run_program(char **words) {
    if (!words[0]) {
        print_overview(stderr);
        return CLI_EXIT_WRONG_USAGE;
    }
    const cli_command *command = find_command(words[0]);
    if (command) return cli_execute(command, words);
    if (strcmp(words[0], "--version") == 0) {
        printf("backburn %s\n", bb_version());
        return CLI_EXIT_DONE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[0])) {
        command = words[1] ? find_command(words[1]) : NULL;
        if (command) return cli_execute(command, (char *[]){words[1], "--help", NULL});
        print_overview(stdout);
        return CLI_EXIT_DONE;
    }
    fprintf(stderr, "backburn: '%s' is not a command.\n\n", words[0]);
    print_overview(stderr);
    return CLI_EXIT_WRONG_USAGE;
}

int main(int argc, char **argv) {
    return cli_finish(run_program(argv + (argc > 0)));
}
