#include "src/plan/flows.h"

#include "gpu/physics/breach.h"
#include "gpu/physics/spotting.h"

#define UNITS 256.0f     // of the sums, in one cell's worth
#define LEAST_HOLD 0.1f  // a break that is crossed still delays the fire

// Of a building or the dearest asset, so that a far cheaper one is not rounded away.
#define ASSET_WORTH 65536.0f

// Fitted to 48 lines on Lolo. It only steers the search, which simulation then checks.
#define HOLD_IN_EMBERS 0.75f

enum { REACH_MARGIN_NODES = 2, BOX_BITS = 15 };

static bb_vector centre_of(const bb_flow_def *def, int cell) {
    return bb_centre_of_cell(&def->nodes.map, cell);
}

static size_t nearest_burned(const bb_flow_def *def, const bb_scar *scar, bb_vector at) {
    size_t nearest = 0;
    float least = INFINITY;
    for (size_t n = 0; n < scar->cells.count; n++) {
        const bb_vector offset = bb_toward(at, centre_of(def, scar->cells.items[n].cell));
        if (bb_dot(offset, offset) < least) least = bb_dot(offset, offset), nearest = n;
    }
    return nearest;
}

// Each asset's worth goes to the first cell that reached it.
static void value_assets(const bb_flow_def *def, const bb_scar *scar, bb_flow_scratch *scratch) {
    const bb_asset_map *assets = &def->assets;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t n = 0; n < scar->cells.count; n++) {
            const bb_burned *burned = &scar->cells.items[n];
            const int32_t *list = assets->lists + assets->list_of_cell[burned->cell];
            for (int k = 1; k <= list[0]; k++) {
                int32_t *is_valued = &scratch->is_valued.items[list[k]];
                const double loss =
                    assets->loss[list[k] * BB_FLAME_CLASSES + bb_flame_class(burned->flame_m)];
                if (pass == 0 && !*is_valued)
                    scratch->worth.items[n] +=
                        ASSET_WORTH * (def->dearest_loss > 0 ? loss / def->dearest_loss : 1);
                *is_valued = pass == 0;
            }
        }
    }
}

static bool value_cells(const bb_flow_def *def, const bb_scar *scar, bb_flow_scratch *scratch) {
    const bool by_area = !def->assets.list_of_cell && !def->building_at;
    for (scratch->worth.count = 0; scratch->worth.count < scar->cells.count;)
        if (!BB_APPEND(scratch->worth, by_area)) return false;
    while (scratch->is_valued.count < def->assets.count)
        if (!BB_APPEND(scratch->is_valued, 0)) return false;
    if (def->assets.list_of_cell) value_assets(def, scar, scratch);
    for (size_t n = 0; def->building_at && scar->cells.count > 0 && n < scar->lost.count; n++)
        scratch->worth.items[nearest_burned(def, scar, def->building_at[scar->lost.items[n]])] += ASSET_WORTH;
    return true;
}

// The place in the scar of a cell that burned before `own`; -1 if it did not.
static int earlier(const bb_flow_def *def, const int32_t *place_of_cell, int own, int i, int j) {
    const bb_place place = bb_place_at(&def->nodes.map, i, j);
    const int found = place.on_map ? place_of_cell[place.cell] - 1 : -1;
    return found < own ? found : -1;
}

// For a cell that the ray does not explain: its earliest neighbour, or where a jump to it came from.
static int other_source(const bb_flow_def *def, const bb_scar *scar, const int32_t *place_of_cell, int own) {
    const bb_vector at = centre_of(def, scar->cells.items[own].cell);
    int source = -1;
    for (int n = 0; n < 9; n++) {
        const int other = earlier(def, place_of_cell, own, (int)at.x + n % 3 - 1, (int)at.y + n / 3 - 1);
        if (other >= 0 && (source < 0 || other < source)) source = other;
    }
    for (size_t n = 0; source < 0 && n < scar->jumps.count; n++) {
        const bb_jump *jump = &scar->jumps.items[n];
        if (bb_length(bb_toward(at, jump->to)) < 2)
            source = earlier(def, place_of_cell, own, (int)jump->from.x, (int)jump->from.y);
    }
    return source;
}

// Shares a cell's worth between the two neighbours that its ray came between.
// Gives the length of the step, or 0 if the fire did not come that way.
static float pass_upstream(const bb_flow_def *def, const bb_scar *scar, const int32_t *place_of_cell, int own,
                           float *worth) {
    const bb_vector ray = scar->cells.items[own].ray, at = centre_of(def, scar->cells.items[own].cell);
    const float longer = bb_max(fabsf(ray.x), fabsf(ray.y));
    const int i = (int)at.x, j = (int)at.y, di = ray.x > 0 ? -1 : 1, dj = ray.y > 0 ? -1 : 1;
    const int straight = fabsf(ray.x) > fabsf(ray.y) ? earlier(def, place_of_cell, own, i + di, j)
                                                     : earlier(def, place_of_cell, own, i, j + dj),
              diagonal = earlier(def, place_of_cell, own, i + di, j + dj);
    if (longer == 0 || (straight < 0 && diagonal < 0)) {
        const int source = other_source(def, scar, place_of_cell, own);
        if (source >= 0) worth[source] += worth[own];
        return 0;
    }
    const float share = straight < 0 ? 1 : diagonal < 0 ? 0 : bb_min(fabsf(ray.x), fabsf(ray.y)) / longer;
    if (straight >= 0) worth[straight] += (1 - share) * worth[own];
    if (diagonal >= 0) worth[diagonal] += share * worth[own];
    return bb_length(ray) / longer;
}

