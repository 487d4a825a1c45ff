// How fine fuel and the skin of wood warm up in flame and radiation: the SI form of Hädrich et al. (2021)
// Eq. 30. Temperatures are excesses over the ambient, so that zeroed memory is cold fuel.
#ifndef BACKBURN_PHYSICS_FUEL_HEATING_H
#define BACKBURN_PHYSICS_FUEL_HEATING_H

#include "gpu/physics/closure.h"
#include "gpu/physics/elementary.h"

#define BB_STEFAN_BOLTZMANN 5.670e-8f
#define BB_VAPORISATION_J_KG 2.257e6f
#define BB_DRY_FUEL_J_KG_K 1500.0f
#define BB_WATER_J_KG_K 4186.0f
#define BB_BOILING_EXCESS_K (373.0f - BB_AMBIENT_K)
#define BB_IGNITION_EXCESS_K (573.0f - BB_AMBIENT_K)
#define BB_WOOD_SKIN_J_M2_K 1050.0f  // 1 mm deep
#define BB_WOOD_CONVECTION_W_M2_K 25.0f

typedef struct {
    float gas_excess_k;     // the share of time spent in flame, times the flame's excess
    float irradiance_w_m2;  // from all sides: a surface absorbs a quarter of it
} bb_exposure;

// A surface gains conductance * (final excess - its excess), with emission linearised by its secant.
typedef struct {
    float conductance_w_m2_k, final_k;
} bb_heat_balance;

BB_INLINE bb_heat_balance bb_balance_at(float excess_k, bb_exposure exposure, float convection_w_m2_k) {
    const float t = BB_AMBIENT_K + excess_k;
    const float emission_w_m2_k =
        BB_STEFAN_BOLTZMANN * (t * t + BB_AMBIENT_K * BB_AMBIENT_K) * (t + BB_AMBIENT_K);
    const float conductance = convection_w_m2_k + emission_w_m2_k;
    const float gain_w_m2 = convection_w_m2_k * exposure.gas_excess_k + 0.25f * exposure.irradiance_w_m2;
    const bb_heat_balance balance = {conductance, gain_w_m2 / conductance};
    return balance;
}

// Relaxes exactly for `dt_s`, or until the excess reaches `limit_k`. Returns the time left after that.
BB_INLINE float bb_relax_to(float *excess_k, bb_heat_balance balance, float capacity_j_m2_k, float limit_k,
                            float dt_s) {
    const float rate_per_s = balance.conductance_w_m2_k * (1 / capacity_j_m2_k),
                gap_k = balance.final_k - *excess_k;
    *excess_k = balance.final_k - gap_k * bb_exp(-dt_s * rate_per_s);
    if (*excess_k < limit_k) return 0;
    *excess_k = limit_k;
    return bb_max(dt_s - bb_log(gap_k / bb_max(balance.final_k - limit_k, 1e-6f)) / rate_per_s, 0.0f);
}

typedef struct {
    float excess_k;
    float evaporated_frac;  // water lost, per dry mass
} bb_fine_fuel;

// What fuel has lost, once the weather has dried its record of caught water from `before` to `now`. The part
// that was that water fades with it, or the fuel would end drier than if it had never been wet.
BB_INLINE float bb_loss_after_drying(float lost, float before, float now) {
    return now < before ? lost - bb_min(lost, before) * (1 - now / before) : lost;
}

