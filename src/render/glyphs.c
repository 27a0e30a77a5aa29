#include "render/glyphs.h"

#include "render/raster.h"

static const float LEAST_OUTLINED_PX = 8;
static const double VECTOR_GLYPHS = 3; // the length of the top speed's arrow, in prey glyphs

typedef struct {
    const Shot *shot;
    Species species;
} Layer;

Colour glyph_colour(const Scheme *scheme, Species species, Course course) {
    return species == AGENTS_PREY ? scheme_prey_colour(scheme, course.x, course.y, course.speed) : COLOUR_PREDATOR;
}

double glyph_length_px(const Scheme *scheme, Species species) {
    return species == AGENTS_PREY ? scheme->look.glyph_px : scheme->predator_px;
}

// A dark outline parts glyphs that overlap. Among prey of many colours, a white one marks the predators.
static void draw_triangles(void *context, const AgentBlock *block) {
    const Layer *layer = context;
    const Shot *shot = layer->shot;
    float length_px = (float)glyph_length_px(shot->scheme, layer->species);
    float outline_px = 1.1F * length_px + 3;
    bool outlined = length_px >= LEAST_OUTLINED_PX || layer->species == AGENTS_PREDATORS;
    bool marked = length_px >= LEAST_OUTLINED_PX && layer->species == AGENTS_PREDATORS &&
                  shot->scheme->look.colouring != COLOURING_SPECIES;
    Brush outline = {shot->canvas, shot->view.port, marked ? COLOUR_WHITE : COLOUR_GROUND, marked ? 1 : 0.75F};
    Brush body = {shot->canvas, shot->view.port, 0, 1};
    double outline_lead_px = 0.2 * (outline_px - length_px); // makes the outline as thick at the base as at the sides

    for (size_t i = 0; i < block->count; i++) {
        Point copies[VIEW_MOST_COPIES];
        size_t count = view_copies(&shot->view, block_position(block, i), outline_px, copies);
        if (count == 0) continue;
        Course course = block_course(block, i);
        Point heading = {course.x, course.y};
        body.colour = glyph_colour(shot->scheme, layer->species, course);
        for (const Point *at = copies; at < copies + count; at++) {
            Point ahead = {at->x + outline_lead_px * heading.x, at->y + outline_lead_px * heading.y};
            if (outlined) raster_triangle(&outline, ahead, heading, outline_px);
            raster_triangle(&body, *at, heading, length_px);
        }
    }
}

bool glyphs_draw(const Shot *shot, Species species, Error *error) {
    Layer layer = {shot, species};
    return recording_visit(shot->scheme->recording, shot->frame, species, shot->blocks, draw_triangles, &layer, error);
}

static void draw_arrows(void *context, const AgentBlock *block) {
    const Layer *layer = context;
    const Shot *shot = layer->shot;
    const Scheme *scheme = shot->scheme;
    double nose_px = TRIANGLE_TIP_SHARE * glyph_length_px(scheme, layer->species);
    float width_px = (float)fmax(0.7, scheme->look.glyph_px / 16);
    Brush brush = {shot->canvas, shot->view.port, COLOUR_TEXT, 0.7F};

    for (size_t i = 0; i < block->count; i++) {
        Course course = block_course(block, i);
        double length_px = nose_px + VECTOR_GLYPHS * scheme->look.glyph_px * course.speed / scheme->top_speed;
        Point copies[VIEW_MOST_COPIES];
        size_t count = view_copies(&shot->view, block_position(block, i), length_px + width_px, copies);
        for (const Point *at = copies; at < copies + count && course.speed > 0; at++)
            raster_arrow(&brush, *at, (Point){at->x + length_px * course.x, at->y + length_px * course.y}, width_px);
    }
}

bool glyphs_draw_vectors(const Shot *shot, Species species, Error *error) {
    Layer layer = {shot, species};
    return recording_visit(shot->scheme->recording, shot->frame, species, shot->blocks, draw_arrows, &layer, error);
}
