#include "engine/plan.h"

#include <math.h>

#define REACH_SLACK 1.25      // how far the reach may drift from the plan's
#define WORTH_SORTING 1.25    // the change in a cell's side that pays for sorting again
#define FOLD_RADII 2.5        // half the least length of a fold: REACH_SLACK, and the rest for a bundle
#define ONE_CELL_SHARE 0.3    // of the agents in sight, for a grid to be no use
#define FOLD_BEYOND 4         // a grid this many times too large is folded, not coarsened
#define WORTH_COARSENING 1.25 // the fall in candidates for which a folded grid takes larger cells
#define TALL_ROWS 0.6         // for each radius, in a small, sparse world

enum {
    CELLS_MOST = 1 << 20, // along an axis: a float must resolve a cell
    SPARE_CELLS = 6,      // that a search may touch beyond its reach
    MOST_COARSENING = 32, // of a cell's side, so that a fold spans more of the crowd
    ONE_CELL_AGENTS = 256,
    TALL_ROWS_AGENTS = 512,
    TALL_ROWS_NEIGHBOURS = 12,
    BUNDLE_RADII = 16, // how far apart the lanes of a vector may be
};

typedef struct {
    double up_to_neighbours;
    double rows, columns; // for each radius
    bool takes_prefix_sums;
} Tuning;

// The rows that the standard workloads fall in were measured with `boids bench --engine`, on an H100 and on EPYC cores;
// the rest are extrapolated. A model that allows no prefix sums stops at the last row without them.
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
                      {24, 1, 3, false},
                      {70, 1, 8, false},
                      {400, 2, 12, false},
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

const Layer *plan_main_layer(const World *world) {
    const Layer *largest = world_layer(world, 0);
    for (int group = 1; group < world->observed_groups; group++) {
        if (world_layer(world, group)->count > largest->count) largest = world_layer(world, group);
    }
    return largest;
}

double plan_nearest_wanted(double k) {
    return 1 + k + 3 * sqrt(k);
}

double plan_radius_for(Crowd crowd, double wanted, double agents) {
    return sqrt(crowd.area * wanted / fmax(agents, 1) / M_PI);
}

void plan_note_crowding(const World *world, double neighbours, Crowd *crowd) {
    double disc = M_PI * world->planned.outer * world->planned.outer;
    crowd->neighbours = neighbours;
    crowd->area = fmin(disc * crowd->agents / fmax(neighbours, 0.1), (double)world->width * world->height);
}

// The neighbours that each agent would have if they were spread evenly.
static double even_neighbours(const World *world, Crowd crowd) {
    double reach = world->planned.outer;
    return crowd.agents * fmin(M_PI * reach * reach / world->width / world->height, 1);
}

static int wrapped_side(int torus_side, float reach) {
    return 2 * (double)reach > torus_side ? torus_side : 0;
}

static Tuning tuning_for(SearchStyle style, bool allows_prefix_sums, double neighbours) {
    const Tuning *tuning = TUNINGS[style];
    while (neighbours > tuning->up_to_neighbours && (allows_prefix_sums || !tuning[1].takes_prefix_sums)) tuning++;
    return *tuning;
}

