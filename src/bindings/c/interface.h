// The C interface under the Python and the JavaScript packages. It ships only inside them, so it may change with them.
//
// A job is one request, in JSON, and its answer. The request is {"command": ..., "options": {...}} with the scene as
// "file" or as "json", and with "language": "python" if the options have Python's spelling.
// The answer is {"result": ..., "warnings": [...]}, with "error" in place of "result" if it
// failed. commands.cpp has the commands. Jobs may run on several threads at once.
#pragma once

#define MIXDOWN_EXPORT [[gnu::visibility("default"), gnu::used]]

extern "C" {

struct MixdownJob;

/// Told how far a pass has got, from 0 to 1, some 20 times a second and only on the thread that runs the job.
/// It returns 0 to cancel the job.
using MixdownProgress = int (*)(const char* pass, double share);

/// Given each block of the command "blocks", interleaved, on the thread that runs the job. It returns 0 to cancel the
/// job.
using MixdownBlock = int (*)(const float* samples, int frames, int channels, int rate, double first_frame);

/// Null if there is no memory.
MIXDOWN_EXPORT MixdownJob* mixdown_job_new() noexcept;
MIXDOWN_EXPORT void mixdown_job_free(MixdownJob* job) noexcept;

/// `sounds` holds the memory of each entry of the request's "sounds": a file's bytes, or interleaved floats.
/// The answer lasts as long as the job.
MIXDOWN_EXPORT const char* mixdown_job_run(MixdownJob* job, const char* request, const void* const* sounds,
                                           MixdownProgress progress, MixdownBlock block) noexcept;

/// The interleaved samples that a render has kept. They last as long as the job.
MIXDOWN_EXPORT float* mixdown_job_samples(MixdownJob* job) noexcept;
}
