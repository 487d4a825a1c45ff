// A CSV table of points or of WKT as a layer. GDAL's own driver knows no title above the header, and reads on
// in silence past a row with too many cells or a position that is no number.
#ifndef BACKBURN_GIS_TABLE_LAYER_H
#define BACKBURN_GIS_TABLE_LAYER_H

#include "gis/cell_text.h"
#include "gis/session.h"

// One layer in memory, with a feature for each row and the CRS of any .prj beside the file, which
// may be in an archive.
bb_status bb_table_layer_open(const char *path, GDALDatasetH *dataset, bb_error *err);

// Any other layer has decimal points.
bb_decimal_mark bb_layer_decimal_mark(OGRLayerH layer);
void bb_layer_set_decimal_mark(OGRLayerH layer, bb_decimal_mark mark);

#endif
