// A stratified, moist atmosphere over terrain, which expands and rises where it is heated:
//     Ds/Dt = (1 - s) (e - w N^2 / g)      div u = e
//     Du/Dt = -grad p + g (s + 0.61 vapour - cloud - rain) z - c_d a |u| u + vertical mixing
#ifndef BACKBURN_AIR_AIR_H
#define BACKBURN_AIR_AIR_H

#include "gpu/air/advection.h"
#include "gpu/air/air_state.h"
#include "gpu/air/pressure.h"

typedef struct {
    bb_air_mesh_def mesh;
    const float *canopy_m;  // ny x nx, on the host; NULL for none
    bb_sounding sounding;   // none for dry, neutral air
    float wind_m_s[2];      // the open wind, toward the east and the south
    float confinement;      // of vorticity: the paper's epsilon
    bool walled;            // no side is open: for comparing with exact solutions, as is the next
    bool frictionless;      // no drag and no mixing, and one ambient wind at every height
} bb_air_def;

// All that the host hears of a step: it comes with each check on the pressure.
typedef struct {
    bb_pressure_sums pressure;
    double sideways_per_s, upward_per_s;  // the fastest of bb_flow_rates
    int32_t cloudy;
} bb_air_news;

typedef struct {
    bb_device *device;
    bb_air_state state;
    bb_air_mesh host_mesh;
    bb_strata host_strata;
    bb_pressure pressure;
    bb_open_sides open;
    float wind_m_s[2], mean_canopy_m, confinement;
    bool walled, frictionless;
    bool heated;  // false spares the work on heat, smoke and water, and ignores them
    bool cloudy;  // cloud has formed, so that it and rain must be carried
    bool held;    // by bb_air_hold_flow
    float *ambient_m_s[2], *zeros, *sponge_per_s;  // profiles
    float *unit_speed, *unit_push_per_m;           // profiles for an open wind of 1 m/s; NULL until it starts
    float *push_m_s2[BB_AXES];        // what the weather outside the window does to keep the wind blowing
    float *push_slope_m_s3[BB_AXES];  // a held flow needs a push that varies with the step: this much
    float push_step_s;                // that the push is now for; 0 if it suits any
    float boundary_push_s;     // boundary faces are set anew each step, so their push acts for a fixed time
    bb_flow undisturbed;       // as the wind started
    float *steady_export_m_s;  // of the strata's vapour by that, once it is held
    float *draught_m_s[BB_AXES];  // departures from that, while the wind is changed
    float *scratch[4], *advection_scratch, *empty_field;
    float *drag_per_s, *exchange_m_s, *moist_layers[2];
    bb_flow_rates rates;
    bb_air_news *news, heard;  // on the device, and its last copy
    int most_passes;           // of the vertical advection
    int usual_iterations;      // of the pressure
    long steps, pressure_iterations;
    double elapsed_s, behind_s;
} bb_air;

// air.c

// Allocates still air. The device owns all of it.
bb_status bb_air_init(bb_air *air, bb_device *device, const bb_air_def *def, bb_error *err);

// Makes state.flow conserve mass, from its velocities.
bb_status bb_air_project(bb_air *air, bb_error *err);

// Takes as many equal steps as the Courant limit needs. Cloud and rain then form and fall once, so keep it to
// a few seconds.
bb_status bb_air_advance(bb_air *air, float duration_s, bb_error *err);

// The same, but in the longest steps. It leaves the air behind_s short, less than a step, to make up next
// time.
bb_status bb_air_keep_pace(bb_air *air, float duration_s, bb_error *err);

// For wind.c: to call once the fluxes have been set; a step's length; and a step that solves the pressure
// closely.
void bb_air_measure_flow(bb_air *air);
double bb_air_longest_step_s(const bb_air *air);
bb_status bb_air_careful_step(bb_air *air, float dt_s, bb_error *err);

// forces.c, for air.c

void bb_air_move_water(const bb_air *air, float duration_s);
void bb_air_confine_vorticity(const bb_air *air, float dt_s);
void bb_air_apply_forces(const bb_air *air, float dt_s);

// wind.c

// Sets air->wind_m_s blowing over the terrain. Call it once state.drag_area_per_m is filled in.
bb_status bb_air_start_wind(bb_air *air, bb_error *err);

// Adds the steady push under which the flow just started stays as it is, so that only a fire changes it.
// Without that, the flow separates behind steep slopes.
bb_status bb_air_hold_flow(bb_air *air, bb_error *err);

// To change the wind, start and hold it again between these two. The fire's draughts, heat and water are
// kept.
void bb_air_set_draughts_aside(bb_air *air);
bb_status bb_air_restore_draughts(bb_air *air, bb_error *err);

// For air.c.
void bb_air_suit_push_to(bb_air *air, float dt_s);
bb_open_sides bb_air_open_sides(const bb_air *air);

#endif
