// What is said of a fire's weather: in the report, and on the map.
#include "src/workflow/common/report.h"
#include "src/workflow/weather/source.h"

enum { MOST_LISTED_PERIODS = 200 };
enum { WIND, AIR, DEAD_1H, DEAD_10H, DEAD_100H, FIGURES };

static const char *const keys[FIGURES] = {"wind_10m_km_h", "air_c", "dead_1h_pct", "dead_10h_pct",
                                          "dead_100h_pct"};

static double figure(const bb_weather_period *period, int which) {
    const bb_moisture *moisture = &period->weather.moisture;
    const double figures[FIGURES] = {period->weather.wind_10m_m_s * BB_KM_H_PER_M_S, period->air_c,
                                     moisture->dead_1h_frac * 100.0, moisture->dead_10h_frac * 100.0,
                                     moisture->dead_100h_frac * 100.0};
    return figures[which];
}

// Over the time in which the fire spreads.
typedef struct {
    double burning_s, low[FIGURES], high[FIGURES];
    double mean_km_h, from_grid_deg;  // the bearing is that of the mean vector
} totals;

static totals add_up(const bb_weather_series *series, double duration_s) {
    totals sum = {.low = {NAN, NAN, NAN, NAN, NAN}, .high = {NAN, NAN, NAN, NAN, NAN}};
    double east = 0, north = 0;
    for (int i = 0; i < series->count; i++) {
        const bb_weather_period *period = &series->periods[i];
        if (period->paused) continue;
        const double length_s = (i + 1 < series->count ? period[1].start_s : duration_s) - period->start_s;
        const double run = length_s * figure(period, WIND),
                     from = period->weather.wind_from_grid_deg * G_PI / 180;
        sum.burning_s += length_s;
        sum.mean_km_h += run;
        east += run * sin(from);
        north += run * cos(from);
        for (int which = 0; which < FIGURES; which++) {
            sum.low[which] = fmin(sum.low[which], figure(period, which));
            sum.high[which] = fmax(sum.high[which], figure(period, which));
        }
    }
    sum.mean_km_h /= sum.burning_s;
    sum.from_grid_deg = fmod(atan2(east, north) * 180 / G_PI + 360, 360);
    return sum;
}

static double true_bearing_deg(const bb_weather_source *source, double grid_deg) {
    return fmod(round((grid_deg - source->true_north_deg + 720) * 10), 3600) / 10;
}

void bb_weather_mean_wind(const bb_weather_source *source, const bb_weather_series *series, double duration_s,
                          double *speed_10m_m_s, double *from_deg) {
    const totals sum = add_up(series, duration_s);
    *speed_10m_m_s = sum.mean_km_h / BB_KM_H_PER_M_S;
    *from_deg = sum.mean_km_h > 0 ? true_bearing_deg(source, sum.from_grid_deg) : 0;
}

static json_t *list_periods(const bb_weather_source *source, const bb_weather_series *series) {
    if (series->count > MOST_LISTED_PERIODS) return json_null();
    json_t *list = json_array();
    for (const bb_weather_period *period = series->periods; period < series->periods + series->count;
         period++) {
        json_t *entry = json_pack(
            "{ss so sb}", "time", bb_zone_format(source->record.zone, source->start_s + period->start_s).text,
            "minutes", bb_json_number(period->start_s / 60, 2), "paused", period->paused);
        json_array_append_new(list, entry);
        if (period->paused) continue;
        json_object_set_new(entry, "wind_from_deg",
                            bb_json_number(true_bearing_deg(source, period->weather.wind_from_grid_deg), 1));
        for (int which = 0; which < FIGURES; which++)
            json_object_set_new(entry, keys[which], bb_json_number(figure(period, which), 2));
        json_object_set_new(entry, "sunshine_frac", bb_json_number(period->sunshine_frac, 2));
        json_object_set_new(entry, "rain_mm_h", bb_json_number(period->rain_mm_h, 2));
    }
    return list;
}

