// The rows of the layer `trees`.
#include <inttypes.h>
#include <string.h>

#include "db/forest.h"
#include "db/forest_tables.h"
#include "db/geometry_blob.h"

static const char *const origins[] = {NULL, "measured", "sampled", "detected", "seeded"};
static const char *const sizes[] = {"dbh", "height", "crown_base",
                                    "crown_radius"};  // in the order of their bits

enum { ORIGIN = 11, ESTIMATED, DEAD, REACH, LIFT = REACH + BB_CROWN_SIDES };

static void bind_estimated(sqlite3_stmt *insert, unsigned estimated) {
    char text[64] = "";
    for (size_t n = 0; n < G_N_ELEMENTS(sizes); n++) {
        if (!(estimated >> n & 1)) continue;
        if (*text) g_strlcat(text, ",", sizeof text);
        g_strlcat(text, sizes[n], sizeof text);
    }
    sqlite3_bind_text(insert, ESTIMATED + 1, estimated ? text : NULL, -1,
                      SQLITE_TRANSIENT);  // NOLINT(performance-no-int-to-ptr)
}

static void bind_fields(const bb_db *db, sqlite3_stmt *insert, const bb_tree *tree) {
    sqlite3_bind_int(insert, 3, tree->plot_id);
    if (tree->stand_id)
        sqlite3_bind_int(insert, 4, tree->stand_id);
    else
        sqlite3_bind_null(insert, 4);
    sqlite3_bind_int(insert, 5, bb_db_species_out(db, tree->species_id));
    bb_db_bind_numbers(insert, 6,
                       (double[]){tree->dbh_cm, tree->height_m, tree->crown_base_m, tree->crown_radius_m,
                                  tree->fine_fuel_kg},
                       5);
    sqlite3_bind_int64(insert, 11, tree->shape_seed);
    sqlite3_bind_text(insert, ORIGIN + 1, origins[tree->origin], -1, SQLITE_STATIC);
    bind_estimated(insert, tree->estimated);
    sqlite3_bind_int(insert, DEAD + 1, tree->is_dead);
    for (int side = 0; side < BB_CROWN_SIDES; side++) {
        sqlite3_bind_int(insert, REACH + 1 + side, tree->reach_permille[side]);
        sqlite3_bind_int(insert, LIFT + 1 + side, tree->lift_permille[side]);
    }
}

bb_status bb_db_add_trees(bb_db *db, const bb_tree *trees, const char *const *labels, size_t count,
                          bb_error *err) {
    g_autofree char *query = g_strdup_printf("INSERT INTO trees (%s, " BB_SQL_TREE_FIELDS
                                             ", label, state_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
                                             "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, :state)",
                                             db->state == BB_FIRST_STATE ? "id" : "lifelong_id");
    g_autoptr(sqlite3_stmt) insert = NULL;
    bb_status status = bb_db_prepare_in_state(db, query, &insert, err);
    OGRGeometryH stem = OGR_G_CreateGeometry(wkbPoint);
    for (size_t i = 0; i < count && status == BB_OK; i++) {
        OGR_G_SetPoint_2D(stem, 0, trees[i].east_m, trees[i].north_m);
        sqlite3_bind_int64(insert, 1, trees[i].id);
        bb_db_bind_geometry(db, insert, 2, stem);
        bind_fields(db, insert, &trees[i]);
        if (labels) sqlite3_bind_text(insert, BB_TREE_COLUMN_COUNT + 1, labels[i], -1, SQLITE_STATIC);
        status = bb_db_run_statement(db, insert, err);
    }
    OGR_G_DestroyGeometry(stem);
    return status;
}

bb_status bb_db_delete_trees(bb_db *db, const int64_t *ids, size_t count, bb_error *err) {
    g_autoptr(sqlite3_stmt) mark = NULL, delete = NULL;
    bb_status status = bb_db_prepare(db, "SELECT [plan] FROM marks WHERE tree_id = ?", &mark, err);
    if (status == BB_OK) status = bb_db_prepare(db, "DELETE FROM trees WHERE id = ?", &delete, err);
    for (size_t i = 0; i < count && status == BB_OK; i++) {
        sqlite3_bind_int64(mark, 1, ids[i]);
        if (bb_db_next_row(db, mark, &status, err)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s: plan '%s' marks tree %" PRId64
                           ", which this would replace; delete that plan's rows in the table 'marks', or "
                           "remove the plan",
                           db->path, bb_db_column_text(mark, 0), ids[i]);
        }
        sqlite3_reset(mark);
        sqlite3_bind_int64(delete, 1, ids[i]);
        if (status == BB_OK) status = bb_db_run_statement(db, delete, err);
    }
    return status;
}

