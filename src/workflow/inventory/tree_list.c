// The sizes of the trees in a list, as measured and as estimated.
#include "db/species.h"
#include "src/forest/allometry.h"
#include "src/plan/statistics.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/inventory/inventory.h"
#include "src/workflow/inventory/species_names.h"

#define SMALLEST_DBH_CM 1.0f

// Height over diameter, in the usual tree of 10 m or more. Beyond these a unit is wrong.
#define LEAST_SLENDERNESS 15
#define MOST_SLENDERNESS 170

void bb_complete_tree(bb_tree *tree) {
    const bb_species *species = bb_species_or_conifer(tree->species_id);
    tree->estimated |= (tree->dbh_cm == 0) * BB_ESTIMATED_DBH | (tree->height_m == 0) * BB_ESTIMATED_HEIGHT |
                       (isnan(tree->crown_base_m) != 0) * BB_ESTIMATED_BASE |
                       (tree->crown_radius_m == 0) * BB_ESTIMATED_RADIUS;
    if (tree->dbh_cm == 0)
        tree->dbh_cm = fmaxf(bb_dbh_of_height_cm(species, tree->height_m), SMALLEST_DBH_CM);
    if (tree->height_m == 0) tree->height_m = bb_height_of_dbh_m(species, tree->dbh_cm);
    if (isnan(tree->crown_base_m)) tree->crown_base_m = bb_crown_base_of_height_m(species, tree->height_m);
    if (tree->crown_base_m > 0.95f * tree->height_m && tree->estimated & BB_ESTIMATED_HEIGHT)
        tree->height_m = tree->crown_base_m / 0.8f;
    tree->crown_base_m = fminf(tree->crown_base_m, 0.99f * tree->height_m);
    if (tree->crown_radius_m == 0)
        tree->crown_radius_m =
            fminf(bb_crown_radius_of_dbh_m(species, tree->dbh_cm), fminf(0.7f * tree->height_m, 15));
    tree->fine_fuel_kg = tree->is_dead ? 0 : bb_fine_fuel_kg(species, tree->dbh_cm, tree->height_m);
}

typedef enum { ALIVE, DEAD, GONE, UNCLEAR } fate;

#define IS_AMONG(word, ...) g_strv_contains((const char *[]){__VA_ARGS__, NULL}, word)

// Numbers mean something only under the Forest Inventory and Analysis's own name, or in a column `dead`.
static fate fate_of(bb_column column, size_t row) {
    const char *text = bb_record_text(column, row);
    if (!text) return ALIVE;
    double number;
    if (bb_table_number(text, &number)) {
        if (column.kind == BB_COLUMN_DEAD) return number == 0 ? ALIVE : number == 1 ? DEAD : UNCLEAR;
        if (!g_str_equal(bb_column_key(column), "statuscd")) return UNCLEAR;
        return number == 1 ? ALIVE : number == 2 ? DEAD : number == 0 || number == 3 ? GONE : UNCLEAR;
    }
    g_autofree char *word = bb_bare_name(text);
    if (column.kind == BB_COLUMN_DEAD) {
        if (IS_AMONG(word, "false", "no", "n", "f")) return ALIVE;
        return IS_AMONG(word, "true", "yes", "y", "t", "x") ? DEAD : UNCLEAR;
    }
    if (IS_AMONG(word, "a", "l", "alive", "live", "living", "healthy", "loststem")) return ALIVE;
    if (IS_AMONG(word, "d", "dead", "deadtree", "snag", "standingdead")) return DEAD;
    return IS_AMONG(word, "cut", "removed", "felled", "stump", "gone") ? GONE : UNCLEAR;
}

