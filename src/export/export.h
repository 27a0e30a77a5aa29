// Converts a run file into text for other programs.
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/request.h"
#include "store/run_reader.h"

#include <stdio.h>

// Writes nothing if the request makes no sense for the file. It ends early with ERROR_STOPPED on a signal, and with
// ERROR_NONE and an empty message when the stream is a pipe whose reader has seen enough.
bool export_write(RunReader *reader, const ExportRequest *request, FILE *stream, Error *error);

#endif
