#include "src/sim/nested_run.h"

#include "gpu/front/growing.h"
#include "gpu/physics/random.h"
#include "src/sim/coupled_burner.h"
#include "src/sim/sampling.h"

#define EXCHANGE_S 4.0
#define LIT_RADIUS_M 5.0     // of an ignition's point in the window
#define LONGEST_LEAD_S 3600  // between a cell's centre and its far side

// A cell of the window at the focus's edge, and the point of the front's that it lights.
typedef struct {
    int32_t cell;
    bb_vector beyond;
} gate;

typedef struct {
    const bb_nested_run_def *def;
    bb_grid land, window;
    bb_coupled_run_def coupled;
    bb_coupled_burner burner;
    uint8_t *borrowed;
    bb_arrival *arrivals;    // room for one row of the window
    BB_GROWING(gate) gates;  // those that have not yet burned, in order of cell
    BB_GROWING(bb_ground_edit) pending;
    BB_GROWING(bb_lit_point) lit;  // the front's share of the ignitions
    uint64_t embers_received;
    bool started, out_of_memory;
} nest;

// From metres in the window to the front's cells, and back.
static bb_vector on_land(const nest *own, double x_m, double y_m) {
    return bb_vector_of((own->window.west_m + x_m - own->land.west_m) / own->land.cell_m,
                        (own->land.north_m - own->window.north_m + y_m) / own->land.cell_m);
}

static bb_vector in_window_m(const nest *own, bb_vector point) {
    return bb_vector_of(own->land.west_m + point.x * own->land.cell_m - own->window.west_m,
                        own->window.north_m - own->land.north_m + point.y * own->land.cell_m);
}

static bb_vector centre_on_land(const nest *own, int i, int j) {
    return on_land(own, (i + 0.5) * own->window.cell_m, (j + 0.5) * own->window.cell_m);
}

static bool is_in_focus(const nest *own, bb_vector point) {
    return bb_is_on_map(&own->def->front.map->land.tiling, point.x, point.y) &&
           own->def->focus[(size_t)point.y * own->land.nx + (size_t)point.x];
}

static void add_edit(nest *own, bb_edit_kind kind, int i, int j, float time_s, float amount) {
    const bb_ground_edit edit = {kind, j * own->window.nx + i, time_s, amount};
    own->out_of_memory |= !BB_APPEND(own->pending, edit);
}

typedef struct {
    int first_i, last_i, first_j, last_j;
} cell_range;

// The window's cells whose centres are within a square around a point of the front's.
static cell_range cells_around(const nest *own, bb_vector point, double half_m) {
    const bb_vector at_m = in_window_m(own, point);
    const double cell_m = own->window.cell_m;
    return (cell_range){(int)fmax(ceil((at_m.x - half_m) / cell_m - 0.5), 0),
                        (int)fmin(ceil((at_m.x + half_m) / cell_m - 0.5), own->window.nx) - 1,
                        (int)fmax(ceil((at_m.y - half_m) / cell_m - 0.5), 0),
                        (int)fmin(ceil((at_m.y + half_m) / cell_m - 0.5), own->window.ny) - 1};
}

static bool is_in_sight(const nest *own, bb_vector from, bb_vector to) {
    const bb_barriers *barriers = &own->def->front.fire.barriers;
    return !barriers->list_of_cell || bb_first_edge(barriers, from, bb_toward(from, to)).share == INFINITY;
}

// The front is taken as straight across its cell. It does not pass a barrier there.
static void follow_front(void *user, const bb_burned_cell *burned) {
    nest *own = user;
    if (!(burned->fire.spread_m_s > 0)) return;  // it had burned before the run began
    const bb_vector centre = bb_centre_of(burned->place);
    const cell_range range = cells_around(own, centre, 0.5 * own->land.cell_m);
    for (int j = range.first_j; j <= range.last_j; j++) {
        for (int i = range.first_i; i <= range.last_i; i++) {
            const bb_vector point = centre_on_land(own, i, j);
            const float lead_s =
                bb_dot(burned->slowness_s_m, bb_toward(centre, point)) * (float)own->land.cell_m;
            if (lead_s < LONGEST_LEAD_S && own->borrowed[j * own->window.nx + i] &&
                is_in_sight(own, centre, point))
                add_edit(own, BB_EDIT_LIGHT, i, j, bb_max(burned->time_s + lead_s, 0.0f),
                         burned->fire.canopy_loss_frac);
        }
    }
}

