// A geometry in the project, a table of places, and a stopped comparison.
#include <string.h>

#include "db/geometry_blob.h"
#include "gis/geometry.h"
#include "gis/table_layer.h"
#include "gpu/physics/random.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"
#include "tests/fuzz/fuzz.h"

// As its readers take it: cleaned, and refused if that fails.
static void check_geometry(OGRGeometryH drawn) {
    g_auto(OGRGeometryH) geometry = drawn ? bb_geometry_clean(drawn, &(bool){false}) : NULL;
    if (!geometry || OGR_G_IsEmpty(geometry)) return;
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    FUZZ_REQUIRE(isfinite(box.MinX) && isfinite(box.MaxX) && isfinite(box.MinY) && isfinite(box.MaxY));
}

static bool reads_places(const char *bytes, size_t size) {
    g_auto(GDALDatasetH) table = NULL;
    if (!fuzz_accepts(bb_table_layer_open(fuzz_file("places.csv", bytes, size), &table, &fuzz_error)))
        return false;
    for (;;) {
        g_auto(OGRFeatureH) place = OGR_L_GetNextFeature(GDALDatasetGetLayer(table, 0));
        if (!place) return true;
        check_geometry(OGR_F_GetGeometryRef(place));
    }
}

static bool reads_geometry(const char *bytes, size_t size) {
    g_autoptr(sqlite3) sql = NULL;
    g_autoptr(sqlite3_stmt) row = NULL;
    sqlite3_open(":memory:", &sql);
    sqlite3_prepare_v2(sql, "SELECT ?", -1, &row, NULL);
    sqlite3_bind_blob64(row, 1, bytes, size, SQLITE_STATIC);
    FUZZ_REQUIRE(sqlite3_step(row) == SQLITE_ROW);
    g_auto(OGRGeometryH) geometry = bb_db_column_geometry(row, 0);
    check_geometry(geometry);
    return geometry != NULL;
}

// No fuzzer would find the checksum, so the bytes are given with the right one too.
static bool resumes(const char *bytes, size_t size, bool add_checksum) {
    enum { FINGERPRINT = 7, FIRES = 5, WORDS = 3 };
    g_autoptr(GString) file = g_string_new_len(bytes, (gssize)size);
    uint64_t check = 0;
    for (size_t at = 0; at < size; at += sizeof check) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, MIN(size - at, sizeof word));
        check = bb_address(check, word);
    }
    if (add_checksum) g_string_append_len(file, (const char *)&check, sizeof check);
    fuzz_file("out.backburn-resume", file->str, file->len);
    json_auto_t *report = bb_report_new();
    g_autofree int64_t *first = g_new0(int64_t, WORDS), *second = g_new0(int64_t, WORDS);
    const bb_compare_def def = {.out = fuzz_path("out"), .resume = true};
    bb_comparison comparison = {
        &def, .untreated.report = report, .fires = FIRES, .forest_count = BB_FORESTS,
        .tallies = {{.block = first, .block_size = WORDS}, {.block = second, .block_size = WORDS}}};
    if (!fuzz_accepts(bb_compare_resume(&comparison, FINGERPRINT, &fuzz_error))) return false;
    FUZZ_REQUIRE(fuzz_within(comparison.done, 0, FIRES * BB_FORESTS));
    return true;
}

bool fuzz_saved(const char *bytes, size_t size) {
    return reads_geometry(bytes, size) + reads_places(bytes, size) + resumes(bytes, size, false) +
           resumes(bytes, size, true);
}
