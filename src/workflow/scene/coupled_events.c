#include "src/workflow/scene/coupled_events.h"

bb_status bb_coupled_events_init(bb_coupled_events *events, bb_grid window, bb_error *err) {
    *events = (bb_coupled_events){.lit_at_start = g_try_malloc0(bb_grid_cells(window)),
                                  .ever_lit = g_try_malloc0(bb_grid_cells(window)),
                                  .edits = g_array_new(FALSE, FALSE, sizeof(bb_ground_edit))};
    return events->lit_at_start && events->ever_lit ? BB_OK : bb_out_of_memory(err, "the ignition");
}

void bb_coupled_events_free(bb_coupled_events *events) {
    g_free(events->lit_at_start);
    g_free(events->ever_lit);
    g_clear_pointer(&events->edits, g_array_unref);
    *events = (bb_coupled_events){0};
}

bool bb_coupled_light(bb_coupled_events *events, size_t cell, double start_s) {
    if (start_s > 0) {
        const bb_ground_edit edit = {BB_EDIT_LIGHT, (int32_t)cell, (float)start_s, 0};
        g_array_append_val(events->edits, edit);
    } else {
        events->lit_at_start[cell] = 1;
        events->starts_alight = true;
    }
    const bool is_first = !events->ever_lit[cell];
    events->ever_lit[cell] = 1;
    return is_first;
}

static int by_time(const void *first, const void *second) {
    const bb_ground_edit *a = first, *b = second;
    return (a->time_s > b->time_s) - (a->time_s < b->time_s);
}

void bb_coupled_events_lend(bb_coupled_events *events, bb_coupled_run_def *run) {
    g_array_sort(events->edits, by_time);
    run->ignited = events->starts_alight ? events->lit_at_start : NULL;
    run->edits = (const bb_ground_edit *)events->edits->data;
    run->edit_count = events->edits->len;
}
