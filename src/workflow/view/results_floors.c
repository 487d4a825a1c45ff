// The floors that burned in a finished run.
#include "gis/burn_buildings.h"
#include "gis/session.h"
#include "src/workflow/view/results_folder.h"

static int by_id_and_part(const void *first, const void *second) {
    const bb_mapped_building *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (a->part > b->part) - (a->part < b->part);
}

static float time_s(OGRFeatureH row, const char *field) {
    const int index = OGR_F_GetFieldIndex(row, field);
    return index >= 0 && OGR_F_IsFieldSetAndNotNull(row, index)
               ? (float)(60 * OGR_F_GetFieldAsDouble(row, index))
               : INFINITY;
}

bb_status bb_results_floors(const bb_world *world, const char *folder, bb_burn *burn, bb_error *err) {
    const bb_buildings *all = &world->buildings;
    g_autofree char *path = g_build_filename(folder, BB_BUILDINGS_NAME ".gpkg", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return BB_OK;
    g_auto(GDALDatasetH) file = NULL;
    const bb_status status = bb_gis_open(path, GDAL_OF_VECTOR, NULL, &file, err);
    OGRLayerH floors = status == BB_OK ? GDALDatasetGetLayerByName(file, BB_FLOORS_NAME) : NULL;
    if (!floors) return status;
    burn->floor_fates = calloc(all->town.floor_count + 1, sizeof *burn->floor_fates);
    if (!burn->floor_fates) return bb_out_of_memory(err, "the buildings");
    for (int n = 0; n < all->town.floor_count; n++)
        burn->floor_fates[n] = (bb_floor_fate){INFINITY, INFINITY};
    for (;;) {
        g_auto(OGRFeatureH) row = OGR_L_GetNextFeature(floors);
        if (!row) return BB_OK;
        const bb_mapped_building wanted = {
            .id = OGR_F_GetFieldAsInteger64(row, OGR_F_GetFieldIndex(row, "building_id")),
            .part = OGR_F_GetFieldAsInteger(row, OGR_F_GetFieldIndex(row, "part"))};
        const int floor = OGR_F_GetFieldAsInteger(row, OGR_F_GetFieldIndex(row, "floor"));
        const bb_mapped_building *building =
            all->count ? bsearch(&wanted, all->items, all->count, sizeof *all->items, by_id_and_part) : NULL;
        if (!building || floor < 1 || floor > building->floors) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s has buildings or floors that %s no longer has; run the fire again", path,
                           world->def.project);
        }
        burn->floor_fates[all->town.buildings.items[building - all->items].first_floor + floor - 1] =
            (bb_floor_fate){time_s(row, "lit_min"), time_s(row, "out_min")};
    }
}
