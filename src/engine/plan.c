#include "engine/plan.h"

#include <math.h>

#define REACH_SLACK 1.25   // how far sight may drift from the plan's
#define WORTH_SORTING 1.25 // the change in a cell's side that pays for sorting again
#define FOLD_RADII 2.5     // half the least length of a fold: REACH_SLACK, and the rest for a bundle
#define FOLD_BEYOND 4      // a grid this many times too large is folded, not coarsened

enum {
    CELLS_MOST = 1 << 20, // along an axis: a float must resolve a cell
    SPARE_CELLS = 6,      // that a search may touch beyond its reach
    BUNDLE_RADII = 8,     // how far apart the lanes of a vector may be
};

typedef struct {
    double up_to_neighbours;
    double rows, columns; // for each radius
    bool rim;
} Tuning;

// The rows that the standard workloads fall in were measured with `boids bench --engine`, on an H100 and on EPYC cores;
// the rest are extrapolated. A model that allows no rim stops at the last row without it.
static const Tuning TUNINGS[STYLE_COUNT][8] = {
    [STYLE_GPU] = {{0.5, 0.4, 0.4, false},
                   {14, 1, 1, false},
                   {30, 1, 3, false},
                   {90, 2, 5, false},
                   {300, 2, 8, false},
                   {1500, 6, 24, true},
                   {6000, 12, 40, true},
                   {INFINITY, 24, 64, true}},
    [STYLE_GPU_TEAMS] = {{0.5, 0.4, 0.4, false}, {16, 1, 1, false}, {INFINITY, 1, 4, false}},
    [STYLE_VECTOR] = {{0.5, 0.4, 0.4, false},
                      {24, 1, 2, false},
                      {100, 2, 6, false},
                      {400, 2, 10, false},
                      {1500, 5, 28, true},
                      {6000, 10, 32, true},
                      {INFINITY, 20, 64, true}},
    [STYLE_SCALAR] = {{0.5, 0.4, 0.4, false},
                      {16, 1, 2, false},
                      {120, 2, 6, false},
                      {400, 4, 12, true},
                      {1500, 6, 24, true},
                      {6000, 12, 40, true},
                      {INFINITY, 24, 64, true}},
};

int plan_cell_capacity(int agents) {
    return (int)fmin(1.25 * agents + 256, 1e9) / SCAN_CELLS * SCAN_CELLS;
}

int plan_layer_cells(const Layer *layer) {
    return (layer->x.stored * layer->y.stored / SCAN_CELLS + 1) * SCAN_CELLS;
}

bool plan_is_folded(const Layer *layer) {
    return layer->x.fold >= 0 || layer->y.fold >= 0;
}

// The neighbours that each prey would have if they were spread evenly.
static double even_neighbours(const World *world) {
    double reach = world->sight.outer;
    return world->layers[PREY].count * fmin(3.14159 * reach * reach / world->width / world->height, 1);
}

static int wrapped_side(int torus_side, float reach) {
    return 2 * (double)reach > torus_side ? torus_side : 0;
}

static Tuning tuning_for(WalkStyle style, bool allows_rim, double neighbours) {
    const Tuning *tuning = TUNINGS[style];
    while (neighbours > tuning->up_to_neighbours && (allows_rim || !tuning[1].rim)) tuning++;
    return *tuning;
}

static Axis axis_of(int side, double wanted_cell, bool crosses_seam, bool is_spanned) {
    int cells = is_spanned ? 1 : (int)fmax(fmin(side / wanted_cell, fmin(CELLS_MOST, side)), 1);
    bool images = crosses_seam && !is_spanned;
    return (Axis){.cells_per_quantum = (float)((double)cells / side),
                  .cells = cells,
                  .stored = cells,
                  .fold = -1,
                  .lowest = images ? (float)-cells : 0,
                  .highest = (float)(images ? 2 * cells : cells) - 0.5f,
                  .side = side};
}

// Stores at least `least` cells, as a power of two, unless that is all of them.
static void axis_fold(Axis *axis, double least) {
    int stored = 1;
    while (stored < least && stored < axis->cells) stored *= 2;
    axis->stored = stored < axis->cells ? stored : axis->cells;
    axis->fold = stored < axis->cells ? stored - 1 : -1;
}

static double axis_length(const Axis *axis) {
    return axis->fold < 0 ? INFINITY : axis->stored / (double)axis->cells_per_quantum;
}

static double stored_cells(const Layer *layer) {
    return (double)layer->x.stored * layer->y.stored;
}

// The axis that leaves more of the crowd folded onto itself; where neither does, the shorter.
static Axis *neediest_axis(Layer *layer, Crowd crowd) {
    double x = axis_length(&layer->x), y = axis_length(&layer->y);
    if (crowd.width > x || crowd.height > y) return crowd.width / x >= crowd.height / y ? &layer->x : &layer->y;
    return x <= y ? &layer->x : &layer->y;
}

