// The OpenCL backend: what happens in which order, for either search.
#include "base/memory.h"
#include "engine/opencl/pairs.h"
#include "engine/opencl/persistent.h"
#include "engine/opencl/resident.h"
#include "engine/opencl/tally.h"
#include "engine/opencl/variant.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUP_SIZE = 128,
    INBOX_BYTES = 2 * WAITING_BYTES_MOST,
    SCAN_GROUP = 512,
    SCAN_GROUP_OFF_GPU = 16,
    ITEMS_PER_UNIT = 1024, // that keep a GPU's compute unit busy
    PREFIX_GROUPS_MOST = 1024,
    NVIDIA_VOLTA = 7,
    EXTENSIONS_BYTES = 8192,
};

static bool is_vector(const OpenCl *cl) {
    return cl->programs.shape.lanes > 1;
}

static const SearchKernels *search_of(const OpenCl *cl) {
    return is_vector(cl) ? &VECTOR_SEARCH : &GPU_SEARCH;
}

// Teams cut latency but add work, so they pay only where the device would be mostly idle. With a launch for each step,
// teams of two never did.
static int team_for(const OpenCl *cl, uint64_t agents) {
    uint64_t items = (uint64_t)cl->compute_units * ITEMS_PER_UNIT;
    if (cl->options.rim == CHOICE_ON || 4 * agents > items) return 1;
    return 8 * agents > items ? TEAM_MOST / 2 : TEAM_MOST;
}

// A rules file has gathers that are no sums, which a team could not share.
static BatchShape shape(const Backend *backend, const ModelDef *model, BatchSize size) {
    const OpenCl *cl = (const OpenCl *)backend;
    if (is_vector(cl)) return (BatchShape){STYLE_VECTOR, cpu_task_size(size.agents, cl->compute_units), true, true, 0};
    int team = !model->code ? 1 : cl->options.team_size ? cl->options.team_size : team_for(cl, size.agents);
    return (BatchShape){team > 1 ? STYLE_GPU_TEAMS : STYLE_GPU, cl->programs.shape.group_size / team, team == 1, true,
                        resident_cells_per_agent(cl, size.most_agents)};
}

static bool reserve_cleared(OpenCl *cl, BufferName name, size_t count, size_t size, Error *error) {
    return opencl_reserve(cl, name, count, size, error) && opencl_clear(cl, name, 0, count * size, error);
}

// A search reads past the last agent, so nothing there may be left unset.
static bool reserve_agents(OpenCl *cl, BufferName agents, BufferName columns, BufferName ids, Error *error) {
    WordLayout words = cl->batch->words;
    size_t length = (size_t)words.column_length;
    return reserve_cleared(cl, agents, length, sizeof(Agent), error) &&
           reserve_cleared(cl, columns, length * (size_t)words.columns, sizeof(cl_int), error) &&
           reserve_cleared(cl, ids, length, sizeof(cl_int), error);
}

static bool clear_status(OpenCl *cl, Error *error) {
    return reserve_cleared(cl, BUFFER_STATUS, cl->batch->world_count * (size_t)cl->batch->status_words, sizeof(cl_int),
                           error);
}

static bool reserve_buffers(OpenCl *cl, Error *error) {
    const Batch *batch = cl->batch;
    return reserve_agents(cl, BUFFER_AGENTS, BUFFER_COLUMNS, BUFFER_IDS, error) &&
           reserve_agents(cl, BUFFER_MOVED, BUFFER_MOVED_COLUMNS, BUFFER_MOVED_IDS, error) &&
           opencl_reserve(cl, BUFFER_WORLDS, batch->world_count, batch->world_bytes, error) &&
           opencl_reserve(cl, BUFFER_TASKS, batch->task_count, sizeof(Task), error) &&
           opencl_reserve(cl, BUFFER_STARTS, (size_t)batch->cell_capacity, sizeof(cl_int), error) &&
           opencl_reserve(cl, BUFFER_LANDMARKS, batch->landmark_count, sizeof(Landmark), error) &&
           opencl_reserve(cl, BUFFER_INDEX, batch->index_count, sizeof(cl_int), error) && clear_status(cl, error) &&
           tally_reserve(cl, error) && search_of(cl)->reset(cl, error) && persistent_reserve(cl, error);
}

static size_t state_bytes(const Batch *batch) {
    return (size_t)batch->agent_count * (size_t)batch->state_numbers * sizeof(float);
}

