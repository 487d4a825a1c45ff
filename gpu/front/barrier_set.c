#include "gpu/front/barrier_set.h"

#include "backburn/internal/fail.h"

#define POST_SPACING 0.7071f  // cells, at most. No round length is a multiple, so rounding adds no post
#define LONG_EDGE (2 * POST_SPACING)
#define FAR_OFF 1e5f  // cells: beyond any map

typedef BB_GROWING(uint64_t) filings;  // a cell or a row in the high half, an edge or a post in the low

void bb_barrier_set_add_edge(bb_barrier_set *set, bb_edge edge) {
    if (edge.from.x != edge.to.x || edge.from.y != edge.to.y)
        set->out_of_memory |= !BB_APPEND(set->edges, edge);
}

// The edges that were added last, numbered round and round from any whole turn.
typedef struct {
    size_t first, count;
} ring;

static size_t edge_in(ring edges, size_t n) {
    return edges.first + n % edges.count;
}

static float length_of(const bb_barrier_set *set, ring edges, size_t n) {
    const bb_edge edge = set->edges.items[edge_in(edges, n)];
    return bb_min(bb_length(bb_toward(edge.from, edge.to)), FAR_OFF);
}

// A stretch is one long edge, or all the short ones between two such.
static bool starts_stretch(const bb_barrier_set *set, ring edges, size_t n) {
    return length_of(set, edges, n) > LONG_EDGE || length_of(set, edges, n + edges.count - 1) > LONG_EDGE;
}

static void add_stretch_posts(bb_barrier_set *set, ring edges, size_t from, size_t to) {
    float whole = 0;
    for (size_t n = from; n < to; n++) whole += length_of(set, edges, n);
    const float spacing = whole / ceilf(whole / POST_SPACING);
    float to_post = spacing / 2;
    for (size_t n = from; n < to; n++) {
        const bb_edge edge = set->edges.items[edge_in(edges, n)],
                      before = set->edges.items[edge_in(edges, n + edges.count - 1)];
        const bb_vector run = bb_toward(edge.from, edge.to), inward = bb_inward(edge);
        if (bb_cross(bb_toward(before.from, before.to), run) > 0) {
            const bb_vector corner =
                bb_moved(edge.from, bb_direction(bb_moved(inward, bb_inward(before), 1)), -BB_HAIR);
            set->out_of_memory |= !BB_APPEND(set->posts, (bb_post){corner, -1});
        }
        const float length = length_of(set, edges, n);
        while (to_post < length) {
            const bb_vector at = bb_moved(bb_moved(edge.from, bb_direction(run), to_post), inward, -BB_HAIR);
            set->out_of_memory |= !BB_APPEND(set->posts, (bb_post){at, (int32_t)edge_in(edges, n)});
            to_post += spacing;
        }
        to_post -= length;
    }
}

// Each stretch is divided evenly, so the posts do not depend on where a ring starts or which way it runs.
static void add_posts(bb_barrier_set *set, ring edges) {
    size_t start = 0;
    while (start < edges.count && !starts_stretch(set, edges, start)) start++;
    for (size_t from = start, to = start; from < start + edges.count; from = to) {
        do to++;
        while (to < start + edges.count && !starts_stretch(set, edges, to));
        add_stretch_posts(set, edges, from, to);
    }
}

void bb_barrier_set_add_ring(bb_barrier_set *set, int barrier, const bb_vector *points, int count,
                             bool is_hole) {
    double twice_area = 0;
    for (int n = 0; n < count; n++) {
        const bb_vector a = points[n], b = points[(n + 1) % count];
        twice_area += (double)a.x * b.y - (double)a.y * b.x;
    }
    const bool forward = (twice_area > 0) != is_hole;
    const size_t first = set->edges.count;
    for (int n = 0; n < count; n++) {
        const int from = forward ? n : count - 1 - n, to = (from + (forward ? 1 : count - 1)) % count;
        bb_barrier_set_add_edge(set, (bb_edge){points[from], points[to], barrier});
    }
    add_posts(set, (ring){first, set->edges.count - first});
}