bb_status bb_db_move_trees_to_stands(bb_db *db, const bb_tree *trees, size_t count, bb_error *err) {
    g_autoptr(sqlite3_stmt) update = NULL;
    bb_status status = bb_db_prepare(
        db, "UPDATE trees SET stand_id = ?1 WHERE id = ?2 AND stand_id IS NOT ?1", &update, err);
    for (size_t i = 0; i < count && status == BB_OK; i++) {
        if (trees[i].origin == BB_TREE_GENERATED || !trees[i].stand_id) continue;
        sqlite3_bind_int(update, 1, trees[i].stand_id);
        sqlite3_bind_int64(update, 2, trees[i].id);
        status = bb_db_run_statement(db, update, err);
    }
    return status;
}

bb_status bb_db_next_tree_id(bb_db *db, int64_t *id, bb_error *err) {
    return bb_db_read_integer(db, "SELECT seq + 1 FROM sqlite_sequence WHERE name = 'trees'", id, err);
}

// False if the row has no point.
static bool read_stem(sqlite3_stmt *row, int column, bb_tree *tree) {
    OGRGeometryH stem = bb_db_column_geometry(row, column);
    const bool is_point = stem && wkbFlatten(OGR_G_GetGeometryType(stem)) == wkbPoint && !OGR_G_IsEmpty(stem);
    if (is_point) OGR_G_GetPoint(stem, 0, &tree->east_m, &tree->north_m, NULL);
    OGR_G_DestroyGeometry(stem);
    return is_point;
}

static void read_fields(const bb_db *db, sqlite3_stmt *row, bb_tree *tree) {
    tree->id = sqlite3_column_int64(row, 0);
    tree->plot_id = sqlite3_column_int(row, 2);
    tree->stand_id = sqlite3_column_int(row, 3);
    tree->species_id = bb_db_species_in(db, sqlite3_column_int64(row, 4));
    tree->dbh_cm = (float)bb_db_column_number(row, 5);
    tree->height_m = (float)bb_db_column_number(row, 6);
    tree->crown_base_m = (float)bb_db_column_number(row, 7);
    tree->crown_radius_m = (float)bb_db_column_number(row, 8);
    tree->fine_fuel_kg = (float)bb_db_column_number(row, 9);
    tree->shape_seed = (uint32_t)sqlite3_column_int64(row, 10);
    const char *origin = bb_db_column_text(row, ORIGIN), *estimated = bb_db_column_text(row, ESTIMATED);
    for (uint8_t n = 1; origin && n < G_N_ELEMENTS(origins); n++)
        if (strcmp(origin, origins[n]) == 0) tree->origin = n;
    for (size_t n = 0; estimated && n < G_N_ELEMENTS(sizes); n++)
        tree->estimated |= (strstr(estimated, sizes[n]) != NULL) << n;
    tree->is_dead = sqlite3_column_int(row, DEAD);
    for (int side = 0; side < BB_CROWN_SIDES; side++) {
        const int reach = sqlite3_column_int(row, REACH + side), lift = sqlite3_column_int(row, LIFT + side);
        tree->reach_permille[side] = (int16_t)CLAMP(reach, -999, 1000);
        tree->lift_permille[side] = (int16_t)CLAMP(lift, 0, 990);
    }
}

bool bb_db_column_tree(const bb_db *db, sqlite3_stmt *row, bb_tree *tree) {
    read_fields(db, row, tree);
    return read_stem(row, 1, tree);
}

// Every stem is looked at, since a user may have moved a tree out of the plot that its row names.
bb_status bb_db_read_trees(bb_db *db, bb_extent extent, GArray *trees, bb_error *err) {
    g_autoptr(sqlite3_stmt) row = NULL;
    bb_status status = bb_db_prepare_in_state(
        db,
        db->state == BB_FIRST_STATE
            ? "SELECT " BB_SQL_TREE_COLUMNS " FROM trees WHERE state_id = :state ORDER BY id"
            : "SELECT " BB_SQL_TREE_COLUMNS
              " FROM trees WHERE state_id = :state AND state_id > 1 ORDER BY lifelong_id",
        &row, err);
    while (bb_db_next_row(db, row, &status, err)) {
        bb_tree tree = {0};
        if (!read_stem(row, 1, &tree) || !bb_extent_holds(extent, tree.east_m, tree.north_m)) continue;
        read_fields(db, row, &tree);
        g_array_append_val(trees, tree);
    }
    return status;
}

bb_status bb_db_count_fates(bb_db *db, int64_t *count, bb_error *err) {
    return bb_db_read_integer(db, "SELECT count(*) FROM tree_fates", count, err);
}

bb_status bb_db_count_trees(bb_db *db, int64_t *count, bb_error *err) {
    return bb_db_read_integer(db, "SELECT count(*) FROM trees WHERE state_id = :state", count, err);
}
