// One picture in the making: what every layer needs to draw itself.
#ifndef RENDER_SHOT_H
#define RENDER_SHOT_H

#include "render/scheme.h"

typedef struct {
    const Scheme *scheme;
    int64_t frame, step;
    View view;
    Canvas *canvas;
    AgentBlock *blocks; // scratch space for two
} Shot;

#endif
