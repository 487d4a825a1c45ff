#include "src/workflow/draws/fire_draws.h"

#include "backburn/internal/comparison.h"
#include "src/workflow/common/report.h"
#include "src/workflow/draws/draws.h"

enum { USUAL_FIRES = 1000, USUAL_NAMED_FIRES = 100 };
#define USUAL_PERCENTILE 97.0

bb_fires_def bb_default_fires_def(void) {
    return (bb_fires_def){.wind_up_to_m_s = NAN, .wind_from_up_to_deg = NAN, .weather_percentile = NAN};
}

bb_status bb_fires_check_settings(const bb_fires_def *fires, const bb_fire_def *fire, bb_error *err) {
    const bb_weather_def *weather = &fire->weather;
    const bool is_named = fires->ignition_count > 0, has_percentile = !isnan(fires->weather_percentile);
    const struct {
        bool is_wrong;
        bb_status status;
        const char *message;
    } rules[] = {
        {!!fires->ignite_area + !!fires->ignition_density + !!fires->ignition_points + is_named > 1,
         BB_BAD_USAGE, "give only one of --ignite, --ignitions, --ignite-area and --ignition-density"},
        {fire->model == BB_MODEL_COUPLED && !fires->count && !is_named && !fires->ignition_points,
         BB_BAD_USAGE,
         "a fire of --model coupled is slow to burn; say how many with --fires, or give --ignite"},
        {has_percentile && !weather->file, BB_BAD_USAGE,
         "--weather-percentile chooses the days of a record; give one as --weather FILE"},
        {has_percentile && weather->start, BB_BAD_USAGE,
         "--weather-percentile chooses when fires start; give it or --start, not both"},
        {has_percentile && weather->wind_grids[0], BB_BAD_USAGE,
         "--weather-percentile ranks days by the record's own wind; leave out --wind-grids, or give --start"},
        {!isnan(fires->wind_up_to_m_s) && !(weather->wind_m_s <= fires->wind_up_to_m_s), BB_BAD_USAGE,
         "the range of --wind must run from the lower speed to the higher, such as 20..40km/h"},
        {isnan(weather->wind_from_deg) && (fires->wind_up_to_m_s > 0 || !isnan(fires->wind_from_up_to_deg)),
         BB_BAD_USAGE, "give the bearing that the wind comes from, such as --wind-from 270 or 220..280"},
        {(float)(fires->wind_up_to_m_s * BB_KM_H_PER_M_S) > 150, BB_BAD_INPUT,
         "the range of --wind ends too high; give speeds from 0 to 150 km/h"},
        {fires->wind_from_up_to_deg < 0 || fires->wind_from_up_to_deg > 360, BB_BAD_INPUT,
         "the ends of --wind-from must be from 0 to 360 degrees; write a range across north as 350..20"},
        {fires->weather_percentile < 0 || fires->weather_percentile > 100, BB_BAD_INPUT,
         "--weather-percentile must be from 0 to 100; 97 takes the worst 3% of days"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i].is_wrong) return bb_fail(err, rules[i].status, "%s", rules[i].message);
    if (fires->count >= 0 && fires->count <= BB_MAX_FIRES) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "--fires is %d; give a number from 1 to %d", fires->count,
                   BB_MAX_FIRES);
}

static int usual_count(const bb_fire_draws *draws) {
    if (draws->points) return (int)draws->points->len;
    if (draws->fires.ignition_count == 0) return USUAL_FIRES;
    return draws->fire.model == BB_MODEL_COUPLED ? 1 : USUAL_NAMED_FIRES;
}

static void choose_count(bb_fire_draws *draws, json_t *report) {
    const int usual = usual_count(draws), count = draws->fires.count ? draws->fires.count : usual;
    draws->count = count;
    if (!draws->points || count == usual) return;
    if (count < usual) {
        bb_report_warn(report, "--fires %d takes only the first %d of the %d points of %s.", count, count,
                       usual, draws->fires.ignition_points);
        return;
    }
    bb_say_of_draws(report, "The points are taken in turn until there are %d fires.", count);
    if (count % usual) {
        bb_report_warn(
            report, "The first %d points are lit once more than the others; give --fires a multiple of %d.",
            count % usual, usual);
    }
}

