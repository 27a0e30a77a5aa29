// What the files of the OpenCL backend share: its buffers, and how to launch a kernel on them.
#ifndef ENGINE_OPENCL_STATE_H
#define ENGINE_OPENCL_STATE_H

#include "engine/opencl/program.h"
#include "engine/opencl/queue.h"
#include "engine/opencl/staging.h"

typedef enum {
    BUFFER_WORLDS,
    BUFFER_TASKS,
    BUFFER_AGENTS,
    BUFFER_COLUMNS,
    BUFFER_IDS,
    BUFFER_STARTS,
    BUFFER_PREFIX_SUMS,
    BUFFER_LANDMARKS,
    BUFFER_INDEX,
    BUFFER_STATUS,
    BUFFER_EVERYONE,

    BUFFER_MOVED, // this and the next are also scratch, between steps
    BUFFER_MOVED_COLUMNS,
    BUFFER_MOVED_IDS,
    BUFFER_TALLIES,
    BUFFER_AGENT_TOTALS,
    BUFFER_PAIR_QUERIES,
    BUFFER_PAIR_TOTALS,
    // The GPU search's.
    BUFFER_COUNTS,
    BUFFER_SPARE_COUNTS,
    BUFFER_SORT_TASKS,
    BUFFER_CENTRE_TASKS,
    BUFFER_PERSISTENT_TASKS,
    BUFFER_TICKETS,
    // The vector search's.
    BUFFER_CELLS,
    BUFFER_EXTENTS,
    BUFFER_COUNT
} BufferName;

enum { WAITING_TALLIES_MOST = 72, TEAM_MOST = 8 };

typedef struct {
    Backend backend;
    EngineOptions options;
    bool is_gpu, runs_on_cpu; // a simulator says both
    bool lets_groups_wait; // work-groups start in order, as NVIDIA's own scans assume, and vendor.h orders their writes
    int compute_units, largest_group;
    size_t local_bytes;    // that a work-group may have
    size_t resident_bytes; // that one takes for its world; 0 unless the worlds are resident
    Programs programs;
    const Batch *batch;
    BackendSink sink;
    Queue *queue;
    TallyRequest waiting[WAITING_TALLIES_MOST]; // whose tallies are still on the device
    size_t waiting_count;
    cl_mem buffers[BUFFER_COUNT];
    size_t buffer_bytes[BUFFER_COUNT];
    Staging staging;
    Pinned inbox;      // of the queue
    CellBlocks blocks; // of the GPU search's scan
    size_t sort_task_count, centre_task_count, persistent_task_count;
    size_t fused_sort_bytes; // of local memory; 0 unless the sort is fused
    int allowed_group;       // by the kernel of a launch that failed for its size; otherwise 0
    Choice held_resident, held_fused_sort,
        held_persistent; // in a trial, what was chosen for the real batch; otherwise CHOICE_AUTO
    bool is_persistent;
    int ticket_turn; // the word that the next persistent launch counts in
} OpenCl;

// A kernel's argument: a buffer, or a value.
typedef struct {
    BufferName buffer;
    const void *value; // NULL for a buffer or local memory
    size_t size;       // 0 for a buffer
} Argument;

#define BUFFER(name)                                                                                                   \
    { .buffer = BUFFER_##name }
#define WHOLE(number)                                                                                                  \
    { .value = &(cl_int){(cl_int)(number)}, .size = sizeof(cl_int) }
#define WIDE(number)                                                                                                   \
    { .value = &(cl_long){number}, .size = sizeof(cl_long) }
#define LOCAL(bytes)                                                                                                   \
    { .size = (bytes) }
#define LAYOUT_ARGUMENT                                                                                                \
    { .value = &cl->batch->words, .size = sizeof(WordLayout) }
// As kernels/core/device.cl has them.
#define FLOCK_ARGUMENTS                                                                                                \
    BUFFER(WORLDS), BUFFER(TASKS), BUFFER(AGENTS), BUFFER(COLUMNS), BUFFER(IDS), BUFFER(STARTS), BUFFER(PREFIX_SUMS),  \
        BUFFER(LANDMARKS), BUFFER(INDEX), LAYOUT_ARGUMENT
#define FOCAL_ARGUMENTS FLOCK_ARGUMENTS, BUFFER(STATUS), BUFFER(EVERYONE), WIDE(cl->batch->steps_taken)
#define ARGUMENTS(...) (const Argument[]){__VA_ARGS__}, sizeof((const Argument[]){__VA_ARGS__}) / sizeof(Argument)

typedef struct {
    KernelName kernel;
    size_t groups; // none: nothing is launched, but the event is made
    int group_size;
    cl_event *event; // or NULL
} Launch;

// A launch of at least this many work-items.
Launch opencl_over(const OpenCl *cl, KernelName kernel, size_t items);

// A work-group for each task.
Launch opencl_over_tasks(const OpenCl *cl, KernelName kernel);

bool opencl_launch(OpenCl *cl, Launch launch, const Argument *arguments, size_t count, Error *error);

// Makes a buffer at least this large. Its contents are lost if it grows. One of no size stays NULL, which matters: each
// buffer among a launch's arguments costs NVIDIA's driver time.
bool opencl_reserve(OpenCl *cl, BufferName name, size_t count, size_t size, Error *error);
bool opencl_clear(OpenCl *cl, BufferName name, size_t offset, size_t bytes, Error *error);

// Fills a buffer with the batch's agents as tasks of another size than its own.
bool opencl_upload_tasks(OpenCl *cl, BufferName name, int size, size_t *count, Error *error);

// Whether a way that only a GPU gains from is taken. One that pays is not, where the options ask for a certain search.
bool opencl_takes(const OpenCl *cl, Choice held, Choice asked, bool pays);

// Whether the batch has steps that can follow each other in one launch. Totals over everyone need one of their own.
bool opencl_can_chain_steps(const OpenCl *cl);

// Fills a buffer from `from`, or if that is NULL reads it into `to`, and waits.
bool opencl_copy(OpenCl *cl, BufferName name, const void *from, void *to, size_t bytes, Error *error);
void opencl_swap(OpenCl *cl, BufferName a, BufferName b);
void opencl_release_buffers(OpenCl *cl);

// The kernels and buffers of one search.
typedef struct {
    bool (*reset)(OpenCl *cl, Error *error);                  // makes its buffers, as they must be before a step
    bool (*find_cells)(OpenCl *cl, Error *error);             // of the moved agents, in new grids
    bool (*flock)(OpenCl *cl, cl_event *event, Error *error); // steps into the moved agents, and finds their cells
    bool (*sort)(OpenCl *cl, cl_event *event, Error *error);  // the moved agents and ids into the agents and ids
} SearchKernels;

extern const SearchKernels GPU_SEARCH, VECTOR_SEARCH;

#endif