static float hold_chance(const bb_flow_def *def, float flame_m) {
    if (def->cleared_m == 0) return 1;
    const float intensity_kw_m = bb_pow(flame_m / bb_surface_flame_length_m(1), 1 / 0.46f);
    const float unspotted = def->embers && intensity_kw_m > BB_LEAST_LOFTING_KW_M ? HOLD_IN_EMBERS : 1;
    return bb_max(unspotted * (1 - bb_breach_chance(intensity_kw_m, def->cleared_m, true)), LEAST_HOLD);
}

static void add_flow(const bb_flows *flows, const bb_burned *burned, float amount, int sign) {
    const bb_nodes *nodes = &flows->def.nodes;
    const bb_vector way = bb_scaled(bb_direction(burned->ray), burned->ray.y < 0 ? -1 : 1);
    const int sector =
        bb_min_int((int)(atan2f(fabsf(way.y), way.x) * (BB_SECTORS / (float)BB_PI)), BB_SECTORS - 1);
    const int node = bb_node_of(nodes, burned->cell % nodes->map.nx, burned->cell / nodes->map.nx);
    int64_t *sum = flows->sums + 2 * ((size_t)node * BB_SECTORS + sector);
    __atomic_fetch_add(&sum[0], sign * llroundf(UNITS * amount * way.x), __ATOMIC_RELAXED);
    __atomic_fetch_add(&sum[1], sign * llroundf(UNITS * amount * way.y), __ATOMIC_RELAXED);
}

bool bb_flows_add(const bb_flows *flows, const bb_scar *scar, int sign, int32_t *place_of_cell,
                  bb_flow_scratch *scratch) {
    const bb_flow_def *def = &flows->def;
    const bb_burned *cells = scar->cells.items;
    if (!value_cells(def, scar, scratch)) return false;
    for (size_t n = 0; n < scar->cells.count; n++) place_of_cell[cells[n].cell] = (int32_t)n + 1;
    for (int n = (int)scar->cells.count - 1; n >= 0; n--) {
        const float worth = scratch->worth.items[n];
        const float step = worth > 0 ? pass_upstream(def, scar, place_of_cell, n, scratch->worth.items) : 0;
        if (step > 0) add_flow(flows, &cells[n], worth * step * hold_chance(def, cells[n].flame_m), sign);
    }
    for (size_t n = 0; n < scar->cells.count; n++) place_of_cell[cells[n].cell] = 0;
    return true;
}

void bb_flows_note_reach(const bb_flows *flows, int fire, const bb_scar *scar) {
    const bb_nodes *nodes = &flows->def.nodes;
    bb_cell_box box = {nodes->nx, nodes->ny, 0, 0};
    for (size_t n = 0; n < scar->cells.count; n++) {
        const int cell = scar->cells.items[n].cell, i = cell % nodes->map.nx / nodes->step,
                  j = cell / nodes->map.nx / nodes->step;
        box = (bb_cell_box){bb_min_int(box.west, i), bb_min_int(box.north, j), bb_max_int(box.east, i + 1),
                            bb_max_int(box.south, j + 1)};
    }
    flows->reaches[fire] =
        (((int64_t)box.west << BOX_BITS | box.north) << BOX_BITS | box.east) << BOX_BITS | box.south;
}

bool bb_flows_reach(const bb_flows *flows, int fire, bb_cell_box box) {
    int sides[4];
    for (int n = 0; n < 4; n++) {
        const int node = (int)(flows->reaches[fire] >> (3 - n) * BOX_BITS & ((1 << BOX_BITS) - 1));
        sides[n] = (node + (n < 2 ? -REACH_MARGIN_NODES : REACH_MARGIN_NODES)) * flows->def.nodes.step;
    }
    return sides[0] < box.east && sides[1] < box.south && sides[2] > box.west && sides[3] > box.north;
}

bb_vector bb_flow_across(const bb_flows *flows, int node, int heading) {
    const int64_t *sums = flows->sums + 2 * (size_t)node * BB_SECTORS;
    int64_t x = 0, y = 0;
    for (int sector = 0; sector < BB_SECTORS; sector++) {
        x += sector < heading ? -sums[2 * sector] : sums[2 * sector];
        y += sector < heading ? -sums[2 * sector + 1] : sums[2 * sector + 1];
    }
    const int step = flows->def.nodes.step;
    return bb_scaled(bb_vector_of((float)x, (float)y), 1 / (UNITS * (float)(step * step)));
}
