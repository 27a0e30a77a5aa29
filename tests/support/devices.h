// The device that the kernels are tested on.
#ifndef SUPPORT_DEVICES_H
#define SUPPORT_DEVICES_H

#include <stdlib.h>

// BOIDS_TEST_DEVICE, or else the OpenCL CPU.
static inline const char *device_under_test(void) {
    const char *device = getenv("BOIDS_TEST_DEVICE");
    return device ? device : "cpu";
}

#endif
