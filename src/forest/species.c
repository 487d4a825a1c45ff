#include "src/forest/species.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static const bb_species rows[] = {
#include "data/species.csv.rows"
};

enum { BUILTIN = sizeof rows / sizeof *rows };

static const bb_species *added[BB_MOST_SPECIES - BUILTIN];
static atomic_int added_count;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

const bb_species *bb_species_by_id(int id) {
    if (id <= BUILTIN) return id >= 1 ? &rows[id - 1] : NULL;
    return id - BUILTIN <= added_count ? added[id - BUILTIN - 1] : NULL;
}

const bb_species *bb_species_or_conifer(int id) {
    const bb_species *species = bb_species_by_id(id);
    return species ? species : rows;
}

int bb_builtin_species_count(void) {
    return BUILTIN;
}

static bool is_same(const bb_species *a, const bb_species *b) {
    const size_t first = offsetof(bb_species, group_id),
                 end = offsetof(bb_species, max_age_years) + sizeof(float);
    return strcmp(a->code, b->code) == 0 && strcmp(a->name, b->name) == 0 &&
           strcmp(a->latin, b->latin) == 0 && strcmp(a->aliases, b->aliases) == 0 &&
           memcmp((const char *)a + first, (const char *)b + first, end - first) == 0;
}

static bool add(const bb_species *species) {
    const char *const texts[] = {species->code, species->name, species->latin, species->aliases,
                                 species->source};
    size_t size = sizeof *species;
    for (int n = 0; n < 5; n++) size += strlen(texts[n]) + 1;
    bb_species *copy = BUILTIN + added_count < BB_MOST_SPECIES ? malloc(size) : NULL;
    if (!copy) return false;
    *copy = *species;
    copy->id = BUILTIN + added_count + 1;
    const char **const places[] = {&copy->code, &copy->name, &copy->latin, &copy->aliases, &copy->source};
    char *room = (char *)(copy + 1);
    for (int n = 0; n < 5; n++) {
        *places[n] = room;
        room = stpcpy(room, texts[n]) + 1;
    }
    added[added_count] = copy;
    added_count++;
    return true;
}

int bb_species_intern(const bb_species *species) {
    pthread_mutex_lock(&adding);
    int id = 1;
    while (bb_species_by_id(id) && !is_same(bb_species_by_id(id), species)) id++;
    if (!bb_species_by_id(id) && !add(species)) id = 0;
    pthread_mutex_unlock(&adding);
    return id;
}

// strcasecmp() follows the locale, and in Turkish "PINE" is not "pine".
static bool same_code(const char *text, const char *lower_case_code) {
    for (;; text++, lower_case_code++) {
        const int letter = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        if (letter != *lower_case_code) return false;
        if (!letter) return true;
    }
}

const bb_species *bb_species_by_code(const char *code) {
    for (int i = 0; i < BUILTIN; i++) {
        if (same_code(code, rows[i].code)) return &rows[i];
    }
    return NULL;
}