static void take_ember(void *user, int cell, float time_s) {
    nest *own = user;
    if (!own->def->focus[cell]) return;
    const uint64_t address = bb_address(~own->def->front.fire.address, own->embers_received++);
    const int column = cell % own->land.nx, row = cell / own->land.nx;
    const bb_vector at_m = in_window_m(
        own, bb_vector_of((float)column + bb_uniform(address, 0), (float)row + bb_uniform(address, 1)));
    add_edit(own, BB_EDIT_EMBER, bb_clamp_int((int)(at_m.x / own->window.cell_m), 0, own->window.nx - 1),
             bb_clamp_int((int)(at_m.y / own->window.cell_m), 0, own->window.ny - 1), time_s,
             bb_uniform(address, 2));
}

// Points in the window light it too: the front may take long to reach a cell's centre from one.
static void share_ignitions(nest *own) {
    const bb_front_run_def *front = &own->def->front;
    for (const bb_lit_point *point = front->lit; point < front->lit + front->lit_count; point++) {
        const bool in_focus = point->kind != BB_LIT_BUILDING && is_in_focus(own, point->at);
        if (!in_focus) own->out_of_memory |= !BB_APPEND(own->lit, *point);
        if (point->kind >= BB_LIT_INSIDE && !in_focus) continue;
        const double half_m =
            point->kind == BB_LIT_INSIDE ? 0.5 * own->land.cell_m : fmax(LIT_RADIUS_M, own->land.cell_m / 8);
        const cell_range range = cells_around(own, point->at, half_m);
        for (int j = range.first_j; j <= range.last_j; j++) {
            for (int i = range.first_i; i <= range.last_i; i++) {
                const bb_vector cell = centre_on_land(own, i, j);
                if (point->kind == BB_LIT_INSIDE ||
                    (bb_length(bb_toward(point->at, cell)) * own->land.cell_m <= half_m &&
                     is_in_sight(own, point->at, cell)))
                    add_edit(own, BB_EDIT_LIGHT, i, j, point->time_s, 0);
            }
        }
    }
}

static void find_gates(nest *own) {
    static const int sides[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int j = 0, cell = 0; j < own->window.ny; j++) {
        for (int i = 0; i < own->window.nx; i++, cell++) {
            own->borrowed[cell] = !is_in_focus(own, centre_on_land(own, i, j));
            for (int side = 0; side < 4 && !own->borrowed[cell]; side++) {
                const gate way = {cell, centre_on_land(own, i + sides[side][0], j + sides[side][1])};
                if (!is_in_focus(own, way.beyond) && is_in_sight(own, centre_on_land(own, i, j), way.beyond))
                    own->out_of_memory |= !BB_APPEND(own->gates, way);
            }
        }
    }
}

static void open_gates(nest *own, bb_wildfire *fire) {
    size_t kept = 0;
    int row = -1;
    for (size_t n = 0; n < own->gates.count; n++) {
        const gate way = own->gates.items[n];
        if (way.cell / own->window.nx != row) {
            row = way.cell / own->window.nx;
            bb_device_download(own->burner.device, own->arrivals,
                               own->burner.model.fire.front.arrival + (size_t)row * own->window.nx,
                               own->window.nx * sizeof *own->arrivals);
        }
        const float time_s = own->arrivals[way.cell % own->window.nx].time_s;
        if (time_s == INFINITY)
            own->gates.items[kept++] = way;
        else
            bb_wildfire_light(fire, &(bb_lit_point){BB_LIT_LINE, way.beyond, time_s}, 1);
    }
    own->gates.count = kept;
}

