// The weather that fires burn in.
#include "src/workflow/common/report.h"
#include "src/workflow/draws/draws.h"
#include "src/workflow/weather/worst_days.h"

enum { MOST_KEPT_PERIODS = 2000000, FEW_DAYS = 5 };

static bool has_range(const bb_fires_def *fires) {
    return !isnan(fires->wind_up_to_m_s) || !isnan(fires->wind_from_up_to_deg);
}

// Clockwise, so that 350..20 is 30 degrees and 0..360 is all.
static double bearings_deg(const bb_fire_draws *draws) {
    const double span = draws->fires.wind_from_up_to_deg - draws->fire.weather.wind_from_deg;
    return isnan(span) ? 0 : span < 0 ? span + 360 : span;
}

double bb_fire_draws_true_north_deg(const bb_fire_draws *draws) {
    return draws->source->true_north_deg;
}

bb_drawn_fire bb_draw_weather(const bb_fire_draws *draws, uint64_t fire_address, bb_weather_period *room) {
    const guint day = (guint)(bb_fine_uniform(fire_address, BB_DRAW_DAY) * draws->weathers->len);
    bb_drawn_fire fire = g_array_index(draws->weathers, bb_drawn_fire, day);
    if (!has_range(&draws->fires)) return fire;

    const bb_weather_def *def = &draws->fire.weather;
    const double more_m_s = fmax(draws->fires.wind_up_to_m_s - def->wind_m_s, 0);
    fire.wind_10m_m_s = (def->wind_m_s + bb_fine_uniform(fire_address, BB_DRAW_WIND) * more_m_s) *
                        (def->wind_height == BB_WIND_AT_20_FT ? BB_WIND_10M_PER_20FT : 1);
    fire.wind_from_deg = fmod(fmax(def->wind_from_deg, 0) +
                                  bb_fine_uniform(fire_address, BB_DRAW_WIND_FROM) * bearings_deg(draws),
                              360);
    for (int i = 0; i < fire.weather.count; i++) {
        room[i] = fire.weather.periods[i];
        room[i].weather.wind_10m_m_s = (float)fire.wind_10m_m_s;
        room[i].weather.wind_from_grid_deg =
            (float)fmod(fire.wind_from_deg + draws->source->true_north_deg + 360, 360);
    }
    fire.weather.periods = room;
    return fire;
}

static void add_floats(bb_fire_draws *draws, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) bb_add_to_fingerprint(draws, values[i]);
}

static void add_series_to_fingerprint(bb_fire_draws *draws, const bb_weather_series *series) {
    for (const bb_weather_period *period = series->periods; period < series->periods + series->count;
         period++) {
        bb_add_to_fingerprint(draws, period->start_s);
        add_floats(draws, (const float *)&period->weather, sizeof period->weather / sizeof(float));
        add_floats(draws, period->start_share, G_N_ELEMENTS(period->start_share));
        add_floats(draws, (float[]){period->air_c, period->sunshine_frac, period->paused}, 3);
        add_floats(draws, (float[]){period->humidity_frac, period->rain_mm_h}, 2);
        const bb_wind_map *map = period->wind_map;
        if (!map) continue;
        bb_add_to_fingerprint(draws, map->grid.west_m);
        bb_add_to_fingerprint(draws, map->grid.north_m);
        bb_add_to_fingerprint(draws, map->grid.cell_m);
        add_floats(draws, map->east_m_s, bb_grid_cells(map->grid));
        add_floats(draws, map->south_m_s, bb_grid_cells(map->grid));
    }
    if (series->start_excess)
        add_floats(draws, (const float *)series->start_excess,
                   BB_FUEL_NUMBERS * sizeof(bb_moisture) / sizeof(float));
}

