#include "src/town/cell_fire.h"

#include "gpu/physics/random.h"

// For each second (Moreno et al. 2014, Table 2).
#define UPHILL_CHANCE 0.80f
#define DOWNHILL_CHANCE 0.15f
#define DOWNWIND_CHANCE 0.80f
#define UPWIND_CHANCE 0.10f
#define BRAND_CHANCE 0.10f

// Section 3.7.
#define CROSSING_OF_FLAMES 0.2f
#define CROSSING_OF_CROSSING 0.5f
#define CROSSING_BRANDS 0.25f

// Ours.
#define LEAST_CROSSING_KW_M2 10.0f
#define FULL_WIND_M_S 10.0f  // acts as the steepest slope does
#define LEVEL_RAD 0.01f      // the paper's chance jumps from 40% to 15% at the least descent
#define EMBER_CATCH_CHANCE 0.5f
#define FIRST_SLOWNESS_S_M 20.0f
#define SLOWNESS_MEMORY 0.8f

enum { FETCHED_AHEAD = 8 };
enum { FAR_CELLS = 256 };  // beyond any brand, so that a cast rounds down

static const int step_i[BB_NEIGHBOURS] = {1, 0, -1, 0, 1, -1, -1, 1},
                 step_j[BB_NEIGHBOURS] = {0, 1, 0, -1, 1, 1, -1, -1};

bool bb_cell_fire_init(bb_cell_fire *fire, const bb_fuel_map *map, const bb_town *town) {
    *fire = (bb_cell_fire){0};
    for (int n = 0; n < BB_TURNS; n++)
        fire->turns[n] = bb_vector_of(cos(2 * BB_PI * n / BB_TURNS), sin(2 * BB_PI * n / BB_TURNS));
    return bb_cell_field_init(&fire->field, map, town);
}

void bb_cell_fire_free(bb_cell_fire *fire) {
    bb_cell_field_free(&fire->field);
    free(fire->active.items);
    free(fire->lit.items);
    free(fire->kindlings.items);
    free(fire->due.items);
    *fire = (bb_cell_fire){0};
}

void bb_cell_fire_begin(bb_cell_fire *fire, const bb_wildfire_def *def, bb_crews *crews, bb_town_fire *town) {
    fire->def = *def;
    fire->crews = crews;
    fire->town = town;
    fire->period = -1;
    fire->steps = 0;
    fire->active.count = fire->lit.count = fire->kindlings.count = fire->due.count = 0;
    fire->pieces_made = fire->drops_fallen = 0;
    fire->outcome = (bb_wildfire_outcome){0};
    fire->active_cell_steps = 0;
    bb_cell_field_begin(&fire->field, &fire->def);
}

// The paper gives the wind's two chances, and no rule for them: ours is that of its slope.
float bb_spread_chance(float distance, float rise_m, float tailwind_m_s) {
    const float angle_rad = atanf(rise_m / (distance * BB_TOWN_CELL_M)),
                wind = bb_clamp(tailwind_m_s / FULL_WIND_M_S, -1, 1);
    const float by_slope = angle_rad > -LEVEL_RAD
                               ? UPHILL_CHANCE * bb_min(0.5f + angle_rad / ((float)BB_PI / 4), 1)
                               : DOWNHILL_CHANCE;
    const float by_wind = wind >= 0 ? 1 + wind : 1 + wind * (1 - UPWIND_CHANCE / DOWNWIND_CHANCE);
    return bb_min(by_slope * by_wind, 1) / distance;
}

static void feel_wind(bb_cell_fire *fire, bb_active_cell *own) {
    const bb_vector wind_m_s = bb_wind_10m_m_s(
        &fire->wind, bb_scaled(bb_small_centre_m(own->i, own->j), 1 / fire->field.map->land.cell_m));
    const bb_material *material = &bb_materials[own->cell->hearth.material];
    own->downwind = bb_direction(wind_m_s);
    own->brand_reach =
        (material->brand_reach_m + material->brand_flight_s * bb_length(wind_m_s)) / BB_TOWN_CELL_M;
    for (int n = 0; n < BB_NEIGHBOURS; n++) {
        const bb_vector step = {(float)step_i[n], (float)step_j[n]};
        own->chance[n] =
            bb_spread_chance(bb_length(step), own->beside[n]->elevation_m - own->cell->elevation_m,
                             bb_dot(wind_m_s, bb_direction(step)));
    }
}