static void pass_embers(nest *own, bb_wildfire *fire, double since_s) {
    size_t count;
    bb_ember *embers = bb_coupled_embers(&own->burner.model, since_s, &count);
    own->out_of_memory |= !embers;
    for (size_t n = 0; embers && n < count; n++) {
        const bb_ember *ember = &embers[n];
        if (ember->stage == BB_EMBER_ABROAD) {
            bb_wildfire_receive_ember(fire, on_land(own, ember->from_m.x, ember->from_m.y),
                                      on_land(own, ember->at_m.x, ember->at_m.y), ember->landed_s,
                                      ember->luck);
        }
    }
    free(embers);
}

// Moves the edits up to that time to the end of the list, and returns how many they are.
static size_t gather_due(nest *own, double time_s) {
    size_t waiting = 0;
    for (size_t n = 0; n < own->pending.count; n++) {
        const bb_ground_edit edit = own->pending.items[n];
        if (edit.time_s <= time_s) continue;
        own->pending.items[n] = own->pending.items[waiting];
        own->pending.items[waiting++] = edit;
    }
    return own->pending.count - waiting;
}

static bb_status keep_step(void *user, bb_wildfire *fire, double time_s, bb_error *err) {
    nest *own = user;
    const size_t due = gather_due(own, time_s);
    if (!own->started && due == 0) return BB_OK;
    bb_status status = own->started ? BB_OK : bb_burner_start(&own->coupled, &own->burner, err);
    own->started = true;
    const double since_s = EXCHANGE_S * (ceil(time_s / EXCHANGE_S) - 1);
    if (status == BB_OK) status = bb_burner_advance_to(&own->burner, since_s, err);
    if (status != BB_OK) return status;
    own->pending.count -= due;
    bb_burner_edit(&own->burner, own->pending.items + own->pending.count, due);
    const long steps_before = own->burner.steps_taken;
    status = bb_burner_advance_to(&own->burner, time_s, err);
    if (status != BB_OK || own->burner.steps_taken == steps_before) return status;
    open_gates(own, fire);
    pass_embers(own, fire, since_s);
    return own->out_of_memory ? bb_out_of_memory(err, "the focus") : BB_OK;
}

static void copy_focus(const nest *own, const bb_burn *fine, bb_burn *burn) {
    for (size_t cell = 0, at; cell < bb_grid_cells(own->land); cell++) {
        if (!own->def->focus[cell] || !bb_cell_under(own->window, own->land, cell, &at)) continue;
        burn->arrival_s[cell] = fine->arrival_s[at];
        burn->flame_length_m[cell] = fine->flame_length_m[at];
        burn->intensity_kw_m[cell] = fine->intensity_kw_m[at];
        burn->spread_m_s[cell] = fine->spread_m_s[at];
        burn->canopy_loss_frac[cell] = fine->canopy_loss_frac[at];
        burn->fire_type[cell] = fine->fire_type[at];
        const bb_land *land = &own->def->front.map->land;
        const bb_place place = bb_place_at(&land->tiling, (int)cell % own->land.nx, (int)cell / own->land.nx);
        burn->reached_edge |= fine->fire_type[at] && bb_is_at_edge(land, place);
    }
}