// Takes over the series.
static const bb_drawn_fire *add_weather(bb_fire_draws *draws, bb_weather_series *series, double start_s) {
    const bb_weather_def *def = &draws->fire.weather;
    bb_drawn_fire fire = {
        .weather = *series, .dead_1h_pct = draws->source->moisture.dead_1h_pct, .start_s = start_s};
    *series = (bb_weather_series){0};
    bb_weather_mean_wind(draws->source, &fire.weather, draws->fire.duration_s, &fire.wind_10m_m_s,
                         &fire.wind_from_deg);
    if (!isnan(def->wind_from_deg)) fire.wind_from_deg = def->wind_from_deg;
    draws->most_periods = MAX(draws->most_periods, fire.weather.count);
    bb_add_to_fingerprint(draws, start_s);
    add_series_to_fingerprint(draws, &fire.weather);
    g_array_append_val(draws->weathers, fire);
    return &g_array_index(draws->weathers, bb_drawn_fire, draws->weathers->len - 1);
}

static void say_wind(const bb_fire_draws *draws, json_t *report) {
    const bb_weather_def *def = &draws->fire.weather;
    const bb_fires_def *fires = &draws->fires;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "%.4g", def->wind_m_s * BB_KM_H_PER_M_S);
    if (!isnan(fires->wind_up_to_m_s))
        g_string_append_printf(text, " to %.4g", fires->wind_up_to_m_s * BB_KM_H_PER_M_S);
    g_string_append_printf(text, " km/h at %s%s", def->wind_height == BB_WIND_AT_20_FT ? "20 ft" : "10 m",
                           def->wind_height == BB_WIND_HEIGHT_UNSTATED ? " (default)" : "");
    if (!isnan(def->wind_from_deg)) {
        g_string_append_printf(text, ", from %g", def->wind_from_deg);
        if (!isnan(fires->wind_from_up_to_deg))
            g_string_append_printf(text, " clockwise to %g", fires->wind_from_up_to_deg);
        g_string_append(text, " degrees true");
    }
    bb_say_of_draws(report,
                    has_range(fires) ? "Each fire has one steady wind, drawn evenly from %s."
                                     : "Every fire has the same wind: %s.",
                    text->str);
    if (fires->wind_from_up_to_deg < def->wind_from_deg && bearings_deg(draws) > 180) {
        bb_report_warn(report,
                       "--wind-from %g..%g runs clockwise through north, over %g degrees; for the shorter "
                       "way, write %g..%g.",
                       def->wind_from_deg, fires->wind_from_up_to_deg, bearings_deg(draws),
                       fires->wind_from_up_to_deg, def->wind_from_deg);
    }
}

static bb_status prepare_one(bb_fire_draws *draws, const bb_weather_site *site, json_t *report,
                             bb_error *err) {
    const bb_weather_def *def = &draws->fire.weather;
    g_auto(bb_fire_weather) weather = {0};
    const bb_status status =
        bb_fire_weather_prepare(def, site, draws->fire.duration_s, &weather, report, err);
    if (status != BB_OK) return status;
    const bb_weather_source *source = draws->source = g_steal_pointer(&weather.source);
    const bool is_dated = def->start || !isnan(source->record.near_s);
    const bb_drawn_fire *fire = add_weather(draws, &weather.series, is_dated ? source->start_s : NAN);
    if (isnan(def->wind_m_s)) {
        bb_say_of_draws(
            report, "Every fire has the wind of %s: on average %.1f km/h at 10 m, from %.0f degrees true.",
            def->wind_grids[0] ? def->wind_grids[0] : def->file, fire->wind_10m_m_s * BB_KM_H_PER_M_S,
            fire->wind_from_deg);
    } else {
        say_wind(draws, report);
    }
    if (is_dated)
        bb_say_of_draws(report, "Fires start at %s.",
                        bb_zone_format(source->record.zone, source->start_s).text);
    if (!has_range(&draws->fires)) return BB_OK;
    json_object_del(report, "wind");  // which are those of the ranges' first ends
    json_object_del(report, "weather");
    const double ranges[] = {def->wind_m_s, def->wind_height == BB_WIND_AT_20_FT, draws->fires.wind_up_to_m_s,
                             bearings_deg(draws)};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) bb_add_to_fingerprint(draws, ranges[i]);
    return BB_OK;
}

