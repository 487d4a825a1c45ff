// The weather's settings: their defaults, their limits and their record.
#ifndef BACKBURN_WORKFLOW_WEATHER_SETTINGS_H
#define BACKBURN_WORKFLOW_WEATHER_SETTINGS_H

#include <jansson.h>

#include "backburn/status.h"
#include "backburn/weather.h"

#define BB_KM_H_PER_M_S 3.6
#define BB_UNDATED_START "2000-01-01T00:00"  // so that the clock reads as time since ignition

// Refuses what is missing, contradictory or implausible. It opens no file.
bb_status bb_weather_check_settings(const bb_weather_def *def, bb_error *err);

// `name` says where it comes from.
bb_status bb_fuel_moisture_check(const bb_fuel_moisture *pct, const char *name, bb_error *err);
json_t *bb_fuel_moisture_report(const bb_fuel_moisture *pct);

// Adds to the report's `settings` and `defaults`, which must be there.
void bb_weather_report_settings(const bb_weather_def *def, json_t *report);

#endif
