// Finding a surface fuel model by its number. The standard ones are 13 of Anderson (1982), 40 of Scott and
// Burgan (2005) and 5 that do not burn. Each call searches a list, so make a table for a loop over cells.
#ifndef BACKBURN_PHYSICS_FUEL_MODEL_H
#define BACKBURN_PHYSICS_FUEL_MODEL_H

#include "backburn/internal/fuel_model.h"
#include "backburn/internal/numbers.h"

struct bb_landscape;

// NULL if no standard model has that number.
const bb_fuel_model *bb_fuel_model_find(int number);

// The custom model of that number, or else the standard one, or else NULL.
const bb_fuel_model *bb_fuel_model_among(bb_custom_fuels custom, int number);

// The same among a landscape's custom models: what a number in its `fuel` stands for.
const bb_fuel_model *bb_landscape_fuel_model(const struct bb_landscape *land, int number);

// False for NULL.
bool bb_fuel_model_burns(const bb_fuel_model *model);

#endif
