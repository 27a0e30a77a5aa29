// The choices that hold for all pictures of a run: style, sizes and colour scales. They depend on the file and the look
// alone, so that a video does not flicker and a frame looks the same whichever others are rendered with it.
#ifndef RENDER_SCHEME_H
#define RENDER_SCHEME_H

#include "render/look.h"
#include "render/recording.h"
#include "render/view.h"

typedef struct {
    Recording *recording; // borrowed
    const RunInfo *run;
    const Scenario *scenario;
    Look look;      // with nothing left on automatic
    double text_px; // the height of lettering, by which lines and gaps are sized too
    Area stage;     // the picture above the caption
    double scale;   // pixels per unit of length
    double predator_px, goal_px;
    double top_speed;
    double prey_per_pixel; // on average, in view
    Palette palette;
} Scheme;

// The caller frees it.
Scheme *scheme_create(Recording *recording, const Look *look, Error *error);

// Where the camera looks in a frame. `block` is scratch space.
bool scheme_view(const Scheme *scheme, int64_t frame, AgentBlock *block, View *view, Error *error);

// The colour of prey with this heading, or mean of headings, and speed.
static inline Colour scheme_prey_colour(const Scheme *scheme, float heading_x, float heading_y, float speed) {
    if (scheme->look.colouring == COLOURING_HEADING) return palette_heading(&scheme->palette, heading_x, heading_y);
    if (scheme->look.colouring == COLOURING_SPEED)
        return palette_speed(&scheme->palette, speed / (float)scheme->top_speed);
    return COLOUR_PREY;
}

#endif
