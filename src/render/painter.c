#include "render/painter.h"

#include "base/memory.h"
#include "base/quantity.h"
#include "render/caption.h"
#include "render/density.h"
#include "render/flow.h"
#include "render/glyphs.h"
#include "render/scenery.h"
#include "render/trails.h"

#include <stdlib.h>

struct Painter {
    const Scheme *scheme;
    Canvas canvas;
    Density *density; // NULL when prey are drawn as glyphs
    AgentBlock blocks[2];
};

size_t painter_bytes(const Scheme *scheme) {
    size_t canvas_bytes = (size_t)scheme->look.width_px * (size_t)scheme->look.height_px * sizeof(Colour);
    return sizeof(Painter) + canvas_bytes + (scheme->look.style == STYLE_DENSITY ? density_bytes(scheme) : 0);
}

bool painter_check_memory(const Scheme *scheme, Error *error) {
    return painter_bytes(scheme) <= memory_limit_bytes() ||
           error_set(error, ERROR_INPUT, "a picture of %dx%d needs %s of memory and there is %s; lower --size",
                     scheme->look.width_px, scheme->look.height_px, quantity_bytes((double)painter_bytes(scheme)).text,
                     quantity_bytes((double)memory_limit_bytes()).text);
}

Painter *painter_create(const Scheme *scheme, Error *error) {
    Painter *painter = memory_allocate(1, sizeof *painter, error);
    if (!painter) return NULL;
    painter->scheme = scheme;
    bool made = canvas_allocate(&painter->canvas, scheme->look.width_px, scheme->look.height_px, error);
    if (made && scheme->look.style == STYLE_DENSITY) {
        painter->density = density_create(scheme, error);
        made = painter->density != NULL;
    }
    if (made) return painter;
    painter_destroy(painter);
    return NULL;
}

void painter_destroy(Painter *painter) {
    if (!painter) return;
    free(painter->density);
    free(painter->canvas.pixels);
    free(painter);
}

static bool draw_as_glyphs(const Shot *shot, Species species, Error *error) {
    return trails_draw(shot, species, error) &&
           (!shot->scheme->look.vectors || glyphs_draw_vectors(shot, species, error)) &&
           glyphs_draw(shot, species, error);
}

static bool draw_prey(Painter *painter, const Shot *shot, Error *error) {
    if (!painter->density) return draw_as_glyphs(shot, AGENTS_PREY, error);
    return density_draw(painter->density, shot, error) && trails_draw(shot, AGENTS_PREY, error) &&
           (!shot->scheme->look.vectors || flow_draw(shot, error));
}

const Canvas *painter_paint(Painter *painter, int64_t frame, Error *error) {
    const Scheme *scheme = painter->scheme;
    Shot shot = {.scheme = scheme, .frame = frame, .canvas = &painter->canvas, .blocks = painter->blocks};
    bool painted = recording_step(scheme->recording, frame, &shot.step, error) &&
                   scheme_view(scheme, frame, shot.blocks, &shot.view, error) && scenery_draw_under(&shot, error) &&
                   draw_prey(painter, &shot, error) && draw_as_glyphs(&shot, AGENTS_PREDATORS, error) &&
                   scenery_draw_over(&shot, error) && caption_draw(&shot, error);
    return painted ? &painter->canvas : NULL;
}
