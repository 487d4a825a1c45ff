-- Format 1. It runs on a GeoPackage that holds only the rasters. Released steps are never edited: a change
-- of format is a new step in schema.c.

CREATE TABLE project (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL CHECK (id = 1),
    crs_wkt TEXT NOT NULL,
    grid_columns INTEGER NOT NULL,
    grid_rows INTEGER NOT NULL,
    cell_m REAL NOT NULL,
    west_m REAL NOT NULL,
    north_m REAL NOT NULL,
    plot_columns INTEGER NOT NULL,
    plot_rows INTEGER NOT NULL,
    plot_side_m REAL NOT NULL,
    tree_seed INTEGER NOT NULL,
    tree_generator_version INTEGER NOT NULL,
    stand_count INTEGER NOT NULL,  -- as many as the raster stand_id refers to
    stand_outline_cell_m REAL,
    import_report TEXT
);

CREATE TABLE states (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    parent_id INTEGER REFERENCES states (id),
    year INTEGER NOT NULL,  -- since the import
    name TEXT NOT NULL
);
INSERT INTO states (id, year, name) VALUES (1, 0, 'as imported');

CREATE TABLE species (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL CHECK (id BETWEEN 1 AND 65535),
    code TEXT NOT NULL UNIQUE,
    name TEXT,
    latin TEXT,
    aliases TEXT,
    group_id INTEGER NOT NULL DEFAULT 1,
    wood_density_kg_m3 REAL,  -- a blank number is the group's
    bark_frac REAL,
    dbh_cm_at_20_m REAL,
    dbh_exponent REAL,
    crown_radius_m_at_20_m REAL,
    crown_radius_exponent REAL,
    max_stems_ha REAL,
    widest_frac REAL,
    bluntness REAL,
    limb_rise REAL,
    limb_section_frac REAL,
    extra_moisture_frac REAL,
    max_height_m REAL,
    height_at_50_m REAL,
    shade_tolerance REAL,
    max_sdi_ha REAL,
    max_age_years REAL,
    source TEXT
);
-- Generated trees can be of any group, whether or not a row names it yet.
CREATE TRIGGER species_groups_stay BEFORE DELETE ON species WHEN OLD.id <= 6 BEGIN
    SELECT RAISE(ABORT, 'the first six species are the groups, which generated trees belong to; change its values instead');
END;
CREATE TRIGGER species_in_use_stay BEFORE DELETE ON species
WHEN OLD.id > 6 AND OLD.id IN (SELECT species_id FROM stands UNION SELECT species_id FROM stand_states
                               UNION SELECT species_id FROM trees) BEGIN
    SELECT RAISE(ABORT, 'trees or stands are of this species; give them another species_id first');
END;
CREATE TRIGGER species_delete_services AFTER DELETE ON species BEGIN
    DELETE FROM services_by_species WHERE species_id = OLD.id;
END;
CREATE TRIGGER species_keep_ids BEFORE UPDATE OF id ON species WHEN NEW.id != OLD.id BEGIN
    SELECT RAISE(ABORT, 'trees and stands refer to a species by its id');
END;

CREATE TABLE plots (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom POLYGON,
    plot_column INTEGER NOT NULL,
    plot_row INTEGER NOT NULL
);

-- As imported.
CREATE TABLE stands (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    name TEXT,  -- of a stand from an inventory
    species_id INTEGER NOT NULL REFERENCES species (id),
    cover_pct REAL NOT NULL,
    height_m REAL NOT NULL,
    base_m REAL NOT NULL,
    density_kg_m3 REAL NOT NULL,
    area_ha REAL NOT NULL,
    stems_ha REAL,
    dbh_cm REAL,
    age_years REAL,
    site_frac REAL,
    geom MULTIPOLYGON  -- last, so that reading the numbers does not read the outline
);

