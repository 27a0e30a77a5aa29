// The device that the kernels are tested on.
#ifndef SUPPORT_DEVICES_H
#define SUPPORT_DEVICES_H

#include "engine/device.h"

#include <stdlib.h>
#include <string.h>

// BOIDS_TEST_DEVICE, or else the OpenCL CPU.
static inline const char *device_under_test(void) {
    const char *device = getenv("BOIDS_TEST_DEVICE");
    return device ? device : "cpu";
}

// Other makers' GPUs decline the persistent kernel.
static inline bool device_under_test_can_persist(void) {
    Device device;
    Error error = {0};
    return !device_choose(device_under_test(), &device, &error) || device.kind != DEVICE_GPU ||
           strstr(device.platform, "NVIDIA") != NULL;
}

#endif
