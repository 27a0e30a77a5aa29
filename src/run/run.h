// Runs one scenario to its end, or finishes an interrupted run.
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "run/request.h"
#include "store/run_reader.h"

// Both catch the signals of base/stop.h, which make them save the state and fail with ERROR_STOPPED. Whatever can be
// refused is refused before any file is touched.
bool run_scenario(const Scenario *scenario, const RunRequest *request, RunResult *result, Error *error);

// The output is the reader's file, whatever the request says. A complete file is only read, and needs no device.
bool run_resume(RunReader *reader, const RunRequest *request, RunResult *result, Error *error);

#endif