// Algorithm 4.
static float crossing_kw_m2(bb_small_cell *const *beside) {
    float flames_kw_m2 = 0, most_crossing_kw_m2 = 0;
    for (int n = 0; n < BB_NEIGHBOURS; n++) {
        if (beside[n]->kind == BB_SMALL_FUEL)
            flames_kw_m2 += beside[n]->hearth.power_kw_m2;
        else
            most_crossing_kw_m2 = bb_max(beside[n]->hearth.power_kw_m2, most_crossing_kw_m2);
    }
    return bb_max(CROSSING_OF_FLAMES * flames_kw_m2, CROSSING_OF_CROSSING * most_crossing_kw_m2);
}

// Ground that a crew has held does not burn again.
static bool is_held(bb_cell_fire *fire, bb_small_cell *cell, const bb_active_cell *lit, bool by_brand) {
    const bb_vector at_m = bb_small_centre_m(lit->i, lit->j);
    if (by_brand && bb_crews_patrol(fire->crews, at_m, (float)fire->steps)) return true;
    if (!cell->is_guarded ||
        !bb_crews_hold(fire->crews, at_m, at_m, (float)fire->steps,
                       bb_surface_flame_length_m(bb_behaviour_of_cell(lit).intensity_kw_m)))
        return false;
    cell->hearth.state = BB_BURNT;
    return true;
}

// Algorithm 2's IgniteFire. `from` is NULL for fire from elsewhere.
static void light(bb_cell_fire *fire, const bb_active_cell *from, int i, int j, bool by_brand) {
    bb_small_cell *cell = bb_small_cell_of(&fire->field, i, j);
    const bool is_barrier = cell->kind == BB_SMALL_BARRIER;
    if (cell->hearth.state != BB_SAFE || (is_barrier && (!from || by_brand || !fire->def.rules.breaches)))
        return;
    bb_active_cell lit = {.cell = cell,
                          .open = (1 << BB_NEIGHBOURS) - 1,
                          .i = i,
                          .j = j,
                          .lit_s = (float)fire->steps,
                          .slowness_s_m = FIRST_SLOWNESS_S_M};
    if (from) {
        const float last_s_m = (lit.lit_s - from->lit_s) /
                               (BB_TOWN_CELL_M * bb_hypot((float)(i - from->i), (float)(j - from->j)));
        lit.slowness_s_m = SLOWNESS_MEMORY * from->slowness_s_m + (1 - SLOWNESS_MEMORY) * last_s_m;
        if (is_barrier) cell->hearth.material = from->cell->hearth.material;
        if (is_held(fire, cell, &lit, by_brand)) return;
    }
    for (int n = 0; n < BB_NEIGHBOURS; n++)
        lit.beside[n] = bb_small_cell_of(&fire->field, i + step_i[n], j + step_j[n]);
    if (!is_barrier)
        bb_hearth_light(&cell->hearth, lit.lit_s);
    else if (crossing_kw_m2(lit.beside) > LEAST_CROSSING_KW_M2)
        cell->hearth.state = BB_CROSSING;
    if (cell->hearth.state == BB_SAFE || cell->hearth.is_listed) return;
    cell->hearth.is_listed = true;
    feel_wind(fire, &lit);
    fire->out_of_memory |= !BB_APPEND(fire->lit, lit);
}

