// Sample plots. A stand is the mean of its plots, and its trees are drawn from theirs. A plot in no
// inventory's stand speaks for the ground around it.
#include "gpu/physics/random.h"
#include "src/forest/tree_canopy.h"
#include "src/forest/tree_growth.h"
#include "src/workflow/common/report.h"
#include "src/workflow/inventory/inventory.h"

#define USUAL_RADIUS_M 60.0
#define WIDEST_PLOT_M 150.0
#define MOST_DRAWN_TREES 2e6

typedef struct {
    GArray *trees, *stems_ha;  // of bb_tree and of double
    int plots;
    GArray *cells;  // of size_t
} sample;

typedef struct {
    bb_inventory *inventory;
    GHashTable *stand_of_plot;  // from a plot's name; 0 for one that is left out
    GPtrArray *samples;         // by stand id; NULL for none
    uint8_t *taken;             // by cell
    size_t bare, empty, unsampled;
} sampler;

// In lower case, and without the .0 that a program adds to a whole number. NULL for none. Release it with
// g_free.
static char *name_key(const char *name) {
    if (!name) return NULL;
    const size_t digits = strspn(name, "0123456789");
    return digits && g_str_equal(name + digits, ".0") ? g_strndup(name, digits) : g_ascii_strdown(name, -1);
}

static guint hash_name(const void *name) {
    g_autofree char *key = name_key(name);
    return g_str_hash(key);
}

static gboolean is_same_name(const void *first, const void *second) {
    g_autofree char *a = name_key(first), *b = name_key(second);
    return g_strcmp0(a, b) == 0;
}

static void free_sample(void *item) {
    sample *own = item;
    if (!own) return;
    g_array_unref(own->trees);
    g_array_unref(own->stems_ha);
    g_array_unref(own->cells);
    g_free(own);
}

static sample *sample_of(sampler *own, int32_t stand_id) {
    if (own->samples->len <= (guint)stand_id) g_ptr_array_set_size(own->samples, stand_id + 1);
    if (!own->samples->pdata[stand_id]) {
        const sample empty = {g_array_new(FALSE, FALSE, sizeof(bb_tree)),
                              g_array_new(FALSE, FALSE, sizeof(double)), 0,
                              g_array_new(FALSE, FALSE, sizeof(size_t))};
        own->samples->pdata[stand_id] = g_memdup2(&empty, sizeof empty);
    }
    return own->samples->pdata[stand_id];
}

static void take_plot(sampler *own, const char *key, int32_t stand_id) {
    g_hash_table_insert(own->stand_of_plot, g_strdup(key),
                        GINT_TO_POINTER(stand_id));  // NOLINT(performance-no-int-to-ptr)
    if (stand_id) sample_of(own, stand_id)->plots++;
}

static bool is_inventoried(const bb_inventory *inventory, size_t cell) {
    const int32_t id = inventory->wood->land.stand[cell];
    return id && inventory->stand_names->pdata[id - 1];
}

static bb_status place_plot(sampler *own, const char *key, const double *place, bool has_trees,
                            bb_error *err) {
    bb_inventory *inventory = own->inventory;
    const bb_landscape *land = &inventory->wood->land;
    size_t middle;
    const bool is_on_map =
        bb_grid_cell_at(land->grid, place[0], place[1], &middle) && land->fuel[middle] != BB_FUEL_OFF_MAP;
    int32_t id = is_on_map && is_inventoried(inventory, middle) ? land->stand[middle] : 0;
    own->empty += id && !has_trees;
    own->bare += is_on_map && !id && !has_trees;
    bb_status status = BB_OK;
    if (is_on_map && !id && has_trees) {
        const double radius_m = inventory->def->inventory.sample_radius_m
                                    ? inventory->def->inventory.sample_radius_m
                                    : USUAL_RADIUS_M;
        const bb_grid_part near = bb_grid_touched(
            land->grid, bb_extent_grown((bb_extent){place[0], place[1], place[0], place[1]}, radius_m));
        g_autofree char *name = g_strconcat("plot ", key, NULL);
        status = bb_inventory_add_stand(inventory, (bb_stand){0}, name, &id, err);
        for (size_t n = 0; n < bb_grid_cells(near.grid) && status == BB_OK; n++) {
            const size_t x = n % near.grid.nx, y = n / near.grid.nx,
                         cell = (near.row + y) * land->grid.nx + near.column + x;
            const double away_m = hypot(near.grid.west_m + ((double)x + 0.5) * near.grid.cell_m - place[0],
                                        near.grid.north_m - ((double)y + 0.5) * near.grid.cell_m - place[1]);
            if ((away_m <= radius_m || cell == middle) && land->fuel[cell] != BB_FUEL_OFF_MAP &&
                !is_inventoried(inventory, cell))
                land->stand[cell] = id;
        }
    }
    take_plot(own, key, id);
    return status;
}

