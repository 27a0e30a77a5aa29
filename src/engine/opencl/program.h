// Builds the programs that a batch needs, each when one of its kernels is first launched, and keeps them for later
// ones.
#ifndef ENGINE_OPENCL_PROGRAM_H
#define ENGINE_OPENCL_PROGRAM_H

#include "engine/batch.h"
#include "engine/opencl/status.h"

typedef enum {
    PROGRAM_COMMON, // binning and housekeeping, which know no model
    PROGRAM_PREFIX_SUMS,
    PROGRAM_OBSERVE,  // the built-in observables
    PROGRAM_CLUSTERS, // without lanes on every device
    PROGRAM_PAIRS,    // likewise
    PROGRAM_STEP,
    PROGRAM_STEP_BY_PREFIX_SUMS,
    PROGRAM_STEP_RESIDENT,
    PROGRAM_STEP_PERSISTENT,
    PROGRAM_STEP_HELP, // what a rules file's step needs besides
    PROGRAM_FORMULAS,  // the observed ones
    PROGRAM_COUNT
} ProgramName;

// X(ENUM, name in the kernels, program)
#define KERNEL_LIST(X)                                                                                                 \
    X(CLEAR_WORDS, clear_words, COMMON)                                                                                \
    X(ARRANGE_AGENTS, arrange_agents, COMMON)                                                                          \
    X(RESTORE_AGENTS, restore_agents, COMMON)                                                                          \
    X(SCAN_CELLS, scan_cells, COMMON)                                                                                  \
    X(TOTAL_AGENTS, total_agents, PREFIX_SUMS)                                                                         \
    X(SCAN_AGENTS, scan_agents, PREFIX_SUMS)                                                                           \
    X(COUNT_AGENTS, count_agents, COMMON)                                                                              \
    X(SCATTER_AGENTS, scatter_agents, COMMON)                                                                          \
    X(SORT_FUSED, sort_fused, COMMON)                                                                                  \
    X(FIND_CELLS, find_cells, COMMON)                                                                                  \
    X(SORT_BANDS, sort_bands, COMMON)                                                                                  \
    X(OBSERVE_TASKS, observe_tasks, OBSERVE)                                                                           \
    X(OBSERVE_CENTRE, observe_centre, OBSERVE)                                                                         \
    X(FIND_CLUSTERS, find_clusters, CLUSTERS)                                                                          \
    X(COUNT_PAIRS, count_pairs, PAIRS)                                                                                 \
    X(STEP_AGENTS, step_agents, STEP)                                                                                  \
    X(STEP_BY_PREFIX_SUMS, step_agents, STEP_BY_PREFIX_SUMS)                                                           \
    X(STEP_RESIDENT, step_resident, STEP_RESIDENT)                                                                     \
    X(STEP_PERSISTENT, step_persistent, STEP_PERSISTENT)                                                               \
    X(STORE_TERMS, store_terms, STEP_HELP)                                                                             \
    X(TOTAL_FOR_STEP, total_everyone, STEP_HELP)                                                                       \
    X(TOTAL_FOR_FORMULAS, total_everyone, FORMULAS)                                                                    \
    X(OBSERVE_FORMULAS, observe_formulas, FORMULAS)

#define KERNEL_ENUM(upper, name, program) KERNEL_##upper,
typedef enum { KERNEL_LIST(KERNEL_ENUM) KERNEL_COUNT } KernelName;

// The structure that is compiled in. Values never are.
typedef struct {
    int lanes;      // of the vector search; 1 for the GPU search
    int group_size; // of the GPU search
    int scan_group;
    bool exact, can_limit_registers;
} ProgramShape;

typedef struct {
    int group_size, held_agents;
    bool is_halved; // so that two work-groups fit a unit
} ResidentShape;

typedef struct {
    int group_size, team;
} PersistentShape;

typedef struct Program Program;

typedef struct {
    cl_context context;
    cl_device_id device;
    ProgramShape shape;
    ResidentShape resident; // this and the next depend on the batch alone
    PersistentShape persistent;
    const Batch *batch;
    Program *built;                  // a list, with the one last wanted first
    cl_kernel kernels[KERNEL_COUNT]; // of the batch; they belong to their programs
} Programs;

// Borrows the batch whose kernels programs_kernel gives.
void programs_use(Programs *programs, const Batch *batch);
cl_kernel programs_kernel(Programs *programs, KernelName name, Error *error);
void programs_release(Programs *programs);

// Mixes in the text and options of every program that the batch could need. It builds none.
bool programs_add_to_key(const Programs *programs, uint64_t *key, Error *error);

// The work-items that share an agent in the batch's step.
int programs_team(const Programs *programs);

// The bytes of the World that a program takes by value, or 0 if it takes the buffer.
size_t programs_world_bytes(const Programs *programs, ProgramName name);

// The totals that each world keeps of the gathers that all its agents share.
int programs_everyone_words(const Batch *batch);

#endif
