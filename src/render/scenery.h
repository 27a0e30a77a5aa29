// All that stands in the world besides the agents, as it stood at the shot's step.
#ifndef RENDER_SCENERY_H
#define RENDER_SCENERY_H

#include "render/shot.h"

// The ground, the grid and the obstacles. It paints every pixel of the canvas.
bool scenery_draw_under(const Shot *shot, Error *error);

// The goals, which a crowd would hide, and the world's edge.
bool scenery_draw_over(const Shot *shot, Error *error);

// Whether the grid's cells are wide enough to draw.
bool scenery_grid_shows(const Scheme *scheme, int64_t step);

// Adds a five-pointed star to the pen's path.
void scenery_trace_star(cairo_t *pen, Point centre, double radius_px);

#endif
