// A line keeps within two headings of one course, so it cannot double back over the same flow. The best for a
// price on each cell of length is then a longest path in a graph without cycles, which one sweep finds.
#include "src/plan/lines.h"

#include <string.h>

#include "backburn/internal/fail.h"

#define PRICE_RATIO 0.75f
#define LONG_SLACK 3.0f  // times the usual: it favours long lines

enum { PRICES = 12, MOST_PRICES = 36, SWERVE = 2, ENDS_PER_SWEEP = 40, NEAR_NODES = 2 };

typedef struct {
    float score;
    int node;
} scored;

typedef struct {
    const bb_line_search *search;
    bb_nodes nodes;
    bb_vector *flow, *rough;  // across the present course
    float *score;
    int32_t *before;  // -1 where a path starts
    int32_t *path;
    uint8_t *is_taken;
    scored *ends;
    bb_break_lines lines;
    bool out_of_memory;
} sweeper;

static int node_at(const bb_nodes *nodes, int i, int j) {
    return bb_clamp_int(j, 0, nodes->ny - 1) * nodes->nx + bb_clamp_int(i, 0, nodes->nx - 1);
}

// Smoothed, since few fires cross any one node. Gives the largest.
static float load_flow(const sweeper *own, int course) {
    const bb_nodes *nodes = &own->nodes;
    float largest = 0;
    for (int node = 0; node < nodes->nx * nodes->ny; node++)
        own->rough[node] = bb_flow_across(own->search->flows, node, course);
    for (int node = 0; node < nodes->nx * nodes->ny; node++) {
        bb_vector sum = {0, 0};
        for (int n = 0; n < 9; n++) {
            const int di = n % 3 - 1, dj = n / 3 - 1;
            sum = bb_moved(sum, own->rough[node_at(nodes, node % nodes->nx + di, node / nodes->nx + dj)],
                           (di ? 0.25f : 0.5f) * (dj ? 0.25f : 0.5f));
        }
        own->flow[node] = sum;
        if (own->search->ground->open_steps[node]) largest = bb_max(bb_length(sum), largest);
    }
    return largest;
}

static bb_vector step_between(const sweeper *own, int from, int to) {
    return bb_toward(bb_node_point(&own->nodes, from), bb_node_point(&own->nodes, to));
}

static float cut_between(const sweeper *own, int from, int to, bb_vector step) {
    return bb_cross(step, bb_moved(own->flow[from], own->flow[to], 1)) / 2;
}

static void score_node(const sweeper *own, int course, float price, int node) {
    const bb_line_ground *ground = own->search->ground;
    own->score[node] = ground->anchors[node].kind ? 0 : -INFINITY;
    own->before[node] = -1;
    for (int swerve = -SWERVE; swerve <= SWERVE; swerve++) {
        const int back = (course + swerve + BB_SECTORS) % BB_HEADINGS, *to_last = bb_heading_steps[back];
        if (!(ground->open_steps[node] & 1U << back)) continue;
        const int last = node + to_last[1] * own->nodes.nx + to_last[0];
        const bb_vector step =
            bb_scaled(bb_vector_of((float)to_last[0], (float)to_last[1]), (float)-own->nodes.step);
        const float score = own->score[last] + cut_between(own, last, node, step) - price * bb_length(step);
        if (score > own->score[node]) own->score[node] = score, own->before[node] = last;
    }
}

// In an order that takes every node after those that a step could come from.
static void sweep(const sweeper *own, int course, float price) {
    const int nx = own->nodes.nx, ny = own->nodes.ny, *way = bb_heading_steps[course];
    for (int n = 0; n < nx * ny; n++) {
        const int i = way[0] > 0 ? n / ny : nx - 1 - n / ny;
        score_node(own, course, price, abs(way[0]) >= way[1] ? n % ny * nx + i : n);
    }
}

