// Pipes pictures to ffmpeg, which is started without a shell. The video gets its name only when it is whole. SIGPIPE
// must be ignored, so that a failed ffmpeg is an error rather than the end of the process.
#ifndef RENDER_VIDEO_H
#define RENDER_VIDEO_H

#include "render/canvas.h"

typedef struct Video Video;

// The path's extension, .mp4 or .gif, chooses the format. Neither of these touches a file.
bool video_is_named(const char *path);
bool video_check(const char *path, double frames_per_second, Error *error);

// Takes what video_check accepts. After success call one of video_finish and video_discard.
Video *video_start(const char *path, int width_px, int height_px, double frames_per_second, bool replace, Error *error);
bool video_add(Video *video, const Canvas *picture, Error *error);
bool video_finish(Video *video, Error *error);
void video_discard(Video *video);

#endif