// The column of the plots' file that holds most of the names that the trees give.
static bb_column joining_column(const bb_records *plots, GHashTable *named) {
    bb_column best = {plots, BB_COLUMN_PLOT, -1, 1};
    guint most = 0;
    for (guint place = 0; place < plots->keys->len; place++) {
        const bb_column column = {plots, BB_COLUMN_PLOT, (int)place, 1};
        g_autoptr(GHashTable) found = g_hash_table_new(hash_name, is_same_name);
        for (size_t n = 0; n < plots->count; n++)
            if (bb_record_text(column, n) && g_hash_table_contains(named, bb_record_text(column, n)))
                g_hash_table_add(found, (char *)bb_record_text(column, n));
        const char *key = bb_column_key(column);
        if (g_hash_table_size(found) <= most || !(strstr(key, "pl") || g_str_equal(key, "cn") ||
                                                  g_str_equal(key, "id") || g_str_equal(key, "name")))
            continue;
        most = g_hash_table_size(found);
        best = column;
    }
    return best;
}

// Plots are often numbered anew in each stand, and joining those would add up their trees.
static bb_status check_names(bb_column name, const double *places, double most_apart_m, bb_error *err) {
    g_autoptr(GHashTable) first_place = g_hash_table_new(hash_name, is_same_name);
    for (size_t n = 0; n < name.records->count; n++) {
        const char *key = bb_record_text(name, n);
        const double *own = places + 2 * n, *first = key ? g_hash_table_lookup(first_place, key) : NULL;
        if (key && !first && !isnan(*own)) g_hash_table_insert(first_place, (char *)key, (double *)own);
        const double apart_m = first ? hypot(own[0] - first[0], own[1] - first[1]) : 0;
        if (!(apart_m > most_apart_m)) continue;
        g_autofree char *place = bb_record_place(name.records, n);
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the plot '%.40s' is %.0f m from an earlier one of that name; give each plot a "
                       "name of its own, such as its stand's and its number",
                       place, key, apart_m);
    }
    return BB_OK;
}

// The Forest Inventory and Analysis also lists the plots that no crew reached. Nothing is known of their
// trees.
static bool is_unsampled(const bb_records *plots, size_t row) {
    for (guint place = 0; place < plots->keys->len; place++) {
        const bb_column column = {plots, BB_COLUMN_PLOT, (int)place, 1};
        if (g_strv_contains((const char *[]){"plotstatuscd", "plotstatu", NULL}, bb_column_key(column)))
            return is_same_name(bb_record_text(column, row), "3");
    }
    return false;
}

// From the file of plots, or else from the trees' own positions. `*is_placed` is false if there is neither.
static bb_status place_plots(sampler *own, bb_column plot, bool *is_placed, json_t *report, bb_error *err) {
    const bb_inventory *inventory = own->inventory;
    const bb_records *file = inventory->files->plots.source ? &inventory->files->plots : plot.records;
    g_autofree double *places = NULL;
    bb_status status = bb_record_positions(file, inventory->def->source_crs, inventory->wood->land.crs_wkt,
                                           &places, report, err);
    *is_placed = places && bb_has(plot);
    if (status != BB_OK || !*is_placed) return status;
    g_autoptr(GHashTable) named = g_hash_table_new(hash_name, is_same_name);
    for (size_t n = 0; n < plot.records->count; n++)
        if (bb_record_text(plot, n)) g_hash_table_add(named, (char *)bb_record_text(plot, n));
    const bb_column name = file == plot.records ? plot : joining_column(file, named);
    if (!bb_has(name)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no column of plots, such as plot or cn, with the values of the '%s' of %s; "
                       "check that a spreadsheet has not rounded them",
                       file->source, bb_column_key(plot), plot.records->source);
    }
    status = check_names(name, places, file == plot.records ? WIDEST_PLOT_M : 1, err);
    for (size_t n = 0; n < file->count && status == BB_OK; n++) {
        const char *key = bb_record_text(name, n);
        if (!key || g_hash_table_contains(own->stand_of_plot, key)) continue;
        const bool has_trees = g_hash_table_contains(named, key);
        if (!has_trees && is_unsampled(file, n))
            own->unsampled++;
        else
            status = place_plot(own, key, places + 2 * n, has_trees, err);
    }
    return status;
}

// The newest of that name.
static int32_t stand_named(const bb_inventory *inventory, const char *name) {
    guint id = inventory->stand_names->len;
    while (id > 0 && (!name || !is_same_name(inventory->stand_names->pdata[id - 1], name))) id--;
    return (int32_t)id;
}

