#include "engine/opencl/program.h"

#include "base/embedded.h"
#include "base/fnv.h"
#include "base/memory.h"
#include "base/text.h"
#include "engine/numbers.h"
#include "engine/opencl/source.h"
#include "rules/emit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROGRAMS_KEPT = 64,
    BY_VALUE_BYTES_MOST = 800, // of the 1,024 that every device allows a kernel's arguments
    FILES_MOST = 4,
    RESIDENT_REGISTERS = 64,
    BATCH_REGISTERS = 72,
};

struct Program {
    Program *next;
    char *source, *options;
    cl_program handle;
    cl_kernel kernels[KERNEL_COUNT];
};

int programs_team(const Programs *programs) {
    return programs->shape.lanes > 1 ? 1 : programs->shape.group_size / programs->batch->task_size;
}

size_t programs_world_bytes(const Programs *programs, ProgramName name) {
    const Batch *batch = programs->batch;
    const World *world = batch->worlds;
    int bytes = world->group_stride > 0 ? world->reaches_at + world->group_stride : world->bytes;
    bool is_alone = batch->world_count == 1 && programs->shape.lanes == 1;
    bool is_step = name == PROGRAM_STEP_RESIDENT || name == PROGRAM_STEP_PERSISTENT ||
                   name == PROGRAM_STEP_BY_PREFIX_SUMS || (name == PROGRAM_STEP && programs_team(programs) == 1);
    bool has_one_set = batch->model->code || batch->groups == 1;
    bool has_no_empty_array = numbers_reach_count(batch) > 0 && numbers_constant_count(batch) > 0;
    return is_step && is_alone && has_one_set && has_no_empty_array && bytes <= BY_VALUE_BYTES_MOST ? (size_t)bytes : 0;
}

static int shared_words(const RulesLayout *layout, const RulesStage *stage) {
    return rules_shared_count(layout, stage) * rules_shared_viewers(layout, stage) * SHARED_TALLIES;
}

int programs_everyone_words(const Batch *batch) {
    const RulesProgram *program = batch->rules.program;
    if (!program) return 0;
    return GREATER(shared_words(&batch->rules, &program->stepping), shared_words(&batch->rules, &program->observing));
}

// For each work-item, or 0 to leave it to the compiler.
static int register_limit(const Programs *programs, ProgramName name) {
    if (!programs->shape.can_limit_registers || programs->shape.lanes > 1) return 0;
    if (name == PROGRAM_STEP_RESIDENT) return programs->resident.is_halved ? RESIDENT_REGISTERS : 0;
    bool is_step = name == PROGRAM_STEP_BY_PREFIX_SUMS || (name == PROGRAM_STEP && programs_team(programs) == 1);
    return is_step && programs_world_bytes(programs, name) == 0 ? BATCH_REGISTERS : 0;
}

