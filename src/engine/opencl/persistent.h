// Launches kernels/search/step_persistent.cl, where a batch is small enough and it pays.
#ifndef ENGINE_OPENCL_PERSISTENT_H
#define ENGINE_OPENCL_PERSISTENT_H

#include "engine/opencl/state.h"

// For a batch that is being loaded, once its sort is chosen: sets the program's shape, and makes the buffers.
bool persistent_reserve(OpenCl *cl, Error *error);

// Decides for the batch as it is now planned, after resident_choose, and sets cl->is_persistent.
void persistent_choose(OpenCl *cl);

// The steps that one launch can take.
int persistent_most_steps(const OpenCl *cl);

bool persistent_step(OpenCl *cl, int steps, cl_event *event, Error *error);

#endif
