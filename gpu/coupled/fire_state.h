// The coupled model as kernels see it. Every pointer is to device memory, where zeros mean "untouched".
#ifndef BACKBURN_COUPLED_FIRE_STATE_H
#define BACKBURN_COUPLED_FIRE_STATE_H

#include "backburn/internal/module.h"
#include "backburn/internal/prescription.h"
#include "gpu/air/air_state.h"
#include "gpu/coupled/ember_pool.h"
#include "gpu/front/front_state.h"
#include "gpu/physics/fuel_bed.h"
#include "gpu/physics/fuel_heating.h"

// One cell of the ground, under one column of the lattice.
typedef struct {
    bb_vector slope;       // points uphill; its length is the tangent
    float midflame_share;  // of the open wind
    float cover_frac;
    uint16_t fuel;  // a fuel model's number
    bool ignited;   // at time zero
    bool coated;    // with retardant, and so are the modules over it
    bool borrowed;  // another model answers for it, and for its embers
} bb_ground_cell;

// Each model's bed, then the same coated, and then both at each level of wetness.
enum {
    BB_WETNESS_LEVELS = 32,
    BB_BEDS_PER_LEVEL = 2 * BB_FUEL_NUMBERS,
    BB_GROUND_BEDS = BB_WETNESS_LEVELS * BB_BEDS_PER_LEVEL
};

#define BB_MOST_WETTING_FRAC 0.4f  // added to the dead fuel's moisture: no standard model then burns

// The levels are closest where the fuel is driest.
BB_INLINE float bb_wetting_of_level(int level) {
    const float share = (float)level / (BB_WETNESS_LEVELS - 1);
    return BB_MOST_WETTING_FRAC * share * share;
}

BB_INLINE int bb_bed_number(const bb_ground_cell *ground, float wetting_frac) {
    const int level = (int)(sqrtf(wetting_frac / BB_MOST_WETTING_FRAC) * (BB_WETNESS_LEVELS - 1) + 0.5f);
    return level * BB_BEDS_PER_LEVEL + ground->fuel + (ground->coated ? BB_FUEL_NUMBERS : 0);
}

typedef struct {
    float dead_1h_frac;    // as the weather has it
    float wetting_per_mm;  // what water on the ground adds to that
    float counted_frac;    // what the weather's rain has already added to it
} bb_fuel_water;

enum { BB_LADDER_TOPS = 2048 };

typedef struct {
    float spread_m_s, intensity_kw_m;  // normal to the front, as it arrived
    float head_m_s;                    // what the surface fire's head would have done then
    float lighting_s;                  // how long the whole cell takes to catch; 0 until the front arrives
    float load_kg_m2;                  // that burns in flames
    float burned_frac, power_w;
    float dose_j_m2;
    int32_t irradiance_w_m2;      // this step's, from burning modules
    float scorch_m;               // as the front arrived
    float dropped_mm, dropped_s;  // water from the air, and when the last of it fell
    float dried_mm;               // of that and the rain, by radiation
    float crowning_frac;          // of the trees over it, which torch whatever its heat
    int32_t ladder;               // a tree torches here: its kW/m times BB_LADDER_TOPS, plus its height in dm
    int32_t kindled;              // by people, an ember or another model
    bool lit_from_above;
} bb_ground_fire;

typedef struct {
    bb_fine_fuel foliage, tip;         // the tip is a massless twig at the module's lowest point
    float lit_s, foliage_burned_frac;  // until it is lit, lit_s is when the foliage was scorched
    float wood_excess_k, shrinkage;
    float power_w;
    float caught_mm;       // when it was last heated
    float boiled_mm;       // water that the wood has shed
    float shown_excess_k;  // to its neighbours in the tree, as the step began
    int32_t torching;      // on a tree's root module: the surface fire has lit one of its tips
    uint16_t torching_steps;
    bool scorched, lit, fallen;
    bool torched;  // lit from below, and not by the crowns around it
} bb_module_fire;

// What rays leave in a voxel: the share of time in flame, in BB_FLAME_UNIT, and W/m2. Tallies are integers,
// so that they sum to the same in any order.
enum { BB_FLAME_TALLY, BB_IRRADIANCE_TALLY, BB_TALLIES };
enum { BB_VOXELS_READ_AT_ONCE = 4 };  // of two columns, even past the last

typedef struct {
    int64_t heat_j, burned_ug, water_ug, drag_area_mm2;
} bb_air_tally;

// The ground under one column of the air.
typedef struct {
    float rainfall_mm, wet_mm;  // all that has fallen, and what has not dried
    float peak_smoke_kg_m3;
} bb_column_ground;

// The radiation that reaches a square of ground, which is large enough for many rays.
enum { BB_GAUGE_CELLS = 5 };
#define BB_GAUGE_LAG_S 10.0f