-- The stands in every later state. Those that a fire or a treatment split off have a parent_id, and no outline.
CREATE TABLE stand_states (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL REFERENCES states (id),
    stand_id INTEGER NOT NULL,
    species_id INTEGER NOT NULL REFERENCES species (id),
    cover_pct REAL NOT NULL,
    height_m REAL NOT NULL,
    base_m REAL NOT NULL,
    density_kg_m3 REAL NOT NULL,
    area_ha REAL NOT NULL,
    stems_ha REAL,
    dbh_cm REAL,
    age_years REAL,
    site_frac REAL,
    growth_frac REAL,
    full_cover_frac REAL,
    leaf_fuel_kg_m2 REAL,
    parent_id INTEGER REFERENCES stands (id),
    UNIQUE (state_id, stand_id)
);

-- In a later state a cell has the fuel and the stand that it was imported with, and that stand's canopy, unless
-- it is here.
CREATE TABLE state_cells (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL REFERENCES states (id),
    cell INTEGER NOT NULL,  -- counted along the rows, from 0
    stand_id INTEGER NOT NULL,
    fuel_model INTEGER NOT NULL,
    upset INTEGER NOT NULL,  -- 0 none, 1 cleared, 2 burned, 3 given another fuel
    upset_year INTEGER NOT NULL,
    cover_frac REAL,  -- these four are NULL where they are the stand's
    height_m REAL,
    base_m REAL,
    density_kg_m3 REAL,
    UNIQUE (state_id, cell)
);

-- A row holds from its year on. One without a stand is for all those that have none of their own.
CREATE TABLE climate (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    stand_id INTEGER REFERENCES stands (id),
    year INTEGER NOT NULL DEFAULT 0,
    temperature_c REAL,
    rain_mm REAL,
    from_grow BOOLEAN NOT NULL DEFAULT 0 CHECK (from_grow IN (0, 1))  -- a flag of `grow` gave it, so it is forgotten with the later states
);

CREATE TABLE soil (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    stand_id INTEGER REFERENCES stands (id),
    year INTEGER NOT NULL DEFAULT 0,
    water_mm REAL,
    nutrients_frac REAL
);

CREATE TABLE regrowth (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    "after" TEXT NOT NULL,
    vegetation TEXT NOT NULL,
    from_year INTEGER NOT NULL,
    fuel_model MEDIUMINT  -- NULL for the ground's own
);

CREATE TABLE services_by_plot (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL REFERENCES states (id),
    year INTEGER NOT NULL,
    plot_id INTEGER NOT NULL REFERENCES plots (id),
    area_ha REAL NOT NULL,
    stems REAL NOT NULL,
    basal_area_m2 REAL NOT NULL,
    volume_m3 REAL NOT NULL,
    biomass_t REAL NOT NULL,
    carbon_t REAL NOT NULL,
    species_count INTEGER NOT NULL,
    shannon REAL NOT NULL
);

CREATE TABLE services_by_stand (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL REFERENCES states (id),
    year INTEGER NOT NULL,
    stand_id INTEGER NOT NULL REFERENCES stands (id),
    area_ha REAL NOT NULL,
    stems REAL NOT NULL,
    basal_area_m2 REAL NOT NULL,
    volume_m3 REAL NOT NULL,
    biomass_t REAL NOT NULL,
    carbon_t REAL NOT NULL,
    species_count INTEGER NOT NULL,
    shannon REAL NOT NULL
);

CREATE TABLE services_by_species (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL REFERENCES states (id),
    year INTEGER NOT NULL,
    species_id INTEGER NOT NULL REFERENCES species (id),
    area_ha REAL NOT NULL,
    stems REAL NOT NULL,
    basal_area_m2 REAL NOT NULL,
    volume_m3 REAL NOT NULL,
    biomass_t REAL NOT NULL,
    carbon_t REAL NOT NULL,
    species_count INTEGER NOT NULL,
    shannon REAL NOT NULL
);

CREATE TABLE stored_plots (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL DEFAULT 1 REFERENCES states (id),
    plot_id INTEGER NOT NULL REFERENCES plots (id),
    UNIQUE (state_id, plot_id)
);