// The cells that a fold needs, so that the search of a bundle of this size meets none twice.
static double least_fold(const Axis *axis, double reach, int bundle) {
    return 2 * fmax(FOLD_RADII * reach, REACH_SLACK * reach + bundle) * axis->cells_per_quantum + SPARE_CELLS;
}

// Folds both axes into `room` cells, if the world's bundles allow it.
static bool layer_fold(const World *world, Crowd crowd, double room, Layer *layer) {
    axis_fold(&layer->x, least_fold(&layer->x, world->sight.outer, world->bundle_width));
    axis_fold(&layer->y, least_fold(&layer->y, world->sight.outer, world->bundle_height));
    if (stored_cells(layer) > room) return false;
    for (;;) {
        Layer larger = *layer;
        Axis *axis = neediest_axis(&larger, crowd);
        if (axis->fold < 0) return true;
        axis_fold(axis, 2.0 * axis->stored);
        if (stored_cells(&larger) > room) return true;
        *layer = larger;
    }
}

static void layer_plan(const World *world, Crowd crowd, Tuning tuning, Layer *layer) {
    double reach = world->sight.outer, room = plan_cell_capacity(layer->count) - SCAN_CELLS;
    double cell_width = reach / tuning.columns, cell_height = reach / tuning.rows;
    for (;;) {
        layer->x = axis_of(world->width, cell_width, world->torus_width > 0, world->wrap_width > 0);
        layer->y = axis_of(world->height, cell_height, world->torus_height > 0, world->wrap_height > 0);
        double excess = stored_cells(layer) / room;
        if (excess <= 1 || (excess > FOLD_BEYOND && layer_fold(world, crowd, room, layer))) break;
        *(cell_width < cell_height ? &cell_width : &cell_height) *= 1.05;
    }
    layer->row_height = (float)((double)world->height / layer->y.cells);
}

// The half-width of a bundle whose search still fits in a fold.
static double bundle_room(const Axis *axis, double reach) {
    return fmax((axis_length(axis) - SPARE_CELLS / (double)axis->cells_per_quantum) / 2 - REACH_SLACK * reach, 0);
}

static void plan_bundle(World *world) {
    const Layer *prey = &world->layers[PREY];
    double reach = world->sight.outer;
    double width = fmin(BUNDLE_RADII * fmax(reach, 1 / (double)prey->x.cells_per_quantum), world->width);
    world->bundle_width = (int)fmin(width, bundle_room(&prey->x, reach));
    world->bundle_height = (int)fmin(prey->row_height, bundle_room(&prey->y, reach));
}

static void plan_prey(const Planner *planner, Crowd crowd, bool allows_rim, World *world) {
    const EngineOptions *options = &planner->options;
    Tuning tuning = tuning_for(planner->style, allows_rim, crowd.neighbours);
    if (options->rows_per_radius > 0) tuning.rows = options->rows_per_radius;
    if (options->columns_per_radius > 0) tuning.columns = options->columns_per_radius;
    world->uses_rim = allows_rim && (tuning.rim || options->rim == CHOICE_ON);
    layer_plan(world, crowd, tuning, &world->layers[PREY]);
}

void plan_world(const Planner *planner, Crowd crowd, World *world) {
    crowd.neighbours = fmax(crowd.neighbours, even_neighbours(world));
    world->wrap_width = wrapped_side(world->torus_width, world->sight.outer);
    world->wrap_height = wrapped_side(world->torus_height, world->sight.outer);
    bool wraps_pairs = world->wrap_width || world->wrap_height;
    // The bundles fit the prey's grid, and the predators' grid fits the bundles: it is small, and would split them.
    world->bundle_width = world->bundle_height = 0;
    plan_prey(planner, crowd, planner->allows_rim && planner->options.rim != CHOICE_OFF && !wraps_pairs, world);
    // The rim walk takes cells untested, and a folded cell may hold agents from far away.
    if (world->uses_rim && plan_is_folded(&world->layers[PREY])) plan_prey(planner, crowd, false, world);
    if (planner->style == STYLE_VECTOR) plan_bundle(world);

    double predators_seen = crowd.neighbours * world->layers[PREDATORS].count / fmax(world->layers[PREY].count, 1);
    layer_plan(world, crowd, tuning_for(planner->style, false, predators_seen), &world->layers[PREDATORS]);
}

static bool within_factor(double a, double b, double factor) {
    return a <= b * factor && b <= a * factor;
}

bool plan_still_holds(const World *world, float planned_reach) {
    return within_factor(world->sight.outer, planned_reach, REACH_SLACK) &&
           world->wrap_width == wrapped_side(world->torus_width, world->sight.outer) &&
           world->wrap_height == wrapped_side(world->torus_height, world->sight.outer);
}

bool plan_is_better(const World *present, const World *wanted) {
    const Layer *from = &present->layers[PREY], *to = &wanted->layers[PREY];
    return present->uses_rim != wanted->uses_rim || !within_factor(from->x.cells, to->x.cells, WORTH_SORTING) ||
           !within_factor(from->y.cells, to->y.cells, WORTH_SORTING);
}
