// The weather that a fire burns in: one wind, or a record that changes through the run.
#ifndef BACKBURN_WEATHER_H
#define BACKBURN_WEATHER_H

#include "backburn/status.h"

BB_BEGIN_DECLS

typedef enum { BB_WIND_HEIGHT_UNSTATED = -1, BB_WIND_AT_10_M, BB_WIND_AT_20_FT } bb_wind_height;
typedef enum {
    BB_WIND_UNITS_UNSTATED = -1,
    BB_WIND_IN_KM_H,
    BB_WIND_IN_M_S,
    BB_WIND_IN_MPH,
    BB_WIND_IN_KNOTS
} bb_wind_units;

// Water per dry mass of fuel.
typedef struct {
    double dead_1h_pct, dead_10h_pct, dead_100h_pct, herb_pct, woody_pct;
} bb_fuel_moisture;

// "very-dry", "dry" or "moderate". False for any other name.
bool bb_fuel_moisture_named(const char *name, bb_fuel_moisture *moisture);

// It needs a wind: `wind_m_s` with `wind_from_deg`, or `file`, or `wind_grids`.
typedef struct {
    double wind_m_s;       // in the open, at `wind_height` above the vegetation
    double wind_from_deg;  // clockwise from true north; not needed in calm air
    bool terrain_wind;     // let the terrain shape it; otherwise it is the same everywhere

    const char *file;            // .wxs, .raws, .wtr or CSV
    const char *wind_file;       // the .wnd of a .wtr; NULL for the only one beside it
    const char *wind_grids[2];   // an .atm, or a raster of speeds and one of directions
    bb_wind_units wind_units;    // of a CSV or of grids that state none
    bb_wind_height wind_height;  // likewise, and of `wind_m_s`; 10 m if unstated, but grids need it

    bb_fuel_moisture moisture;  // when the fire starts
    bool moisture_stated;       // keep it even on a record's worst days, though it is the default
    const char *moisture_file;  // an .fms, instead
    double foliar_moisture_pct;

    const char *start;        // ISO 8601; NULL for the record's first row
    const char *timezone;     // of every time that has no offset: "Europe/Lisbon" or "-08:00"
    const char *burn_period;  // such as "10:00-20:00"; NULL to burn day and night
} bb_weather_def;

bb_weather_def bb_default_weather_def(void);

BB_END_DECLS

#endif
