// A contact sheet: a few frames spread over the run, with its step time and polarisation plotted beneath.
#ifndef RENDER_SHEET_H
#define RENDER_SHEET_H

#include "base/progress.h"
#include "base/slice.h"
#include "render/scheme.h"

// The sheet is as wide as the look's picture, within what stays legible, and as high as it needs to be. The caller
// frees its pixels, whatever the result.
bool sheet_paint(Recording *recording, const Look *look, Slice frames, Progress *progress, const Warner *warner,
                 Canvas *sheet, Error *error);

#endif