static json_t *weather_report(const bb_weather_source *source, const bb_weather_series *series,
                              double duration_s, const totals *sum) {
    const bb_weather_record *record = &source->record;
    json_t *report = json_pack(
        "{ss ss so ss sf so sb sO si}", "start", bb_zone_format(record->zone, source->start_s).text, "end",
        bb_zone_format(record->zone, source->start_s + duration_s).text, "timezone",
        bb_json_text(source->def.timezone ? source->def.timezone : g_time_zone_get_identifier(record->zone)),
        "timezone_from", record->zone_from, "burning_s", sum->burning_s, "start_moisture_pct",
        bb_fuel_moisture_report(&source->moisture), "moisture_follows_weather",
        bb_moisture_follows_weather(source), "notes", json_object_get(record->report, "notes"),
        "period_count", series->count);
    for (int which = 0; which < FIGURES; which++) {
        json_object_set_new(report, keys[which],
                            json_pack("{so so}", "low", bb_json_number(sum->low[which], 2), "high",
                                      bb_json_number(sum->high[which], 2)));
    }
    json_object_set_new(report, "periods", list_periods(source, series));
    return report;
}

static char *subtitle_of(const bb_weather_source *source, GDateTime *start, const totals *sum) {
    const bb_weather_def *def = &source->def;
    const bb_fuel_moisture *pct = &source->moisture;
    g_autofree char *lit = g_date_time_format(start, "Lit %Y-%m-%d %H:%M UTC%:z  ·  ");
    GString *text = g_string_new(def->start || !isnan(source->record.near_s) ? lit : "");
    if (!isnan(def->wind_m_s)) {
        g_string_append_printf(text, "Open wind %.3g km/h at %s", def->wind_m_s * BB_KM_H_PER_M_S,
                               def->wind_height == BB_WIND_AT_20_FT ? "20 ft" : "10 m");
    } else if (round(sum->low[WIND]) == round(sum->high[WIND])) {
        g_string_append_printf(text, "Open wind %.0f km/h at 10 m", sum->high[WIND]);
    } else {
        g_string_append_printf(text, "Open wind %.0f-%.0f km/h at 10 m", sum->low[WIND], sum->high[WIND]);
    }
    if (bb_moisture_follows_weather(source)) {
        g_string_append_printf(text, "  ·  Fuel moisture: fine dead %.1f-%.1f%%", sum->low[DEAD_1H],
                               sum->high[DEAD_1H]);
    } else {
        g_string_append_printf(text, "  ·  Fuel moisture: dead %g, %g, %g%%", pct->dead_1h_pct,
                               pct->dead_10h_pct, pct->dead_100h_pct);
    }
    g_string_append_printf(text, ", live %g, %g%%, foliage %g%%%s", pct->herb_pct, pct->woody_pct,
                           def->foliar_moisture_pct, source->start_excess ? ", or by fuel" : "");
    if (def->burn_period) g_string_append_printf(text, "  ·  Burns %s", def->burn_period);
    return g_string_free(text, FALSE);
}

void bb_fire_weather_describe(const bb_weather_source *source, double duration_s, bb_fire_weather *weather,
                              json_t *report) {
    const bb_weather_def *def = &source->def;
    const totals sum = add_up(&weather->series, duration_s);
    weather->subtitle = subtitle_of(source, weather->start, &sum);
    weather->windy = sum.mean_km_h > 0;
    weather->wind_from_grid_deg = sum.from_grid_deg;
    weather->wind_label = !weather->windy ? g_strdup("No wind")
                          : isnan(def->wind_m_s)
                              ? g_strdup_printf("Mean wind %.3g km/h from %.0f°", sum.mean_km_h,
                                                true_bearing_deg(source, sum.from_grid_deg))
                              : g_strdup_printf("Wind %.3g km/h from %.0f°", def->wind_m_s * BB_KM_H_PER_M_S,
                                                def->wind_from_deg);
    json_object_set_new(report, "wind",
                        json_pack("{so so so}", "speed_10m_km_h", bb_json_number(sum.mean_km_h, 2),
                                  "from_grid_deg", bb_json_number(sum.from_grid_deg, 2),
                                  "true_north_on_grid_deg", bb_json_number(source->true_north_deg, 2)));
    json_object_set_new(report, "weather", weather_report(source, &weather->series, duration_s, &sum));
    json_array_extend(json_object_get(report, "warnings"),
                      json_object_get(source->record.report, "warnings"));
}
