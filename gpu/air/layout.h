// How the air's arrays lie in memory: fields (3D), maps (one value a column) and profiles (one a layer).
// Each is padded on every side, and its pointer is to element 0, so small negative indices are valid.
#ifndef BACKBURN_AIR_LAYOUT_H
#define BACKBURN_AIR_LAYOUT_H

#include "gpu/backend/kernel.h"

enum { BB_HALO = 2, BB_LANES = 16 };  // each row starts a cache line, of that many floats

// The rows of one j are stored layer upon layer, so a stencil's neighbours stay within three small slabs.
typedef struct {
    int nx, ny, nz;
    int row;   // the stride of k in a field, and of j in a map
    int slab;  // the stride of j in a field
} bb_layout;

// Most of a sparse field is never written.
typedef enum { BB_FIELD, BB_SPARSE_FIELD, BB_MAP, BB_PROFILE } bb_array_kind;

BB_INLINE int bb_cell(const bb_layout *layout, int i, int j, int k) {
    return j * layout->slab + k * layout->row + i;
}

BB_INLINE int bb_column(const bb_layout *layout, int i, int j) {
    return j * layout->row + i;
}

bb_layout bb_layout_of(int nx, int ny, int nz);
bb_range bb_layout_cells(const bb_layout *layout);

// The number of floats in an array, and of those before element 0.
int bb_array_length(const bb_layout *layout, bb_array_kind kind);
int bb_array_lead(const bb_layout *layout, bb_array_kind kind);

// Arrays of zeros that the device owns. Like all its memory, they are NULL once it has failed.
float *bb_array_on_device(bb_device *device, const bb_layout *layout, bb_array_kind kind);
float *bb_array_on_host(bb_device *device, const bb_layout *layout, bb_array_kind kind);

float *bb_array_device_copy(bb_device *device, const bb_layout *layout, bb_array_kind kind,
                            const float *host);
void bb_array_upload(bb_device *device, const bb_layout *layout, bb_array_kind kind, float *to,
                     const float *host);
void bb_array_download(bb_device *device, const bb_layout *layout, bb_array_kind kind, float *host,
                       const float *from);

#endif