static json_t *settings_of(const bb_fires_def *fires, int count) {
    return json_pack("{si so so so so so so}", "fires", count, "ignite_area",
                     bb_json_text(fires->ignite_area), "ignition_density",
                     bb_json_text(fires->ignition_density), "ignition_points",
                     bb_json_text(fires->ignition_points), "wind_up_to_km_h",
                     bb_json_number(fires->wind_up_to_m_s * BB_KM_H_PER_M_S, 6), "wind_from_up_to_deg",
                     bb_json_number(fires->wind_from_up_to_deg, 6), "weather_percentile",
                     bb_json_number(fires->weather_percentile, 6));
}

bb_status bb_fire_draws_prepare(const bb_fires_def *fires, const bb_fire_def *fire, const bb_fuel_map *map,
                                const char *crs_wkt, const bb_barriers *roads_and_water,
                                const bb_buildings *buildings, bb_extent lit, bb_fire_draws **draws,
                                json_t *report, bb_error *err) {
    *draws = NULL;
    bb_status status = bb_fires_check_settings(fires, fire, err);
    if (status != BB_OK) return status;
    g_autoptr(bb_fire_draws) made = g_new(bb_fire_draws, 1);
    *made = (bb_fire_draws){.fires = *fires,
                            .fire = *fire,
                            .map = map,
                            .crs_wkt = crs_wkt,
                            .lit = lit,
                            .buildings = buildings,
                            .barriers = roads_and_water ? *roads_and_water : (bb_barriers){0},
                            .fingerprint = bb_seed_address(fire->seed)};
    bb_fires_def usual = bb_default_fires_def();
    if (fire->weather.file && !fire->weather.start && !fire->weather.wind_grids[0])
        usual.weather_percentile = USUAL_PERCENTILE;
    made->has_usual_percentile = isnan(fires->weather_percentile);
    if (made->has_usual_percentile) made->fires.weather_percentile = usual.weather_percentile;

    json_object_set_new(report, "draws", json_array());
    status = bb_places_prepare(made, report, err);
    if (status == BB_OK) choose_count(made, report);
    if (status == BB_OK) status = bb_weathers_prepare(made, report, err);
    if (status != BB_OK) return status;
    bb_report_settings(report, settings_of(&made->fires, made->count),
                       settings_of(&usual, usual_count(made)));
    *draws = g_steal_pointer(&made);
    return BB_OK;
}

void bb_fire_draws_free(bb_fire_draws *draws) {
    if (!draws) return;
    g_clear_pointer(&draws->points, g_array_unref);
    g_free(draws->density);
    g_free(draws->near_area);
    bb_barrier_set_free(&draws->area);
    g_free(draws->chance_until);
    g_clear_pointer(&draws->weathers, g_array_unref);
    bb_weather_source_free(draws->source);
    g_free(draws);
}

int bb_fire_draws_count(const bb_fire_draws *draws) {
    return draws->count;
}

const GArray *bb_fire_draws_points(const bb_fire_draws *draws) {
    return draws->points;
}

int bb_fire_draws_most_periods(const bb_fire_draws *draws) {
    return draws->most_periods;
}

uint64_t bb_fire_draws_fingerprint(const bb_fire_draws *draws) {
    return draws->fingerprint;
}

bb_drawn_fire bb_draw_fire(const bb_fire_draws *draws, int number, bb_weather_period *room) {
    const uint64_t address = bb_address(bb_seed_address(draws->fire.seed), (uint64_t)number);
    bb_drawn_fire fire = bb_draw_weather(draws, address, room);
    const bb_lit_point place = bb_draw_place(draws, number, address);
    fire.at = place.at;
    fire.is_in_building = place.kind == BB_LIT_BUILDING;
    return fire;
}