static bool is_moisture_stated(const bb_weather_def *def) {
    const bb_fuel_moisture usual = bb_default_weather_def().moisture;
    json_auto_t *given = bb_fuel_moisture_report(&def->moisture);
    json_auto_t *untouched = bb_fuel_moisture_report(&usual);
    return def->moisture_stated || def->moisture_file || !json_equal(given, untouched);
}

static bool starts_from_record(const bb_fire_draws *draws) {
    return !isnan(draws->fires.weather_percentile) && bb_moisture_follows_weather(draws->source) &&
           !is_moisture_stated(&draws->fire.weather);
}

static json_t *day_report(const bb_weather_source *source, bb_ranked_day day, const bb_drawn_fire *fire) {
    return json_pack("{ss so so so so so so}", "start", bb_zone_format(source->record.zone, day.start_s).text,
                     "index", bb_json_number(day.index, 1), "wind_10m_km_h",
                     bb_json_number(fire->wind_10m_m_s * BB_KM_H_PER_M_S, 1), "wind_from_deg",
                     bb_json_number(fire->wind_from_deg, 0), "dead_1h_pct",
                     bb_json_number(fire->dead_1h_pct, 1), "dead_10h_pct",
                     bb_json_number(source->moisture.dead_10h_pct, 1), "dead_100h_pct",
                     bb_json_number(source->moisture.dead_100h_pct, 1));
}

static bb_status add_days(bb_fire_draws *draws, const GArray *days, json_t *report, bb_error *err) {
    bb_weather_source *source = draws->source;
    const bool from_record = starts_from_record(draws);
    json_t *list = json_array();
    json_object_set_new(report, "weather_days", list);
    int with_gaps = 0, hardly_led_in = 0;
    for (guint i = 0; i < days->len; i++) {
        const bb_ranked_day day = g_array_index(days, bb_ranked_day, i);
        if (from_record) {
            const double lead_in_s = bb_lead_in_s(source, day.start_s);
            source->moisture = bb_moisture_from_record(source, day.start_s - lead_in_s, day.start_s);
            hardly_led_in += lead_in_s < BB_DAY_S;
        }
        json_auto_t *gaps = bb_report_new();
        bb_weather_series series;
        const bb_status status =
            bb_weather_series_cut(source, day.start_s, draws->fire.duration_s, &series, gaps, err);
        if (status != BB_OK) return status;
        const bb_drawn_fire *fire = add_weather(draws, &series, day.start_s);
        if ((double)fire->weather.count * days->len > MOST_KEPT_PERIODS) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%u days of %s, at %d rows a fire, are past the limit of %d rows; raise "
                           "--weather-percentile, or shorten --duration",
                           days->len, source->def.file, fire->weather.count, MOST_KEPT_PERIODS);
        }
        with_gaps += json_array_size(json_object_get(gaps, "warnings")) > 0;
        json_array_append_new(list, day_report(source, day, fire));
    }
    if (with_gaps)
        bb_report_warn(report, "%s has gaps, which were bridged, on %d of the chosen days.", source->def.file,
                       with_gaps);
    if (hardly_led_in) {
        bb_report_warn(report,
                       "%s has under 24 h before %d of the chosen days, whose dead fuel so starts near the "
                       "values of `dry`; add earlier rows, or give --moisture.",
                       source->def.file, hardly_led_in);
    }
    return BB_OK;
}

