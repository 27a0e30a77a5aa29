#include "engine/device.h"

#include "base/memory.h"
#include "base/pool.h"
#include "engine/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *device_kind_name(DeviceKind kind) {
    static const char *const NAMES[] = {"gpu", "cpu", "other", "host"};
    return NAMES[kind];
}

bool device_is_processor(const Device *device) {
    return device->kind == DEVICE_CPU || device->kind == DEVICE_HOST;
}

static Device host_device(int index) {
    uint64_t memory = memory_limit_bytes();
    return (Device){.kind = DEVICE_HOST,
                    .index = index,
                    .name = "host",
                    .platform = "plain C",
                    .driver = "none",
                    .compute_units = pool_default_threads(),
                    .memory_bytes = memory,
                    .largest_buffer_bytes = memory,
                    .exact = true};
}

size_t device_list(Device devices[DEVICE_LIST_MOST]) {
    size_t count = opencl_list(devices, DEVICE_LIST_MOST - 1);
    devices[count] = host_device((int)count);
    return count + 1;
}

static bool take_first(const Device *devices, size_t count, DeviceKind kind, Device *device) {
    for (size_t i = 0; i < count; i++) {
        if (devices[i].kind != kind) continue;
        *device = devices[i];
        return true;
    }
    return false;
}

static bool choose(const char *request, Device *device, Error *error) {
    if (strcmp(request, "host") == 0) {
        *device = host_device(-1);
        return true;
    }
    Device devices[DEVICE_LIST_MOST];
    size_t count = device_list(devices);
    if (strcmp(request, "auto") == 0)
        return take_first(devices, count, DEVICE_GPU, device) || take_first(devices, count, DEVICE_CPU, device) ||
               take_first(devices, count, DEVICE_HOST, device);
    if (strcmp(request, "gpu") == 0)
        return take_first(devices, count, DEVICE_GPU, device) ||
               error_set(error, ERROR_INPUT,
                         "there is no OpenCL GPU; install its driver, or choose one of `boids devices`");
    if (strcmp(request, "cpu") == 0)
        return take_first(devices, count, DEVICE_CPU, device) ||
               error_set(error, ERROR_INPUT,
                         "there is no OpenCL CPU device; install PoCL (pocl-opencl-icd), or use --device host");
    if (!*request || request[strspn(request, "0123456789")] != '\0')
        return error_set(error, ERROR_INPUT,
                         "unknown device \"%.100s\"; use auto, gpu, cpu, host or an index from `boids devices`",
                         request);
    unsigned long index = strtoul(request, NULL, 10);
    if (index >= count)
        return error_set(error, ERROR_INPUT, "there is no device %.100s; `boids devices` lists 0 to %zu", request,
                         count - 1);
    *device = devices[index];
    return true;
}

bool device_choose(const char *request, Device *device, Error *error) {
    if (request) return choose(request, device, error);
    const char *variable = getenv("BOIDS_DEVICE");
    if (!variable || !*variable) return choose("auto", device, error);
    return choose(variable, device, error) || error_prefix(error, "BOIDS_DEVICE");
}