// A crossing lights fuel only by its brands, and fire does not slip between barriers that meet at a corner.
static bool is_within_reach(const bb_active_cell *own, int n) {
    if (own->beside[n]->kind == BB_SMALL_BARRIER) return true;
    return own->cell->kind == BB_SMALL_FUEL &&
           (n < BB_SIDES || own->beside[n - BB_SIDES]->kind == BB_SMALL_FUEL ||
            own->beside[(n + 1) % BB_SIDES]->kind == BB_SMALL_FUEL);
}

// Algorithm 3. A new fire starts with more of its parent's power where spread is likelier.
static void spread_to_neighbours(bb_cell_fire *fire, bb_active_cell *own, float vigour) {
    const float heat_kj_m2 =
        own->cell->kind == BB_SMALL_FUEL ? bb_hearth_heat_ahead_kj_m2(&own->cell->hearth, 1) : 0;
    for (unsigned left = own->open; left; left &= left - 1) {
        const int n = __builtin_ctz(left);
        bb_small_cell *target = own->beside[n];
        if (!is_within_reach(own, n)) continue;
        if (bb_hearth_attack(&target->hearth, heat_kj_m2, 1 - own->chance[n] * vigour, (float)fire->steps)) {
            light(fire, own, own->i + step_i[n], own->j + step_j[n], false);
            if (target->hearth.state == BB_ACTIVE)
                target->hearth.power_kw_m2 = own->chance[n] * own->chance[n] * own->cell->hearth.power_kw_m2;
        } else if (target->hearth.has_caught && fire->drops_fallen == fire->crews->orders->drops.count &&
                   target->hearth.state != BB_SAFE && target->hearth.state != BB_STOPPED)
            own->open &= ~(1U << n);
    }
}

// Algorithm 5 tries every cell of an ellipse, each with a chance that falls as 1/distance. The same fires
// come from brands that fly a uniform share of the way to its edge. The cell is at its upwind focus.
static void throw_brands(bb_cell_fire *fire, const bb_active_cell *own, float vigour) {
    const float calm = bb_materials[own->cell->hearth.material].brand_reach_m / BB_TOWN_CELL_M;
    const uint64_t address = bb_address(fire->def.address ^ ((uint64_t)own->j << 32 | (uint32_t)own->i),
                                        (uint64_t)fire->steps << 8 | BB_DRAW_BRANDS);
    const int count =
        (int)(BRAND_CHANCE * 2 * (float)BB_PI * calm * vigour + (float)(address >> 40) * 0x1p-24f);
    for (int n = 0; n < count; n++) {
        const uint64_t bits = bb_address(address, n);
        const float upwind = calm * calm / own->brand_reach, share = (float)(bits >> 40) * 0x1p-24f;
        const bb_vector turn = fire->turns[bits % BB_TURNS];
        const float along = ((own->brand_reach + upwind) * turn.x + own->brand_reach - upwind) / 2;
        const bb_vector flight = bb_scaled(
            bb_moved(bb_scaled(own->downwind, along), bb_across(own->downwind), calm * turn.y), share);
        const int east = (int)(flight.x + FAR_CELLS + 0.5f) - FAR_CELLS,
                  south = (int)(flight.y + FAR_CELLS + 0.5f) - FAR_CELLS;
        if (east || south) light(fire, own, own->i + east, own->j + south, true);
    }
}

// Algorithm 2's UpdateState.
static void update(bb_cell_fire *fire, bb_active_cell *own) {
    bb_hearth *hearth = &own->cell->hearth;
    if (hearth->state == BB_CROSSING) {
        hearth->power_kw_m2 = crossing_kw_m2(own->beside);
        if (hearth->power_kw_m2 <= LEAST_CROSSING_KW_M2) *hearth = (bb_hearth){.odds = hearth->odds};
    }
    bb_hearth_burn(hearth, (float)fire->steps, 1);
    if (hearth->state == BB_ACTIVE && !hearth->has_caught) {
        hearth->has_caught = true;
        bb_cell_fire_report(fire, own);
    }
    if (hearth->power_kw_m2 == 0) return;
    const float vigour = bb_hearth_vigour(hearth);
    if (own->open) spread_to_neighbours(fire, own, vigour);
    if (hearth->state == BB_CROSSING)
        throw_brands(fire, own, CROSSING_BRANDS * vigour);
    else if (fire->def.rules.embers_per_tonne > 0)
        throw_brands(fire, own, vigour);
}

