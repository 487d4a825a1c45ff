#include "src/workflow/import/job.h"

#include <math.h>

#include "gis/crs.h"

size_t bb_import_count_voids(bb_import_job *job, const float *values, bool masks) {
    size_t count = 0;
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++) {
        if (!isnan(values[cell]) || job->cell_state[cell] == BB_CELL_OUTSIDE_AREA) continue;
        if (masks) job->cell_state[cell] = BB_CELL_NO_DATA;
        count++;
    }
    return count;
}

void bb_import_report_layer(bb_import_job *job, const bb_raster *layer, const char *units,
                            size_t void_cells) {
    json_t *files = json_array();
    for (int i = 0; i < layer->tile_count; i++)
        json_array_append_new(files, bb_json_text(layer->tiles[i].path));
    g_autofree char *crs_name = bb_crs_name(layer->tiles[0].crs_wkt);
    json_t *row = json_object();
    json_object_set_new(row, "layer", json_string(bb_layer_name(layer->kind)));
    json_object_set_new(row, "source", bb_json_text(layer->name));
    json_object_set_new(row, "files", files);
    json_object_set_new(row, "band", json_integer(GDALGetBandNumber(layer->tiles[0].band)));
    json_object_set_new(row, "crs", bb_json_text(crs_name));
    json_object_set_new(row, "cell_m", bb_json_number(job->footprints[layer->kind].cell_m, 2));
    json_object_set_new(row, "units", json_string(units));
    json_object_set_new(row, "no_data_cells", json_integer((json_int_t)void_cells));
    json_array_append_new(json_object_get(job->report, "layers"), row);
}