// `ratio` is the crown's share of the height, which may not be known yet; NAN for none.
static bb_status read_row(const bb_column *columns, size_t row, bb_tree *tree, float *ratio, bb_error *err) {
    static const struct {
        bb_column_kind kind;
        double most;
    } sizes[] = {{BB_COLUMN_DBH, 1200},  {BB_COLUMN_HEIGHT, 120}, {BB_COLUMN_BASE, 100},
                 {BB_COLUMN_RADIUS, 30}, {BB_COLUMN_WIDTH, 60},   {BB_COLUMN_RATIO, 1}};
    double read[BB_COLUMN_KINDS];
    bb_status status = BB_OK;
    for (size_t n = 0; n < G_N_ELEMENTS(sizes) && status == BB_OK; n++)
        status = bb_record_number(columns[sizes[n].kind], row, 0, sizes[n].most, &read[sizes[n].kind], err);
    if (status != BB_OK) return status;
    const bb_column state = columns[bb_has(columns[BB_COLUMN_DEAD]) ? BB_COLUMN_DEAD : BB_COLUMN_STATUS];
    const fate found = fate_of(columns[BB_COLUMN_STATUS], row) == GONE ? GONE : fate_of(state, row);
    tree->dbh_cm = (float)fmax(read[BB_COLUMN_DBH], 0);
    tree->height_m = (float)fmax(read[BB_COLUMN_HEIGHT], 0);
    tree->crown_base_m = (float)read[BB_COLUMN_BASE];
    *ratio = isnan(tree->crown_base_m) && read[BB_COLUMN_RATIO] > 0 ? (float)read[BB_COLUMN_RATIO] : NAN;
    tree->crown_radius_m =
        (float)fmax(read[BB_COLUMN_RADIUS] > 0 ? read[BB_COLUMN_RADIUS] : read[BB_COLUMN_WIDTH] / 2, 0);
    tree->is_dead = found == DEAD;
    if (found == GONE) tree->species_id = 0;
    if (found != UNCLEAR && !(tree->height_m > 0 && tree->crown_base_m > tree->height_m)) return BB_OK;
    g_autofree char *place = bb_record_place(state.records, row);
    if (found != UNCLEAR) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the crown's base is above the tree's height; correct it, or check --columns",
                       place);
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: the %s '%.40s' is not clear; write alive, dead or removed, or leave that column out "
                   "with --columns %s=",
                   place, bb_column_key(state), bb_record_text(state, row),
                   state.kind == BB_COLUMN_DEAD ? "dead" : "status");
}

static void take_ratio(bb_tree *tree, float ratio) {
    if (isnan(ratio)) return;
    tree->crown_base_m = fminf(1 - ratio, 0.99f) * tree->height_m;
    if (!(tree->estimated & BB_ESTIMATED_HEIGHT)) tree->estimated &= ~BB_ESTIMATED_BASE;
}

static bb_status check_units(const char *source, const bb_tree_list *trees, bb_error *err) {
    g_autoptr(GArray) diameters = g_array_new(FALSE, FALSE, sizeof(double)),
                      ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (const bb_tree *tree = trees->trees; tree < trees->trees + trees->count; tree++) {
        if (tree->dbh_cm > 0) g_array_append_vals(diameters, &(double){tree->dbh_cm}, 1);
        if (tree->dbh_cm > 0 && tree->height_m >= 10)
            g_array_append_vals(ratios, &(double){100 * tree->height_m / tree->dbh_cm}, 1);
    }
    const double dbh_cm = bb_percentile((double *)diameters->data, (int)diameters->len, 50),
                 ratio = bb_percentile((double *)ratios->data, (int)ratios->len, 50);
    if (dbh_cm > 200 || dbh_cm < 0.5) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: read so, its usual tree is %.3g cm thick; check --dbh-units, or the unit in the "
                       "column's name",
                       source, dbh_cm);
    }
    if (ratio < LEAST_SLENDERNESS || ratio > MOST_SLENDERNESS) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: read so, its usual tree is %.0f times as tall as it is thick, where 50 to 120 is "
                       "usual; check --dbh-units and --height-units",
                       source, ratio);
    }
    return BB_OK;
}

// Each size may be possible alone, and yet give a tree that no later command would read.
static bb_status check_tree(const bb_records *records, size_t row, const bb_tree *tree, bb_error *err) {
    const char *fault = tree->species_id ? bb_tree_fault(tree) : NULL;
    if (!fault) return BB_OK;
    g_autofree char *place = bb_record_place(records, row);
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s: read as %.4g cm thick and %.3g m tall, the tree has an impossible %s; correct its sizes", place,
        tree->dbh_cm, tree->height_m, fault);
}

