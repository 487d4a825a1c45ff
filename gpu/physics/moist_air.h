// Water in air: Hädrich et al. (2021) Eq. 18-24, with Kessler's rates as in the WRF model. Amounts are mixing
// ratios.
#ifndef BACKBURN_PHYSICS_MOIST_AIR_H
#define BACKBURN_PHYSICS_MOIST_AIR_H

#include "gpu/physics/elementary.h"

#define BB_GRAVITY_M_S2 9.81f
#define BB_FREEZING_K 273.15f
#define BB_AIR_J_KG_K 1005.0f
#define BB_DRY_AIR_GAS_J_KG_K 287.04f
#define BB_CONDENSATION_J_KG 2.5e6f
#define BB_CONDENSATION_K (BB_CONDENSATION_J_KG / BB_AIR_J_KG_K)
#define BB_VAPOUR_LIGHTNESS 0.61f
#define BB_WATER_PER_FUEL 0.5362f  // Eq. 17

// Eq. 23. Above the boil it only needs to be more than any air holds.
BB_INLINE float bb_saturation_frac(float air_k, float pressure_pa) {
    const float air_c = bb_clamp(air_k - BB_FREEZING_K, -100, 100);
    return 380.16f / pressure_pa * bb_exp(17.67f * air_c / (air_c + 243.5f));
}

// The slope of its logarithm.
BB_INLINE float bb_saturation_rise_per_k(float air_k) {
    const float offset_k = bb_clamp(air_k - BB_FREEZING_K, -100, 100) + 243.5f;
    return 17.67f * 243.5f / (offset_k * offset_k);
}

// The vapour that must condense for the air to be just saturated; negative if more could evaporate. Latent
// heat raises the saturation too, so the paper's plain difference overshoots threefold. Newton's method.
BB_INLINE float bb_excess_vapour_frac(float vapour_frac, float air_k, float pressure_pa) {
    float excess_frac = 0;
    for (int n = 0; n < 3; n++) {
        const float now_k = air_k + BB_CONDENSATION_K * excess_frac;
        const float saturation_frac = bb_saturation_frac(now_k, pressure_pa);
        const float rise_per_k = saturation_frac * bb_saturation_rise_per_k(now_k);
        excess_frac += (vapour_frac - excess_frac - saturation_frac) / (1 + BB_CONDENSATION_K * rise_per_k);
    }
    return excess_frac;
}

// The cloud that turns to rain: by itself above 1 g/kg, and by being swept up (implicitly).
BB_INLINE float bb_rained_out_frac(float cloud_frac, float rain_frac, float dt_s) {
    const float missed = 1 / (1 + 2.2f * dt_s * bb_pow(rain_frac, 0.875f));
    return bb_min(cloud_frac * (1 - missed) + missed * dt_s * 1e-3f * bb_max(cloud_frac - 1e-3f, 0.0f),
                  cloud_frac);
}

// Eq. 22, with the ventilated rate of Klemp and Wilhelmson (1978), which is in g/cm3.
BB_INLINE float bb_rain_evaporation_per_s(float rain_frac, float vapour_frac, float saturation_frac,
                                          float density_kg_m3, float pressure_pa) {
    const float density_g_cm3 = 1e-3f * density_kg_m3, rain_g_cm3 = density_g_cm3 * rain_frac;
    const float ventilation = 1.6f + 124.9f * bb_pow(rain_g_cm3, 0.2046f);
    return bb_max(1 - vapour_frac / saturation_frac, 0.0f) * ventilation * bb_pow(rain_g_cm3, 0.525f) /
           (density_g_cm3 * (5.4e5f + 2.55e8f / (pressure_pa * saturation_frac)));
}

BB_INLINE float bb_rain_fall_m_s(float rain_frac, float density_kg_m3) {
    return 36.34f * bb_pow(1e-3f * density_kg_m3 * rain_frac, 0.1364f) * sqrtf(1.2f / density_kg_m3);
}

#endif
