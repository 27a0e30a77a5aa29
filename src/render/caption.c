#include "render/caption.h"

#include "base/quantity.h"
#include "render/legend.h"
#include "render/lettering.h"

#include <stdio.h>

Phrase caption_step(int64_t step) {
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "step %s", quantity_count((uint64_t)step).text);
    return phrase;
}

Phrase caption_agents(const RunInfo *run) {
    size_t agents = run_plan_agents(&run->plan);
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s agent%s", quantity_count(agents).text, agents == 1 ? "" : "s");
    return phrase;
}

static Phrase describe_rate(double steps_per_second) {
    Phrase phrase;
    if (steps_per_second < 100)
        snprintf(phrase.text, sizeof phrase.text, "%.3g steps/s", steps_per_second);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s steps/s",
                 quantity_count((uint64_t)fmin(round(steps_per_second), 1e15)).text);
    return phrase;
}

// The step gets the room of the run's last, and the rate comes last, so that nothing shifts about in a video.
static void draw_strip(cairo_t *pen, const Shot *shot, double steps_per_second) {
    const Scheme *scheme = shot->scheme;
    double em = scheme->text_px;
    double gap = 1.4 * em;
    double middle_y = (scheme->stage.bottom + shot->canvas->height) / 2.0;
    double right = shot->canvas->width - em;
    lettering_begin(pen, em);
    Phrase agents = caption_agents(scheme->run);
    double agents_x = em + lettering_width(pen, caption_step(run_plan_last_step(&scheme->run->plan)).text) + gap;
    double device_x = agents_x + lettering_width(pen, agents.text) + gap;
    double rate_px = isnan(steps_per_second) ? 0 : lettering_width(pen, "00,000 steps/s") + gap;

    double legend_left = scheme->look.caption ? fmin(device_x + rate_px, fmax(device_x, right - 12 * em)) : em;
    if (scheme->look.legend) right = legend_draw(pen, scheme, em, legend_left, right, middle_y);
    if (!scheme->look.caption) return;
    lettering_fit(pen, caption_step(shot->step).text, em, right, middle_y, COLOUR_TEXT);
    if (device_x - gap <= right) lettering_put(pen, agents.text, agents_x, middle_y, ALIGN_LEFT, COLOUR_TEXT);
    double rate_x = lettering_fit(pen, scheme->run->device, device_x, right - rate_px, middle_y, COLOUR_FAINT_TEXT);
    if (rate_x > device_x) rate_x += gap;
    if (rate_px > 0 && rate_x + rate_px - gap <= right)
        lettering_put(pen, describe_rate(steps_per_second).text, rate_x, middle_y, ALIGN_LEFT, COLOUR_FAINT_TEXT);
}

bool caption_draw(const Shot *shot, Error *error) {
    const Scheme *scheme = shot->scheme;
    if (!scheme->look.caption && !scheme->look.legend) return true;
    double steps_per_second = NAN;
    if (!recording_steps_per_second(scheme->recording, shot->step, &steps_per_second, error)) return false;
    cairo_t *pen = pen_open(shot->canvas);
    draw_strip(pen, shot, steps_per_second);
    return pen_close(pen, error);
}
