// A growth model of the user's: the forest goes to it, and comes back, as CSV tables in a folder.
#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>

#include "gis/table.h"
#include "gis/write.h"
#include "gpu/physics/random.h"
#include "src/forest/allometry.h"
#include "src/forest/tree_growth.h"
#include "src/workflow/common/csv.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/grow/steps.h"

typedef struct {
    const char *name;
    size_t member;
    float per_unit;
} column;

#define OF_TREE(name)                                                                                        \
    { #name, offsetof(bb_tree, name), 1 }
#define OF_STAND(name)                                                                                       \
    { #name, offsetof(bb_stand, name), 1 }

static const column tree_columns[] = {OF_TREE(dbh_cm),         OF_TREE(height_m),     OF_TREE(crown_base_m),
                                      OF_TREE(crown_radius_m), OF_TREE(fine_fuel_kg), {0}};
static const column stand_columns[] = {{"cover_pct", offsetof(bb_stand, cover_frac), 100},
                                       OF_STAND(height_m),
                                       OF_STAND(base_m),
                                       OF_STAND(density_kg_m3),
                                       OF_STAND(stems_ha),
                                       OF_STAND(dbh_cm),
                                       OF_STAND(age_years),
                                       {0}};

static float *member_of(void *record, const column *which) {
    return (float *)((char *)record + which->member);
}

static json_t *row_of(int64_t id, int species_id, void *record, const column *columns) {
    json_t *row = json_pack("{sI so}", "id", (json_int_t)id, "species",
                            bb_json_text(bb_species_or_conifer(species_id)->code));
    for (; columns->name; columns++)
        json_object_set_new(row, columns->name,
                            bb_json_number(*member_of(record, columns) * columns->per_unit, 5));
    return row;
}

// Trees are numbered by their rows, since other programs would round ids of 19 digits.
static json_t *tree_row(const bb_woodland *wood, size_t n) {
    bb_tree tree = n < wood->trees.count ? wood->trees.trees[n] : (bb_tree){0};
    json_t *row = row_of((int64_t)n + 1, tree.species_id, &tree, tree_columns);
    json_object_update_new(row, json_pack("{so so si si si}", "x", bb_json_number(tree.east_m, 3), "y",
                                          bb_json_number(tree.north_m, 3), "plot_id", tree.plot_id,
                                          "stand_id", tree.stand_id, "dead", tree.is_dead));
    return row;
}

static json_t *stand_row(const bb_woodland *wood, size_t n) {
    bb_stand stand = n < wood->land.stand_count ? wood->land.stands[n] : (bb_stand){0};
    json_t *row = row_of(stand.id, stand.species_id, &stand, stand_columns);
    json_object_update_new(row, json_pack("{so so si}", "area_ha", bb_json_number(stand.area_ha, 4),
                                          "growth_frac", bb_json_number(stand.growth_frac, 4), "imported_id",
                                          bb_root_of(&stand)));
    return row;
}

static bb_status write_table(const bb_woodland *wood, const char *folder, const char *name, size_t count,
                             json_t *(*row_at)(const bb_woodland *, size_t), bb_error *err) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t n = 0; n < MAX(count, 1); n++) {
        json_auto_t *row = row_at(wood, n);
        if (n == 0) bb_csv_append(text, row, true);
        if (n < count) bb_csv_append(text, row, false);
    }
    return bb_write_text(folder, name, "csv", text->str, err);
}

// One row of a table that came back.
typedef struct {
    const char *name;
    const bb_table *table;
    const bb_table_row *row;
    bb_error *err;
} answer;

static bb_status refuse(answer from, const char *fault) {
    return bb_fail(
        from.err, BB_BAD_INPUT,
        "the growth model's %s, row %d, has an impossible %s; see docs/growth-interface.md for the tables. "
        "Nothing was changed",
        from.name, from.row->number, fault);
}

// A blank leaves it as it is.
static bb_status read_number(answer from, const char *name, double *number) {
    const char *text = bb_table_cell(from.table, from.row, name);
    const bool is_ambiguous =
        g_str_equal(name, "stems_ha") && bb_cell_may_be_thousands(text, from.table->decimal_mark);
    return bb_cell_is_blank(text) || (!is_ambiguous && bb_table_number(text, number)) ? BB_OK
                                                                                      : refuse(from, name);
}

