#include "render/reel.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/quantity.h"
#include "base/stop.h"
#include "render/painter.h"

#include <pthread.h>

static const double PAINTERS_BYTES = 640e6; // for all threads together, unless one alone needs more

typedef struct {
    const Reel *reel;
    Progress *progress;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t begun, finished;
    bool failed;
    Error *error;
} Playback;

int64_t reel_frame(const Reel *reel, int64_t index) {
    int64_t place = reel->count < 2
                        ? reel->frames.count - 1
                        : llround((double)index * (double)(reel->frames.count - 1) / (double)(reel->count - 1));
    return reel->frames.first + place * reel->frames.stride;
}

static bool claim_picture(Playback *playback, int64_t *index) {
    pthread_mutex_lock(&playback->lock);
    bool claimed = !playback->failed && !stop_signal() && playback->begun < playback->reel->count;
    if (claimed) *index = playback->begun++;
    pthread_mutex_unlock(&playback->lock);
    return claimed;
}

// False if another thread failed meanwhile.
static bool await_turn(Playback *playback, int64_t index) {
    pthread_mutex_lock(&playback->lock);
    while (!playback->failed && playback->finished < index) pthread_cond_wait(&playback->changed, &playback->lock);
    bool failed = playback->failed;
    pthread_mutex_unlock(&playback->lock);
    return !failed;
}

// Counts a picture as finished, or keeps the first failure.
static void report(Playback *playback, const Error *failure) {
    pthread_mutex_lock(&playback->lock);
    if (failure && !playback->failed) *playback->error = *failure;
    if (failure)
        playback->failed = true;
    else
        progress_update(playback->progress, (uint64_t)++playback->finished);
    pthread_cond_broadcast(&playback->changed);
    pthread_mutex_unlock(&playback->lock);
}

static bool make_picture(Playback *playback, Painter *painter, int64_t index, Error *error) {
    const Reel *reel = playback->reel;
    int64_t frame = reel_frame(reel, index);
    const Canvas *picture = painter_paint(painter, frame, error);
    if (!picture || (reel->take && !reel->take(reel->context, index, frame, picture, error))) return false;
    return !reel->take_in_order ||
           (await_turn(playback, index) && reel->take_in_order(reel->context, index, frame, picture, error));
}

static void work(void *context, size_t task) {
    (void)task;
    Playback *playback = context;
    Error error = {0};
    Painter *painter = painter_create(playback->reel->scheme, &error);
    if (!painter) report(playback, &error);
    for (int64_t index = 0; painter && claim_picture(playback, &index);)
        report(playback, make_picture(playback, painter, index, &error) ? NULL : &error);
    painter_destroy(painter);
}

static int count_threads(const Reel *reel) {
    double affordable = fmin(PAINTERS_BYTES, (double)memory_limit_bytes() / 2) / (double)painter_bytes(reel->scheme);
    return (int)fmax(1, fmin(affordable, fmin(pool_default_threads(), (double)reel->count)));
}

bool reel_play(const Reel *reel, Progress *progress, const char *unit, Error *error) {
    Pool *pool = pool_create(count_threads(reel), error);
    if (!pool) return false;
    Playback playback = {.reel = reel, .progress = progress, .error = error};
    pthread_mutex_init(&playback.lock, NULL);
    pthread_cond_init(&playback.changed, NULL);
    progress_begin(progress, unit, 0, (uint64_t)reel->count, NULL);
    pool_run(pool, (size_t)pool_threads(pool), work, &playback);
    progress_end(progress);
    pthread_cond_destroy(&playback.changed);
    pthread_mutex_destroy(&playback.lock);
    pool_destroy(pool);
    if (playback.failed) return false;
    return playback.finished == reel->count ||
           error_set(error, ERROR_STOPPED, "stopped by %s after %s of %s %s", stop_signal_name(),
                     quantity_count((uint64_t)playback.finished).text, quantity_count((uint64_t)reel->count).text,
                     unit);
}