// Of the path's parts from anchor to anchor that are short enough, the one that cuts the most.
static float choose_part(const sweeper *own, int count, int *first, int *last) {
    const bb_anchor *anchors = own->search->ground->anchors;
    float best = 0;
    for (int from = 0; from < count; from++) {
        float length = 0, cut = 0;
        for (int to = from + 1; anchors[own->path[from]].kind && to < count && length < own->search->longest;
             to++) {
            const bb_vector step = step_between(own, own->path[to], own->path[to - 1]);
            length += bb_length(step);
            cut += cut_between(own, own->path[to], own->path[to - 1], step);
            if (length + (float)own->nodes.step <= own->search->longest && anchors[own->path[to]].kind &&
                cut > best)
                best = cut, *first = from, *last = to;
        }
    }
    return best;
}

// A vertex is dropped if the line can do without it, and moves by less than a node.
static void straighten(const sweeper *own, bb_break_line *line) {
    int kept = 1;
    for (int n = 1, since = 1; n < line->count - 1; n++) {
        const bb_vector from = line->points[kept - 1], to = line->points[n + 1],
                        way = bb_direction(bb_toward(from, to));
        bool is_needed = !bb_line_can_run(own->search->ground, from, to);
        for (int k = since; !is_needed && k <= n; k++)
            is_needed =
                fabsf(bb_cross(way, bb_toward(from, line->points[k]))) > 0.75f * (float)own->nodes.step;
        if (is_needed) line->points[kept++] = line->points[n], since = n + 1;
    }
    line->points[kept++] = line->points[line->count - 1];
    line->count = kept;
    for (int n = 1; n < kept; n++) line->length += bb_length(bb_toward(line->points[n - 1], line->points[n]));
}

static void keep_path(sweeper *own, int count) {
    int first = 0, last = 0;
    const float cut = choose_part(own, count, &first, &last);
    if (!(cut > 0)) return;
    const bb_anchor *anchors = own->search->ground->anchors, from = anchors[own->path[first]],
                    to = anchors[own->path[last]];
    bb_break_line line = {calloc(last - first + 3, sizeof(bb_vector)), 0, 0, cut, {from.kind, to.kind}};
    own->out_of_memory |= !line.points;
    if (!line.points) return;
    line.points[line.count++] = from.at;
    for (int n = first; n <= last; n++) line.points[line.count++] = bb_node_point(&own->nodes, own->path[n]);
    line.points[line.count++] = to.at;
    straighten(own, &line);
    const bool fits = line.length <= own->search->longest && line.length >= 1;
    const bool is_kept = fits && BB_APPEND(own->lines, line);
    own->out_of_memory |= fits && !is_kept;
    if (!is_kept) free(line.points);
}

static int higher_first(const void *a, const void *b) {
    const scored *first = a, *second = b;
    return first->score != second->score ? (first->score < second->score ? 1 : -1)
                                         : first->node - second->node;
}

// The best paths that share no node.
static void keep_best_paths(sweeper *own) {
    const size_t nodes = (size_t)own->nodes.nx * own->nodes.ny;
    int ends = 0;
    for (int node = 0; (size_t)node < nodes; node++)
        if (own->before[node] >= 0 && own->search->ground->anchors[node].kind)
            own->ends[ends++] = (scored){own->score[node], node};
    qsort(own->ends, ends, sizeof *own->ends, higher_first);
    memset(own->is_taken, 0, nodes);
    for (int n = 0, kept = 0; n < ends && kept < ENDS_PER_SWEEP; n++) {
        int count = 0, node = own->ends[n].node;
        for (; node >= 0 && !own->is_taken[node]; node = own->before[node])
            own->is_taken[own->path[count++] = node] = true;
        if (node < 0) keep_path(own, count), kept++;
    }
}

// At falling prices, after skipping the `first`. Only the lowest pay for a line whose anchors are far from a
// narrow flow.
static void sweep_courses(sweeper *own, int first) {
    for (int course = 0; !own->out_of_memory && course < BB_SECTORS; course++) {
        float price = load_flow(own, course);
        for (int n = 0; price > 0 && n < first + PRICES; n++) {
            price *= PRICE_RATIO;
            if (n < first) continue;
            sweep(own, course, price);
            keep_best_paths(own);
        }
    }
}