-- It has no spatial index, which would make storing several times slower.
CREATE TABLE trees (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom POINT,
    state_id INTEGER NOT NULL DEFAULT 1 REFERENCES states (id),
    plot_id INTEGER REFERENCES plots (id),
    stand_id INTEGER REFERENCES stands (id),
    species_id INTEGER NOT NULL REFERENCES species (id),
    dbh_cm REAL NOT NULL,
    height_m REAL NOT NULL,
    crown_base_m REAL NOT NULL,
    crown_radius_m REAL NOT NULL,
    fine_fuel_kg REAL NOT NULL,
    shape_seed INTEGER NOT NULL DEFAULT 0,
    lifelong_id INTEGER,  -- in a later state: the same in all of them, and its id in the first
    label TEXT,
    origin TEXT,      -- NULL for a generated one
    estimated TEXT,
    dead BOOLEAN NOT NULL DEFAULT 0 CHECK (dead IN (0, 1)),
    reach_east MEDIUMINT NOT NULL DEFAULT 0,
    reach_south MEDIUMINT NOT NULL DEFAULT 0,
    reach_west MEDIUMINT NOT NULL DEFAULT 0,
    reach_north MEDIUMINT NOT NULL DEFAULT 0,
    lift_east MEDIUMINT NOT NULL DEFAULT 0,
    lift_south MEDIUMINT NOT NULL DEFAULT 0,
    lift_west MEDIUMINT NOT NULL DEFAULT 0,
    lift_north MEDIUMINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX trees_of_later_states ON trees (state_id, lifelong_id) WHERE state_id > 1;
-- A tree that a user adds must not take the id of one that is yet to be generated.
INSERT INTO sqlite_sequence (name, seq) VALUES ('trees', 1000000000000000);

CREATE TABLE treatments (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom GEOMETRY,
    "plan" TEXT NOT NULL,
    "action" TEXT DEFAULT 'clear',
    width_m REAL,
    fuel_model MEDIUMINT,
    to_cover_pct REAL,
    to_stems_ha REAL,
    prune_height_m REAL,
    cost_per_ha REAL,
    start_min REAL,
    duration_min REAL,
    rate_m_h REAL,
    holds_flame_m REAL,
    litres_m2 REAL,
    flow_l_min REAL,
    depth_m REAL
);
CREATE INDEX treatments_by_plan ON treatments ("plan");

-- A plan is its rows here and in treatments. The program checks `mark`, to give an error that names the cure.
CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    "plan" TEXT NOT NULL,
    tree_id INTEGER NOT NULL REFERENCES trees (id),
    mark TEXT NOT NULL,
    UNIQUE (tree_id, "plan")
);
CREATE INDEX marks_by_plan ON marks ("plan", tree_id);
-- Triggers, since most editors leave foreign keys off.
CREATE TRIGGER marked_trees_stay BEFORE DELETE ON trees
WHEN EXISTS (SELECT 1 FROM marks WHERE tree_id = OLD.id) BEGIN
    SELECT RAISE(ABORT, 'a plan marks this tree; delete its rows in the table marks first');
END;
CREATE TRIGGER marked_trees_keep_ids BEFORE UPDATE OF id ON trees
WHEN NEW.id != OLD.id AND EXISTS (SELECT 1 FROM marks WHERE tree_id = OLD.id) BEGIN
    SELECT RAISE(ABORT, 'a plan marks this tree by its id; delete its rows in the table marks first');
END;

CREATE TABLE roads (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom GEOMETRY,
    width_m REAL,
    width_from TEXT,
    class TEXT,
    name TEXT
);

CREATE TABLE water (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom GEOMETRY,
    width_m REAL,
    width_from TEXT,
    class TEXT,
    name TEXT
);

