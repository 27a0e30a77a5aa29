// Agents drawn one by one, as triangles that point along the velocity.
#ifndef RENDER_GLYPHS_H
#define RENDER_GLYPHS_H

#include "render/shot.h"

bool glyphs_draw(const Shot *shot, Species species, Error *error);

// An arrow from each agent, whose length is in proportion to its speed.
bool glyphs_draw_vectors(const Shot *shot, Species species, Error *error);

Colour glyph_colour(const Scheme *scheme, Species species, Course course);
double glyph_length_px(const Scheme *scheme, Species species);

#endif
