#include "fixture.h"

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <sstream>

#include "audio/ffmpeg/run.h"

namespace mixdown::test {

std::string ffmpeg(const ScratchFolder& folder, const std::string& arguments) {
    audio::FfmpegCall command("ffmpeg");
    std::istringstream words(arguments);
    for (std::string word; words >> word;) command.add({word[0] == '@' ? (folder / word.substr(1)).string() : word});
    std::string output;
    const audio::FfmpegResult outcome = audio::FfmpegProcess(command).finish(output);
    if (!outcome.succeeded) throw std::runtime_error("ffmpeg " + arguments + " failed: " + outcome.complaint);
    return output;
}

Signal music(std::size_t frames) {
    Signal left(frames);
    for (std::size_t i = 0; i < frames; ++i) {
        const double seconds = static_cast<double>(i) / kRate;
        left[i] = static_cast<float>(0.4 * std::sin((2000 + 3000 * seconds) * seconds));
    }
    Signal samples = interleave(left, sine(701, frames, 0.3));
    for (float& x : samples) x = static_cast<float>(std::lrint(x * 32768)) / 32768;
    return samples;
}

Signal samples_of(const mixer::Clip& clip, FrameRange frames) {
    frames = frames.within({0, clip.format().frames});
    StereoBuffer buffer(frames.size());
    const StereoBlock block = buffer.block();
    clip.pin(frames);
    mixer::read(clip, frames, block.left, block.right);
    clip.unpin(frames);
    const auto size = static_cast<std::size_t>(block.frames);
    if (clip.format().channels == 1) return {block.left, block.left + size};
    return interleave({block.left, size}, {block.right, size});
}

Signal floats_in(const std::string& bytes) {
    Signal samples(bytes.size() / sizeof(float));
    std::copy_n(bytes.data(), samples.size() * sizeof(float), reinterpret_cast<char*>(samples.data()));
    return samples;
}

double distance(std::span<const float> a, std::span<const float> b) {
    if (a.size() != b.size()) return std::numeric_limits<double>::infinity();
    return largest_error(a, [&](double i) { return b[static_cast<std::size_t>(i)]; });
}

std::string joined(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return text;
}

std::shared_ptr<const audio::Input> open_input(const std::filesystem::path& path, const audio::ChannelPick& pick) {
    return audio::ClipLibrary().open(path, pick);
}

std::shared_ptr<const audio::Input> stream_input(const std::filesystem::path& path) {
    return audio::ClipLibrary({.held = 0, .cache = 128 << 10}).open(path);
}

void write_sound(const std::filesystem::path& path, const audio::SoundFileSettings& settings, const Signal& stereo,
                 Frames piece) {
    audio::OutputFile file(path);
    const auto writer = audio::SoundWriter::open(file, settings);
    StereoBuffer buffer(piece);
    std::vector<std::byte> bytes(settings.format.bytes(piece));
    for_each_piece({0, std::ssize(stereo) / 2}, piece, [&](FrameRange frames) {
        const StereoBlock block = buffer.first(frames.size());
        kernels::deinterleave(&stereo[2 * frames.begin], block.left, block.right, block.frames);
        writer->write(audio::PcmEncoder(settings.format).encode(block, frames.begin, bytes));
    });
    writer->finish();
    file.commit();
}

std::string number_bytes(std::uint64_t number, int width) {
    return {reinterpret_cast<const char*>(&number), static_cast<std::size_t>(width)};
}

std::string chunk_bytes(const std::string& id, const std::string& body) {
    return id + number_bytes(body.size(), 4) + body;
}

Limit::Limit(int resource, rlim_t value) : resource_(resource) {
    getrlimit(resource, &previous_);
    const rlimit lowered{value, previous_.rlim_max};
    if (setrlimit(resource, &lowered) != 0) throw std::runtime_error("cannot set a limit");
}

Limit::~Limit() { setrlimit(resource_, &previous_); }

Variable::Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* previous = std::getenv(name)) previous_ = previous;
    setenv(name, value.c_str(), 1);
}

Variable::~Variable() { previous_ ? setenv(name_, previous_->c_str(), 1) : unsetenv(name_); }

}  // namespace mixdown::test
