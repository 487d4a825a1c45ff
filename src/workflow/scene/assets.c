#include "src/workflow/scene/assets.h"

#include <inttypes.h>

#include "backburn/import.h"
#include "db/rasters.h"
#include "gis/cells_near.h"
#include "gis/geometry.h"
#include "gis/vertices.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/common/report.h"

enum { MOST_CELLS_IN_REACH = 100000000, MOST_NAMED = 5 };  // the cells are summed over the assets

double bb_asset_default(int field) {
    return field ? BB_DEFAULT_ASSET_LOSS_PCT : BB_DEFAULT_ASSET_VALUE;
}

const char *bb_asset_number_cure(int field, double number) {
    if (field) return number >= 0 && number <= 100 ? NULL : "a percentage from 0 to 100";
    return number >= 0 && number <= 1e15 ? NULL : "a number from 0 to 1e15";
}

static double number_of(const bb_asset_row *row, int field) {
    return isnan(row->numbers[field]) ? bb_asset_default(field) : row->numbers[field];
}

void bb_assets_measure(const GArray *rows, json_t *summary) {
    int counts[BB_POLYGONS + 1] = {0};
    double value = 0;
    for (guint i = 0; i < rows->len; i++) {
        const bb_asset_row *row = &g_array_index(rows, bb_asset_row, i);
        if (!row->geometry) continue;
        counts[OGR_G_GetDimension(row->geometry)]++;
        value += number_of(row, 0);
    }
    json_object_update_new(summary,
                           json_pack("{si si si si so}", "features", counts[0] + counts[1] + counts[2],
                                     "points", counts[BB_POINTS], "lines", counts[BB_LINES], "polygons",
                                     counts[BB_POLYGONS], "value", bb_json_number(value, 6)));
}

static bb_status check_row(const bb_db *db, const bb_asset_row *row, bb_error *err) {
    for (int field = 0; field < BB_ASSET_NUMBERS; field++) {
        const char *cure = bb_asset_number_cure(field, number_of(row, field));
        if (!cure) continue;
        return bb_fail(err, BB_BAD_INPUT,
                       "%s, layer 'assets': the %s of feature %" PRId64 " cannot be used; give %s",
                       bb_db_path(db), bb_asset_fields[field], row->id, cure);
    }
    return BB_OK;
}

static bb_status take_rows(const bb_db *db, GArray *rows, bb_assets *assets, json_t *report, bb_error *err) {
    assets->items = g_new(bb_asset, rows->len);
    size_t with_blanks = 0;
    for (guint i = 0; i < rows->len; i++) {
        bb_asset_row *row = &g_array_index(rows, bb_asset_row, i);
        if (!row->geometry || OGR_G_IsEmpty(row->geometry)) continue;
        const bb_status status = check_row(db, row, err);
        if (status != BB_OK) return status;
        bb_asset *asset = &assets->items[assets->count++];
        *asset = (bb_asset){bb_geometry_flatten(row->geometry),
                            row->id,
                            g_utf8_make_valid(row->name ? row->name : "", -1),
                            number_of(row, 0),
                            {0}};
        const bb_extent box = bb_geometry_extent(row->geometry);
        if (!asset->geometry || !isfinite(box.west_m + box.south_m + box.east_m + box.north_m)) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s, layer 'assets': the geometry of feature %" PRId64
                           " cannot be used; draw it again",
                           bb_db_path(db), row->id);
        }
        bool has_blank = isnan(row->numbers[0]);
        for (int n = 0; n < BB_FLAME_CLASSES; n++) {
            asset->loss_frac[n] = (float)(number_of(row, 1 + n) / 100);
            has_blank |= isnan(row->numbers[1 + n]);
        }
        with_blanks += has_blank;
    }
    if (assets->count < rows->len)
        bb_report_warn(report, "Assets with no geometry, which were left out: %zu.",
                       rows->len - assets->count);
    if (with_blanks) {
        bb_report_warn(report, "Assets with a blank value or loss, which was taken as %g or as %g%%: %zu.",
                       BB_DEFAULT_ASSET_VALUE, BB_DEFAULT_ASSET_LOSS_PCT, with_blanks);
    }
    return BB_OK;
}

// The cells of each asset in turn.
typedef struct {
    GArray *cells;  // of int32_t
    guint *ends;
} reaches;

static bb_status find_reaches(bb_grid grid, const bb_assets *assets, double distance_m, reaches found,
                              bb_error *err) {
    uint8_t *seen = g_try_malloc0(bb_grid_cells(grid));
    bb_status status = seen ? BB_OK : bb_out_of_memory(err, "the assets");
    for (size_t i = 0; i < assets->count && status == BB_OK; i++) {
        status = bb_cells_near(assets->items[i].geometry, distance_m, grid, seen, found.cells, err);
        found.ends[i] = found.cells->len;
        if (found.cells->len <= MOST_CELLS_IN_REACH) continue;
        status = bb_fail(err, BB_BAD_INPUT,
                         "the cells within %g m of each of the %zu assets add up to over %d; give a shorter "
                         "--asset-distance, or merge assets",
                         distance_m, assets->count, MOST_CELLS_IN_REACH);
    }
    g_free(seen);
    return status;
}