static bool file_edge(bb_edge edge, uint64_t number, int nx, int ny, filings *by_cell, filings *by_row) {
    const bb_vector run = bb_toward(edge.from, edge.to);
    const int first_row = (int)bb_clamp(bb_min(edge.from.y, edge.to.y) - BB_HAIR, 0, (float)ny);
    const float bottom = bb_max(edge.from.y, edge.to.y) + BB_HAIR;
    for (int j = first_row; j < ny && (float)j <= bottom; j++) {
        if (!BB_APPEND(*by_row, (uint64_t)j << 32 | number)) return false;
        const float enters = run.y != 0 ? bb_clamp(((float)j - BB_HAIR - edge.from.y) / run.y, 0, 1) : 0,
                    leaves = run.y != 0 ? bb_clamp(((float)j + 1 + BB_HAIR - edge.from.y) / run.y, 0, 1) : 1;
        const float a = edge.from.x + enters * run.x, b = edge.from.x + leaves * run.x;
        for (int i = (int)bb_clamp(bb_min(a, b) - BB_HAIR, 0, (float)nx);
             i < nx && (float)i <= bb_max(a, b) + BB_HAIR; i++) {
            if (!BB_APPEND(*by_cell, (uint64_t)(j * nx + i) << 32 | number)) return false;
        }
    }
    return true;
}

// None stands by the map's edge: a break that all but reaches it is taken to go on.
static bool file_post(bb_post post, uint64_t number, int nx, int ny, filings *by_cell) {
    if (!(post.at.x > 0.5f && post.at.x < (float)nx - 0.5f && post.at.y > 0.5f &&
          post.at.y < (float)ny - 0.5f))
        return true;
    return BB_APPEND(*by_cell, (uint64_t)((int)post.at.y * nx + (int)post.at.x) << 32 | number);
}

static int compare_filings(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Writes the lists from `end` on, and gives their new end.
static int32_t write_lists(filings filed, int32_t *list_of, int32_t *lists, int32_t end) {
    if (filed.count > 0) qsort(filed.items, filed.count, sizeof *filed.items, compare_filings);
    for (size_t n = 0; n < filed.count; n++) {
        int32_t *list = &list_of[filed.items[n] >> 32];
        if (!*list) *list = end++;
        lists[*list]++;
        lists[end++] = (int32_t)(filed.items[n] & UINT32_MAX);
    }
    return end;
}

bb_status bb_barrier_set_finish(bb_barrier_set *set, int nx, int ny, bb_error *err) {
    if (set->edges.count == 0 && !set->out_of_memory) return BB_OK;
    filings by_cell = {0}, by_row = {0}, posts = {0};
    bool fits = !set->out_of_memory;
    for (size_t n = 0; fits && n < set->edges.count; n++)
        fits = file_edge(set->edges.items[n], n, nx, ny, &by_cell, &by_row);
    for (size_t n = 0; fits && n < set->posts.count; n++)
        fits = file_post(set->posts.items[n], n, nx, ny, &posts);
    const size_t most_entries = 1 + 2 * (by_cell.count + by_row.count + posts.count);
    set->list_of_cell = calloc((size_t)nx * ny, sizeof(int32_t));
    set->posts_of_cell = calloc((size_t)nx * ny, sizeof(int32_t));
    set->list_of_row = calloc(ny, sizeof(int32_t));
    set->lists = calloc(most_entries, sizeof(int32_t));
    fits = fits && most_entries < INT32_MAX && set->list_of_cell && set->posts_of_cell && set->list_of_row &&
           set->lists;
    if (fits) {
        int32_t end = write_lists(by_cell, set->list_of_cell, set->lists, 1);
        end = write_lists(by_row, set->list_of_row, set->lists, end);
        end = write_lists(posts, set->posts_of_cell, set->lists, end);
        set->barriers = (bb_barriers){nx,
                                      ny,
                                      set->edges.items,
                                      set->list_of_cell,
                                      set->list_of_row,
                                      set->lists,
                                      set->posts.items,
                                      set->posts_of_cell,
                                      (int)set->posts.count,
                                      (int)set->edges.count,
                                      end};
    }
    free(posts.items);
    free(by_cell.items);
    free(by_row.items);
    return fits ? BB_OK : bb_out_of_memory(err, "the breaks, roads and water");
}

void bb_barrier_set_free(bb_barrier_set *set) {
    free(set->edges.items);
    free(set->posts.items);
    free(set->posts_of_cell);
    free(set->list_of_cell);
    free(set->list_of_row);
    free(set->lists);
    *set = (bb_barrier_set){0};
}
