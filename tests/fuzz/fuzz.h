// What the libFuzzer targets share. Besides the sanitizers' checks, each target requires what its reader promises.
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "scenario/scenario.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "broken: %s\n", #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The path of a file in memory that holds the bytes, until the next call.
const char *fuzz_file(const uint8_t *data, size_t size);

extern const Warner FUZZ_WARNER;

// A refusal is an input error with a message.
void fuzz_require_refusal(const Error *error);

// The scenario keeps the bounds that the engine relies on, and its resolved JSON loads to the same.
void fuzz_require_sound(const Scenario *scenario);

#endif
