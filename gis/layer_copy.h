// A user's layer as it is now, whatever its format, and however many files that takes.
#ifndef BACKBURN_GIS_LAYER_COPY_H
#define BACKBURN_GIS_LAYER_COPY_H

#include <glib.h>

// The bytes of a GeoPackage that holds only that layer, with its features in their order and its fields as
// text; NULL on failure. `source` is a file, or FILE:LAYER.
GBytes *bb_layer_copy(const char *source);

#endif
