// Converts a run file into text for other programs.
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "base/progress.h"
#include "store/run_reader.h"

#include <stdio.h>

typedef enum { EXPORT_CSV, EXPORT_XYZ, EXPORT_XDMF } ExportFormat;
typedef enum { EXPORT_FRAMES, EXPORT_TIMINGS, EXPORT_SERIES } ExportTable;

typedef struct {
    ExportFormat format;
    ExportTable table;
    const char *frames, *agents; // ranges as in base/slice.h, or NULL for all
    bool unwrap;                 // follow agents across the seam of a torus
    const char *folder;          // of the output, from which an XDMF file must find the run file; NULL for a stream
    Progress *progress;          // may be NULL
    const Warner *warner;
} ExportRequest;

// Writes nothing if the request makes no sense for the file. It ends early with ERROR_STOPPED on a signal, and with
// ERROR_NONE and an empty message when the stream is a pipe whose reader has seen enough.
bool export_write(RunReader *reader, const ExportRequest *request, FILE *stream, Error *error);

#endif
