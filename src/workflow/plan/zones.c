#include "src/workflow/plan/zones.h"

#include <math.h>

#include "gis/geometry.h"
#include "gpu/physics/fuel_model.h"

#define SLIVER_M2 1e-3  // rounding leaves less than this between edges that should coincide

static void clear_zone(void *element) {
    OGR_G_DestroyGeometry(((bb_plan_zone *)element)->area);
}

GArray *bb_plan_zones_new(void) {
    GArray *zones = g_array_new(FALSE, FALSE, sizeof(bb_plan_zone));
    g_array_set_clear_func(zones, clear_zone);
    return zones;
}

bool bb_same_prescription(bb_prescription a, bb_prescription b) {
    return a.clear == b.clear && a.retardant == b.retardant && a.fuel_model == b.fuel_model &&
           a.to_cover_frac == b.to_cover_frac && a.to_stems_ha == b.to_stems_ha && a.prune_m == b.prune_m &&
           a.age_years == b.age_years;
}

static int lighter_fuel(int a, int b, bb_custom_fuels custom) {
    if (!a || !b) return a + b;
    const double heavier_by = bb_fuel_load_ton_acre(bb_fuel_model_among(custom, a)) -
                              bb_fuel_load_ton_acre(bb_fuel_model_among(custom, b));
    return heavier_by < 0 || (heavier_by == 0 && a < b) ? a : b;
}

static bb_prescription combined(bb_prescription a, bb_prescription b, bb_custom_fuels custom) {
    return (bb_prescription){.retardant = a.retardant || b.retardant,
                             .fuel_model = lighter_fuel(a.fuel_model, b.fuel_model, custom),
                             .to_cover_frac = fminf(a.to_cover_frac, b.to_cover_frac),
                             .to_stems_ha = fminf(a.to_stems_ha, b.to_stems_ha),
                             .prune_m = fmaxf(a.prune_m, b.prune_m)};
}

OGRGeometryH bb_area_outside(OGRGeometryH area, OGRGeometryH other) {
    if (!OGR_G_Intersects(area, other)) return OGR_G_Clone(area);
    g_auto(OGRGeometryH) rest = OGR_G_Difference(area, other);
    return rest ? bb_geometry_parts(rest, BB_POLYGONS) : NULL;
}

// Into the zone of that prescription, or a new one.
static bool join(GArray *zones, OGRGeometryH area, bb_prescription prescription) {
    if (!area) return false;
    if (OGR_G_Area(area) < SLIVER_M2) return true;
    const bb_plan_zone added = {bb_geometry_parts(area, BB_POLYGONS), prescription};
    for (guint i = 0; i < zones->len; i++) {
        bb_plan_zone *zone = &g_array_index(zones, bb_plan_zone, i);
        if (!bb_same_prescription(zone->prescription, prescription)) continue;
        g_auto(OGRGeometryH) both = added.area;
        bb_geometry_add_parts(both, zone->area, BB_POLYGONS);
        OGR_G_DestroyGeometry(zone->area);
        zone->area = bb_geometry_dissolve(both);
        return zone->area;
    }
    g_array_append_val(zones, added);
    return true;
}

bool bb_plan_zones_add(GArray *zones, bb_plan_zone added, bb_custom_fuels custom, bool *fuels_clash) {
    g_autoptr(GArray) overlapped = bb_plan_zones_new();
    for (guint i = zones->len; i-- > 0;) {
        bb_plan_zone *zone = &g_array_index(zones, bb_plan_zone, i);
        if (bb_same_prescription(zone->prescription, added.prescription) ||
            !OGR_G_Intersects(zone->area, added.area)) {
            continue;
        }
        g_array_append_val(overlapped, *zone);
        zone->area = NULL;
        g_array_remove_index(zones, i);
    }
    g_auto(OGRGeometryH) rest = OGR_G_Clone(added.area);
    for (guint i = 0; i < overlapped->len && rest; i++) {
        const bb_plan_zone old = g_array_index(overlapped, bb_plan_zone, i);
        g_auto(OGRGeometryH) alone = bb_area_outside(old.area, added.area);
        g_auto(OGRGeometryH) shared = OGR_G_Intersection(old.area, added.area);
        if (!join(zones, alone, old.prescription) ||
            !join(zones, shared, combined(old.prescription, added.prescription, custom))) {
            return false;
        }
        const int fuel = old.prescription.fuel_model, new_fuel = added.prescription.fuel_model;
        *fuels_clash |= fuel && new_fuel && fuel != new_fuel && OGR_G_Area(shared) >= SLIVER_M2;
        g_auto(OGRGeometryH) before = rest;
        rest = bb_area_outside(before, old.area);
    }
    return join(zones, rest, added.prescription);
}