static bool write_agents(OpenCl *cl, const WorldStart *starts, Error *error) {
    const Batch *batch = cl->batch;
    size_t count = (size_t)batch->agent_count;
    if (count == 0) return true;
    const Agent *agents = starts->agents;
    const float *variables = starts->variables;
    Agent *gathered = NULL;
    if (batch->world_count > 1) {
        gathered = memory_allocate(count * sizeof(Agent) + state_bytes(batch), 1, error);
        if (!gathered) return false;
        batch_gather(batch, starts, gathered, (float *)(gathered + count));
        agents = gathered;
        variables = (const float *)(gathered + count);
    }
    bool ok = opencl_copy(cl, BUFFER_AGENTS, agents, NULL, count * sizeof(Agent), error) &&
              opencl_copy(cl, BUFFER_MOVED_COLUMNS, variables, NULL, state_bytes(batch), error);
    free(gathered);
    return ok && opencl_launch(cl, opencl_over(cl, KERNEL_ARRANGE_AGENTS, count),
                               ARGUMENTS(BUFFER(AGENTS), BUFFER(COLUMNS), BUFFER(IDS), BUFFER(MOVED_COLUMNS),
                                         LAYOUT_ARGUMENT, WHOLE(batch->state_numbers), WHOLE(count)),
                               error);
}

static bool reserve_inbox(OpenCl *cl, Error *error) {
    if (!cl->is_gpu) return true;
    if (!pinned_reserve(&cl->inbox, cl->programs.context, queue_handle(cl->queue), INBOX_BYTES, error)) return false;
    queue_use_inbox(cl->queue, cl->inbox);
    return true;
}

static bool load(Backend *backend, const Batch *batch, const WorldStart *starts, BackendSink sink, Error *error) {
    OpenCl *cl = (OpenCl *)backend;
    queue_destroy(cl->queue);
    opencl_release_buffers(cl);
    cl->batch = batch;
    cl->sink = sink;
    programs_use(&cl->programs, batch);
    cl->queue = queue_create(cl->programs.context, cl->programs.device, sink, error);
    return cl->queue && reserve_inbox(cl, error) && reserve_buffers(cl, error) && write_agents(cl, starts, error) &&
           queue_upload(cl->queue, cl->buffers[BUFFER_TASKS], 0, batch->tasks, batch->task_count * sizeof(Task), error);
}

static bool add_up_prefixes(OpenCl *cl, cl_event *event, Error *error) {
    int count = cl->batch->agent_count, scan_group = cl->programs.shape.scan_group, tile = scan_group * SCAN_AGENTS;
    int most_groups = LESSER(4 * cl->compute_units, PREFIX_GROUPS_MOST);
    int share = (count / tile / most_groups + 1) * tile;
    size_t groups = (size_t)(count / share) + 1;
    return opencl_reserve(cl, BUFFER_PREFIX_SUMS, (size_t)count + 1, sizeof(PrefixSum), error) &&
           opencl_reserve(cl, BUFFER_AGENT_TOTALS, groups, sizeof(PrefixSum), error) &&
           opencl_launch(cl, (Launch){KERNEL_TOTAL_AGENTS, groups, scan_group, NULL},
                         ARGUMENTS(BUFFER(AGENTS), BUFFER(AGENT_TOTALS), WHOLE(count), WHOLE(share)), error) &&
           opencl_launch(
               cl, (Launch){KERNEL_SCAN_AGENTS, groups, scan_group, event},
               ARGUMENTS(BUFFER(AGENTS), BUFFER(AGENT_TOTALS), BUFFER(PREFIX_SUMS), WHOLE(count), WHOLE(share)), error);
}

static bool sort_moved(OpenCl *cl, cl_event *event, Error *error) {
    opencl_swap(cl, BUFFER_IDS, BUFFER_MOVED_IDS);
    if (!cl->batch->uses_prefix_sums) return search_of(cl)->sort(cl, event, error);
    return search_of(cl)->sort(cl, NULL, error) && add_up_prefixes(cl, event, error);
}

static bool store_terms(OpenCl *cl, Error *error) {
    if (cl->batch->rules.stored_count == 0) return true;
    return opencl_launch(cl, opencl_over_tasks(cl, KERNEL_STORE_TERMS),
                         ARGUMENTS(BUFFER(WORLDS), BUFFER(TASKS), BUFFER(AGENTS), BUFFER(COLUMNS), BUFFER(IDS),
                                   LAYOUT_ARGUMENT, BUFFER(STATUS), WIDE(cl->batch->steps_taken)),
                         error) &&
           (!cl->batch->uses_prefix_sums || add_up_prefixes(cl, NULL, error));
}