static void warn_of_namesakes(const sampler *own, const char *source, json_t *report) {
    const bb_landscape *land = &own->inventory->wood->land;
    uint8_t *has_ground = g_malloc0(land->stand_count + 1);
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) has_ground[land->stand[cell]] = 1;
    char **names = (char **)own->inventory->stand_names->pdata;
    g_autoptr(GHashTable) sampled = g_hash_table_new(hash_name, is_same_name);
    const char *example = NULL;
    size_t count = 0;
    for (guint id = own->samples->len; id-- > 1;) {
        if (own->samples->pdata[id]) {
            g_hash_table_add(sampled, names[id - 1]);
        } else if (has_ground[id] && names[id - 1] && g_hash_table_contains(sampled, names[id - 1])) {
            example = names[id - 1];
            count++;
        }
    }
    g_free(has_ground);
    if (count) {
        bb_report_warn(
            report,
            "%s: %zu polygons, such as '%.40s', share their name with a later one, which alone got "
            "the sampled trees. Merge the parts of a stand into one feature, or rename them.",
            source, count, example);
    }
}

static void report_treeless(const sampler *own, json_t *report) {
    if (own->unsampled)
        bb_report_warn(report, "%zu plots were not sampled (PLOT_STATUS_CD 3), and are left out.",
                       own->unsampled);
    if (own->empty) {
        bb_report_assume(
            report, "%zu plots have no trees in the list, and count as open ground in their stands' means.",
            own->empty);
    }
    if (own->bare) {
        bb_report_warn(report,
                       "%zu plots have no trees and lie in no inventory's stand, so they change nothing.",
                       own->bare);
    }
}

static bb_status share_out(sampler *own, bb_column stems, const bb_tree_list *trees, json_t *report,
                           bb_error *err) {
    const char *source = stems.records->source;
    bb_column plot, stand;
    bool is_placed = false;
    bb_status status = bb_find_column(stems.records, BB_COLUMN_PLOT, &plot, report, err);
    if (status == BB_OK) status = bb_find_column(stems.records, BB_COLUMN_STAND, &stand, report, err);
    if (status == BB_OK) status = place_plots(own, plot, &is_placed, report, err);
    if (status == BB_OK && (!bb_has(stems) || (!is_placed && !bb_has(stand)))) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: sampled trees need a column of expansion factors (stems_ha or tpa), and either a "
                       "column `plot` with the plots' positions in --sample-plots, or a column `stand` with "
                       "the names of --stands. If the list is a map of every tree, give --columns stems=",
                       source);
    }
    size_t homeless = 0, weightless = 0;
    const char *astray = "";
    for (size_t n = 0; n < trees->count && status == BB_OK; n++) {
        const char *in_plot = bb_record_text(plot, n) ? bb_record_text(plot, n) : "",
                   *in_stand = bb_record_text(stand, n);
        g_autofree char *key = is_placed ? g_strdup(in_plot) : g_strconcat(in_plot, "\n", in_stand, NULL);
        if (!is_placed && !g_hash_table_contains(own->stand_of_plot, key))
            take_plot(own, key, stand_named(own->inventory, in_stand));
        const int32_t id = GPOINTER_TO_INT(g_hash_table_lookup(own->stand_of_plot, key));
        double stems_ha;
        status = bb_record_number(stems, n, 0, 50000, &stems_ha, err);
        if (!id && homeless++ == 0) astray = is_placed || !in_stand ? in_plot : in_stand;
        weightless += id && trees->trees[n].species_id && !(stems_ha > 0);
        if (!id || !trees->trees[n].species_id || !(stems_ha > 0)) continue;
        g_array_append_val(sample_of(own, id)->trees, trees->trees[n]);
        g_array_append_val(sample_of(own, id)->stems_ha, stems_ha);
    }
    if (status == BB_OK && homeless == trees->count) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: none of its trees is in a plot on the map, or in a stand of the project; check "
                       "the plots' positions, or the stands' names",
                       source);
    }
    if (!is_placed) warn_of_namesakes(own, source, report);
    if (!bb_has(plot)) {
        bb_report_assume(
            report,
            "%s has no column `plot`, so the expansion factors of each stand were added up. If a stand "
            "has several plots, name their column as --columns plot=NAME.",
            source);
    }
    if (homeless) {
        bb_report_warn(report,
                       "%s: %zu trees are of plots or stands that are not on the map or not listed, such as "
                       "'%.40s', and are left out.",
                       source, homeless, astray);
    }
    if (weightless)
        bb_report_warn(report, "%s: %zu trees have no expansion factor, and are left out.", source,
                       weightless);
    report_treeless(own, report);
    return status;
}

