#include "gpu/air/advection_cpu.h"

#include <omp.h>

enum { RING = 4, SLABS = RING + 2 + 4 + 2, ROWS = 12, CELLS_WORTH_THREADS = 4096 };

// What crosses a row or a slab of faces.
typedef struct {
    float *moved_m, *value;
} crossing;

// One thread's part. Slabs have a field's rows, and rows have room for a halo.
typedef struct {
    bb_sweep sweeps[BB_AXES];
    int row, width;  // the width is rounded up to whole vectors: what they work out past the end is not used
    int begin, end;  // of j
    int steep_passes;
    float *ring[RING], *beyond[2];  // slabs after the first sweep: the last few, and the two past `end`
    float *stage[2];                // slabs
    crossing across[2];             // slabs
    crossing along[2];              // rows
    float *halo[4], *line, *half_dt_s, *even_half_dt_s;  // rows
} sweeper;

static size_t slab_floats(const bb_layout *layout) {
    return (size_t)layout->slab + 3 * BB_LANES;
}

size_t bb_cpu_sweep_floats(const bb_layout *layout) {
    return SLABS * slab_floats(layout) + ROWS * (size_t)(layout->row + 2 * BB_LANES);
}

static float *take(float **scratch, size_t floats) {
    *scratch += floats;
    return *scratch - floats + BB_LANES;
}

static void share_out(sweeper *own, float *scratch) {
    const size_t slab = slab_floats(&own->sweeps->layout), row = own->row + 2 * BB_LANES;
    for (int n = 0; n < RING; n++) own->ring[n] = take(&scratch, slab), own->halo[n] = take(&scratch, row);
    for (int n = 0; n < 2; n++) {
        own->beyond[n] = take(&scratch, slab), own->stage[n] = take(&scratch, slab);
        own->across[n].moved_m = take(&scratch, slab), own->across[n].value = take(&scratch, slab);
        own->along[n].moved_m = take(&scratch, row), own->along[n].value = take(&scratch, row);
    }
    own->line = take(&scratch, row), own->half_dt_s = take(&scratch, row);
    own->even_half_dt_s = take(&scratch, row);
    for (int i = 0; i < own->width + BB_LANES; i++) own->even_half_dt_s[i] = 0.5f * own->sweeps[BB_X].dt_s;
}

BB_INLINE crossing part_of(crossing whole, int first) {
    return (crossing){whole.moved_m + first, whole.value + first};
}

BB_INLINE void fetch_ahead(const sweeper *own, const float *row) {
    for (int i = 0; i < own->width; i += BB_LANES) __builtin_prefetch(row + 3 * own->row + i, 0, 2);
}

// The low faces of row (j, k). `values` are the two rows on each side.
BB_INLINE void cross_faces(const bb_sweep *sweep, int width, int j, int k, const float *const values[4],
                           const float *half_dt_s, crossing to) {
    const float *far_low = values[0], *low = values[1], *high = values[2], *far_high = values[3];
    const float *flux = sweep->flux_m_s + bb_cell(&sweep->layout, 0, j, k),
                *other_flux = flux - sweep->stagger;
    const float *high_map = sweep->per_squeeze + bb_column(&sweep->layout, 0, j),
                *low_map = high_map - sweep->map_stride;
    const float high_per_m = sweep->per_height[k], low_per_m = sweep->per_height[k - sweep->profile_stride];
#pragma omp simd simdlen(16)
    for (int i = 0; i < (width & -BB_LANES); i++) {
        const float moved_m = half_dt_s[i] * (flux[i] + other_flux[i]);
        to.value[i] = bb_crossing_value(moved_m, far_low[i], low[i], high[i], far_high[i],
                                        low_map[i] * low_per_m, high_map[i] * high_per_m);
        to.moved_m[i] = moved_m;
    }
}