static char *options_for(const Programs *programs, ProgramName name, Error *error) {
    ProgramShape shape = programs->shape;
    const Batch *batch = programs->batch;
    Text options = {0};
    text_add_format(&options, "-cl-std=CL1.2 -w%s", shape.exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    if (name == PROGRAM_COMMON || name == PROGRAM_PREFIX_SUMS)
        text_add_format(&options, " -DSCAN_GROUP=%d", shape.scan_group);
    if (name == PROGRAM_STEP_RESIDENT) {
        shape.group_size = programs->resident.group_size;
        text_add_format(&options, " -DFLOCK_IS_LOCAL -DHELD_AGENTS=%d", programs->resident.held_agents);
    }
    if (name == PROGRAM_STEP_PERSISTENT) shape.group_size = programs->persistent.group_size;
    int registers = register_limit(programs, name);
    if (registers > 0) text_add_format(&options, " -DLIMITS_REGISTERS -cl-nv-maxrregcount=%d", registers);
    if (shape.lanes == 1) text_add_format(&options, " -DGROUP_SIZE=%d", shape.group_size);
    if (shape.lanes > 1 && name != PROGRAM_CLUSTERS && name != PROGRAM_PAIRS)
        text_add_format(&options, " -DLANES=%d", shape.lanes);
    if (name == PROGRAM_STEP_BY_PREFIX_SUMS) text_add(&options, " -DUSES_PREFIX_SUMS");
    int team = name == PROGRAM_STEP              ? programs_team(programs)
               : name == PROGRAM_STEP_PERSISTENT ? programs->persistent.team
                                                 : 1;
    if (team > 1) text_add_format(&options, " -DTEAM_BITS=%d", __builtin_ctz((unsigned)team));
    if (programs_world_bytes(programs, name) > 0)
        text_add_format(&options, " -DWORLD_BY_VALUE -DWORLD_GROUPS=%d -DWORLD_REACHES=%d -DWORLD_CONSTANTS=%d",
                        batch->groups, numbers_reach_count(batch), numbers_constant_count(batch));
    return text_finish(&options, error);
}

static char *header_for(const Batch *batch, bool is_stepping, Error *error) {
    if (is_stepping && batch->model->code) {
        Text include = {0};
        text_add_format(&include, "#include \"kernels/models/%s.h\"\n", batch->model->name);
        return text_finish(&include, error);
    }
    EmitRequest request = {is_stepping, batch->first_pass_reach, batch->first_constant, batch->status_words,
                           programs_everyone_words(batch)};
    return rules_emit(&batch->rules, request, error);
}

static char *source_with_model(const Batch *batch, bool is_stepping, const char *const *files, Error *error) {
    char *header = header_for(batch, is_stepping, error);
    char *source = header ? source_join(header, files, error) : NULL;
    free(header);
    return source;
}

static char *source_for(const Programs *programs, ProgramName name, Error *error) {
    const Batch *batch = programs->batch;
    bool is_vector = programs->shape.lanes > 1, is_stepping = name != PROGRAM_FORMULAS;
    const char *files[FILES_MOST] = {0}, **file = files;
    switch (name) {
    case PROGRAM_COMMON:
        *file++ = is_vector ? "kernels/grid/sort_vector.cl" : "kernels/grid/sort_gpu.cl";
        *file = "kernels/core/housekeeping.cl";
        return source_join(NULL, files, error);
    case PROGRAM_PREFIX_SUMS: *file = "kernels/grid/prefix_sums.cl"; return source_join(NULL, files, error);
    case PROGRAM_OBSERVE:
    case PROGRAM_CLUSTERS:
        *file = name == PROGRAM_OBSERVE ? "kernels/observe/observe.cl" : "kernels/observe/clusters.cl";
        return source_join(NULL, files, error);
    case PROGRAM_PAIRS: *file = "kernels/observe/pairs.cl"; return source_join(NULL, files, error);
    case PROGRAM_STEP_HELP:
    case PROGRAM_FORMULAS: {
        const RulesProgram *program = batch->rules.program;
        if (rules_shared_count(&batch->rules, is_stepping ? &program->stepping : &program->observing) > 0)
            *file++ = "kernels/search/everyone.cl";
        if (!is_stepping) *file = "kernels/observe/formulas.cl";
        if (is_stepping && batch->rules.stored_count > 0) *file = "kernels/search/store.cl";
        break;
    }
    case PROGRAM_STEP_RESIDENT: *file = "kernels/search/step_resident.cl"; break;
    case PROGRAM_STEP_PERSISTENT: *file = "kernels/search/step_persistent.cl"; break;
    default: *file = is_vector ? "kernels/search/step_vector.cl" : "kernels/search/step_gpu.cl";
    }
    return source_with_model(batch, is_stepping, files, error);
}

// Frees the text, and is false for NULL.
static bool add_to_key(uint64_t *key, char *text) {
    if (!text) return false;
    *key = fnv_add_text(*key, text);
    free(text);
    return true;
}

bool programs_add_to_key(const Programs *programs, uint64_t *key, Error *error) {
    const Batch *batch = programs->batch;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (strncmp(file->path, "kernels/", strlen("kernels/")) == 0) *key = fnv_add_text(*key, file->text);
    for (ProgramName name = 0; name < PROGRAM_COUNT; name++)
        if (!add_to_key(key, options_for(programs, name, error))) return false;
    return add_to_key(key, header_for(batch, true, error)) &&
           (batch_observed_numbers(batch) == 0 || add_to_key(key, header_for(batch, false, error)));
}

static bool explain_failed_build(const Programs *programs, cl_program program, Error *error) {
    size_t size = 0;
    clGetProgramBuildInfo(program, programs->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = memory_allocate(size + 1, 1, error);
    if (!log) return false;
    clGetProgramBuildInfo(program, programs->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    error_format(error, ERROR_FAILURE, "OpenCL could not compile the kernels; try --device host. The driver says:\n%s",
                 log);
    free(log);
    return false;
}

static bool build(const Programs *programs, Program *program, Error *error) {
    cl_int status;
    const char *source = program->source;
    program->handle = clCreateProgramWithSource(programs->context, 1, &source, NULL, &status);
    if (!opencl_check(status, "take the kernels' source", error)) return false;
    status = clBuildProgram(program->handle, 1, &programs->device, program->options, NULL, NULL);
    return status == CL_BUILD_PROGRAM_FAILURE ? explain_failed_build(programs, program->handle, error)
                                              : opencl_check(status, "compile the kernels", error);
}

// And those after it.
static void release_from(Program *program) {
    for (Program *next; program; program = next) {
        next = program->next;
        for (int name = 0; name < KERNEL_COUNT; name++)
            if (program->kernels[name]) clReleaseKernel(program->kernels[name]);
        if (program->handle) clReleaseProgram(program->handle);
        free(program->source);
        free(program->options);
        free(program);
    }
}

// Takes the program that equals `wanted` out of the list, if there is one.
static Program *take_equal(Programs *programs, const Program *wanted) {
    for (Program **link = &programs->built; *link; link = &(*link)->next) {
        Program *program = *link;
        if (strcmp(program->options, wanted->options) != 0 || strcmp(program->source, wanted->source) != 0) continue;
        *link = program->next;
        return program;
    }
    return NULL;
}

static Program *find_or_build(Programs *programs, ProgramName name, Error *error) {
    Program *wanted = memory_allocate(1, sizeof *wanted, error), *program = NULL;
    if (!wanted) return NULL;
    wanted->options = options_for(programs, name, error);
    wanted->source = wanted->options ? source_for(programs, name, error) : NULL;
    if (wanted->source) program = take_equal(programs, wanted);
    if (wanted->source && !program && build(programs, wanted, error)) program = wanted;
    if (program != wanted) release_from(wanted);
    if (!program) return NULL;
    program->next = programs->built;
    programs->built = program;
    return program;
}

void programs_use(Programs *programs, const Batch *batch) {
    programs->batch = batch;
    memset(programs->kernels, 0, sizeof programs->kernels);
    Program **link = &programs->built;
    for (int kept = 0; *link && kept < PROGRAMS_KEPT; kept++) link = &(*link)->next;
    release_from(*link);
    *link = NULL;
}

cl_kernel programs_kernel(Programs *programs, KernelName name, Error *error) {
#define KERNEL_ROW(upper, name, program) {#name, PROGRAM_##program},
    static const struct {
        const char *name;
        ProgramName program;
    } KERNELS[KERNEL_COUNT] = {KERNEL_LIST(KERNEL_ROW)};
    if (programs->kernels[name]) return programs->kernels[name];
    Program *program = find_or_build(programs, KERNELS[name].program, error);
    if (!program) return NULL;
    cl_int status = CL_SUCCESS;
    if (!program->kernels[name]) program->kernels[name] = clCreateKernel(program->handle, KERNELS[name].name, &status);
    programs->kernels[name] = program->kernels[name];
    return opencl_check(status, "create a kernel", error) ? programs->kernels[name] : NULL;
}

void programs_release(Programs *programs) {
    release_from(programs->built);
    programs->built = NULL;
}
