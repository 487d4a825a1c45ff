// Making a new project.
#include "db/connection.h"
#include "db/forest_tables.h"
#include "db/raster_tables.h"
#include "db/schema.h"

static const char plots_style[] = {
#include "db/styles/plots.qml.text"
};
static const char stands_style[] = {
#include "db/styles/stands.qml.text"
};
static const char trees_style[] = {
#include "db/styles/trees.qml.text"
};
static const char treatments_style[] = {
#include "db/styles/treatments.qml.text"
};
static const char roads_style[] = {
#include "db/styles/roads.qml.text"
};
static const char water_style[] = {
#include "db/styles/water.qml.text"
};
static const char assets_style[] = {
#include "db/styles/assets.qml.text"
};
static const char buildings_style[] = {
#include "db/styles/buildings.qml.text"
};
static const char perimeters_style[] = {
#include "db/styles/perimeters.qml.text"
};

static bb_status write_styles(bb_db *db, bb_error *err) {
    static const struct {
        const char *layer, *qml;
    } styles[] = {
        {"plots", plots_style},           {"stands", stands_style},       {"trees", trees_style},
        {"treatments", treatments_style}, {"roads", roads_style},         {"water", water_style},
        {"assets", assets_style},         {"buildings", buildings_style}, {"perimeters", perimeters_style}};
    g_autoptr(sqlite3_stmt) insert = NULL;
    // QGIS finds a style only if its schema is '', not NULL.
    bb_status status =
        bb_db_prepare(db,
                      "INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name, "
                      "f_geometry_column, styleName, styleQML, useAsDefault) "
                      "VALUES ('', '', ?1, 'geom', ?1, ?2, 1)",
                      &insert, err);
    for (size_t i = 0; i < G_N_ELEMENTS(styles) && status == BB_OK; i++) {
        sqlite3_bind_text(insert, 1, styles[i].layer, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 2, styles[i].qml, -1, SQLITE_STATIC);
        status = bb_db_run_statement(db, insert, err);
    }
    return status == BB_OK ? bb_db_execute(db,
                                           "UPDATE layer_styles SET styleQML = replace(replace(styleQML, "
                                           "'@CONIFERS@', (SELECT ifnull(group_concat(id), 0) FROM species "
                                           "WHERE group_id IN (1, 2))), "
                                           "'@BROADLEAVES@', (SELECT ifnull(group_concat(id), 0) FROM "
                                           "species WHERE group_id IN (3, 4)))",
                                           err)
                           : status;
}

static bb_status write_header(bb_db *db, const bb_db_contents *contents, bb_error *err) {
    g_autoptr(sqlite3_stmt) insert = NULL;
    const bb_status status = bb_db_prepare(
        db,
        "INSERT INTO project (crs_wkt, grid_columns, grid_rows, cell_m, west_m, north_m, plot_columns, "
        "plot_rows, plot_side_m, tree_seed, tree_generator_version, stand_count) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        &insert, err);
    if (status != BB_OK) return status;
    const bb_grid grid = contents->land->grid;
    const bb_plot_grid plots = contents->plots;
    sqlite3_bind_text(insert, 1, contents->land->crs_wkt, -1, SQLITE_STATIC);
    sqlite3_bind_int(insert, 2, grid.nx);
    sqlite3_bind_int(insert, 3, grid.ny);
    sqlite3_bind_double(insert, 4, grid.cell_m);
    sqlite3_bind_double(insert, 5, grid.west_m);
    sqlite3_bind_double(insert, 6, grid.north_m);
    sqlite3_bind_int(insert, 7, plots.nx);
    sqlite3_bind_int(insert, 8, plots.ny);
    sqlite3_bind_double(insert, 9, plots.side_m);
    sqlite3_bind_int64(insert, 10, (int64_t)plots.seed);
    sqlite3_bind_int(insert, 11, plots.generator_version);
    sqlite3_bind_int64(insert, 12, (int64_t)contents->stand_count);
    return bb_db_run_statement(db, insert, err);
}

bb_status bb_db_create(const char *path, const bb_db_contents *contents, bb_db **db, bb_error *err) {
    g_autoptr(bb_db) made = g_new0(bb_db, 1);
    made->path = g_strdup(path);
    made->is_new = true;
    made->replaces = contents->replaces;
    g_autofree char *folder = g_path_get_dirname(path);
    bb_status status = bb_db_make_scratch(made, folder, err);
    if (status == BB_OK) status = bb_db_write_rasters(made, contents->land, contents->progress, err);
    if (status == BB_OK) status = bb_db_connect(made, BB_DB_WRITE, err);
    if (status == BB_OK) status = bb_db_migrate(made, bb_db_current_schema(), err);
    if (status == BB_OK) status = write_header(made, contents, err);
    if (status == BB_OK) status = bb_db_read_header(made, err);
    if (status == BB_OK) status = bb_db_write_forest(made, contents, err);
    if (status == BB_OK) status = write_styles(made, err);
    // The rasters have connections of their own, which a large transaction would lock out.
    if (status == BB_OK) status = bb_db_execute(made, "COMMIT; BEGIN IMMEDIATE", err);
    *db = status == BB_OK ? g_steal_pointer(&made) : NULL;
    return status;
}