static bb_status prepare_days(bb_fire_draws *draws, const bb_weather_site *site, json_t *report,
                              bb_error *err) {
    const bb_weather_def *def = &draws->fire.weather;
    const double percentile = draws->fires.weather_percentile;
    g_autoptr(GArray) days = NULL;
    bb_status status = bb_weather_source_read(def, site, &draws->source, err);
    if (status == BB_OK) status = bb_weather_rank_days(draws->source, draws->fire.duration_s, &days, err);
    if (status != BB_OK) return status;
    json_array_extend(json_object_get(report, "warnings"),
                      json_object_get(draws->source->record.report, "warnings"));
    const guint all = days->len, worst = (guint)fmax(1, ceil(all * (100 - percentile) / 100 - 1e-9));
    bb_say_of_draws(report,
                    "Each fire burns on one of the worst %u of the %u days of %s (percentile %g%s), all "
                    "equally likely, and "
                    "starts when that day's worst hours do. Days are ranked by %s over the fire's duration.",
                    worst, all, def->file, percentile, draws->has_usual_percentile ? ", the default" : "",
                    bb_moisture_follows_weather(draws->source) ? "Fosberg's fire weather index"
                                                               : "the mean wind");
    if (worst < FEW_DAYS) {
        bb_report_warn(
            report,
            "The fires meet the weather of only %u day(s) of %s, and the result holds for that weather "
            "alone; give a longer record, or a lower --weather-percentile.",
            worst, def->file);
    }
    return add_days(draws, g_array_set_size(days, worst), report, err);
}

static void say_moisture(const bb_fire_draws *draws, json_t *report) {
    const bb_weather_def *def = &draws->fire.weather;
    const bb_fuel_moisture *pct = &draws->source->moisture;
    const char *mark = is_moisture_stated(def) ? "" : " (default)";
    if (starts_from_record(draws)) {
        bb_say_of_draws(report,
                        "Dead fuel starts as moist as the days before, up to %d of them, have left it "
                        "(default), and follows the weather.",
                        BB_LEAD_IN_DAYS);
    } else {
        bb_say_of_draws(report, "Dead fuel starts at %g, %g and %g%% moisture%s, and %s.", pct->dead_1h_pct,
                        pct->dead_10h_pct, pct->dead_100h_pct, mark,
                        bb_moisture_follows_weather(draws->source) ? "follows the weather" : "stays so");
    }
    bb_say_of_draws(report, "Live herbs hold %g%% and shrubs %g%%%s; foliage holds %g%%%s.", pct->herb_pct,
                    pct->woody_pct, mark, def->foliar_moisture_pct,
                    def->foliar_moisture_pct == bb_default_weather_def().foliar_moisture_pct ? " (default)"
                                                                                             : "");
    if (def->moisture_file)
        bb_say_of_draws(report, "The fuels that %s lists have moistures of their own.", def->moisture_file);
}

static void clear_weather(void *fire) {
    bb_weather_series_free(&((bb_drawn_fire *)fire)->weather);
}

bb_status bb_weathers_prepare(bb_fire_draws *draws, json_t *report, bb_error *err) {
    const bb_extent lit = draws->lit;
    const bb_weather_site site = {draws->crs_wkt, draws->map->grid, (lit.west_m + lit.east_m) / 2,
                                  (lit.south_m + lit.north_m) / 2, draws->fire.source_crs};
    draws->weathers = g_array_new(FALSE, FALSE, sizeof(bb_drawn_fire));
    g_array_set_clear_func(draws->weathers, clear_weather);
    const bb_status status =
        (isnan(draws->fires.weather_percentile) ? prepare_one : prepare_days)(draws, &site, report, err);
    if (status != BB_OK) return status;
    const bb_weather_def *def = &draws->fire.weather;
    if (def->terrain_wind) bb_say_of_draws(report, "The terrain shapes the wind.");
    if (def->burn_period) bb_say_of_draws(report, "Fire spreads only in the hours %s.", def->burn_period);
    say_moisture(draws, report);
    json_object_set_new(json_object_get(report, "settings"), "dead_moisture_from_record",
                        json_boolean(starts_from_record(draws)));
    json_array_extend(json_object_get(report, "draws"),
                      json_object_get(draws->source->record.report, "notes"));
    return BB_OK;
}
