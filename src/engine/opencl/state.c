#include "engine/opencl/state.h"

#include "engine/batch_build.h"

#include <stdlib.h>

Launch opencl_over(const OpenCl *cl, KernelName kernel, size_t items) {
    size_t size = (size_t)cl->programs.shape.group_size;
    return (Launch){kernel, (items + size - 1) / size, (int)size, NULL};
}

Launch opencl_over_tasks(const OpenCl *cl, KernelName kernel) {
    const ProgramShape *shape = &cl->programs.shape;
    return (Launch){kernel, cl->batch->task_count, shape->lanes > 1 ? 1 : shape->group_size, NULL};
}

bool opencl_launch(OpenCl *cl, Launch launch, const Argument *arguments, size_t count, Error *error) {
    cl_command_queue queue = queue_handle(cl->queue);
    if (launch.groups == 0)
        return !launch.event ||
               opencl_check(clEnqueueMarkerWithWaitList(queue, 0, NULL, launch.event), "mark a step", error);
    cl_kernel kernel = programs_kernel(&cl->programs, launch.kernel, error);
    if (!kernel) return false;
    for (cl_uint i = 0; i < count; i++) {
        const Argument *argument = &arguments[i];
        cl_int status = argument->size ? clSetKernelArg(kernel, i, argument->size, argument->value)
                                       : clSetKernelArg(kernel, i, sizeof(cl_mem), &cl->buffers[argument->buffer]);
        if (!opencl_check(status, "set a kernel's argument", error)) return false;
    }
    size_t local = (size_t)launch.group_size, global = launch.groups * local, allowed = local;
    cl_int status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, launch.event);
    // Asked only after a failure, because NVIDIA's driver takes larger work-groups than it says.
    if (status != CL_SUCCESS)
        clGetKernelWorkGroupInfo(kernel, cl->programs.device, CL_KERNEL_WORK_GROUP_SIZE, sizeof allowed, &allowed,
                                 NULL);
    if (allowed < local) cl->allowed_group = (int)allowed;
    return opencl_check(status, "launch a kernel", error);
}

static void release_buffer(OpenCl *cl, BufferName name) {
    if (cl->buffers[name]) clReleaseMemObject(cl->buffers[name]);
    cl->buffers[name] = NULL;
    cl->buffer_bytes[name] = 0;
}

bool opencl_reserve(OpenCl *cl, BufferName name, size_t count, size_t size, Error *error) {
    size_t bytes = count * size;
    if (bytes <= cl->buffer_bytes[name]) return true;
    release_buffer(cl, name);
    cl_int status;
    cl->buffers[name] = clCreateBuffer(cl->programs.context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (!opencl_check(status, "allocate a buffer", error)) return false;
    cl->buffer_bytes[name] = bytes;
    return true;
}

// By a kernel, whose offsets are certain to have 64 bits.
bool opencl_clear(OpenCl *cl, BufferName name, size_t offset, size_t bytes, Error *error) {
    size_t words = bytes / sizeof(cl_int);
    return opencl_launch(cl, opencl_over(cl, KERNEL_CLEAR_WORDS, words),
                         ARGUMENTS({.buffer = name}, WIDE((cl_long)(offset / sizeof(cl_int))), WIDE((cl_long)words)),
                         error);
}

bool opencl_upload_tasks(OpenCl *cl, BufferName name, int size, size_t *count, Error *error) {
    Task *tasks = batch_tasks(cl->batch, size, count, error);
    bool ok = tasks && opencl_reserve(cl, name, *count, sizeof *tasks, error) &&
              queue_upload(cl->queue, cl->buffers[name], 0, tasks, *count * sizeof *tasks, error);
    free(tasks);
    return ok;
}

bool opencl_takes(const OpenCl *cl, Choice held, Choice asked, bool pays) {
    if (held != CHOICE_AUTO) return held == CHOICE_ON;
    if (asked != CHOICE_AUTO) return asked == CHOICE_ON;
    return pays && cl->is_gpu && !cl->options.team_size && !cl->options.group_size && cl->options.rim != CHOICE_ON;
}

bool opencl_can_chain_steps(const OpenCl *cl) {
    const RulesProgram *program = cl->batch->model->program;
    return cl->batch->agent_count > 0 && (!program || rules_shared_count(&cl->batch->rules, &program->stepping) == 0);
}

// In pieces, so that no driver has to stage gigabytes at once.
bool opencl_copy(OpenCl *cl, BufferName name, const void *from, void *to, size_t bytes, Error *error) {
    enum { PIECE_BYTES = 1 << 28 };
    cl_command_queue queue = queue_handle(cl->queue);
    if (!from && cl->is_gpu && bytes >= STAGING_BYTES_LEAST)
        return staging_read(&cl->staging, cl->programs.context, queue, cl->buffers[name], to, bytes, error);
    for (size_t done = 0; done < bytes; done += PIECE_BYTES) {
        size_t size = LESSER(bytes - done, PIECE_BYTES);
        cl_int status =
            from ? clEnqueueWriteBuffer(queue, cl->buffers[name], CL_TRUE, done, size, (const char *)from + done, 0,
                                        NULL, NULL)
                 : clEnqueueReadBuffer(queue, cl->buffers[name], CL_TRUE, done, size, (char *)to + done, 0, NULL, NULL);
        if (!opencl_check(status, "copy the agents", error)) return false;
    }
    return true;
}

void opencl_swap(OpenCl *cl, BufferName a, BufferName b) {
    cl_mem buffer = cl->buffers[a];
    cl->buffers[a] = cl->buffers[b];
    cl->buffers[b] = buffer;
}

void opencl_release_buffers(OpenCl *cl) {
    for (int name = 0; name < BUFFER_COUNT; name++) release_buffer(cl, (BufferName)name);
}