static bool upload(OpenCl *cl, BufferName name, const void *items, size_t item_bytes, ChangedRange range,
                   Error *error) {
    size_t offset = range.first * item_bytes;
    return queue_upload(cl->queue, cl->buffers[name], offset, (const char *)items + offset,
                        (range.end - range.first) * item_bytes, error);
}

static bool upload_worlds(OpenCl *cl, BatchChange change, Error *error) {
    const Batch *batch = cl->batch;
    SceneArrays scenes = batch->scenes;
    if (change == CHANGE_GRIDS && batch->landmark_count > 0) {
        scenes.changed_landmarks = (ChangedRange){0, batch->landmark_count};
        scenes.changed_index = (ChangedRange){0, batch->index_count};
    }
    return upload(cl, BUFFER_WORLDS, batch->worlds, batch->world_bytes, (ChangedRange){0, batch->world_count}, error) &&
           upload(cl, BUFFER_LANDMARKS, scenes.landmarks, sizeof(Landmark), scenes.changed_landmarks, error) &&
           upload(cl, BUFFER_INDEX, scenes.index, sizeof(int), scenes.changed_index, error);
}

static void choose_kernel(OpenCl *cl) {
    resident_choose(cl);
    persistent_choose(cl);
}

static bool steps_in_one_launch(const OpenCl *cl) {
    return cl->resident_bytes > 0 || cl->is_persistent;
}

static bool launch_steps(OpenCl *cl, int steps, cl_event *event, Error *error) {
    return (cl->is_persistent ? persistent_step : resident_step)(cl, steps, event, error);
}

static bool apply(Backend *backend, BatchChange change, Error *error) {
    OpenCl *cl = (OpenCl *)backend;
    if (!upload_worlds(cl, change, error)) return false;
    if (change == CHANGE_GRIDS) {
        opencl_swap(cl, BUFFER_AGENTS, BUFFER_MOVED);
        opencl_swap(cl, BUFFER_COLUMNS, BUFFER_MOVED_COLUMNS);
        if (!search_of(cl)->find_cells(cl, error) || !sort_moved(cl, NULL, error)) return false;
    }
    choose_kernel(cl);
    return store_terms(cl, error);
}

// Drivers compile a kernel for the machine at its first launch, which must not fall in a timed step. So one step is
// taken here, and what it leaves is dropped.
static bool warm_up(Backend *backend, Error *error) {
    OpenCl *cl = (OpenCl *)backend;
    choose_kernel(cl);
    if (steps_in_one_launch(cl)) return launch_steps(cl, 0, NULL, error) && queue_finish(cl->queue, error);
    return tally_everyone(cl, true, error) && search_of(cl)->flock(cl, NULL, error) &&
           search_of(cl)->reset(cl, error) && clear_status(cl, error) && store_terms(cl, error) &&
           queue_finish(cl->queue, error);
}

static int64_t step(Backend *backend, int64_t most, Error *error) {
    OpenCl *cl = (OpenCl *)backend;
    // A trial is too short for the launches to grow.
    bool is_trial = cl->held_resident != CHOICE_AUTO;
    int64_t longest = !steps_in_one_launch(cl) ? 1 : is_trial ? most : queue_steps_per_mark(cl->queue);
    if (cl->is_persistent) longest = LESSER(longest, persistent_most_steps(cl));
    int steps = (int)LESSER(most, longest);
    StepEvents events = queue_begin_steps(cl->queue, steps, steps < most && !steps_in_one_launch(cl));
    bool ok = steps_in_one_launch(cl)
                  ? launch_steps(cl, steps, events.binned, error)
                  : tally_everyone(cl, true, error) && search_of(cl)->flock(cl, events.flocked, error) &&
                        sort_moved(cl, events.binned, error);
    return ok && queue_end_steps(cl->queue, error) ? steps : 0;
}

static bool tally(Backend *backend, TallyRequest request, Error *error) {
    return tally_launch((OpenCl *)backend, request, error);
}

static bool finish(Backend *backend, Error *error) {
    OpenCl *cl = (OpenCl *)backend;
    return tally_fetch(cl, error) && queue_finish(cl->queue, error);
}

static bool read_agents(Backend *backend, Agent *agents, float *variables, Error *error) {
    OpenCl *cl = (OpenCl *)backend;
    size_t count = (size_t)cl->batch->agent_count;
    return opencl_launch(cl, opencl_over(cl, KERNEL_RESTORE_AGENTS, count),
                         ARGUMENTS(BUFFER(AGENTS), BUFFER(COLUMNS), BUFFER(IDS), BUFFER(MOVED), BUFFER(MOVED_COLUMNS),
                                   LAYOUT_ARGUMENT, WHOLE(cl->batch->state_numbers), WHOLE(count)),
                         error) &&
           opencl_copy(cl, BUFFER_MOVED, NULL, agents, count * sizeof(Agent), error) &&
           opencl_copy(cl, BUFFER_MOVED_COLUMNS, NULL, variables, variables ? state_bytes(cl->batch) : 0, error) &&
           finish(backend, error);
}

