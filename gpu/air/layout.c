#include "gpu/air/layout.h"

bb_layout bb_layout_of(int nx, int ny, int nz) {
    const int row = (nx + 2 * BB_HALO + BB_LANES - 1) / BB_LANES * BB_LANES;
    return (bb_layout){nx, ny, nz, row, row * (nz + 2 * BB_HALO)};
}

bb_range bb_layout_cells(const bb_layout *layout) {
    return (bb_range){layout->nx, layout->ny, layout->nz};
}

int bb_array_length(const bb_layout *layout, bb_array_kind kind) {
    if (kind == BB_PROFILE) return layout->nz + 2 * BB_HALO;
    return BB_LANES + (layout->ny + 2 * BB_HALO) * (kind == BB_MAP ? layout->row : layout->slab);
}

int bb_array_lead(const bb_layout *layout, bb_array_kind kind) {
    if (kind == BB_PROFILE) return BB_HALO;
    return kind == BB_MAP ? bb_column(layout, BB_LANES, BB_HALO)
                          : bb_cell(layout, BB_LANES, BB_HALO, BB_HALO);
}

static size_t array_bytes(const bb_layout *layout, bb_array_kind kind) {
    return (size_t)bb_array_length(layout, kind) * sizeof(float);
}

float *bb_array_on_device(bb_device *device, const bb_layout *layout, bb_array_kind kind) {
    float *start =
        (kind == BB_FIELD ? bb_device_dense_zeros : bb_device_zeros)(device, array_bytes(layout, kind));
    return start ? start + bb_array_lead(layout, kind) : NULL;
}

float *bb_array_on_host(bb_device *device, const bb_layout *layout, bb_array_kind kind) {
    float *start = bb_device_host_zeros(device, array_bytes(layout, kind));
    return start ? start + bb_array_lead(layout, kind) : NULL;
}

float *bb_array_device_copy(bb_device *device, const bb_layout *layout, bb_array_kind kind,
                            const float *host) {
    float *copy = bb_array_on_device(device, layout, kind);
    bb_array_upload(device, layout, kind, copy, host);
    return copy;
}

void bb_array_upload(bb_device *device, const bb_layout *layout, bb_array_kind kind, float *to,
                     const float *host) {
    const int lead = bb_array_lead(layout, kind);
    if (to && host) bb_device_upload(device, to - lead, host - lead, array_bytes(layout, kind));
}

void bb_array_download(bb_device *device, const bb_layout *layout, bb_array_kind kind, float *host,
                       const float *from) {
    const int lead = bb_array_lead(layout, kind);
    if (host && from) bb_device_download(device, host - lead, from - lead, array_bytes(layout, kind));
}