static bb_status read_columns(answer from, void *record, const column *columns) {
    bb_status status = BB_OK;
    for (; columns->name && status == BB_OK; columns++) {
        double number = NAN;
        status = read_number(from, columns->name, &number);
        if (!isnan(number)) *member_of(record, columns) = (float)(number / columns->per_unit);
    }
    return status;
}

// 0 for a blank. Each may come once.
static bb_status read_id(answer from, size_t count, uint8_t *seen, size_t *id) {
    double number = 0;
    const bb_status status = read_number(from, "id", &number);
    if (status != BB_OK || number < 0 || number > (double)count || number != floor(number) ||
        (number && seen[(size_t)number]++))
        return refuse(from, "or repeated id");
    *id = (size_t)number;
    return BB_OK;
}

static int species_coded(const char *code) {
    int id = 1;
    while (bb_species_by_id(id + 1)) id++;
    while (id > 0 && g_ascii_strcasecmp(bb_species_by_id(id)->code, code) != 0) id--;
    return id;
}

static bb_status begin_new_tree(const bb_woodland *wood, answer from, bb_tree *tree) {
    *tree =
        (bb_tree){.id = wood->plots.year * BB_TREE_IDS_PER_YEAR + BB_TREE_IDS_PER_YEAR / 2 + from.row->number,
                  .east_m = NAN,
                  .north_m = NAN,
                  .species_id = species_coded(bb_table_cell(from.table, from.row, "species")),
                  .origin = BB_TREE_SEEDED,
                  .shape_seed = (uint32_t)bb_seed_address(from.row->number)};
    size_t cell;
    if (read_number(from, "x", &tree->east_m) != BB_OK || read_number(from, "y", &tree->north_m) != BB_OK ||
        !bb_grid_cell_at(wood->land.grid, tree->east_m, tree->north_m, &cell))
        return refuse(from, "x or y");
    tree->plot_id = bb_plot_at(wood->plots, tree->east_m, tree->north_m);
    tree->stand_id = wood->land.stand[cell] ? bb_root_of(&wood->land.stands[wood->land.stand[cell] - 1]) : 0;
    return tree->species_id ? BB_OK : refuse(from, "species");
}

// A size that a new tree lacks follows from its species. Fuel that is not given goes with the crown.
static bb_status read_tree(const bb_woodland *wood, answer from, uint8_t *seen, bb_tree *tree) {
    size_t id = 0;
    bb_status status = read_id(from, wood->trees.count, seen, &id);
    if (id) *tree = wood->trees.trees[id - 1];
    if (status == BB_OK && !id) status = begin_new_tree(wood, from, tree);
    if (status != BB_OK) return status;
    const bb_species *species = bb_species_or_conifer(tree->species_id);
    const float kg_m2 = id ? tree->fine_fuel_kg / bb_tree_shade_m2(tree) : 0;
    tree->fine_fuel_kg = NAN;
    if (!id) tree->height_m = tree->crown_base_m = tree->crown_radius_m = NAN;
    status = read_columns(from, tree, tree_columns);
    if (isnan(tree->height_m)) tree->height_m = bb_height_of_dbh_m(species, tree->dbh_cm);
    if (isnan(tree->crown_base_m)) tree->crown_base_m = bb_crown_base_of_height_m(species, tree->height_m);
    if (isnan(tree->crown_radius_m)) tree->crown_radius_m = bb_crown_radius_of_dbh_m(species, tree->dbh_cm);
    if (isnan(tree->fine_fuel_kg))
        tree->fine_fuel_kg =
            id ? kg_m2 * bb_tree_shade_m2(tree) : bb_fine_fuel_kg(species, tree->dbh_cm, tree->height_m);
    double dead = tree->is_dead;
    if (status == BB_OK) status = read_number(from, "dead", &dead);
    tree->is_dead = dead != 0;
    if (tree->is_dead) tree->fine_fuel_kg = 0;
    return status == BB_OK && bb_tree_fault(tree) ? refuse(from, bb_tree_fault(tree)) : status;
}

static bb_status read_stand(bb_woodland *wood, answer from, uint8_t *seen) {
    size_t id = 0;
    if (read_id(from, wood->land.stand_count, seen, &id) != BB_OK || !id)
        return refuse(from, "or repeated id");
    bb_stand *stand = &wood->land.stands[id - 1];
    stand->stems_ha = stand->dbh_cm = 0;
    const bb_status status = read_columns(from, stand, stand_columns);
    return status == BB_OK && bb_stand_fault(stand) ? refuse(from, bb_stand_fault(stand)) : status;
}

