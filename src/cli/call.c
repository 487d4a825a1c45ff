// GOption splits the command line. Every value is taken as a file name, which is the one kind that it
// passes on as bytes, whatever the locale.
#include "src/cli/call.h"

#include <string.h>

#include "backburn/internal/fail.h"
#include "src/cli/values.h"

// Where GOption leaves what it finds for one option.
typedef struct {
    gboolean is_set;
    GStrv values;
} slot;

static bool takes_many(const cli_option *options, const char *word) {
    if (!g_str_has_prefix(word, "--")) return false;
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    for (const cli_option *option = options; option->name; option++) {
        if (strcmp(option->name, name) == 0) return option->kind == CLI_TEXTS;
    }
    return false;
}

// Turns `--dem a b`, which is what a shell makes of `--dem *.tif`, into `--dem a --dem b`.
static GStrv repeat_list_options(char **words, const cli_option *options) {
    g_autoptr(GStrvBuilder) repeated = g_strv_builder_new();
    g_autofree char *list_option = NULL;
    for (size_t i = 0; words[i]; i++) {
        if (words[i][0] == '-') {
            g_free(list_option);
            list_option = takes_many(options, words[i]) ? g_strndup(words[i], strcspn(words[i], "=")) : NULL;
        } else if (list_option && strcmp(words[i - 1], list_option) != 0) {
            g_strv_builder_add(repeated, list_option);
        }
        g_strv_builder_add(repeated, words[i]);
    }
    return g_strv_builder_end(repeated);
}

static bool is_heading(const cli_option *option) {
    return !*option->name;
}

static GOptionContext *new_context(const cli_option *options, slot *slots) {
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);  // GOption's own would exit, and recode the text
    for (size_t i = 0; options[i].name; i++) {
        if (is_heading(&options[i])) continue;
        const bool is_flag = options[i].kind == CLI_FLAG;
        const GOptionEntry entries[] = {
            {.long_name = options[i].name,
             .arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
             .arg_data = is_flag ? (void *)&slots[i].is_set : (void *)&slots[i].values},
            {0}};
        g_option_context_add_main_entries(context, entries, NULL);
    }
    return context;
}

// A long list of choices pushes only its own line to the right.
static void print_option(const char *spelling, const char *help) {
    printf("  %-28s  %s\n", spelling, help);
}

static void print_help(const cli_command *command, const cli_option *options) {
    printf("Usage: backburn %s %s [OPTION...]\n\n%s\n\n", command->name, command->arguments,
           command->summary);
    if (command->details) printf("%s\n\n", command->details);
    puts("Options:");
    for (const cli_option *option = options; option->name; option++) {
        if (is_heading(option)) {
            printf("\n%s:\n", option->help);
            continue;
        }
        g_autofree char *spelling =
            g_strconcat("--", option->name, option->placeholder ? "=" : NULL, option->placeholder, NULL);
        print_option(spelling, option->help);
    }
    if (options->name) putchar('\n');
    print_option("--json", "print the report as JSON");
    print_option("--progress", "print lines of progress on stderr, for programs");
    print_option("-h, --help", "show this help");
    puts("\nExample:");
    g_auto(GStrv) lines = g_strsplit(command->example, "\n", -1);
    for (char **line = lines; *line; line++) printf("  %s\n", *line);
}

static bb_status take_values(const cli_option *option, GStrv values, bb_error *err) {
    if (option->kind == CLI_FLAG) {
        *(bool *)option->target = true;
    } else if (g_strv_contains((const char *const *)values, "")) {  // as an unset variable of the shell gives
        return bb_fail(err, BB_BAD_USAGE, "--%s needs a value", option->name);
    } else if (option->kind == CLI_TEXTS || option->kind == CLI_REPEATED) {
        *(const char *const **)option->target = (const char *const *)values;
    } else if (values[1]) {
        return bb_fail(err, BB_BAD_USAGE, "--%s is given more than once", option->name);
    } else {
        return cli_read_value(option, values[0], err);
    }
    return BB_OK;
}

