// One step with the GPU search: a work-group for each task.
#include "kernels/core/device.cl"
#include "kernels/search/step_gpu.h"

// With near terms, and a World that is not a value, the compiler would take so many registers that few groups fit.
#ifdef MODEL_NEAR_TERMS
#define STEP_SIZE SIZE_UNLESS_LIMITED
#else
#define STEP_SIZE SIZE_DECLARED
#endif

__kernel STEP_SIZE void step_agents(FOCAL_PARAMETERS, __global Agent *restrict moved,
                                    __global int *restrict moved_columns, __global int *restrict counts) {
    __local long scratch[SCRATCH_ROWS][GROUP_SIZE];
    Flock flock = FLOCK_FROM_PARAMETERS;
    Task task = tasks[get_group_id(0)];
    Focal focal = FOCAL_FROM_PARAMETERS(task, flock);
    focal.scratch = scratch;
    step_task(focal, task, moved, moved_columns, counts);
}
