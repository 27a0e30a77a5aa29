// Makes whole pictures, layer by layer. Each thread needs a painter of its own.
#ifndef RENDER_PAINTER_H
#define RENDER_PAINTER_H

#include "render/scheme.h"

typedef struct Painter Painter;

// The memory that one painter takes. It follows the size of the picture, not that of the run.
size_t painter_bytes(const Scheme *scheme);
bool painter_check_memory(const Scheme *scheme, Error *error);

Painter *painter_create(const Scheme *scheme, Error *error);
void painter_destroy(Painter *painter);

// The picture belongs to the painter, and lasts until the next call.
const Canvas *painter_paint(Painter *painter, int64_t frame, Error *error);

#endif
