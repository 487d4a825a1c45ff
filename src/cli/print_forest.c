// The inventories of an import, and the states of the forest.
#include <glib.h>
#include <stdio.h>

#include "src/cli/print.h"
#include "src/cli/print_project.h"

enum { MOST_PRINTED_SPECIES = 80 };

void cli_print_states(const json_t *report) {
    static const cli_column columns[] = {{"state", "state", 0},
                                         {"from", "parent", 0},
                                         {"year", "year", 0},
                                         {"stems", "stems", 0},
                                         {"basal m2", "basal_area_m2", 0},
                                         {"timber m3", "volume_m3", 0},
                                         {"carbon t", "carbon_t", 0},
                                         {"species", "species", 0},
                                         {"", "name", CLI_TEXT_COLUMN},
                                         {0}};
    puts("States of the forest:");
    cli_print_table(json_object_get(report, "states"), columns);
}

static void print_reading(const json_t *part) {
    const json_t *columns = json_object_get(part, "columns"), *species = json_object_get(part, "species"),
                 *check = json_object_get(part, "height_check");
    for (size_t n = 0; n < json_array_size(columns); n++) {
        const json_t *column = json_array_get(columns, n);
        const char *unit = bb_text_in(column, "unit");
        printf("%s%s from '%s'%s%s%s", n ? "; " : "  Columns: ", bb_text_in(column, "holds"),
               bb_text_in(column, "column"), *unit ? " (" : "", unit, *unit ? ")" : "");
    }
    if (json_array_size(columns)) puts(".");
    size_t printed = 0;
    for (size_t n = 0; n < json_array_size(species) && printed < MOST_PRINTED_SPECIES; n++) {
        const json_t *name = json_array_get(species, n);
        if (json_is_true(json_object_get(name, "known")))
            printf("%s%s as %s", printed++ ? ", " : "  Species: ", bb_text_in(name, "written"),
                   bb_text_in(name, "read_as"));
    }
    if (printed) puts(".");
    if (!check) return;
    printf("  Estimated heights miss the %.0f measured ones by %.1f m (RMSE) from the table alone, and by "
           "%.1f m when fitted to the others.\n",
           bb_number_in(check, "measured"), bb_number_in(check, "table_rmse_m"),
           bb_number_in(check, "fitted_rmse_m"));
}

void cli_print_inventories(const json_t *added) {
    const json_t *species = json_object_get(added, "species"), *stands = json_object_get(added, "stands");
    if (species)
        printf("Species: %.0f from %s.\n", bb_number_in(species, "rows"), bb_text_in(species, "source"));
    if (stands)
        printf("Stands: %.0f from %s.\n", bb_number_in(stands, "stands"), bb_text_in(stands, "source"));
    print_reading(stands);
    for (const char *const *key = (const char *[]){"canopy_model", "trees", NULL}; *key; key++) {
        const json_t *part = json_object_get(added, *key);
        if (!part) continue;
        printf("Trees: %.0f from %s, ", bb_number_in(part, "trees"), bb_text_in(part, "source"));
        if (json_object_get(part, "plots")) {
            printf("drawn from %.0f plots for %.0f stands.\n", bb_number_in(part, "plots"),
                   bb_number_in(part, "stands"));
        } else {
            printf("on %.1f ha, in place of %.0f others.\n", bb_number_in(part, "area_ha"),
                   bb_number_in(part, "replaced"));
        }
        print_reading(part);
    }
}