static void report_sizes(const char *source, const bb_tree_list *trees, size_t unnamed, int unnamed_id,
                         json_t *report) {
    json_int_t estimated[4] = {0}, dead = 0, gone = 0, sizeless = 0, odd = 0;
    for (const bb_tree *tree = trees->trees; tree < trees->trees + trees->count; tree++) {
        gone += !tree->species_id;
        if (!tree->species_id) continue;
        for (int n = 0; n < 4; n++) estimated[n] += tree->estimated >> n & 1;
        dead += tree->is_dead;
        odd += tree->height_m >= 10 && 100 * tree->height_m / tree->dbh_cm > 2 * MOST_SLENDERNESS;
        sizeless += (tree->estimated & BB_ESTIMATED_DBH) && (tree->estimated & BB_ESTIMATED_HEIGHT);
    }
    json_object_update_new(report, json_pack("{sI sI sI s{sI sI sI sI}}", "rows", (json_int_t)trees->count,
                                             "dead", dead, "without_size", sizeless, "estimated", "dbh",
                                             estimated[0], "height", estimated[1], "crown_base", estimated[2],
                                             "crown_radius", estimated[3]));
    bb_report_assume(report,
                     "Of the trees of %s, these were estimated and not measured: %lld heights, %lld crown "
                     "bases, %lld crown radii, %lld diameters, and all the fine fuel.",
                     source, estimated[1], estimated[2], estimated[3], estimated[0]);
    if (odd) {
        bb_report_warn(report,
                       "%s: %lld trees are over %d times as tall as they are thick. They are kept; check "
                       "them for slips.",
                       source, odd, 2 * MOST_SLENDERNESS);
    }
    if (dead) bb_report_warn(report, "%s: %lld trees are dead. They stand without foliage.", source, dead);
    if (gone)
        bb_report_warn(report, "%s: %lld rows are of trees that were removed, and are left out.", source,
                       gone);
    if (sizeless) {
        bb_report_warn(report,
                       "%s: %lld trees have a diameter of 0 or none, and no height. They were given %g cm.",
                       source, sizeless, SMALLEST_DBH_CM);
    }
    if (unnamed)
        bb_report_warn(report, "%s: %zu trees have no species, and were taken as %s (--default-species).",
                       source, unnamed, bb_species_or_conifer(unnamed_id)->code);
}

bb_status bb_read_tree_list(bb_inventory *inventory, bb_column *columns, bb_tree_list *trees, json_t *report,
                            bb_error *err) {
    static const bb_column_kind wanted[] = {BB_COLUMN_LABEL,  BB_COLUMN_SPECIES, BB_COLUMN_DBH,
                                            BB_COLUMN_HEIGHT, BB_COLUMN_BASE,    BB_COLUMN_RADIUS,
                                            BB_COLUMN_WIDTH,  BB_COLUMN_RATIO,   BB_COLUMN_STATUS,
                                            BB_COLUMN_DEAD,   BB_COLUMN_KINDS};
    const bb_records *records = &inventory->files->trees;
    g_autofree int *species = NULL;
    g_autoptr(GArray) ratios = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(float)), records->count);
    bb_status status = bb_find_columns(records, wanted, columns, report, err);
    if (status == BB_OK && !bb_has(columns[BB_COLUMN_DBH]) && !bb_has(columns[BB_COLUMN_HEIGHT])) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no column of diameters or heights by a usual name; name it, as in --columns "
                       "dbh=DIAM --dbh-units cm",
                       records->source);
    }
    if (status == BB_OK)
        status = bb_read_species_column(inventory->db, columns[BB_COLUMN_SPECIES],
                                        inventory->def->inventory.default_species, &species, report, err);
    if (status == BB_OK) status = bb_tree_list_reserve(trees, records->count, err);
    for (size_t n = 0; n < records->count && status == BB_OK; n++) {
        trees->trees[trees->count++] =
            (bb_tree){.species_id = species[n] ? species[n] : BB_SPECIES_CONIFER, .origin = BB_TREE_MEASURED};
        status = read_row(columns, n, &trees->trees[n], &g_array_index(ratios, float, n), err);
    }
    if (status == BB_OK) status = check_units(records->source, trees, err);
    if (status != BB_OK) return status;
    const int usual_id =
        inventory->usual_species_id
            ? inventory->usual_species_id
            : bb_db_species_of_group(
                  inventory->db,
                  bb_species_or_conifer(bb_leading_species(trees->trees, NULL, trees->count))->group_id);
    size_t unnamed = 0;
    for (size_t n = 0; n < trees->count; n++) {
        bb_tree *tree = &trees->trees[n];
        unnamed += !species[n];
        if (tree->species_id && !species[n]) tree->species_id = usual_id;
        if (bb_is_mixed(tree->species_id))
            tree->species_id =
                bb_db_species_of_group(inventory->db, n % 2 ? BB_SPECIES_CONIFER : BB_SPECIES_BROADLEAF);
    }
    bb_fit_heights(trees, report);
    for (size_t n = 0; n < trees->count && status == BB_OK; n++) {
        bb_complete_tree(&trees->trees[n]);
        take_ratio(&trees->trees[n], g_array_index(ratios, float, n));
        status = check_tree(records, n, &trees->trees[n], err);
    }
    if (records->table.comment_rows)
        bb_report_warn(report, "%s: %d rows start with #, and were left out as comments.", records->source,
                       records->table.comment_rows);
    report_sizes(records->source, trees, unnamed, usual_id, report);
    return status;
}