static void describe(const Backend *backend, Text *text) {
    const OpenCl *cl = (const OpenCl *)backend;
    text_add(text, is_vector(cl) ? "vector walk" : "gpu walk");
    if (cl->resident_bytes > 0)
        text_add(text, " in local memory");
    else if ((cl->is_persistent ? cl->programs.persistent.team : programs_team(&cl->programs)) > 1)
        text_add(text, " in teams");
    if (!is_vector(cl) && cl->batch->world_count > 1) text_add(text, " of a batch");
    if (cl->fused_sort_bytes > 0 && cl->resident_bytes == 0)
        text_add(text, cl->is_persistent ? " (persistent)" : " (fused sort)");
}

static uint64_t bytes(const Backend *backend) {
    uint64_t total = 0;
    for (int name = 0; name < BUFFER_COUNT; name++) total += ((const OpenCl *)backend)->buffer_bytes[name];
    return total;
}

static void close_opencl(Backend *backend) {
    OpenCl *cl = (OpenCl *)backend;
    opencl_unload(backend);
    opencl_release_buffers(cl);
    programs_release(&cl->programs);
    clReleaseContext(cl->programs.context);
    free(cl);
}

static bool has_extension(cl_device_id device, const char *name) {
    char extensions[EXTENSIONS_BYTES] = "";
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions - 1, extensions, NULL);
    return strstr(extensions, name) != NULL;
}

// 0 unless the compiler is NVIDIA's own: PoCL answers this query too.
static cl_uint nvidia_generation(cl_device_id device) {
    cl_uint major = 0;
    if (has_extension(device, "cl_nv_compiler_options"))
        clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL);
    return major;
}

static ProgramShape program_shape(const Device *device, const EngineOptions *options, int largest_group) {
    cl_uint width = 0;
    clGetDeviceInfo(device->handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, sizeof width, &width, NULL);
    int most = LESSER(largest_group, SCAN_GROUP);
    bool vector = options->walk == WALK_AUTO ? device->kind == DEVICE_CPU : options->walk == WALK_VECTOR;
    int lanes = options->lanes > 1 ? options->lanes : width >= 16 ? 16 : 8;
    return (ProgramShape){.lanes = vector ? lanes : 1,
                          .group_size = options->group_size ? options->group_size : LESSER(GROUP_SIZE, most),
                          .scan_group = vector                       ? 1
                                        : device->kind == DEVICE_GPU ? most
                                                                     : LESSER(SCAN_GROUP_OFF_GPU, most),
                          .exact = device->exact,
                          .can_limit_registers = has_extension(device->handle, "cl_nv_compiler_options")};
}

Backend *opencl_open(const Device *device, const EngineOptions *options, Error *error) {
    OpenCl *cl = memory_allocate(1, sizeof *cl, error);
    if (!cl) return NULL;
    cl->backend = (Backend){shape,
                            load,
                            apply,
                            warm_up,
                            step,
                            tally,
                            finish,
                            read_agents,
                            bytes,
                            describe,
                            close_opencl,
                            opencl_count_pairs,
                            opencl_read_cluster_sizes};
    cl->options = *options;
    cl->is_gpu = device->kind == DEVICE_GPU;
    cl_device_type type = 0;
    clGetDeviceInfo(device->handle, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl->runs_on_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    cl->compute_units = device->compute_units;
    cl_ulong local_bytes = 0;
    size_t largest_group = 1;
    clGetDeviceInfo(device->handle, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    clGetDeviceInfo(device->handle, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof largest_group, &largest_group, NULL);
    cl->local_bytes = (size_t)local_bytes;
    cl->largest_group = (int)LESSER(largest_group, RESIDENT_GROUP_MOST);
    cl->programs.device = device->handle;
    cl->programs.shape = program_shape(device, options, cl->largest_group);
    cl->lets_groups_wait = nvidia_generation(device->handle) >= NVIDIA_VOLTA;
    cl_int status;
    cl->programs.context = clCreateContext(NULL, 1, &cl->programs.device, NULL, NULL, &status);
    if (opencl_check(status, "open the device", error)) return &cl->backend;
    free(cl);
    return NULL;
}