// `out` may be the field, so what lies past the row's end is put back.
BB_INLINE void sweep_row(const sweeper *own, int j, int k, const float *here, crossing entering,
                         crossing leaving, float *out) {
    const bb_sweep *sweep = own->sweeps;
    const float *start = sweep->start + bb_cell(&sweep->layout, 0, j, k);
    const float *map = sweep->per_squeeze + bb_column(&sweep->layout, 0, j), per_m = sweep->per_height[k];
    const bool overruns = out == start && own->width > sweep->count;
    float past[BB_LANES];
    if (overruns) memcpy(past, out + sweep->count, sizeof past);
#pragma omp simd simdlen(16)
    for (int i = 0; i < (own->width & -BB_LANES); i++) {
        out[i] = bb_swept_value(here[i], start[i], map[i] * per_m, entering.moved_m[i], entering.value[i],
                                leaving.moved_m[i], leaving.value[i]);
    }
    if (overruns) memcpy(out + sweep->count, past, sizeof past);
}

// The value `depth` places outside a side. `face` is the index of the side's flux, and `outward` is 1 or -1.
BB_INLINE float outside(const bb_sweep *sweep, int face, int k, int outward, int depth, float edge) {
    const float side = sweep->start[outward < 0 ? face - sweep->stride : face];
    const float ambient = (outward < 0 ? sweep->low_ambient : sweep->high_ambient)[k];
    const float entering = bb_outside_value(bb_moved_m(sweep, (float)-outward, face), edge, ambient);
    return !sweep->lies_along ? entering : depth == 1 ? side : 2 * side - edge;
}

BB_INLINE void fill_outside(const bb_sweep *sweep, int width, int face, int k, int outward, int depth,
                            const float *edge, float *to) {
    const bb_sweep copy = *sweep;
#pragma omp simd simdlen(16)
    for (int i = 0; i < (width & -BB_LANES); i++)
        to[i] = outside(&copy, face + i, k, outward, depth, edge[i]);
}

BB_VECTOR_TARGETS static void sweep_x(const sweeper *own, int j, const float *in, float *out) {
    const bb_sweep *sweep = &own->sweeps[BB_X];
    float *line = own->line;
    const float *const values[] = {line - 2, line - 1, line, line + 1};
    for (int k = 0, count = sweep->count; k < own->sweeps[BB_Z].count; k++, in += own->row, out += own->row) {
        const int first = bb_cell(&sweep->layout, 0, j, k);
        fetch_ahead(own, sweep->flux_m_s + first);
        fetch_ahead(own, sweep->start + first);
        for (int i = 0; i < own->width; i += BB_LANES) memcpy(line + i, in + i, BB_LANES * sizeof *in);
        for (int depth = 1; depth <= 2; depth++) {
            line[-depth] = outside(sweep, first, k, -1, depth, in[0]);
            line[count - 1 + depth] = outside(sweep, first + count, k, 1, depth, in[count - 1]);
        }
        cross_faces(sweep, count + BB_LANES, j, k, values, own->even_half_dt_s, own->along[0]);
        sweep_row(own, j, k, line, own->along[0], part_of(own->along[0], 1), out);
    }
}

BB_INLINE void pass_z(const sweeper *own, const bb_sweep *sweep, int j, const float *in, float *out) {
    const int count = sweep->count, row = own->row, first = bb_cell(&sweep->layout, 0, j, 0);
#pragma omp simd simdlen(16)
    for (int i = 0; i < own->width; i++)
        own->half_dt_s[i] = bb_half_dt_s(sweep, bb_column(&sweep->layout, i, j));
    for (int depth = 1; depth <= 2; depth++) {
        fill_outside(sweep, own->width, first, 0, -1, depth, in, own->halo[2 - depth]);
        fill_outside(sweep, own->width, first + count * row, 0, 1, depth, in + (count - 1) * row,
                     own->halo[1 + depth]);
    }
    const float *values[] = {NULL, own->halo[0], own->halo[1], in};
    for (int k = 0; k <= count; k++) {
        for (int n = 0; n < 3; n++) values[n] = values[n + 1];
        values[3] = k + 1 < count ? in + (k + 1) * row : own->halo[3 + k - count];
        fetch_ahead(own, sweep->flux_m_s + first + k * row);
        fetch_ahead(own, sweep->start + first + k * row);
        cross_faces(sweep, own->width, j, k, values, own->half_dt_s, own->along[k % 2]);
        if (k > 0)
            sweep_row(own, j, k - 1, values[1], own->along[1 - k % 2], own->along[k % 2],
                      out + (k - 1) * row);
    }
}