typedef struct {
    int32_t sum_w_m2;  // this step's, over its cells
    float flux_w_m2, peak_w_m2;
} bb_flux_gauge;

#define BB_AREA_UNIT_M2 1e-4f
#define BB_FLAME_UNIT 0x1p-16f

// Only tiles within a ray's reach of fire are awake, and a tile's modules enter the lattice when it first is.
enum { BB_TILE_UNLOADED, BB_TILE_ASLEEP, BB_TILE_WAKING, BB_TILE_AWAKE };

typedef struct {
    bb_front_state front;  // its tiling is the ground's, the lattice's and the modules'
    bb_air_state air;
    const bb_fuel_bed *beds;          // by bb_bed_number
    const bb_fuel_water *fuel_water;  // by fuel
    bb_ground_cell *ground;
    bb_ground_fire *ground_fire;
    const bb_module *modules;
    bb_module_fire *module_fire;
    const int32_t *tile_first_module;  // one more than there are tiles
    int32_t *tile_burning, *tile_status;
    // The lattice, in columns of `lattice_layers` that follow the ground. The area is of unlit fine fuel, in
    // BB_AREA_UNIT_M2, and is above zero wherever a module is.
    int32_t *voxel_area, *voxel_tallies;
    int32_t *cell_exposed;            // by ground cell: a ray has tallied in its column this step
    bb_air_tally *air_tally;          // columns of `tally_layers`, by the air's bb_column
    int32_t *column_stirred;          // by bb_column: its tallies changed this step
    bb_vector *fire_wind_m_s;         // by bb_column: the filtered wind 10 m above the vegetation
    bb_column_ground *column_ground;  // by bb_column
    bb_flux_gauge *gauges;
    bb_ember_pool embers;
    uint64_t step_address;  // of this step's random numbers
    int lattice_layers, tally_layers;
    float time_s;  // at the start of the step
    float foliar_moisture_frac, air_c, sunshine_frac;
    float rain_mm_s;          // of the weather, and not of the fire's own cloud
    float heat_rise_m;        // the e-folding height over which a flame gives its heat to the air
    float convection_w_m2_k;  // of foliage
    bool may_be_wet;          // false spares the look at the rain and the drops
} bb_fire_state;

// Foliage must boil off its own water.
BB_INLINE float bb_foliage_heat_j_kg(float moisture_frac) {
    return BB_FINE_FUEL_HEAT_J_KG - BB_VAPORISATION_J_KG * moisture_frac;
}

BB_INLINE int bb_awake_cells(const bb_fire_state *fire, int tile) {
    return fire->tile_status[tile] >= BB_TILE_WAKING ? BB_TILE_CELLS : 0;
}

BB_INLINE int bb_modules_in_tile(const bb_fire_state *fire, int tile) {
    return fire->tile_first_module[tile + 1] - fire->tile_first_module[tile];
}

BB_INLINE int bb_awake_modules(const bb_fire_state *fire, int tile) {
    return fire->tile_status[tile] >= BB_TILE_WAKING ? bb_modules_in_tile(fire, tile) : 0;
}

// The ground under a point, or the nearest.
BB_INLINE bb_place bb_place_under(const bb_fire_state *fire, float x_m, float y_m) {
    const bb_tiling *tiling = &fire->front.tiling;
    return bb_place_at(tiling, bb_clamp_int((int)(x_m / BB_VOXEL_M), 0, tiling->nx - 1),
                       bb_clamp_int((int)(y_m / BB_VOXEL_M), 0, tiling->ny - 1));
}

BB_INLINE int bb_ground_under(const bb_fire_state *fire, float x_m, float y_m) {
    return bb_place_under(fire, x_m, y_m).cell;
}

BB_INLINE int bb_gauges_along(int cells) {
    return (cells + BB_GAUGE_CELLS - 1) / BB_GAUGE_CELLS;
}

typedef struct {
    float x0_m, x1_m, y0_m, y1_m, z0_m, z1_m;  // z is above the ground
} bb_box;

BB_INLINE bb_box bb_ground_box(bb_place place) {
    const float x_m = (float)place.i * BB_VOXEL_M, y_m = (float)place.j * BB_VOXEL_M;
    const bb_box box = {x_m, x_m + BB_VOXEL_M, y_m, y_m + BB_VOXEL_M, 0, 0.1f};
    return box;
}

// A module that has fallen lies on the ground below where it grew.
BB_INLINE bb_box bb_module_box(const bb_module *module, bool fallen) {
    const float half_m = bb_max(module->half_width_m, 0.01f),
                height_m = bb_max(module->top_m - module->bottom_m, 0.02f);
    const float bottom_m = fallen ? 0.0f : module->bottom_m;
    const bb_box box = {
        module->x_m - half_m, module->x_m + half_m, module->y_m - half_m, module->y_m + half_m, bottom_m,
        bottom_m + height_m};
    return box;
}

#endif
