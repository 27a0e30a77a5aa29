#include "render/trails.h"

#include "render/glyphs.h"
#include "render/raster.h"

static const double PIXELS_PER_SAMPLED_TRAIL = 400;

// Joins two frames of the same agents.
static void draw_segments(const Shot *shot, Species species, const AgentBlock *older, const AgentBlock *newer,
                          float freshness) {
    const Scheme *scheme = shot->scheme;
    const View *view = &shot->view;
    bool sampled = scheme->look.style == STYLE_DENSITY && species == AGENTS_PREY;
    size_t stride =
        sampled ? (size_t)fmin(fmax(1, scheme->prey_per_pixel * PIXELS_PER_SAMPLED_TRAIL), BLOCK_AGENTS) : 1;
    float width_px = (float)fmax(sampled ? 1 : 0.7, glyph_length_px(scheme, species) / 10);
    Brush brush = {shot->canvas, view->port, COLOUR_WHITE, freshness * (sampled ? 0.8F : 0.5F)};

    for (size_t i = 0; i < newer->count; i += stride) {
        Point head = block_position(newer, i);
        Point tail = block_position(older, i);
        Point back = view_shortest(view, (Point){tail.x - head.x, tail.y - head.y});
        Point back_px = {back.x * view->scale, back.y * view->scale};
        Point copies[VIEW_MOST_COPIES];
        size_t count = view_copies(view, head, fabs(back_px.x) + fabs(back_px.y) + width_px, copies);
        if (count > 0 && !sampled) brush.colour = glyph_colour(scheme, species, block_course(newer, i));
        for (const Point *at = copies; at < copies + count; at++)
            raster_line(&brush, *at, (Point){at->x + back_px.x, at->y + back_px.y}, width_px);
    }
}

bool trails_draw(const Shot *shot, Species species, Error *error) {
    Recording *recording = shot->scheme->recording;
    int64_t length = shot->scheme->look.trail_frames;
    int64_t oldest = shot->frame > length ? shot->frame - length : 0;
    size_t first = 0;
    size_t end = 0;
    recording_span(recording, species, &first, &end);
    for (; first < end && oldest < shot->frame; first += BLOCK_AGENTS) {
        for (int64_t frame = oldest; frame <= shot->frame; frame++) {
            AgentBlock *newer = &shot->blocks[frame % 2];
            if (!recording_read(recording, frame, species, first, end, newer, error)) return false;
            float freshness = 1 - (float)(shot->frame - frame) / (float)length;
            if (frame > oldest) draw_segments(shot, species, &shot->blocks[1 - frame % 2], newer, freshness);
        }
    }
    return true;
}
