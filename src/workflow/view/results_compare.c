// One plan's maps from a finished comparison.
#include "backburn/internal/fail.h"
#include "src/workflow/plan/rules.h"
#include "src/workflow/view/results_folder.h"

static bb_status check_plan(const json_t *plans, const char *folder, const char *plan, bb_error *err) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(plans); i++) {
        const json_t *entry = json_array_get(plans, i);
        const char *name = json_string_value(json_object_get(entry, "plan"));
        if (!name || !json_is_string(json_object_get(entry, "folder")))
            return bb_fail(err, BB_BAD_INPUT,
                           "%s has a summary.json that is damaged; compare the plans again", folder);
        g_string_append_printf(names, "%s'%s'", i ? ", " : "", name);
    }
    for (size_t i = 0; i < json_array_size(plans); i++)
        if (g_str_equal(json_string_value(json_object_get(json_array_get(plans, i), "plan")), plan))
            return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s did not compare the plan '%s'; choose among %s", folder, plan,
                   names->str);
}

// The classes are those of all the plans together, so every plan's map is looked at.
static bb_status read_map(const bb_world *world, const char *folder, const json_t *plans, const char *plan,
                          const char *name, bb_classed_map *map, double *largest, bb_error *err) {
    for (size_t i = 0; i < json_array_size(plans); i++) {
        const json_t *entry = json_array_get(plans, i);
        g_autofree char *own =
            g_build_filename(folder, json_string_value(json_object_get(entry, "folder")), NULL);
        bb_classed_map read = {0};
        const bb_status status = bb_results_raster(world, own, name, &read.grid, &read.values, err);
        if (status != BB_OK) return status;
        for (size_t cell = 0; cell < bb_grid_cells(read.grid); cell++)
            *largest = fmax(*largest, fabsf(read.values[cell]));
        if (!map->values && g_str_equal(json_string_value(json_object_get(entry, "plan")), plan))
            *map = read;
        else
            free(read.values);
    }
    return BB_OK;
}

bb_status bb_compared_maps_read(const bb_world *world, const char *folder, const char *plan,
                                bb_compared_maps *maps, bb_error *err) {
    *maps = (bb_compared_maps){0};
    if (!plan) plan = BB_BASELINE;
    json_auto_t *summary = NULL;
    bb_status status = bb_results_summary(folder, "compare", &summary, err);
    const json_t *plans = json_object_get(summary, "plans");
    double most_chance = 0, most_change = 0;
    if (status == BB_OK) status = check_plan(plans, folder, plan, err);
    if (status == BB_OK)
        status = read_map(world, folder, plans, plan, "burn_probability", &maps->burn_probability,
                          &most_chance, err);
    if (status == BB_OK)
        status =
            read_map(world, folder, plans, plan, "burn_probability_change", &maps->change, &most_change, err);
    if (status != BB_OK) {
        bb_compared_maps_free(maps);
        return status;
    }
    maps->fires = (int)CLAMP(json_integer_value(json_object_get(summary, "fires")), 1, G_MAXINT);
    maps->year = (int)json_integer_value(json_object_get(json_object_get(summary, "forest"), "year"));
    maps->burn_probability.classes =
        bb_chance_classes((int)lround(fmin(most_chance, 1) * maps->fires), maps->fires);
    maps->change.classes = bb_change_classes((int)lround(fmin(most_change, 1) * maps->fires), maps->fires);
    return BB_OK;
}

void bb_compared_maps_free(bb_compared_maps *maps) {
    free(maps->burn_probability.values);
    free(maps->change.values);
    *maps = (bb_compared_maps){0};
}
