#include "engine/opencl/variant.h"

#include "base/fnv.h"
#include "base/version.h"
#include "engine/opencl/state.h"

#include <stdlib.h>

enum { TEXT_BYTES = 1024, GROUP_LEAST = 8 };

static uint64_t with_driver(uint64_t key, cl_device_id device) {
    static const cl_device_info TEXTS[] = {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    // These change what a driver makes of the same text.
    static const char *const VARIABLES[] = {"POCL_EXTRA_BUILD_FLAGS", "POCL_WORK_GROUP_METHOD", "POCL_LLVM_CPU_NAME",
                                            "CL_CONFIG_CPU_TARGET_ARCH", "AMD_OCL_BUILD_OPTIONS_APPEND"};
    char text[TEXT_BYTES] = "";
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text - 1, text, NULL);
    key = fnv_add_text(key, text);
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++) {
        clGetDeviceInfo(device, TEXTS[i], sizeof text - 1, text, NULL);
        key = fnv_add_text(key, text);
    }
    for (size_t i = 0; i < sizeof VARIABLES / sizeof *VARIABLES; i++) {
        const char *value = getenv(VARIABLES[i]);
        key = fnv_add_text(key, value ? value : "");
    }
    return key;
}

bool opencl_add_to_key(const Backend *backend, const Batch *batch, uint64_t *key, Error *error) {
    const OpenCl *cl = (const OpenCl *)backend;
    *key = with_driver(fnv_add_text(*key, BOIDS_VERSION), cl->programs.device);
    return programs_add_to_key(&(Programs){.shape = cl->programs.shape, .batch = batch}, key, error);
}

uint64_t opencl_variant(const Backend *backend) {
    const OpenCl *cl = (const OpenCl *)backend;
    uint64_t key = fnv_add_number(fnv_add_number(FNV_START, cl->batch->uses_prefix_sums), cl->fused_sort_bytes > 0);
    PersistentShape persistent = cl->programs.persistent;
    if (cl->is_persistent)
        return fnv_add_number(fnv_add_number(key, (uint64_t)persistent.group_size), (uint64_t)persistent.team);
    if (cl->resident_bytes == 0) return key;
    ResidentShape shape = cl->programs.resident;
    key = fnv_add_number(key, shape.is_halved);
    return fnv_add_number(fnv_add_number(key, (uint64_t)shape.group_size), (uint64_t)shape.held_agents);
}

void opencl_hold_variant(Backend *backend, bool holds) {
    OpenCl *cl = (OpenCl *)backend;
    cl->held_resident = !holds ? CHOICE_AUTO : cl->resident_bytes > 0 ? CHOICE_ON : CHOICE_OFF;
    cl->held_persistent = !holds ? CHOICE_AUTO : cl->is_persistent ? CHOICE_ON : CHOICE_OFF;
    cl->held_fused_sort = !holds ? CHOICE_AUTO : cl->fused_sort_bytes > 0 ? CHOICE_ON : CHOICE_OFF;
}

void opencl_unload(Backend *backend) {
    OpenCl *cl = (OpenCl *)backend;
    if (cl->queue) pinned_release(&cl->inbox, queue_handle(cl->queue));
    if (cl->queue) staging_release(&cl->staging, queue_handle(cl->queue));
    queue_destroy(cl->queue);
    cl->queue = NULL;
}

bool opencl_narrow(Backend *backend) {
    OpenCl *cl = (OpenCl *)backend;
    int most = GROUP_LEAST, allowed = cl->allowed_group;
    cl->allowed_group = 0;
    while (2 * most <= allowed) most *= 2;
    ProgramShape *shape = &cl->programs.shape;
    if (most > allowed || most < cl->options.group_size || most >= cl->largest_group) return false;
    cl->largest_group = most;
    shape->group_size = LESSER(shape->group_size, most);
    shape->scan_group = LESSER(shape->scan_group, most);
    return true;
}