CREATE TABLE assets (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom GEOMETRY,
    name TEXT,
    value REAL DEFAULT 1,
    loss_pct_1 REAL DEFAULT 100,
    loss_pct_2 REAL DEFAULT 100,
    loss_pct_3 REAL DEFAULT 100,
    loss_pct_4 REAL DEFAULT 100,
    loss_pct_5 REAL DEFAULT 100,
    loss_pct_6 REAL DEFAULT 100
);

CREATE TABLE buildings (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom MULTIPOLYGON,
    name TEXT,
    building_type TEXT DEFAULT 'secure',
    storeys MEDIUMINT DEFAULT 1,
    storeys_from TEXT
);

-- 91 to 99 stand for ground that does not burn.
CREATE TABLE fuel_models (
    number INTEGER PRIMARY KEY NOT NULL CHECK (number BETWEEN 1 AND 90 OR number BETWEEN 100 AND 255),
    code TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    load_1h_ton_acre REAL NOT NULL,
    load_10h_ton_acre REAL NOT NULL,
    load_100h_ton_acre REAL NOT NULL,
    load_herb_ton_acre REAL NOT NULL,
    load_woody_ton_acre REAL NOT NULL,
    sav_1h_per_ft REAL NOT NULL,
    sav_herb_per_ft REAL NOT NULL,
    sav_woody_per_ft REAL NOT NULL,
    depth_ft REAL NOT NULL,
    dead_extinction_pct REAL NOT NULL,
    heat_dead_btu_lb REAL NOT NULL,
    heat_live_btu_lb REAL NOT NULL,
    dynamic BOOLEAN NOT NULL DEFAULT 0 CHECK (dynamic IN (0, 1))
);
CREATE TRIGGER fuel_models_stay BEFORE DELETE ON fuel_models BEGIN
    SELECT RAISE(ABORT, 'the raster fuel may use this model; change its values instead');
END;
CREATE TRIGGER fuel_models_keep_numbers BEFORE UPDATE ON fuel_models WHEN NEW.number != OLD.number BEGIN
    SELECT RAISE(ABORT, 'the raster fuel may use this number');
END;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL DEFAULT 1 REFERENCES states (id),
    recorded_at DATETIME NOT NULL,
    model TEXT NOT NULL,
    "plan" TEXT,  -- a name and no key: the record outlives the plan
    burned_ha REAL NOT NULL,
    simulated_s REAL NOT NULL,
    trees_reached INTEGER NOT NULL,
    settings TEXT,
    summary TEXT
);

-- For each cell of a part of the grid, two bytes, deflated: 0, or 1 + its scorch height in quarters of a metre; and the
-- percent of its canopy that burned.
CREATE TABLE run_scars (
    run_id INTEGER PRIMARY KEY NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    first_column INTEGER NOT NULL,
    first_row INTEGER NOT NULL,
    column_count INTEGER NOT NULL,
    row_count INTEGER NOT NULL,
    cells BLOB NOT NULL
);

-- What a run read besides the project, so that it can be repeated from the project alone.
CREATE TABLE run_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    setting TEXT NOT NULL,  -- its key in the run's settings, with the number from 1 if that is a list
    name TEXT NOT NULL,
    byte_count INTEGER NOT NULL,
    deflated BLOB NOT NULL,
    UNIQUE (run_id, setting)
);

CREATE TABLE comparisons (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    state_id INTEGER NOT NULL DEFAULT 1 REFERENCES states (id),
    recorded_at DATETIME NOT NULL,
    model TEXT NOT NULL,
    fires INTEGER NOT NULL,
    verdict TEXT,
    summary TEXT
);

CREATE TABLE perimeters (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom MULTIPOLYGON,
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    minutes REAL NOT NULL,
    area_ha REAL NOT NULL,
    start_time DATETIME,
    end_time DATETIME
);
CREATE INDEX perimeters_by_run ON perimeters (run_id);

