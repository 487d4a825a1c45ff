// For finding a table's header. A key is a column's name as bb_bare_name gives it.
#ifndef BACKBURN_WORKFLOW_INVENTORY_RECORD_COLUMNS_H
#define BACKBURN_WORKFLOW_INVENTORY_RECORD_COLUMNS_H

#include "backburn/import.h"

bool bb_is_usual_column(const char *key);
bool bb_is_named_column(const bb_inventory_def *def, const char *key);

#endif