static bb_status read_answer(const char *folder, const char *name, bb_table *table, bb_error *err) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL,
                    *called = g_strconcat("the growth model's ", name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "the growth model wrote no %s into the folder that it was given; see docs/growth-interface.md "
            "for the tables",
            name);
    }
    const bb_status status = bb_text_read_up_to(path, INT_MAX, &text, err);
    return status == BB_OK
               ? bb_table_parse(called, text,
                                (bb_table_def){.required = (const char *[]){"id", "height_m", NULL}}, table,
                                err)
               : status;
}

bb_status bb_woodland_read_answer(bb_woodland *wood, const char *folder, bb_error *err) {
    g_auto(bb_table) trees = {0}, stands = {0};
    bb_status status = read_answer(folder, "grown_trees.csv", &trees, err);
    if (status == BB_OK) status = read_answer(folder, "grown_stands.csv", &stands, err);
    if (status != BB_OK) return status;
    if (stands.rows->len != wood->land.stand_count) {
        return bb_fail(
            err, BB_BAD_INPUT,
            "the growth model's grown_stands.csv has %u rows; it must have one for each of the %zu stands",
            stands.rows->len, wood->land.stand_count);
    }
    uint8_t *seen = g_malloc0(wood->trees.count + wood->land.stand_count + 2);
    bb_tree_list grown = {0};
    status = bb_tree_list_reserve(&grown, trees.rows->len, err);
    for (guint n = 0; n < trees.rows->len && status == BB_OK; n++) {
        status = read_tree(
            wood, (answer){"grown_trees.csv", &trees, &g_array_index(trees.rows, bb_table_row, n), err}, seen,
            &grown.trees[grown.count++]);
    }
    for (guint n = 0; n < stands.rows->len && status == BB_OK; n++) {
        status = read_stand(
            wood, (answer){"grown_stands.csv", &stands, &g_array_index(stands.rows, bb_table_row, n), err},
            seen + wood->trees.count + 1);
    }
    g_free(seen);
    bb_tree_list_free(&wood->trees);
    wood->trees = grown;
    if (status == BB_OK) bb_sort_trees_by_plot(&wood->trees);
    return status;
}

// No shell reads the command.
static bb_status call(const char *command, const char *folder, int years, int first_year, bb_error *err) {
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) fault = NULL;
    g_autofree char *said = NULL, *span = g_strdup_printf("%d", years),
                    *from = g_strdup_printf("%d", first_year);
    int ending = 0;
    if (g_shell_parse_argv(command, NULL, &words, &fault)) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_addv(builder, (const char **)words);
        g_strv_builder_add_many(builder, folder, span, from, NULL);
        g_auto(GStrv) all = g_strv_builder_end(builder);
        if (g_spawn_sync(NULL, all, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                         &said, &ending, &fault) &&
            g_spawn_check_wait_status(ending, &fault))
            return BB_OK;
    }
    const size_t length = said ? strlen(g_strchomp(said)) : 0;
    const char *tail = said ? said + MAX(length, 400) - 400 : "";
    return bb_fail(err, BB_BAD_INPUT, "the growth model '%.200s' failed (%s), and nothing was changed%s%s",
                   command, fault->message, *tail ? ". It said: " : "", tail);
}

bb_status bb_woodland_grow_outside(bb_woodland *wood, const GArray *sites, const char *command, int years,
                                   bb_error *err) {
    g_autofree char *folder = g_dir_make_tmp("backburn-grow-XXXXXX", NULL);
    if (!folder)
        return bb_fail(err, BB_IO_ERROR, "cannot make a folder in %s for the growth model: %s; set TMPDIR",
                       g_get_tmp_dir(), g_strerror(errno));
    bb_woodland_set_sites(wood, sites);
    bb_status status = write_table(wood, folder, "trees", wood->trees.count, tree_row, err);
    if (status == BB_OK) status = write_table(wood, folder, "stands", wood->land.stand_count, stand_row, err);
    if (status == BB_OK) status = call(command, folder, years, wood->plots.year, err);
    if (status == BB_OK) status = bb_woodland_read_answer(wood, folder, err);
    wood->plots.year += years;
    VSIRmdirRecursive(folder);
    return status;
}
