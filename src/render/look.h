// What the user asks of a picture. scheme.h works out the rest from the run.
#ifndef RENDER_LOOK_H
#define RENDER_LOOK_H

#include "scenario/scenario.h"

#include <math.h>

typedef enum { STYLE_AUTO, STYLE_GLYPHS, STYLE_DENSITY } Style;
typedef enum { COLOURING_SPECIES, COLOURING_HEADING, COLOURING_SPEED, COLOURING_AUTO } Colouring;
typedef enum { CAMERA_FIXED, CAMERA_ON_AGENT, CAMERA_ON_FLOCK } Camera;

typedef struct {
    int width_px, height_px;
    Style style;
    Colouring colouring;
    double glyph_px; // the length of a prey's triangle; 0 chooses it
    bool grid, vectors;
    int64_t trail_frames;
    bool caption, legend;
    Camera camera;
    Point centre;     // of a fixed camera; NaN for the middle of the world
    int64_t followed; // the agent of CAMERA_ON_AGENT
    double zoom;      // 1 fits the whole world; 0 fits a followed flock, and is otherwise 1
} Look;

static inline Look look_default(void) {
    return (Look){.width_px = 1920,
                  .height_px = 1080,
                  .colouring = COLOURING_AUTO,
                  .caption = true,
                  .legend = true,
                  .centre = {NAN, NAN}};
}

#endif