// The share of a line that is near those before it. With `claims`, it takes that ground.
static float crowding(const sweeper *own, const bb_break_line *line, bool claims) {
    int samples = 0, crowded = 0;
    for (int n = 1; n < line->count; n++) {
        const bb_vector path = bb_toward(line->points[n - 1], line->points[n]);
        const int pieces = (int)(bb_length(path) / (float)own->nodes.step) + 1,
                  reach = claims ? NEAR_NODES : 0;
        for (int piece = 0; piece < pieces; piece++, samples++) {
            const bb_vector at =
                bb_scaled(bb_moved(line->points[n - 1], path, ((float)piece + 0.5f) / (float)pieces),
                          1 / (float)own->nodes.step);
            crowded += own->is_taken[node_at(&own->nodes, (int)at.x, (int)at.y)];
            for (int j = -reach; claims && j <= reach; j++)
                for (int i = -reach; i <= reach; i++)
                    own->is_taken[node_at(&own->nodes, (int)at.x + i, (int)at.y + j)] = true;
        }
    }
    return (float)crowded / (float)samples;
}

static bool is_listed(const bb_break_lines *found, const bb_break_line *line) {
    for (size_t n = 0; n < found->count; n++)
        if (found->items[n].length == line->length && found->items[n].points[0].x == line->points[0].x)
            return true;
    return false;
}

static void take_best(sweeper *own, float slack, size_t until, bb_break_lines *found) {
    scored *order = calloc(own->lines.count + 1, sizeof *order);
    own->out_of_memory |= !order;
    if (!order) return;
    for (size_t n = 0; n < own->lines.count; n++)
        order[n] = (scored){own->lines.items[n].cut / (own->lines.items[n].length + slack), (int)n};
    qsort(order, own->lines.count, sizeof *order, higher_first);
    memset(own->is_taken, 0, (size_t)own->nodes.nx * own->nodes.ny);
    for (size_t n = 0; n < own->lines.count && found->count < until; n++) {
        bb_break_line *line = &own->lines.items[order[n].node];
        if (!line->points || crowding(own, line, false) > 0.4f || is_listed(found, line)) continue;
        crowding(own, line, true);
        if (BB_APPEND(*found, *line))
            line->points = NULL;
        else
            own->out_of_memory = true;
    }
    free(order);
}

bb_status bb_propose_lines(const bb_line_search *search, bb_break_lines *found, bb_error *err) {
    const size_t nodes = (size_t)search->ground->nodes.nx * search->ground->nodes.ny;
    sweeper own = {.search = search,
                   .nodes = search->ground->nodes,
                   .flow = calloc(nodes, sizeof(bb_vector)),
                   .rough = calloc(nodes, sizeof(bb_vector)),
                   .score = calloc(nodes, sizeof(float)),
                   .before = calloc(nodes, sizeof(int32_t)),
                   .path = calloc(nodes, sizeof(int32_t)),
                   .is_taken = calloc(nodes, 1),
                   .ends = calloc(nodes, sizeof(scored))};
    own.out_of_memory =
        !own.flow || !own.rough || !own.score || !own.before || !own.path || !own.is_taken || !own.ends;
    for (int first = 0; own.lines.count == 0 && first < MOST_PRICES; first += PRICES)
        sweep_courses(&own, first);
    if (!own.out_of_memory) take_best(&own, search->slack, search->most * 3 / 4, found);
    if (!own.out_of_memory) take_best(&own, LONG_SLACK * search->slack, search->most, found);
    void *const arrays[] = {own.flow, own.rough, own.score, own.before, own.path, own.is_taken, own.ends};
    for (size_t n = 0; n < sizeof arrays / sizeof *arrays; n++) free(arrays[n]);
    bb_break_lines_free(&own.lines);
    return own.out_of_memory ? bb_out_of_memory(err, "the search") : BB_OK;
}

void bb_break_lines_free(bb_break_lines *lines) {
    for (size_t n = 0; n < lines->count; n++) free(lines->items[n].points);
    free(lines->items);
    *lines = (bb_break_lines){0};
}
