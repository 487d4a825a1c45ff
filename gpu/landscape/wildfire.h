// The landscape model: one fire at a time on one thread, through changing weather, over breaks and by embers.
// Points are in cells from the landscape's north-west corner.
#ifndef BACKBURN_LANDSCAPE_WILDFIRE_H
#define BACKBURN_LANDSCAPE_WILDFIRE_H

#include "backburn/internal/landscape.h"
#include "gpu/landscape/site.h"

// What every fire on a landscape shares. It points into the landscape.
typedef struct {
    bb_land land;
    bb_grid grid;
    const bb_fuel_model *models[BB_FUEL_NUMBERS];  // NULL unless the fuel burns and is on the map
} bb_fuel_map;

// Fails if a cell holds a number that is no fuel model.
bb_status bb_fuel_map_init(bb_fuel_map *map, const bb_landscape *land, bb_error *err);

#define BB_USUAL_EMBERS_PER_TONNE 2  // an assumption

typedef struct {
    bool crowns, breaches, limit_wind;
    bb_crown_method crown_method;
    float embers_per_tonne;  // of the fuel that flames where embers are lofted; 0 for none
} bb_wildfire_rules;

typedef struct {
    bb_place place;
    float time_s;
    bb_behaviour fire;       // no spread and no heat if it was inside an ignition's perimeter
    bb_vector ray;           // the straight end of the fire's way there
    bb_vector slowness_s_m;  // the gradient of the arrival time
} bb_burned_cell;

// The ground that a plan treats, other than by clearing it.
typedef struct {
    bb_patches patches;
    const bb_vegetation *vegetation;  // by patch. Its fuels must be among the fuel map's models
} bb_treated_ground;

typedef enum { BB_BY_FLAME, BB_BY_EMBER } bb_crossing_cause;

// Flames or an ember lit ground away from the front, and the fire spread from there.
typedef struct {
    bb_vector from, to;
    float time_s;
    bb_crossing_cause cause;
} bb_jump;

// What crews have made of a way across a barrier.
typedef struct {
    bool is_made;  // they have done anything there
    bool is_held;  // they stand there, and can face the flames
    float dug_m, wet_m;
    float wet_until_s;  // against those flames; INFINITY for good
} bb_defence;

// Each function may be NULL.
typedef struct {
    // Crews that cannot face the flames withdraw. With NULL for `flames` it only asks.
    bb_defence (*meet)(void *user, bb_vector near, bb_vector far, float time_s, const bb_behaviour *flames);
    bool (*put_out_ember)(void *user, bb_vector at, float time_s);
    // Until when the ground there is too wet for such flames; INFINITY for good.
    float (*wet_until_s)(void *user, bb_vector at, float time_s, const bb_behaviour *flames);
    void (*overrun)(void *user, bb_vector at, float time_s);  // flames have breached the wet ground there
    void *user;
} bb_defenders;

typedef struct {
    bb_wildfire_rules rules;
    bb_weather_series weather;
    const bb_wind_map *wind_of_east, *wind_of_south;  // what the terrain makes of unit winds; may be NULL
    bb_barriers barriers;
    bb_treated_ground treated;
    bb_defenders defenders;
    uint64_t address;  // of this fire's random numbers

    // Each may be NULL.
    void (*on_burn)(void *user, const bb_burned_cell *cell);               // once for each cell
    void (*on_ember)(void *user, bb_vector at, float time_s, float luck);  // where a glowing one will land
    void (*on_jump)(void *user, const bb_jump *jump);  // the last ones as the fire is finished
    // The fire is at a barrier's edge, in or by a cell that the barrier cuts, whose centre it may never
    // reach.
    void (*on_edge)(void *user, const bb_burned_cell *cell, bb_vector at);
    void *user;
} bb_wildfire_def;

// Fire got over a barrier, and spread on the far side.
typedef struct {
    bb_vector at;  // on the barrier's near edge
    float time_s;  // when the far side caught
    bb_crossing_cause cause;
    int barrier;
    float width_m;                         // of the barrier there
    float jump_m;                          // from where the flames or the ember started to where they lit
    float intensity_kw_m, flame_length_m;  // of the fire that they came from
    uint64_t draw;                         // names the breach; 0 for an ember
} bb_crossing;

typedef struct {
    size_t burned_cells, spot_fires;
    const bb_crossing *crossings;  // in the order of time; they last until the next fire begins
    size_t crossing_count;
    float last_burned_s;
    bool is_complete;   // memory did not run out
    bool spreading;     // it has not gone out
    bool reached_edge;  // of the map, or of the mapped ground
} bb_wildfire_outcome;

typedef enum {
    BB_LIT_POINT,        // its cell counts as burned, unless a barrier parts it from the centre
    BB_LIT_LINE,         // one of many points along a line or a perimeter
    BB_LIT_INSIDE,       // the centre of a cell inside a perimeter: it has burned already
    BB_LIT_BUILDING,     // for a fire with a town
    BB_LIT_SMALL_INSIDE  // as BB_LIT_INSIDE, but one cell of the model `cells`
} bb_lit_kind;

typedef struct {
    bb_lit_kind kind;
    bb_vector at;  // in cells from the grid's corner
    float time_s;
} bb_lit_point;

typedef struct bb_wildfire bb_wildfire;

// `map` must outlive it. Memory is touched only where fires go.
bb_status bb_wildfire_create(const bb_fuel_map *map, bb_wildfire **created, bb_error *err);
void bb_wildfire_destroy(bb_wildfire *fire);

// Forgets the last fire. What `def` points to must last until the next.
void bb_wildfire_begin(bb_wildfire *fire, const bb_wildfire_def *def);

// At times that have not passed. In fuel that is too moist, a point waits for drier weather.
BB_SHARED void bb_wildfire_light(bb_wildfire *fire, const bb_lit_point *points, size_t count);

// A glowing ember from elsewhere lands. It catches if the chance of that is above its luck.
BB_SHARED void bb_wildfire_receive_ember(bb_wildfire *fire, bb_vector from, bb_vector at, float time_s,
                                         float luck);

// Flames from elsewhere touch the ground.
BB_SHARED void bb_wildfire_receive_flames(bb_wildfire *fire, bb_vector at, float time_s);

// Of the flames at a point that is burning, those that lean in a direction.
BB_SHARED bb_behaviour bb_wildfire_facing(const bb_wildfire *fire, bb_vector point, bb_vector inward,
                                          bb_behaviour flames);

bb_status bb_wildfire_advance_to(bb_wildfire *fire, float time_s, bb_error *err);

// Ends the fire. The front may take hours to back from a lit point to its cell's centre, so this reports
// those cells that it has not reached.
BB_SHARED bb_wildfire_outcome bb_wildfire_finish(bb_wildfire *fire);

// Of `marks`, which has one for each cell, those that the fire came near: a change elsewhere would not alter
// it.
BB_SHARED uint64_t bb_wildfire_marks_met(const bb_wildfire *fire, const uint64_t *marks);

#endif
