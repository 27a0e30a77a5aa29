// The key to a picture: what its colours and shapes mean, and a scale bar.
#ifndef RENDER_LEGEND_H
#define RENDER_LEGEND_H

#include "render/scheme.h"

// Fills a line from `right` leftwards, the most telling entries first, and leaves out those that would pass `left`.
// The pen's lettering is `text_px` high. Returns where the legend begins.
double legend_draw(cairo_t *pen, const Scheme *scheme, double text_px, double left, double right, double middle_y);

#endif