CREATE TABLE tree_fates (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    tree_id INTEGER NOT NULL REFERENCES trees (id) ON DELETE CASCADE,
    reached_s REAL NOT NULL,
    crown_burned_pct REAL NOT NULL,
    wood_burned_kg REAL NOT NULL,
    scorch_pct REAL NOT NULL,
    death_pct REAL NOT NULL,
    UNIQUE (tree_id, run_id)
);

-- Most editors leave foreign keys off, and then nothing cascades.
CREATE TRIGGER trees_delete_fates AFTER DELETE ON trees BEGIN
    DELETE FROM tree_fates WHERE tree_id = OLD.id;
END;
CREATE TRIGGER runs_delete_results AFTER DELETE ON runs BEGIN
    DELETE FROM tree_fates WHERE run_id = OLD.id;
    DELETE FROM perimeters WHERE run_id = OLD.id;
    DELETE FROM run_scars WHERE run_id = OLD.id;
    DELETE FROM run_files WHERE run_id = OLD.id;
END;

-- As QGIS makes it.
CREATE TABLE layer_styles (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    f_table_catalog TEXT(256),
    f_table_schema TEXT(256),
    f_table_name TEXT(256),
    f_geometry_column TEXT(256),
    styleName TEXT(30),
    styleQML TEXT,
    styleSLD TEXT,
    useAsDefault BOOLEAN,
    description TEXT,
    owner TEXT(30),
    ui TEXT(30),
    update_time DATETIME DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now'))
);

WITH layers (name, description) AS (VALUES
    ('plots', 'The squares that trees are generated and stored by'),
    ('stands', 'All the cells that share one kind of canopy'),
    ('trees', 'The stored trees'),
    ('treatments', 'The features of every plan'),
    ('roads', 'Roads, as barriers to fire'),
    ('water', 'Rivers and lakes, as barriers to fire'),
    ('assets', 'What stands to be lost to fire'),
    ('buildings', 'Buildings, which burn floor by floor'),
    ('perimeters', 'The growth of each recorded fire'))
INSERT INTO gpkg_contents (table_name, data_type, identifier, description, min_x, min_y, max_x, max_y, srs_id)
SELECT name, 'features', name, layers.description, min_x, min_y, max_x, max_y, srs_id
FROM layers, gpkg_contents WHERE table_name = 'elevation';

INSERT INTO gpkg_geometry_columns (table_name, column_name, geometry_type_name, srs_id, z, m)
SELECT table_name, 'geom', (SELECT type FROM pragma_table_info(table_name) WHERE name = 'geom'), srs_id, 0, 0
FROM gpkg_contents WHERE data_type = 'features';

WITH tables (name, description) AS (VALUES
    ('backburn_schema', 'The versions of the format that this file has had'),
    ('project', 'The grids, the seed and the report of the import'),
    ('states', 'The years of the forest'),
    ('species', 'Tree species'),
    ('stand_states', 'The stands in each later state'),
    ('state_cells', 'The cells that differ from their stand in each later state'),
    ('climate', 'The climate of the stands, by year'),
    ('soil', 'The soil of the stands, by year'),
    ('regrowth', 'How long treatments and fires leave their mark'),
    ('services_by_plot', 'Stems, timber, carbon and diversity of each plot in each state'),
    ('services_by_stand', 'Stems, timber, carbon and diversity of each stand in each state'),
    ('services_by_species', 'Stems, timber and carbon of each species in each state'),
    ('fuel_models', 'Custom surface fuel models'),
    ('stored_plots', 'The plots whose trees are stored, and no longer generated'),
    ('marks', 'The single trees that each plan keeps or cuts'),
    ('runs', 'The recorded fires'),
    ('run_scars', 'The scorch that each recorded fire left'),
    ('run_files', 'The weather, ignitions and other files that each recorded fire read'),
    ('comparisons', 'The recorded comparisons of plans'),
    ('tree_fates', 'What each fire did to each tree that it reached'),
    ('layer_styles', 'Default styles for QGIS'))
INSERT INTO gpkg_contents (table_name, data_type, identifier, description)
SELECT name, 'attributes', name, description FROM tables;