// Gives the trees that it has in all.
static double sum_up(const bb_landscape *land, int32_t id, sample *drawn) {
    bb_canopy_sums sums = {0};
    double *stems_ha = (double *)drawn->stems_ha->data;
    for (guint n = 0; n < drawn->trees->len; n++)
        bb_canopy_add(&sums, &g_array_index(drawn->trees, bb_tree, n), stems_ha[n] /= drawn->plots);
    bb_stand *stand = &land->stands[id - 1];
    bb_canopy_into_stand(&sums, 1e4, stand);
    if (drawn->trees->len || !stand->species_id)
        stand->species_id = bb_leading_species((bb_tree *)drawn->trees->data, stems_ha, drawn->trees->len);
    for (guint n = 0; n < drawn->cells->len; n++)
        bb_set_cell_canopy(land, g_array_index(drawn->cells, size_t, n), stand);
    return sums.stems * drawn->cells->len * land->grid.cell_m * land->grid.cell_m / 1e4;
}

// What is left over from one tree's share goes to the next, so the stems add up.
static bb_status draw_trees(bb_inventory *inventory, int32_t id, const sample *drawn, bb_error *err) {
    const bb_grid grid = inventory->wood->land.grid;
    bb_status status = BB_OK;
    double owed = 0.5;
    for (guint n = 0; n < drawn->trees->len; n++) {
        bb_tree tree = g_array_index(drawn->trees, bb_tree, n);
        tree.origin = BB_TREE_SAMPLED;
        tree.stand_id = id;
        owed +=
            g_array_index(drawn->stems_ha, double, n) * drawn->cells->len * grid.cell_m * grid.cell_m / 1e4;
        for (int copies = (int)owed; copies > 0 && status == BB_OK; copies--) {
            const uint64_t address = bb_seed_address((uint64_t)inventory->next_tree_id);
            const size_t cell =
                             g_array_index(drawn->cells, size_t, bb_address(address, 0) % drawn->cells->len),
                         column = cell % grid.nx, row = cell / grid.nx;
            tree.east_m =
                grid.west_m + ((double)column + 0.001 + 0.998 * bb_uniform(address, 1)) * grid.cell_m;
            tree.north_m =
                grid.north_m - ((double)row + 0.001 + 0.998 * bb_uniform(address, 2)) * grid.cell_m;
            status = bb_inventory_plant(inventory, tree, NULL, err);
        }
        owed -= floor(owed);
    }
    return status;
}

static bb_status fill_stands(sampler *own, json_t *report, bb_error *err) {
    bb_inventory *inventory = own->inventory;
    const bb_landscape *land = &inventory->wood->land;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        sample *drawn =
            (guint)land->stand[cell] < own->samples->len ? own->samples->pdata[land->stand[cell]] : NULL;
        if (drawn) g_array_append_val(drawn->cells, cell);
        own->taken[cell] = drawn != NULL;
    }
    double trees = 0;
    json_int_t stands = 0, plots = 0;
    for (guint id = 1; id < own->samples->len; id++) {
        sample *drawn = own->samples->pdata[id];
        if (drawn) trees += sum_up(land, (int32_t)id, drawn);
        stands += drawn != NULL;
        plots += drawn ? drawn->plots : 0;
    }
    const int64_t first_id = inventory->next_tree_id;
    size_t replaced = 0;
    bb_status status = trees > MOST_DRAWN_TREES
                           ? bb_inventory_regenerate(inventory, own->taken, err)
                           : bb_inventory_clear(inventory, own->taken, NULL, NULL, &replaced, err);
    for (guint id = 1; id < own->samples->len && status == BB_OK && trees <= MOST_DRAWN_TREES; id++)
        if (own->samples->pdata[id])
            status = draw_trees(inventory, (int32_t)id, own->samples->pdata[id], err);
    bb_sort_trees_by_plot(&inventory->wood->trees);
    json_object_update_new(report, json_pack("{sI sI sI sI}", "plots", plots, "stands", stands, "trees",
                                             (json_int_t)(inventory->next_tree_id - first_id), "replaced",
                                             (json_int_t)replaced));
    bb_report_assume(
        report,
        trees > MOST_DRAWN_TREES
            ? "The sampled stands hold too many trees to store, so each is generated as one storey of its "
              "leading species."
            : "The trees of the sampled stands are copies of those in their plots, at random places.");
    return status;
}

bb_status bb_inventory_add_samples(bb_inventory *inventory, const bb_column *columns,
                                   const bb_tree_list *trees, json_t *report, bb_error *err) {
    g_autoptr(GHashTable) stand_of_plot = g_hash_table_new_full(hash_name, is_same_name, g_free, NULL);
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(free_sample);
    sampler own = {inventory, stand_of_plot, samples,
                   .taken = g_malloc0(bb_grid_cells(inventory->wood->land.grid))};
    bb_status status = share_out(&own, columns[BB_COLUMN_STEMS], trees, report, err);
    if (status == BB_OK) status = fill_stands(&own, report, err);
    g_free(own.taken);
    return status;
}