// Warms to the boil, dries, and warms to ignition. Returns how long before the step's end it lit, or -1.
BB_INLINE float bb_heat_fine_fuel(bb_fine_fuel *fuel, float moisture_frac, bb_exposure exposure,
                                  float convection_w_m2_k, float dt_s) {
    if (fuel->excess_k > BB_BOILING_EXCESS_K && moisture_frac > fuel->evaporated_frac) {  // rain on hot fuel
        const float boiled_frac =
            bb_min(moisture_frac - fuel->evaporated_frac,
                   (fuel->excess_k - BB_BOILING_EXCESS_K) * BB_DRY_FUEL_J_KG_K / BB_VAPORISATION_J_KG);
        fuel->excess_k -= boiled_frac * BB_VAPORISATION_J_KG / BB_DRY_FUEL_J_KG_K;
        fuel->evaporated_frac += boiled_frac;
    }
    const float water_frac = moisture_frac - fuel->evaporated_frac;
    if (water_frac > 1e-6f) {
        const float capacity = (BB_DRY_FUEL_J_KG_K + BB_WATER_J_KG_K * water_frac) / BB_FINE_FUEL_AREA_M2_KG;
        dt_s = bb_relax_to(&fuel->excess_k, bb_balance_at(fuel->excess_k, exposure, convection_w_m2_k),
                           capacity, BB_BOILING_EXCESS_K, dt_s);
        if (dt_s <= 0) return -1;
        const bb_heat_balance boiling = bb_balance_at(BB_BOILING_EXCESS_K, exposure, convection_w_m2_k);
        const float gain_w_kg =
            BB_FINE_FUEL_AREA_M2_KG * boiling.conductance_w_m2_k * (boiling.final_k - BB_BOILING_EXCESS_K);
        const float drying_per_s = bb_max(gain_w_kg, 0.0f) / BB_VAPORISATION_J_KG;
        if (drying_per_s * dt_s <= water_frac) {
            fuel->evaporated_frac += drying_per_s * dt_s;
            return -1;
        }
        fuel->evaporated_frac = moisture_frac;
        dt_s -= water_frac / drying_per_s;
    }
    const float left_s =
        bb_relax_to(&fuel->excess_k, bb_balance_at(fuel->excess_k, exposure, convection_w_m2_k),
                    BB_DRY_FUEL_J_KG_K / BB_FINE_FUEL_AREA_M2_KG, BB_IGNITION_EXCESS_K, dt_s);
    return fuel->excess_k < BB_IGNITION_EXCESS_K ? -1 : left_s;
}

BB_INLINE void bb_heat_wood_skin(float *excess_k, bb_exposure exposure, float dt_s) {
    const bb_heat_balance balance = bb_balance_at(*excess_k, exposure, BB_WOOD_CONVECTION_W_M2_K);
    bb_relax_to(excess_k, balance, BB_WOOD_SKIN_J_M2_K, BB_FLAME_EXCESS_K, dt_s);
}

// Eq. 26 and 30-31: water boils off hot wood, until it is gone or the wood no longer boils it. Returns the
// depth boiled.
BB_INLINE float bb_quench_wood_mm(float *excess_k, float water_mm, float dt_s) {
    const float superheat_k = bb_max(*excess_k - BB_BOILING_EXCESS_K, 0.0f);
    const float boiling_w_m2 = bb_min(0.1f * superheat_k * superheat_k * superheat_k, 1e6f);
    const float lost_j_m2 = bb_min(bb_min(boiling_w_m2 * dt_s, superheat_k * BB_WOOD_SKIN_J_M2_K),
                                   water_mm * BB_VAPORISATION_J_KG);
    *excess_k -= lost_j_m2 / BB_WOOD_SKIN_J_M2_K;
    return lost_j_m2 / BB_VAPORISATION_J_KG;
}

// Over a line fire. The gas's excess falls off as I^(2/3) / z.
BB_INLINE bb_exposure bb_plume_exposure(float intensity_kw_m, float height_m) {
    const float excess_k = BB_PLUME_CONSTANT * bb_pow(intensity_kw_m, 2 / 3.0f) / bb_max(height_m, 0.1f);
    const bb_exposure exposure = {bb_min(excess_k, BB_FLAME_EXCESS_K), BB_PLUME_IRRADIANCE_W_M2};
    return exposure;
}

// The heat that lights a square metre of surface fuel: Rothermel's (1972) heat of preignition, in SI.
BB_INLINE float bb_ground_ignition_j_m2(float dead_moisture_frac) {
    return BB_GROUND_IGNITION_LOAD_KG_M2 * (581e3f + 2594e3f * dead_moisture_frac);
}

#endif
