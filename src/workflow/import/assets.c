// Reads --assets: what stands to be lost, and how much of it at each length of flame.
#include <inttypes.h>

#include "gis/geometry.h"
#include "gis/table.h"
#include "gis/vector.h"
#include "src/workflow/import/additions.h"
#include "src/workflow/scene/assets.h"

typedef struct {
    const char *source;
    double unstated[BB_ASSET_NUMBERS];  // what a blank field becomes
    size_t without_value, without_loss;
    double highest_loss_pct;  // of those stated
} reading;

static bb_status read_flags(const bb_import_def *def, reading *from, bb_error *err) {
    for (int field = 0; field < BB_ASSET_NUMBERS; field++) {
        const double asked =
            field ? (def->asset_loss_pct ? def->asset_loss_pct[field - 1] : NAN) : def->asset_value;
        from->unstated[field] = isnan(asked) ? bb_asset_default(field) : asked;
        const char *cure = bb_asset_number_cure(field, from->unstated[field]);
        if (cure)
            return bb_fail(err, BB_BAD_USAGE, "--asset-%s holds %g; give %s", field ? "loss" : "value", asked,
                           cure);
    }
    return BB_OK;
}

static bb_status read_number(const reading *from, const bb_feature *feature, int field, double *number,
                             bb_error *err) {
    const char *text = bb_feature_field(feature, bb_asset_fields[field]);
    *number = NAN;
    if (!text) return BB_OK;
    g_autofree char *bare =
        g_strchomp(g_strndup(text, strlen(text) - (field && g_str_has_suffix(text, "%"))));
    if (!field && bb_cell_may_be_thousands(bare, feature->decimal_mark)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: feature %" PRId64
                       " has the value '%.40s', whose mark may stand for thousands or decimals; "
                       "write it with no thousands separator, or with more or fewer decimals",
                       from->source, feature->id, text);
    }
    const char *cure = bb_asset_number_cure(field, bb_table_number(bare, number) ? *number : NAN);
    if (!cure) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s: feature %" PRId64 " has the %s '%.40s'; give %s, in digits alone",
                   from->source, feature->id, bb_asset_fields[field], text, cure);
}

static bb_status add_feature(reading *from, bb_feature *feature, GArray *rows, bb_error *err) {
    bb_asset_row row = {0};
    bool lacks_loss = false;
    for (int field = 0; field < BB_ASSET_NUMBERS; field++) {
        double *number = &row.numbers[field];
        const bb_status status = read_number(from, feature, field, number, err);
        if (status != BB_OK) return status;
        if (field) from->highest_loss_pct = fmax(from->highest_loss_pct, *number);
        if (!isnan(*number)) continue;
        *number = from->unstated[field];
        from->without_value += field == 0;
        lacks_loss |= field > 0;
    }
    from->without_loss += lacks_loss;
    const char *name = bb_feature_field(feature, "name");
    row.name = name ? g_utf8_make_valid(name, -1) : NULL;
    row.geometry = g_steal_pointer(&feature->geometry);
    g_array_append_val(rows, row);
    return BB_OK;
}

static bool is_on_map(OGRGeometryH geometry, bb_extent map) {
    const bb_extent box = bb_geometry_extent(geometry), shared = bb_extent_intersection(box, map);
    if (shared.west_m == box.west_m && shared.east_m == box.east_m && shared.south_m == box.south_m &&
        shared.north_m == box.north_m)
        return true;
    g_auto(OGRGeometryH) ground = bb_geometry_of_extent(map);
    return OGR_G_Intersects(geometry, ground);
}

static void report_reading(const bb_import_job *job, const reading *from, const bb_features *features,
                           json_t *part) {
    const double *unstated = from->unstated;
    bb_assets_measure(job->assets, part);
    if (!features->has_own_crs)
        bb_report_assume(part, "%s states no coordinate system, and was placed in %s.", from->source,
                         job->def->source_crs);
    if (from->without_value) {
        bb_report_assume(part, "Assets with no `value`, taken as worth %.15g each (--asset-value): %zu.",
                         unstated[0], from->without_value);
    } else if (!isnan(job->def->asset_value)) {
        bb_report_warn(part, "--asset-value was not used: every asset of %s has a value.", from->source);
    }
    if (from->without_loss) {
        bb_report_assume(part,
                         "Assets that lack any of `loss_pct_1` to `loss_pct_6`, taken as losing "
                         "%g,%g,%g,%g,%g,%g%% by flame "
                         "length (--asset-loss): %zu.",
                         unstated[1], unstated[2], unstated[3], unstated[4], unstated[5], unstated[6],
                         from->without_loss);
    } else if (job->def->asset_loss_pct) {
        bb_report_warn(part, "--asset-loss was not used: every asset of %s has its own losses.",
                       from->source);
    }
    if (from->highest_loss_pct > 0 && from->highest_loss_pct <= 1) {
        bb_report_warn(
            part,
            "%s: no loss is above 1. They were read as percent; if they are shares, multiply them by 100.",
            from->source);
    }
    const size_t all = bb_vector_feature_count(from->source);
    if (all > job->assets->len)
        bb_report_warn(part, "%s: features left out, as off the map or without a geometry: %zu.",
                       from->source, all - job->assets->len);
    if (features->repaired)
        bb_report_warn(part, "%s: invalid polygons repaired: %zu.", from->source, features->repaired);
}

static bb_status read_assets(bb_import_job *job, json_t *part, bb_error *err) {
    reading from = {.source = job->def->assets};
    const bb_extent map = bb_grid_extent(job->land.grid);
    g_auto(bb_features) features = {0};
    bb_status status = read_flags(job->def, &from, err);
    if (status == BB_OK)
        status =
            bb_features_read_near(from.source, job->def->source_crs, job->land.crs_wkt, &map, &features, err);
    job->assets = bb_asset_rows_new();
    for (size_t i = 0; i < features.count && status == BB_OK; i++) {
        status = bb_report_progress(job->def->progress, "reading the assets",
                                    (double)i / (double)features.count, err);
        if (status == BB_OK && is_on_map(features.items[i].geometry, map))
            status = add_feature(&from, &features.items[i], job->assets, err);
    }
    if (status != BB_OK) return status;
    if (job->assets->len == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no feature on the map, which is east %.0f to %.0f, north %.0f to %.0f in the "
                       "project's CRS; check the file's CRS and layer, or leave out --assets",
                       from.source, map.west_m, map.east_m, map.south_m, map.north_m);
    }
    report_reading(job, &from, &features, part);
    return BB_OK;
}

static bb_status store_assets(bb_import_job *job, bb_db *db, G_GNUC_UNUSED json_t *part, bb_error *err) {
    return bb_db_replace_assets(db, job->assets, err);
}

const bb_addition bb_assets_addition = {"assets", offsetof(bb_import_def, assets), true, read_assets,
                                        store_assets};