static bb_status fail_missing_argument(const cli_call *call, const cli_option *options, bb_error *err) {
    const cli_command *command = call->command;
    for (const cli_option *option = options; option->name; option++) {
        GStrv values = option->kind == CLI_TEXTS ? g_hash_table_lookup(call->given, option->name) : NULL;
        if (!values || !values[1]) continue;
        return bb_fail(err, BB_BAD_USAGE,
                       "%s needs %s; put it before --%s, which takes every name that follows it, '%s' too",
                       command->name, command->arguments, option->name, values[g_strv_length(values) - 1]);
    }
    return bb_fail(err, BB_BAD_USAGE, "%s needs %s", command->name, command->arguments);
}

static bb_status check_arguments(const cli_call *call, const cli_option *options, int min_arguments,
                                 int max_arguments, bb_error *err) {
    const int count = (int)g_strv_length(call->arguments);
    if (count < min_arguments) return fail_missing_argument(call, options, err);
    if (g_strv_contains((const char *const *)call->arguments, "")) {
        return bb_fail(err, BB_BAD_USAGE, "%s was given an empty argument; it needs %s", call->command->name,
                       call->command->arguments);
    }
    if (count > max_arguments) {
        return bb_fail(err, BB_BAD_USAGE,
                       "%s does not expect '%s'; a name or a value that holds spaces needs quotes",
                       call->command->name, call->arguments[max_arguments]);
    }
    return BB_OK;
}

bb_status cli_parse(cli_call *call, const cli_option *options, int min_arguments, int max_arguments,
                    bb_error *err) {
    size_t count = 0;
    while (options[count].name) count++;
    g_autoptr(GArray) storage = g_array_new(FALSE, TRUE, sizeof(slot));
    slot *slots = &g_array_index(g_array_set_size(storage, count + 1), slot, 0);
    g_autoptr(GOptionContext) context = new_context(options, slots);
    gboolean wants_json = FALSE, wants_progress = FALSE, wants_help = FALSE;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &wants_json, NULL, NULL},
        {"progress", 0, 0, G_OPTION_ARG_NONE, &wants_progress, NULL, NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, NULL, NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->arguments, NULL, NULL},
        {0}};
    g_option_context_add_main_entries(context, common, NULL);

    g_auto(GStrv) words = repeat_list_options(call->words, options);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error)) {
        return bb_fail(err, BB_BAD_USAGE, "%s", error->message);
    }
    if (!call->arguments) call->arguments = g_new0(char *, 1);
    call->wants_json = wants_json;
    call->wants_progress = wants_progress;
    call->given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    bb_status status = BB_OK;
    for (size_t i = 0; i < count; i++) {
        if (!slots[i].is_set && !slots[i].values) continue;
        g_hash_table_insert(call->given, g_strdup(options[i].name), slots[i].values);
        if (status == BB_OK) status = take_values(&options[i], slots[i].values, err);
    }
    if (wants_help) {
        print_help(call->command, options);
        call->showed_help = true;
        return BB_CANCELLED;
    }
    return status == BB_OK ? check_arguments(call, options, min_arguments, max_arguments, err) : status;
}

bb_status cli_parse_groups(cli_call *call, const cli_option *const *groups, int min_arguments,
                           int max_arguments, bb_error *err) {
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(cli_option));
    for (; *groups; groups++)
        for (const cli_option *option = *groups; option->name; option++)
            g_array_append_vals(options, option, 1);
    return cli_parse(call, &g_array_index(options, cli_option, 0), min_arguments, max_arguments, err);
}

const char *cli_argument(const cli_call *call, int index) {
    return index < (int)g_strv_length(call->arguments) ? call->arguments[index] : NULL;
}

bool cli_given(const cli_call *call, const char *option_name) {
    return g_hash_table_contains(call->given, option_name);
}

void *cli_keep(cli_call *call, void *memory) {
    call->kept = g_slist_prepend(call->kept, memory);
    return memory;
}

bb_progress cli_progress(cli_call *call) {
    return cli_bar_start(&call->bar, call->wants_progress);
}

void cli_call_free(cli_call *call) {
    g_clear_pointer(&call->given, g_hash_table_unref);
    g_clear_pointer(&call->arguments, g_strfreev);
    g_clear_slist(&call->kept, g_free);
}
