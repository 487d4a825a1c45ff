// The CSV table of `import --species`.
#include <math.h>

#include "db/species.h"
#include "src/forest/species.h"
#include "src/workflow/common/csv.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"
#include "src/workflow/inventory/species_names.h"

static const char *const text_columns[] = {"code", "like", "name", "latin", "aliases", "source", NULL};

char *bb_builtin_species_csv(void) {
    GString *text = g_string_new(NULL);
    for (int id = 1; id <= bb_builtin_species_count(); id++) {
        bb_species species = *bb_species_by_id(id);
        json_auto_t *row = json_pack("{ss ss ss ss ss}", "code", species.code, "like",
                                     bb_species_by_id(species.group_id)->code, "name", species.name, "latin",
                                     species.latin, "aliases", species.aliases);
        for (int n = 0; n < BB_SPECIES_NUMBERS; n++)
            json_object_set_new(row, bb_species_numbers[n].name,
                                bb_json_number(*bb_number_of_species(&species, n), 4));
        json_object_set_new(row, "source", json_string(species.source));
        if (id == 1) bb_csv_append(text, row, true);
        bb_csv_append(text, row, false);
    }
    return g_string_free(text, FALSE);
}

bb_status bb_species_table_read(const char *path, bb_table *table, bb_error *err) {
    const bb_status status =
        bb_table_read(path, (bb_table_def){.required = (const char *[]){"code", NULL}}, table, err);
    if (status != BB_OK || table->rows->len) return status;
    return bb_fail(err, BB_BAD_INPUT, "%s has no rows under its header; add one for each species", path);
}

static void take_text(const bb_table *table, const bb_table_row *row, const char *column, const char **text) {
    if (!bb_cell_is_blank(bb_table_cell(table, row, column))) *text = bb_table_cell(table, row, column);
}

// It starts from the species that it is `like`, or else from the one that has its code.
static bb_status find_model(bb_db *db, const char *place, const char *code, const char *like,
                            bb_species *species, json_t *report, bb_error *err) {
    int own_id = 0, like_id = 0;
    bb_status status = bb_species_named(db, code, &own_id, err);
    if (status == BB_OK && *like) status = bb_species_named(db, like, &like_id, err);
    if (status != BB_OK) return status;
    if (!*code || !(*like ? like_id : own_id)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s needs a code, and in the column 'like' a species that the project knows, such as "
                       "conifer, pine, broadleaf, evergreen-broadleaf or shrub",
                       place);
    }
    *species = *bb_species_by_id(like_id ? like_id : own_id);
    const bool is_there = own_id && g_ascii_strcasecmp(bb_species_by_id(own_id)->code, code) == 0;
    if (!is_there && !*like) {
        bb_report_warn(
            report,
            "%s: '%.60s' is not a code of the project, so it adds a species and leaves the trees of "
            "'%.60s' as they are. Give that code to change them.",
            place, code, species->code);
    }
    const bb_species *own =
        is_there ? bb_species_by_id(own_id) : &(bb_species){0, code, "", "", "", .source = ""};
    species->code = own->code;
    species->name = own->name;
    species->latin = own->latin;
    species->aliases = own->aliases;
    species->source = "The project's own";
    return BB_OK;
}

static bb_status store_row(bb_db *db, const char *path, const bb_table *table, const bb_table_row *row,
                           json_t *report, bb_error *err) {
    g_autofree char *place = g_strdup_printf("%s, row %d", path, row->number);
    bb_species species;
    const char *like = "";
    take_text(table, row, "like", &like);
    bb_status status = find_model(db, place, bb_table_cell(table, row, "code"), like, &species, report, err);
    if (status != BB_OK) return status;
    take_text(table, row, "name", &species.name);
    take_text(table, row, "latin", &species.latin);
    take_text(table, row, "aliases", &species.aliases);
    take_text(table, row, "source", &species.source);
    const bb_species model = species;
    for (int n = 0; n < BB_SPECIES_NUMBERS; n++) {
        const char *text = bb_table_cell(table, row, bb_species_numbers[n].name);
        double number = *bb_number_of_species(&species, n);
        if (!bb_cell_is_blank(text) && !bb_table_number(text, &number))
            return bb_fail(err, BB_BAD_INPUT, "%s: %s is '%.40s'; give a number, or a blank", place,
                           bb_species_numbers[n].name, text);
        *bb_number_of_species(&species, n) = (float)number;
    }
    if (bb_cell_is_blank(bb_table_cell(table, row, "height_at_50_m")))
        species.height_at_50_m *= species.max_height_m / model.max_height_m;
    status = bb_species_complete(&species, place, err);
    return status == BB_OK ? bb_db_write_species(db, &species, &(int){0}, err) : status;
}

bb_status bb_species_table_store(bb_db *db, const char *path, const bb_table *table, json_t *report,
                                 bb_error *err) {
    for (char **column = table->columns; *column; column++) {
        bool is_read = !**column || g_strv_contains(text_columns, *column);
        for (int n = 0; n < BB_SPECIES_NUMBERS; n++)
            is_read |= g_str_equal(*column, bb_species_numbers[n].name);
        if (!is_read) {
            bb_report_warn(
                report, "%s: the column '%s' was not read; 'backburn legend species' shows those that are.",
                path, *column);
        }
    }
    bb_status status = BB_OK;
    for (guint n = 0; n < table->rows->len && status == BB_OK; n++)
        status = store_row(db, path, table, &g_array_index(table->rows, bb_table_row, n), report, err);
    json_object_set_new(report, "rows", json_integer(table->rows->len));
    return status;
}