// Columns i to `end`. It may use both stages, even if one is `in`.
BB_VECTOR_TARGETS static void sweep_columns(const sweeper *own, int i, int end, int j, int passes,
                                            const float *in, float *out) {
    sweeper part = *own;
    part.width = end - i;
    part.sweeps[BB_X].count -= i;
    for (bb_sweep *sweep = part.sweeps; sweep < part.sweeps + BB_AXES; sweep++)
        sweep->start += i, sweep->flux_m_s += i, sweep->per_squeeze += i, sweep->upward_per_s += i;
    for (; passes > 0; passes--, part.sweeps[BB_Z].dt_s = 0) {
        float *next = passes == 1 ? out : own->stage[in == own->stage[0]];
        pass_z(&part, &part.sweeps[BB_Z], j, in + i, next + i);
        in = next;
    }
}

BB_INLINE int passes_of_vector(const sweeper *own, int first, int j) {
    const bb_sweep *sweep = &own->sweeps[BB_Z];
    int steep = 0;
    for (int i = first; i < first + BB_LANES; i++)
        steep |= bb_is_steep(sweep, bb_column(&sweep->layout, i, j));
    return steep ? own->steep_passes : 1;
}

BB_VECTOR_TARGETS static void sweep_z(const sweeper *own, int j, const float *in, float *out) {
    for (int i = 0, end = BB_LANES; i < own->width; i = end, end += BB_LANES) {
        const int passes = passes_of_vector(own, i, j);
        while (end < own->width && passes_of_vector(own, end, j) == passes) end += BB_LANES;
        sweep_columns(own, i, end, j, passes, in, out);
    }
}

BB_INLINE float *swept_once(const sweeper *own, int j) {
    return j >= own->end ? own->beyond[j - own->end] : own->ring[(j + RING) % RING];
}

// Finds what crosses between slabs j and j + 1, and then, unless `out` is NULL, sweeps j.
BB_VECTOR_TARGETS static void sweep_y(const sweeper *own, int j, float *out) {
    const crossing entering = own->across[j & 1], leaving = own->across[(j + 1) & 1];
    const float *values[4];
    for (int n = 0; n < 4; n++) values[n] = swept_once(own, j - 1 + n);
    for (int k = 0, at = 0; k < own->sweeps[BB_Z].count; k++, at += own->row) {
        const float *const rows[] = {values[0] + at, values[1] + at, values[2] + at, values[3] + at};
        fetch_ahead(own, own->sweeps[BB_Y].flux_m_s + bb_cell(&own->sweeps->layout, 0, j + 1, k));
        cross_faces(&own->sweeps[BB_Y], own->width, j + 1, k, rows, own->even_half_dt_s,
                    part_of(leaving, at));
        if (out) sweep_row(own, j, k, rows[1], part_of(entering, at), part_of(leaving, at), out + at);
    }
}

// Past the ends of the axis, it gives the halo.
static void sweep_first(const sweeper *own, bool reversed, int j) {
    const bb_sweep *sweep = &own->sweeps[BB_Y];
    const int edge = bb_clamp_int(j, 0, sweep->count - 1), outward = j < 0 ? -1 : 1;
    float *slab = swept_once(own, j);
    (reversed ? sweep_z : sweep_x)(own, edge, sweep->start + bb_cell(&sweep->layout, 0, edge, 0), slab);
    for (int k = 0; j != edge && k < own->sweeps[BB_Z].count; k++, slab += own->row) {
        fill_outside(sweep, own->width, bb_cell(&sweep->layout, 0, j < 0 ? 0 : sweep->count, k), k, outward,
                     outward * (j - edge), slab, slab);
    }
}