void bb_cell_fire_kindle(bb_cell_fire *fire, bb_kindling kindling, float time_s) {
    if (fire->due.count == 0) fire->kindlings.count = 0;
    fire->out_of_memory |= !BB_APPEND(fire->kindlings, kindling) ||
                           !bb_heap_push(&fire->due, time_s, (uint32_t)fire->kindlings.count - 1);
}

// A square that lies inside an ignition's perimeter.
static void mark_burnt(bb_cell_fire *fire, bb_vector centre_m, float side_m) {
    const float half_m = side_m / 2 - BB_TOWN_CELL_M / 4;
    for (int j = bb_small_cell_at(centre_m.y - half_m); j <= bb_small_cell_at(centre_m.y + half_m); j++) {
        for (int i = bb_small_cell_at(centre_m.x - half_m); i <= bb_small_cell_at(centre_m.x + half_m); i++) {
            bb_small_cell *cell = bb_small_cell_of(&fire->field, i, j);
            if (cell->kind != BB_SMALL_FUEL || cell->hearth.state != BB_SAFE) continue;
            cell->hearth.state = BB_BURNT;
            bb_cell_fire_mark(fire, i, j, (bb_behaviour){.fire_type = BB_FIRE_SURFACE});
        }
    }
}

static void take_kindlings(bb_cell_fire *fire) {
    while (bb_heap_first_s(&fire->due) <= (float)fire->steps) {
        const bb_kindling kindling = fire->kindlings.items[bb_heap_pop(&fire->due)];
        if (kindling.burnt_m > 0)
            mark_burnt(fire, kindling.at_m, kindling.burnt_m);
        else if (kindling.luck == 0 ||
                 (kindling.luck < EMBER_CATCH_CHANCE &&
                  !bb_crews_put_out_ember(fire->crews, kindling.at_m, (float)fire->steps)))
            light(fire, NULL, bb_small_cell_at(kindling.at_m.x), bb_small_cell_at(kindling.at_m.y), false);
    }
}

// False while the fire is paused.
static bool follow_weather(bb_cell_fire *fire) {
    const int period = bb_period_at(&fire->def.weather, (double)fire->steps);
    if (period != fire->period) {
        fire->period = period;
        fire->wind = bb_wind_field_of(&fire->def.weather.periods[period], fire->def.wind_of_east,
                                      fire->def.wind_of_south, fire->field.map->grid);
        for (size_t n = 0; n < fire->active.count; n++) feel_wind(fire, &fire->active.items[n]);
        for (size_t n = 0; n < fire->lit.count; n++) feel_wind(fire, &fire->lit.items[n]);
    }
    return !fire->def.weather.periods[period].paused;
}

// Algorithm 1.
void bb_cell_fire_step(bb_cell_fire *fire) {
    bb_cell_fire_take_work(fire);
    if (follow_weather(fire)) {
        take_kindlings(fire);
        for (size_t n = 0; n < fire->lit.count; n++)
            fire->out_of_memory |= !BB_APPEND(fire->active, fire->lit.items[n]);
        fire->lit.count = 0;
        fire->active_cell_steps += (double)fire->active.count;
        for (size_t n = 0; n < fire->active.count;) {
            bb_active_cell *own = &fire->active.items[n];
            if (n + FETCHED_AHEAD < fire->active.count) __builtin_prefetch(own[FETCHED_AHEAD].cell);
            update(fire, own);
            bb_hearth *hearth = &own->cell->hearth;
            hearth->is_listed = hearth->state != BB_SAFE && hearth->state != BB_BURNT;
            if (hearth->is_listed)
                n++;
            else
                *own = fire->active.items[--fire->active.count];
        }
    }
    fire->steps++;
}
