// What the host tells the kernels about each world of a batch. These structs have one layout in C and in OpenCL C.
// Lengths are in position quanta.
#ifndef KERNELS_WORLD_H
#define KERNELS_WORLD_H

#include "kernels/core/agent.h"
#include "kernels/core/lanes.h"

// The address space of a World. A batch of one may pass it by value, which on a GPU costs no loads and no registers.
#ifdef WORLD_BY_VALUE
#define IN_WORLD
#else
#define IN_WORLD GLOBAL
#endif

enum { AGENT_PADDING = 64 }; // zeroed agents after the last, which a search may read and then ignores

// One direction of a grid. A folded axis stores cell c at c & fold, as a hashed grid does, so far cells share memory;
// the distance test tells their agents apart.
typedef struct {
    float cells_per_quantum;
    int cells;
    int stored;            // cells, or fewer when folded
    int fold;              // all ones when not folded
    float lowest, highest; // the cells that a search may reach: beyond the ends only where the world wraps
    int side;
    float longest_reach; // past this a search would meet a cell twice
} QUAD Axis;

// One group of one world: a range of the batch's agents, sorted by cell, row after row. Removed agents come last.
typedef struct {
    Axis x, y;
    float row_height;
    int first_cell;
    int first, count;
} QUAD Layer;

// A radius, and how much may be summed within it.
typedef struct {
    float square; // a pair is within reach when its squared distance is less
    float outer;  // surely beyond reach
    float inner;  // surely within reach
    int room;     // the pairs that 32-bit sums can take
} QUAD Reach;

// An obstacle or a goal.
typedef struct {
    int x, y;                 // inside the world
    float beyond_x, beyond_y; // how far its centre lies outside the walls
    float half_x, half_y;     // both the radius, for a circle
    float strength;
    int is_box;
} QUAD Landmark;

// One direction of the patches. They cover only the stretch that obstacles reach, which may wrap round the world.
typedef struct {
    int origin;
    float patches_per_quantum;
} PatchAxis;

// A coarse grid that lists, for each of its patches, the obstacles that may matter there.
typedef struct {
    PatchAxis x, y;
    int first_obstacle, first_goal, goals; // in the batch's landmarks
    int first_patch;                       // in the batch's index, which holds the lists' bounds and then the lists
    int patches;                           // along each side; 0 when there is no obstacle
    int unused[3];
} QUAD Scene;

// In memory a World is followed by a Layer for each group, and then by each group's reaches and constants, which the
// model numbers. Groups that share those have one copy. All the worlds of a batch have one size.
typedef struct {
    uint64_t seed, first_step;
    Reach sight;   // of the built-in observables
    Reach planned; // that the grids were chosen for
    Scene scene;

    int width, height;
    int torus_width, torus_height;   // a side that wraps, or 0 for one with walls
    int circle_radius;               // of a round world, or 0
    int wrap_width, wrap_height;     // a side that the planned reach spans, so that each pair is wrapped; otherwise 0
    int bundle_width, bundle_height; // how far the agents in a vector's lanes may lie from its first
    int uses_prefix_sums, uses_all_pairs, wants_clusters;

    float quantum, dt;    // in the user's units
    float travel_scale;   // position quanta moved for each unit of a Motion's travel
    float velocity_scale; // the speed of one velocity quantum, unless velocities are floats
    float margin;         // what the grid's rounding may add to a distance

    int has_float_velocity;
    int groups, observed_groups;                // the built-in observables are of the first so many groups
    int bytes;                                  // up to the next world
    int reaches_at, constants_at, group_stride; // in bytes
#ifdef WORLD_BY_VALUE
    Layer layers[WORLD_GROUPS];
    Reach reaches[WORLD_REACHES];
    float constants[WORLD_CONSTANTS];
#endif
} QUAD World;

#ifndef __OPENCL_VERSION__
_Static_assert(sizeof(World) % 16 == 0 && sizeof(Layer) % 16 == 0, "C and OpenCL C must agree on the layout");
#endif

// A group's numbers, as its model prepared them.
typedef IN_WORLD const float *Constants;

// A World that came by value must be indexed by constants alone, or a GPU would copy it to memory. Its groups all have
// the same numbers.
#ifdef WORLD_BY_VALUE
#define EACH_GROUP UNROLL
#define world_groups(world) WORLD_GROUPS
#define world_layer(world, group) (&(world)->layers[group])
#define world_reach(world, group, index) ((world)->reaches[index])
#define world_constants(world, group) ((world)->constants)
#else
#define EACH_GROUP NO_UNROLL

INLINE GLOBAL const World *world_at(GLOBAL const World *worlds, int number) {
    return (GLOBAL const World *)((GLOBAL const char *)worlds + (int64_t)number * worlds->bytes);
}

INLINE int world_groups(GLOBAL const World *world) {
    return world->groups;
}

INLINE GLOBAL const Layer *world_layer(GLOBAL const World *world, int group) {
    return (GLOBAL const Layer *)(world + 1) + group;
}

INLINE Reach world_reach(GLOBAL const World *world, int group, int index) {
    int offset = world->reaches_at + group * world->group_stride;
    return ((GLOBAL const Reach *)((GLOBAL const char *)world + offset))[index];
}

INLINE Constants world_constants(GLOBAL const World *world, int group) {
    int offset = world->constants_at + group * world->group_stride;
    return (Constants)((GLOBAL const char *)world + offset);
}
#endif

// The group of the agent at a place in the batch.
INLINE int group_holding(IN_WORLD const World *world, int agent) {
    int group = 0;
    EACH_GROUP for (int later = 1; later < world_groups(world); later++) group +=
        agent >= world_layer(world, later)->first;
    return group;
}

// Consecutive agents of one layer: the work of one work-group, or of one call on the host.
typedef struct {
    int world, group;
    int first, count;
} QUAD Task;

// A batch's cells in blocks, each the work of one work-group of the scan.
typedef struct {
    int size, quads;             // of a block and of the batch, in fours of cells
    uint32_t posts_at, spare_at; // in the counts: a word for each block, and another for the next scan
} QUAD CellBlocks;

enum {
    SCAN_CELLS = 8,      // a layer's cells are padded to a multiple of this
    SCAN_AGENTS = 4,     // for each work-item of the prefix sums
    RESIDENT_BLOCK = 64, // cells that a resident world counts together
    // Each work-group of a fused sort reads all its layer's cells, so the work grows as the square of the layer.
    FUSED_CELLS_MOST = 51200,
    TICKET_BITS = 16, // that number the tickets of a launch of step_persistent
};

#endif