// The field is swept in place, so the neighbours' slabs are read before any thread writes.
static void sweep_share(const sweeper *own, bool reversed, float *field) {
    const bool idle = own->begin == own->end;
    for (int n = 0; n < 2 && !idle; n++) {
        sweep_first(own, reversed, own->begin - 2 + n);
        sweep_first(own, reversed, own->end + n);
    }
#pragma omp barrier
    for (int j = own->begin - 2; j < own->end && !idle; j++) {
        if (j + 2 < own->end) sweep_first(own, reversed, j + 2);
        if (j >= own->begin - 1) sweep_y(own, j, j >= own->begin ? own->stage[0] : NULL);
        if (j >= own->begin)
            (reversed ? sweep_x : sweep_z)(own, j, own->stage[0],
                                           field + bb_cell(&own->sweeps->layout, 0, j, 0));
    }
}

// One more than the highest layer of slab j that is not all zeros.
BB_VECTOR_TARGETS static int layers_reached(const bb_layout *layout, const float *field, int j) {
    for (int k = layout->nz - 1; k >= 0; k--) {
        const float *row = field + bb_cell(layout, 0, j, k);
        int reached = 0;
        for (int i = 0; i < layout->nx; i++) reached |= row[i] != 0;
        if (reached) return k + 1;
    }
    return 0;
}

// A pass carries a field one cell at most, and zeros stay zeros. Returns how many slabs to skip, or -1 for
// all.
static int shrink_to_reach(const bb_advection *advection, bb_sweep sweeps[BB_AXES]) {
    const bb_layout *layout = &sweeps->layout;
    int first = layout->ny, last = -1, layers = 0;
#pragma omp parallel for num_threads(bb_device_threads(advection->device)) reduction(min                     \
                                                                                     : first)                \
    reduction(max                                                                                            \
              : last, layers)
    for (int j = 0; j < layout->ny; j++) {
        const int reached = layers_reached(layout, sweeps->start, j);
        if (reached == 0) continue;
        first = j < first ? j : first, last = j > last ? j : last,
        layers = reached > layers ? reached : layers;
    }
    if (last < 0) return -1;
    first = bb_clamp_int(first - 2, 0, first);
    sweeps[BB_Y].count = bb_clamp_int(last + 3, 0, layout->ny) - first;
    sweeps[BB_Z].count = bb_clamp_int(layers + advection->steep_passes + 1, 0, layout->nz);
    for (bb_sweep *sweep = sweeps; sweep < sweeps + BB_AXES; sweep++) {
        sweep->start += first * layout->slab, sweep->flux_m_s += first * layout->slab;
        sweep->per_squeeze += first * layout->row, sweep->upward_per_s += first * layout->row;
    }
    return first;
}

void bb_cpu_sweep(const bb_advection *advection, const bb_sweep sweeps[BB_AXES], float *field) {
    const bb_layout *layout = &sweeps->layout;
    sweeper all = {.sweeps = {sweeps[BB_X], sweeps[BB_Y], sweeps[BB_Z]},
                   .row = layout->row,
                   .width = (sweeps[BB_X].count + BB_LANES - 1) / BB_LANES * BB_LANES,
                   .steep_passes = advection->steep_passes};
    const int skipped = sweeps->stagger == 0 ? shrink_to_reach(advection, all.sweeps) : 0;
    if (skipped < 0) return;
    const int slabs = all.sweeps[BB_Y].count;
#pragma omp parallel num_threads(bb_device_threads(advection->device)) if (slabs * layout->slab >=           \
                                                                           CELLS_WORTH_THREADS)
    {
        const int threads = omp_get_num_threads(), thread = omp_get_thread_num();
        sweeper own = all;
        own.begin = thread * slabs / threads;
        own.end = (thread + 1) * slabs / threads;
        share_out(&own, advection->host_scratch + thread * bb_cpu_sweep_floats(layout));
        sweep_share(&own, advection->reversed, field + skipped * layout->slab);
    }
}
