// The plain values that the engine shares with its callers, its planner and its backends.
#ifndef ENGINE_TYPES_H
#define ENGINE_TYPES_H

#include "scenario/scenario.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { DEVICE_GPU, DEVICE_CPU, DEVICE_OTHER, DEVICE_HOST } DeviceKind;

typedef struct {
    DeviceKind kind;
    int index; // in device_list(); -1 for a host that was chosen without listing
    char name[128], platform[128], driver[128];
    int compute_units; // threads, for the host
    uint64_t memory_bytes, largest_buffer_bytes;
    bool exact;   // it promises to divide and take roots with correct rounding
    bool yields;  // auto chose it, and would take another
    void *handle; // the engine's own
} Device;

enum { DEVICE_LIST_MOST = 64 };

typedef enum {
    WALK_AUTO,
    WALK_GPU,       // OpenCL: a work-item, or a few, for each agent
    WALK_VECTOR,    // OpenCL: a vector of agents for each work-item
    WALK_ALL_PAIRS, // host: no grid; the reference that every other walk must equal
    WALK_COUNT
} Walk;

typedef enum { CHOICE_AUTO, CHOICE_OFF, CHOICE_ON } Choice;

// Zero means "choose for me" throughout. No option changes a result; tests and tuning set them.
typedef struct {
    Walk walk;
    int threads;       // of the host
    int lanes;         // of the vector walk, 8 or 16; on the host also 1
    int group_size;    // work-items in a group of the GPU walk: a power of two, at least 8
    int team_size;     // work-items that share one agent in the GPU walk: 1, 2, 4 or 8
    Choice rim;        // take cells wholly in sight from prefix sums, where the model allows it
    Choice resident;   // keep each world in a work-group's local memory, where it fits
    Choice fused_sort; // scan and scatter in one launch of the GPU walk, where the layers are small
    Choice persistent; // take many steps of that walk and sort in one launch
    double rows_per_radius, columns_per_radius;
    bool never_steps;  // its batches are only observed, so their step is not compiled
    bool tries_driver; // refuse one whose kernels do not give the host's results: see trust.h
} EngineOptions;

typedef struct {
    const Scenario *scenario; // borrowed until the next engine_load or engine_close
    const Agent *agents;      // in order of group; copied
    const float *variables;   // [agents][model_state_numbers], or NULL if the model has none; copied
    GroupCounts counts;
    int64_t step; // of this state
} WorldStart;

typedef struct {
    float bin_ms, flock_ms, step_ms;
} StepTiming;

// What engine_count_pairs must know of a world's first group. An agent's deviation is its velocity less the mean.
typedef struct {
    Point mean;
    double widest_deviation;
} PairRequest;

// The pairs of one world in one bin of distance.
typedef struct {
    double pairs;
    double first_group_pairs, products; // those within the first group, and their sum of deviation . deviation
} PairSums;

#endif
