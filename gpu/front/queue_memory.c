// A queue's memory on the host.
#include "backburn/internal/fail.h"
#include "gpu/front/queue.h"

bb_status bb_queue_init(bb_queue *queue, int nx, int ny, float cell_m, bb_shaper *shape, void *model,
                        bb_error *err) {
    const size_t cells = (size_t)nx * ny;
    *queue = (bb_queue){.tiling = bb_tiling_of(nx, ny),
                        .shape = shape,
                        .model = model,
                        .pace = calloc(cells, sizeof(bb_pace)),
                        .arrival = calloc(cells, sizeof(bb_arrival)),
                        .stage = calloc(cells, 1)};
    queue->window = queue->room = (bb_cell_box){0, 0, nx, ny};
    queue->medium = (bb_medium){.nx = nx, .cell_m = cell_m, .pace = queue->pace};
    return queue->pace && queue->arrival && queue->stage ? BB_OK : bb_out_of_memory(err, "the fire's front");
}

void bb_queue_free(bb_queue *queue) {
    free(queue->pace);
    free(queue->patch_pace);
    free(queue->arrival);
    free(queue->stage);
    free(queue->due.items);
    free(queue->shaped.items);
    free(queue->stale.items);
    free(queue->rim.items);
    free(queue->markers.items);
    *queue = (bb_queue){0};
}

void bb_queue_make_room(bb_queue *queue, int patches) {
    if (patches <= queue->patch_room) return;
    free(queue->patch_pace);
    queue->medium.patch_pace = queue->patch_pace = calloc(patches, sizeof(bb_pace));
    queue->patch_room = queue->patch_pace ? patches : 0;
    queue->out_of_memory |= !queue->patch_pace;
}