static bb_status file_by_cell(bb_grid grid, reaches found, bb_assets *assets, bb_error *err) {
    const int32_t *cells = (const int32_t *)found.cells->data;
    int32_t *list_of_cell = calloc(bb_grid_cells(grid), sizeof *list_of_cell);
    assets->map.list_of_cell = list_of_cell;
    if (!list_of_cell) return bb_out_of_memory(err, "the assets");
    size_t length = 1 + found.cells->len;
    for (guint i = 0; i < found.cells->len; i++)
        length += list_of_cell[cells[i]]-- == 0;  // minus the count, at first
    int32_t *lists = calloc(length, sizeof *lists), next = 1;
    assets->map.lists = lists;
    if (!lists) return bb_out_of_memory(err, "the assets");
    for (guint i = 0, asset = 0; i < found.cells->len; i++) {
        while (i >= found.ends[asset]) asset++;
        int32_t *start = &list_of_cell[cells[i]];
        if (*start < 0) {
            const int32_t count = -*start;
            *start = next;
            next += 1 + count;
        }
        const int32_t place = ++lists[*start];
        lists[*start + place] = (int32_t)asset;
    }
    return BB_OK;
}

static bb_status warn_of_unreachable(bb_db *db, reaches found, const bb_assets *assets, double distance_m,
                                     json_t *report, bb_error *err) {
    bb_landscape land = {0};
    const bb_status status = bb_db_read_layers(db, bb_grid_extent(bb_db_grid(db)), BB_DB_FUEL, &land, err);
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0; i < assets->count && status == BB_OK; i++) {
        bool burns = false;
        for (guint at = i ? found.ends[i - 1] : 0; at < found.ends[i] && !burns; at++) {
            const bb_fuel_model *model =
                bb_landscape_fuel_model(&land, land.fuel[g_array_index(found.cells, int32_t, at)]);
            burns = model && bb_fuel_model_burns(model);
        }
        if (burns || count++ >= MOST_NAMED) continue;
        const bb_asset *asset = &assets->items[i];
        g_string_append_printf(names, "%sfeature %" PRId64, names->len ? ", " : "", asset->id);
        if (*asset->name) g_string_append_printf(names, " '%s'", asset->name);
    }
    bb_landscape_free(&land);
    if (count) {
        bb_report_warn(
            report,
            "%zu of the %zu assets have no ground that burns within %g m, so no flame reaches them, though "
            "an ember may (%s%s). A longer --asset-distance takes in more.",
            count, assets->count, distance_m, names->str, count > MOST_NAMED ? ", ..." : "");
    }
    return status;
}

static double *losses_of(const GArray *rows, const bb_assets *assets) {
    double *loss = g_new(double, assets->count *BB_FLAME_CLASSES);
    const bb_asset_row *row = (const bb_asset_row *)rows->data;
    for (size_t i = 0; i < assets->count; i++) {
        while (row->id != assets->items[i].id) row++;
        for (int n = 0; n < BB_FLAME_CLASSES; n++)
            loss[i * BB_FLAME_CLASSES + n] = number_of(row, 0) * number_of(row, 1 + n) / 100;
    }
    return loss;
}

bb_status bb_assets_read(bb_db *db, double distance_m, bb_assets *assets, json_t *report, bb_error *err) {
    *assets = (bb_assets){0};
    if (!(distance_m >= 0 && distance_m <= BB_MAX_ASSET_DISTANCE_M)) {
        return bb_fail(err, BB_BAD_INPUT, "--asset-distance is %g; give a value from 0 to %g m", distance_m,
                       BB_MAX_ASSET_DISTANCE_M);
    }
    g_autoptr(GArray) rows = bb_asset_rows_new();
    bb_status status = bb_db_read_assets(db, rows, err);
    g_autofree char *origin = g_strdup_printf("%s, layer 'assets'", bb_db_path(db));
    if (status == BB_OK) status = bb_check_vertices(origin, rows, offsetof(bb_asset_row, geometry), err);
    if (status == BB_OK) status = take_rows(db, rows, assets, report, err);
    if (status != BB_OK || assets->count == 0) return status;
    assets->map = (bb_asset_map){.count = assets->count, .loss = losses_of(rows, assets)};

    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autofree guint *ends = g_new(guint, assets->count);
    const reaches found = {cells, ends};
    status = find_reaches(bb_db_grid(db), assets, distance_m, found, err);
    if (status == BB_OK) status = file_by_cell(bb_db_grid(db), found, assets, err);
    return status == BB_OK ? warn_of_unreachable(db, found, assets, distance_m, report, err) : status;
}

void bb_assets_free(bb_assets *assets) {
    for (size_t i = 0; i < assets->count; i++) {
        OGR_G_DestroyGeometry(assets->items[i].geometry);
        g_free(assets->items[i].name);
    }
    g_free(assets->items);
    free((void *)assets->map.list_of_cell);
    free((void *)assets->map.lists);
    g_free((void *)assets->map.loss);
    *assets = (bb_assets){0};
}
