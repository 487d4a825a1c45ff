// The record of the barriers that a spark got over.
#include "gpu/landscape/wildfire_state.h"
#include "gpu/physics/random.h"

enum { RECENT_CROSSINGS = 1000 };

// Flames go over at every post of a stretch that they breach, but that is one draw and one crossing.
BB_LOCAL bool is_repeated(const bb_wildfire *fire, uint64_t draw) {
    for (size_t back = 1; back <= fire->crossings.count && back <= RECENT_CROSSINGS; back++) {
        if (fire->crossings.items[fire->crossings.count - back].draw == draw) return true;
    }
    return false;
}

// One for each time that it passed from open ground onto a barrier. Barriers that touch count as one, which
// is named for the lowest of their numbers.
BB_SHARED void bb_record_crossings(bb_wildfire *fire, bb_spark spark) {
    const bb_barriers *barriers = &fire->def.barriers;
    const float cell_m = fire->map->land.cell_m, length = bb_length(bb_toward(spark.from, spark.at));
    const bb_vector ahead = bb_direction(bb_toward(spark.from, spark.at));
    bb_crossing *open = NULL;
    for (float done = 0; done < length;) {
        const bb_vector from = bb_moved(spark.from, ahead, done);
        const bb_meeting met = bb_first_edge(barriers, from, bb_scaled(ahead, length - done));
        if (met.share == INFINITY) return;
        const bb_edge edge = barriers->edges[met.edge];
        const bb_vector at = bb_moved(from, ahead, met.share * (length - done));
        done += met.share * (length - done) + BB_HAIR / 2;
        if (bb_in_barrier(barriers, from)) {
            if (open && edge.barrier != BB_HAIRLINE && edge.barrier < open->barrier)
                open->barrier = edge.barrier;
            continue;
        }
        const float width = bb_barrier_width(fire, at, edge);
        open = NULL;
        const bb_defence defence = bb_defence_across(fire, at, at, spark.time_s, NULL);
        const float bare_m = bb_bare_width_m(fire, edge, width, defence);
        if (edge.barrier == BB_HAIRLINE && bare_m == 0 && !defence.is_made) continue;
        const uint64_t draw =
            spark.kind == BB_SPARK_FLAME
                ? bb_address(bb_breach_square(fire, at, bb_inward(edge), bb_min(width, length)), edge.barrier)
                : 0;
        if (draw && is_repeated(fire, draw)) continue;
        const bb_crossing crossing = {at,
                                      spark.time_s,
                                      bb_cause_of(spark),
                                      edge.barrier,
                                      bb_max(bare_m, defence.wet_m),
                                      length * cell_m,
                                      spark.intensity_kw_m,
                                      bb_flame_length_m(spark.intensity_kw_m, spark.fire_type),
                                      draw};
        if (BB_APPEND(fire->crossings, crossing))
            open = &fire->crossings.items[fire->crossings.count - 1];
        else
            fire->queue.out_of_memory = true;
    }
}