static Axis axis_of(int side, double wanted_cell, bool wraps, bool is_spanned) {
    int cells = is_spanned ? 1 : (int)fmax(fmin(side / wanted_cell, fmin(CELLS_MOST, side)), 1);
    bool images = wraps && !is_spanned;
    return (Axis){.cells_per_quantum = (float)((double)cells / side),
                  .cells = cells,
                  .stored = cells,
                  .fold = -1,
                  .lowest = images ? (float)-cells : 0,
                  .highest = (float)(images ? 2 * cells : cells) - 0.5f,
                  .side = side,
                  .longest_reach = images ? 0.5f * (float)side : INFINITY};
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
    axis_fold(&layer->x, least_fold(&layer->x, crowd.widest_reach, world->bundle_width));
    axis_fold(&layer->y, least_fold(&layer->y, crowd.widest_reach, world->bundle_height));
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

// The layer's share of the cells that local memory holds. Every layer's padding comes off first, however small it is.
static double resident_room(const Planner *planner, const World *world, const Layer *layer) {
    double agents = 0;
    for (int group = 0; group < world->groups; group++) agents += world_layer(world, group)->count;
    double share = layer->count / fmax(agents, 1);
    return fmax(share * (planner->cells_per_agent * agents - world->groups * SCAN_CELLS), 1);
}

static void layer_plan(const Planner *planner, const World *world, Crowd crowd, Tuning tuning, Layer *layer) {
    double reach = world->planned.outer, room = plan_cell_capacity(layer->count) - SCAN_CELLS;
    if (planner->cells_per_agent > 0) room = fmin(room, resident_room(planner, world, layer));
    // A search for the nearest of a small group goes much farther than one for the nearest of all.
    reach = fmax(reach, plan_radius_for(crowd, crowd.nearest_wanted, layer->count));
    crowd.widest_reach = fmax(crowd.widest_reach, reach);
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

// What is left of half a fold for a bundle and its reach together.
static double fold_room(const Axis *axis) {
    return (axis_length(axis) - SPARE_CELLS / (double)axis->cells_per_quantum) / 2;
}

static void plan_bundle(World *world, Crowd crowd, const Layer *main) {
    double reach = world->planned.outer, searched = REACH_SLACK * crowd.widest_reach;
    double width = fmin(BUNDLE_RADII * fmax(reach, 1 / (double)main->x.cells_per_quantum), world->width);
    world->bundle_width = (int)fmax(fmin(width, fold_room(&main->x) - searched), 0);
    world->bundle_height = (int)fmax(fmin(main->row_height, fold_room(&main->y) - searched), 0);
}

static double neighbours_in(Crowd crowd, const Layer *layer) {
    return crowd.neighbours * layer->count / fmax(crowd.agents, 1);
}

// In proportion to those that a search tests: the area of its cells, times how often the crowd lies over itself there.
// The vector search pays for the overlap twice, since agents from far apart then lie between those of a bundle.
static double candidates_in(SearchStyle style, const Layer *layer, Crowd crowd, double reach) {
    double copies = fmax(crowd.width / axis_length(&layer->x), 1) * fmax(crowd.height / axis_length(&layer->y), 1);
    double filled = fmin(crowd.area / (crowd.width * crowd.height), 1);
    return (2 * reach + 1 / (double)layer->x.cells_per_quantum) * (2 * reach + 1 / (double)layer->y.cells_per_quantum) *
           pow(1 + (copies - 1) * filled, style == STYLE_VECTOR ? 2 : 1);
}

// A long, thin crowd may not fit the longest fold that there is room for. With larger cells the same fold is longer.
static void coarsen_fold(const Planner *planner, const World *world, Crowd crowd, Tuning tuning, Layer *layer) {
    if (crowd.width <= axis_length(&layer->x) && crowd.height <= axis_length(&layer->y)) return;
    double reach = world->planned.outer, least = candidates_in(planner->style, layer, crowd, reach) / WORTH_COARSENING;
    for (int wider = 1; wider <= MOST_COARSENING; wider *= 2) {
        for (int taller = 1; taller <= MOST_COARSENING; taller *= 2) {
            Layer coarser = *layer;
            layer_plan(planner, world, crowd, (Tuning){.rows = tuning.rows / taller, .columns = tuning.columns / wider},
                       &coarser);
            if (candidates_in(planner->style, &coarser, crowd, reach) >= least) continue;
            least = candidates_in(planner->style, &coarser, crowd, reach);
            *layer = coarser;
        }
    }
}

static void plan_main(const Planner *planner, Crowd crowd, bool allows_prefix_sums, World *world, Layer *main) {
    const EngineOptions *options = &planner->options;
    Tuning tuning = tuning_for(planner->style, allows_prefix_sums, neighbours_in(crowd, main));
    // A world that fits local memory is not bound by the traffic of more cells.
    if (planner->cells_per_agent > 0 && tuning.rows >= 1) tuning.columns = fmax(tuning.columns, 2);
    // Where most of a small world is in sight, it is quickest for all to go through the same candidates together.
    if (planner->cells_per_agent > 0 && neighbours_in(crowd, main) > ONE_CELL_SHARE * main->count &&
        main->count <= ONE_CELL_AGENTS)
        tuning = (Tuning){0, 1e-12, 1e-12, false};
    // Each row ends in a bundle that is part empty, which matters where a row holds only a bundle or two.
    if (planner->style == STYLE_VECTOR && main->count <= TALL_ROWS_AGENTS &&
        neighbours_in(crowd, main) <= TALL_ROWS_NEIGHBOURS)
        tuning.rows = fmin(tuning.rows, TALL_ROWS);
    if (options->rows_per_radius > 0) tuning.rows = options->rows_per_radius;
    if (options->columns_per_radius > 0) tuning.columns = options->columns_per_radius;
    world->uses_prefix_sums = allows_prefix_sums && (tuning.takes_prefix_sums || options->rim == CHOICE_ON);
    layer_plan(planner, world, crowd, tuning, main);
    bool is_forced = options->rows_per_radius > 0 || options->columns_per_radius > 0;
    if (!is_forced && !world->uses_prefix_sums) coarsen_fold(planner, world, crowd, tuning, main);
}

void plan_world(const Planner *planner, Crowd crowd, World *world) {
    Layer *layers = plan_layers(world), *main = layers + (plan_main_layer(world) - layers);
    crowd.neighbours = fmax(crowd.neighbours, even_neighbours(world, crowd));
    world->wrap_width = wrapped_side(world->torus_width, world->planned.outer);
    world->wrap_height = wrapped_side(world->torus_height, world->planned.outer);
    bool wraps_pairs = world->wrap_width || world->wrap_height;
    // The bundles fit the main grid, and the others fit the bundles: they are small, and would split them.
    world->bundle_width = world->bundle_height = 0;
    bool allows_prefix_sums = planner->allows_prefix_sums && planner->options.rim != CHOICE_OFF && !wraps_pairs;
    plan_main(planner, crowd, allows_prefix_sums, world, main);
    // Prefix sums take cells untested, and a folded cell may hold agents from far away.
    if (world->uses_prefix_sums && grid_is_folded(main)) plan_main(planner, crowd, false, world, main);
    if (planner->style == STYLE_VECTOR) plan_bundle(world, crowd, main);

    for (Layer *layer = layers; layer < layers + world->groups; layer++) {
        if (layer != main)
            layer_plan(planner, world, crowd, tuning_for(planner->style, false, neighbours_in(crowd, layer)), layer);
        layer->x.longest_reach = (float)fmin(layer->x.longest_reach, fold_room(&layer->x) - world->bundle_width);
        layer->y.longest_reach = (float)fmin(layer->y.longest_reach, fold_room(&layer->y) - world->bundle_height);
    }
}

static bool within_factor(double a, double b, double factor) {
    return a <= b * factor && b <= a * factor;
}

bool plan_still_holds(const World *world, float planned_reach) {
    return within_factor(world->planned.outer, planned_reach, REACH_SLACK) &&
           world->wrap_width == wrapped_side(world->torus_width, world->planned.outer) &&
           world->wrap_height == wrapped_side(world->torus_height, world->planned.outer);
}

bool plan_is_better(const World *present, const World *wanted) {
    const Layer *from = plan_main_layer(present), *to = plan_main_layer(wanted);
    return present->uses_prefix_sums != wanted->uses_prefix_sums ||
           !within_factor(from->x.cells, to->x.cells, WORTH_SORTING) ||
           !within_factor(from->y.cells, to->y.cells, WORTH_SORTING);
}
