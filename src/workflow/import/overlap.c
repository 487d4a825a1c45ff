// Finds the ground that an import's inputs share, and says so when they do not match.
#include <math.h>
#include <string.h>

#include "gis/crs.h"
#include "gis/vector.h"
#include "src/workflow/import/job.h"

static char *describe_span(const char *name, bb_bounds lonlat) {
    return g_strdup_printf("%s spans longitude %.4f to %.4f and latitude %.4f to %.4f", name, lonlat.west,
                           lonlat.east, lonlat.south, lonlat.north);
}

// Narrows the shared ground to the rectangle of one more input.
static bb_status share(bb_import_job *job, const char *name, bb_bounds lonlat, const char *others,
                       bb_error *err) {
    const bb_bounds shared =
        bb_bounds_intersect(job->shared_lonlat, bb_bounds_wrap_toward(lonlat, job->shared_lonlat));
    if (!bb_bounds_are_empty(shared)) {
        job->shared_lonlat = shared;
        return BB_OK;
    }
    g_autofree char *span = describe_span(name, lonlat),
                    *other_span = describe_span(others, job->shared_lonlat);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s does not overlap %s (it covers 0%% of it): %s, but %s. Give files of the same place, "
                   "or correct the coordinate system of the one that is misplaced",
                   name, others, span, other_span);
}

static bb_status warn_of_partial_overlap(bb_import_job *job, const bb_raster *layer, bb_error *err) {
    const bb_raster *dem = &job->layers[BB_LAYER_ELEVATION];
    const bb_bounds dem_lonlat = job->footprints[BB_LAYER_ELEVATION].lonlat;
    const bb_bounds lonlat = job->footprints[layer->kind].lonlat;
    double of_dem_frac = 0, of_layer_frac = 0;
    bb_status status = bb_raster_coverage(layer, dem, dem_lonlat, &of_dem_frac, err);
    if (status == BB_OK) status = bb_raster_coverage(dem, layer, lonlat, &of_layer_frac, err);
    // Files cut for one site differ by a margin, and by their corners if their projections differ.
    const bool match = fmax(of_dem_frac, of_layer_frac) >= 0.95 && fmin(of_dem_frac, of_layer_frac) >= 0.75;
    if (status != BB_OK || match) return status;
    g_autofree char *span = describe_span(layer->name, lonlat),
                    *dem_span = describe_span(dem->name, dem_lonlat);
    bb_report_warn(job->report,
                   "The %s covers %.0f%% of the DEM, and the DEM %.0f%% of it; the project holds only their "
                   "overlap. %s; %s.",
                   bb_layer_name(layer->kind), 100 * of_dem_frac, 100 * of_layer_frac, span, dem_span);
    return BB_OK;
}

static bb_status share_area(bb_import_job *job, bb_error *err) {
    g_auto(OGRGeometryH) area = NULL;
    const bb_status status = bb_area_read(job->def->area, job->def->source_crs, BB_CRS_LONLAT, &area, err);
    if (status != BB_OK) return status;
    OGREnvelope envelope;
    OGR_G_GetEnvelope(area, &envelope);
    // A long side that is straight on the map bows in degrees, so leave room: the grid is cut to it later.
    const double room_deg = 0.02 * fmax(envelope.MaxX - envelope.MinX, envelope.MaxY - envelope.MinY);
    const bb_bounds lonlat = {envelope.MinX - room_deg, envelope.MinY - room_deg, envelope.MaxX + room_deg,
                              envelope.MaxY + room_deg};
    return share(job, job->def->area, lonlat, "the rasters' common ground", err);
}

bb_status bb_import_overlap(bb_import_job *job, bb_error *err) {
    const bb_raster *dem = &job->layers[BB_LAYER_ELEVATION];
    bb_status status = bb_raster_footprint(dem, &job->footprints[BB_LAYER_ELEVATION], err);
    job->shared_lonlat = job->footprints[BB_LAYER_ELEVATION].lonlat;
    const char *others = dem->name;
    for (int kind = BB_LAYER_ELEVATION + 1; kind < BB_LAYER_KINDS && status == BB_OK; kind++) {
        if (!bb_import_has(job, kind)) continue;
        const bb_raster *layer = &job->layers[kind];
        status = bb_raster_footprint(layer, &job->footprints[kind], err);
        if (status != BB_OK || strcmp(layer->name, dem->name) == 0) continue;
        status = share(job, layer->name, job->footprints[kind].lonlat, others, err);
        if (status == BB_OK && !job->def->area) status = warn_of_partial_overlap(job, layer, err);
        others = "the other rasters' common ground";
    }
    return status == BB_OK && job->def->area ? share_area(job, err) : status;
}
