// The species: those of data/species.csv, and any that a project adds.
#ifndef BACKBURN_FOREST_SPECIES_H
#define BACKBURN_FOREST_SPECIES_H

#include "backburn/internal/forest.h"

// The groups, which are the first rows of the table. Stored projects depend on these numbers.
enum {
    BB_SPECIES_CONIFER = 1,
    BB_SPECIES_PINE,
    BB_SPECIES_BROADLEAF,
    BB_SPECIES_EVERGREEN_BROADLEAF,
    BB_SPECIES_SHRUB,
    BB_SPECIES_MIXED,  // names a stand, never a tree: half of its trees are conifers, half broadleaves
    BB_SPECIES_GROUPS = BB_SPECIES_MIXED
};

enum { BB_MOST_SPECIES = 65535 };

// NULL if there is none.
const bb_species *bb_species_by_id(int id);

// The same, but conifer if there is none.
const bb_species *bb_species_or_conifer(int id);

// They have the ids from 1 to this, and lie one after another.
int bb_builtin_species_count(void);

// Among those, ignoring ASCII letter case. NULL if none has that code.
const bb_species *bb_species_by_code(const char *code);

// The id in this process of a species with these values and names, whatever its own id says. Any thread may
// call it, and the id is good for ever. 0 if there is no room for another.
int bb_species_intern(const bb_species *species);

static inline bool bb_is_mixed(int species_id) {
    return bb_species_or_conifer(species_id)->group_id == BB_SPECIES_MIXED;
}

#endif
