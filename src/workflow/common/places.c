#include "src/workflow/common/places.h"

#include <inttypes.h>

#include "backburn/internal/fail.h"
#include "gis/crs.h"
#include "gis/geometry.h"
#include "gis/table.h"
#include "src/workflow/common/report.h"

char *bb_place_name(const char *noun, const bb_ignition *source) {
    if (source->file) return g_strdup_printf("the %s in %s", noun, source->file);
    return g_strdup_printf("the %s at %.10g,%.10g", noun, source->lon_deg, source->lat_deg);
}

bb_status bb_place_number(const bb_ignition *source, const bb_feature *feature, const char *field,
                          const char *meaning, double *number, bb_error *err) {
    const char *text = feature ? bb_feature_field(feature, field) : NULL;
    if (!text || (!bb_cell_may_be_thousands(text, feature->decimal_mark) && bb_table_number(text, number)))
        return BB_OK;
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: feature %" PRId64
                   " has the %s '%s'; give %s as a number, with no thousands separator",
                   source->file, feature->id, field, text, meaning);
}

// False if the point is off the map.
static bool locate(bb_db *db, double lon_deg, double lat_deg, double *east_m, double *north_m) {
    size_t cell;
    return fabs(lon_deg) <= 360 && fabs(lat_deg) <= 90 &&
           bb_crs_from_lonlat(bb_db_crs_wkt(db), lon_deg, lat_deg, east_m, north_m, NULL) == BB_OK &&
           bb_grid_cell_at(bb_db_grid(db), *east_m, *north_m, &cell);
}

// The likeliest slip behind a point that is off the map.
static char *point_cure(bb_db *db, const char *flag, double first, double second) {
    double x, y;
    size_t cell;
    if (locate(db, second, first, &x, &y))
        return g_strdup_printf("longitude and latitude look swapped: try --%s=%.10g,%.10g", flag, second,
                               first);
    if (locate(db, -first, second, &x, &y))
        return g_strdup_printf("longitudes west of Greenwich are negative: try --%s=%.10g,%.10g", flag,
                               -first, second);
    if (locate(db, first, -second, &x, &y))
        return g_strdup_printf("latitudes south of the equator are negative: try --%s=%.10g,%.10g", flag,
                               first, -second);
    if (bb_grid_cell_at(bb_db_grid(db), first, second, &cell) &&
        bb_crs_to_lonlat(bb_db_crs_wkt(db), first, second, &x, &y, NULL) == BB_OK) {
        return g_strdup_printf("these look like map coordinates, not degrees: try --%s=%.6f,%.6f", flag, x,
                               y);
    }
    return g_strdup("give a point on it as LON,LAT in degrees");
}

static bb_status fail_off_map(const bb_place_reader *reader, const bb_ignition *source, bb_error *err) {
    bb_db *db = reader->db;
    const bb_extent map = bb_grid_extent(bb_db_grid(db));
    double lon_deg, lat_deg;
    const bb_status status = bb_crs_to_lonlat(bb_db_crs_wkt(db), (map.west_m + map.east_m) / 2,
                                              (map.south_m + map.north_m) / 2, &lon_deg, &lat_deg, err);
    if (status != BB_OK) return status;
    g_autofree char *name = bb_place_name(reader->noun, source);
    g_autofree char *cure =
        source->file ? g_strdup("move it, or check the file's CRS and that longitude comes before latitude")
                     : point_cure(db, reader->flag, source->lon_deg, source->lat_deg);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s is off the map of %s, which covers %.1f x %.1f km around %.5f,%.5f; %s", name,
                   bb_db_path(db), (map.east_m - map.west_m) / 1000, (map.north_m - map.south_m) / 1000,
                   lon_deg, lat_deg, cure);
}

static bb_status take_feature(const bb_place_reader *reader, const bb_ignition *source,
                              const bb_feature *feature, OGRGeometryH on_map, bb_error *err) {
    double start_min = 0;
    const bb_status status =
        bb_place_number(source, feature, "start_min", "the minutes from the run's start", &start_min, err);
    const bb_timed_place place = {source, on_map, source->after_s + 60 * start_min};
    return status == BB_OK ? reader->take(reader->user, place, feature, err) : status;
}

static bb_status read_file(const bb_place_reader *reader, const bb_ignition *source, bb_error *err) {
    const char *file = source->file;
    g_auto(bb_features) features = {0};
    bb_status status = bb_features_read(file, reader->source_crs, bb_db_crs_wkt(reader->db), &features, err);
    g_auto(OGRGeometryH) map = bb_geometry_of_extent(bb_grid_extent(bb_db_grid(reader->db)));
    bool cut = false, found = false;
    for (size_t i = 0; status == BB_OK && i < features.count; i++) {
        OGRGeometryH whole = features.items[i].geometry;
        const bool inside = OGR_G_Contains(map, whole);
        g_auto(OGRGeometryH) part = inside ? OGR_G_Clone(whole) : OGR_G_Intersection(whole, map);
        cut |= !inside;
        if (!part || OGR_G_IsEmpty(part)) continue;
        found = true;
        status = take_feature(reader, source, &features.items[i], part, err);
    }
    if (cut)
        bb_report_warn(reader->report, "Part of the %s in %s is off the map, and was left out.", reader->noun,
                       file);
    if (features.without_geometry > 0)
        bb_report_warn(reader->report, "%zu of the features in %s have no geometry, and were left out.",
                       features.without_geometry, file);
    return status == BB_OK && !found ? fail_off_map(reader, source, err) : status;
}

static bb_status read_point(const bb_place_reader *reader, const bb_ignition *source, bb_error *err) {
    double east_m, north_m;
    if (!locate(reader->db, source->lon_deg, source->lat_deg, &east_m, &north_m))
        return fail_off_map(reader, source, err);
    g_auto(OGRGeometryH) point = OGR_G_CreateGeometry(wkbPoint);
    OGR_G_AddPoint_2D(point, east_m, north_m);
    return reader->take(reader->user, (bb_timed_place){source, point, source->after_s}, NULL, err);
}

bb_status bb_places_read(const bb_place_reader *reader, const bb_ignition *sources, int count,
                         bb_error *err) {
    bb_status status = BB_OK;
    for (int i = 0; status == BB_OK && i < count; i++)
        status = (sources[i].file ? read_file : read_point)(reader, &sources[i], err);
    return status;
}
