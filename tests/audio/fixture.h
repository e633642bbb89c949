// What the tests of files have in common.
#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "audio/library/library.h"
#include "audio/output/sound_writer.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {

/// Runs ffmpeg and returns its standard output. Spaces part the arguments, and "@name" is a file in `folder`.
std::string ffmpeg(const ScratchFolder& folder, const std::string& arguments);

/// Interleaved stereo that lossy codecs keep well, in whole steps of 16 bits: a sweep on the left, a tone on the right.
Signal music(std::size_t frames);

/// Interleaved.
Signal samples_of(const mixer::Clip& clip, FrameRange frames = {0, kNever});
Signal floats_in(const std::string& bytes);
/// Infinite if their lengths differ.
double distance(std::span<const float> a, std::span<const float> b);
std::string joined(const std::vector<std::string>& lines);

/// Opens a file in a library of its own, held if it is small.
std::shared_ptr<const audio::Input> open_input(const std::filesystem::path& path, const audio::ChannelPick& pick = {});
/// The same, but streamed through a cache of a few chunks.
std::shared_ptr<const audio::Input> stream_input(const std::filesystem::path& path);

/// Writes interleaved stereo in pieces of `piece` frames, and commits the file.
void write_sound(const std::filesystem::path& path, const audio::SoundFileSettings& settings, const Signal& stereo,
                 Frames piece = 4096);

/// Little-endian.
std::string number_bytes(std::uint64_t number, int width);
std::string chunk_bytes(const std::string& id, const std::string& body);

/// Lowers one of the process's limits while it exists.
class Limit {
public:
    Limit(int resource, rlim_t value);
    Limit(const Limit&) = delete;
    Limit& operator=(const Limit&) = delete;
    ~Limit();

private:
    int resource_;
    rlimit previous_{};
};

/// Sets an environment variable while it exists.
class Variable {
public:
    Variable(const char* name, const std::string& value);
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable();

private:
    const char* name_;
    std::optional<std::string> previous_;
};

}  // namespace mixdown::test