// The burn takes what it keeps from `fine`.
static void merge(const nest *own, bb_burn *fine, bb_burn *burn, bb_nested_run_facts *facts) {
    copy_focus(own, fine, burn);
    double last_s = 0;
    for (size_t cell = 0; cell < bb_grid_cells(own->window); cell++) {
        if (own->borrowed[cell] || fine->arrival_s[cell] == INFINITY) {
            fine->arrival_s[cell] = NAN;
            continue;
        }
        facts->entered_s = fmin(facts->entered_s, fine->arrival_s[cell]);
        last_s = fmax(last_s, fine->arrival_s[cell]);
        facts->focus_burned_ha += own->window.cell_m * own->window.cell_m / 1e4;
    }
    for (size_t n = 0, cell; n < own->coupled.tree_count; n++) {
        if (bb_grid_cell_at(own->window, own->coupled.trees[n].east_m, own->coupled.trees[n].north_m,
                            &cell) &&
            own->borrowed[cell])
            fine->tree_fates[n] = (bb_tree_fate){.reached_s = INFINITY};
    }
    const double duration_s = own->def->front.duration_s;
    burn->simulated_s =
        own->burner.burning ? duration_s : fmax(burn->simulated_s, fmin(60 * ceil(last_s / 60), duration_s));
    memcpy(burn->extras, fine->extras, sizeof burn->extras);
    memset(fine->extras, 0, sizeof fine->extras);
    burn->extras[BB_MAP_FOCUS_ARRIVAL] = (bb_extra_map){own->window, fine->arrival_s};
    burn->tree_fates = fine->tree_fates;
    burn->embers = fine->embers;
    burn->ember_count = fine->ember_count;
    fine->embers = NULL;
    fine->arrival_s = NULL;
    fine->tree_fates = NULL;
}

// `fuel` and `first_patch` are room for the front's own, less the focus.
static bb_status burn_both(nest *own, uint16_t *fuel, int32_t *first_patch, bb_burn *burn,
                           bb_nested_run_facts *facts, bb_error *err) {
    bb_fuel_map map = *own->def->front.map;
    bb_front_run_def front = own->def->front;
    bb_patches *patches = &front.fire.treated.patches;
    for (size_t cell = 0; cell < bb_grid_cells(own->land); cell++) {
        fuel[cell] = own->def->focus[cell] ? BB_FUEL_BARE : map.land.fuel[cell];
        if (!own->def->focus[cell] && bb_first_patch(patches, (int)cell))
            first_patch[cell] = patches->first_of_cell[cell];
    }
    map.land.fuel = fuel;
    if (patches->first_of_cell) patches->first_of_cell = first_patch;
    front.map = &map;
    front.lit = own->lit.items;
    front.lit_count = own->lit.count;
    front.partner = &(bb_front_partner){EXCHANGE_S, keep_step, follow_front, take_ember, own};
    bb_status status = bb_front_run(&front, burn, &facts->front, err);
    if (status == BB_OK && own->out_of_memory) status = bb_out_of_memory(err, "the focus");
    if (status != BB_OK || !own->started) return status;
    bb_burn fine = {0};
    status = bb_burner_result(&own->burner, &fine, &facts->coupled, err);
    if (status == BB_OK) merge(own, &fine, burn, facts);
    bb_burn_free(&fine);
    return status;
}

bb_status bb_nested_run(const bb_nested_run_def *def, bb_burn *burn, bb_nested_run_facts *facts,
                        bb_error *err) {
    *burn = (bb_burn){0};
    *facts = (bb_nested_run_facts){.entered_s = INFINITY};
    bb_status status = bb_coupled_run_check(&def->coupled, err);
    if (status != BB_OK) return status;
    nest own = {
        .def = def, .land = def->front.map->grid, .window = def->coupled.window, .coupled = def->coupled};
    own.coupled.borrowed = own.borrowed = calloc(bb_grid_cells(own.window), 1);
    own.arrivals = calloc(own.window.nx, sizeof *own.arrivals);
    uint16_t *fuel = calloc(bb_grid_cells(own.land), sizeof *fuel);
    int32_t *first_patch = calloc(bb_grid_cells(own.land), sizeof *first_patch);
    own.out_of_memory = !own.borrowed || !own.arrivals || !fuel || !first_patch;
    if (!own.out_of_memory) {
        find_gates(&own);
        share_ignitions(&own);
    }
    status = own.out_of_memory ? bb_out_of_memory(err, "the focus")
                               : burn_both(&own, fuel, first_patch, burn, facts, err);
    bb_burner_stop(&own.burner);
    free(fuel);
    free(first_patch);
    free(own.borrowed);
    free(own.arrivals);
    free(own.gates.items);
    free(own.pending.items);
    free(own.lit.items);
    return status;
}
