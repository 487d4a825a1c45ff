// A plan that a locked project would not take, as a file that `plan` reads.
#include <errno.h>
#include <glib/gstdio.h>

#include "gis/geopackage.h"
#include "src/workflow/optimize/search.h"

static bool add_breaks(bb_geopackage *package, const void *source) {
    enum { TEXTS = 2, NUMBERS = 5 };
    bb_field fields[TEXTS + NUMBERS + BB_CREW_NUMBERS + 1] = {
        {"action", OFTString},     {"fuel_model", OFTString}, {"width_m", OFTReal},
        {"to_cover_pct", OFTReal}, {"to_stems_ha", OFTReal},  {"prune_height_m", OFTReal},
        {"cost_per_ha", OFTReal}};
    for (int n = 0; n < BB_CREW_NUMBERS; n++)
        fields[TEXTS + NUMBERS + n] = (bb_field){bb_crew_fields[n], OFTReal};
    OGRLayerH layer = bb_geopackage_layer(package, "breaks", wkbUnknown, fields);
    const GArray *treatments = source;
    for (guint i = 0; layer && i < treatments->len; i++) {
        const bb_treatment *one = &g_array_index(treatments, bb_treatment, i);
        g_auto(OGRFeatureH) feature = OGR_F_Create(OGR_L_GetLayerDefn(layer));
        OGR_F_SetGeometry(feature, one->geometry);
        bb_set_text(feature, "action", one->action);
        bb_set_text(feature, "fuel_model", one->fuel_model);
        const double numbers[NUMBERS] = {one->width_m, one->to_cover_pct, one->to_stems_ha,
                                         one->prune_height_m, one->cost_per_ha};
        for (int n = 0; n < NUMBERS + BB_CREW_NUMBERS; n++) {
            const double number = n < NUMBERS ? numbers[n] : one->crew[n - NUMBERS];
            if (!isnan(number)) bb_set_number(feature, fields[TEXTS + n].name, number);
        }
        if (OGR_L_CreateFeature(layer, feature) != OGRERR_NONE) return false;
    }
    return layer != NULL;
}

bb_status bb_search_rescue_plan(const bb_comparison *check, bb_error *err) {
    const char *project = check->def->project;
    g_autofree char *folder = g_strconcat(project, ".proposal-XXXXXX", NULL);
    bb_error cause = {""};
    if (!g_mkdtemp_full(folder, 0777)) bb_set_message(&cause, "%s", g_strerror(errno));
    if (*cause.message || bb_write_geopackage(folder, "breaks", check->untreated.land.crs_wkt, add_breaks,
                                              check->proposal->treatments, &cause) != BB_OK) {
        g_rmdir(folder);
        return bb_fail(
            err, BB_LOCKED,
            "another program locked %s meanwhile, and the plan could not be kept beside it (%.500s); "
            "close that program, and try again",
            project, cause.message);
    }
    return bb_fail(err, BB_LOCKED,
                   "another program locked %s meanwhile, so the plan is not stored in it. Its breaks are in "
                   "%s/breaks.gpkg%s; give that file to 'backburn plan' once the project is free",
                   project, folder, check->def->out ? ", and its results in --out" : "");
}
