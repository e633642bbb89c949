#include "support/scratch_folder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace mixdown::test {
namespace {

void append_number(std::string& bytes, std::uint64_t value, int size) {
    for (int i = 0; i < size; ++i) bytes.push_back(static_cast<char>(value >> (8 * i)));
}

}  // namespace

std::string wav_bytes(std::span<const float> samples, int channels, int rate, WavSamples kind) {
    const bool floats = kind == WavSamples::f32;
    const int width = floats ? 4 : 2;
    std::string bytes = "RIFF";
    append_number(bytes, 36 + samples.size() * width, 4);
    bytes += "WAVEfmt ";
    append_number(bytes, 16, 4);
    append_number(bytes, floats ? 3 : 1, 2);
    append_number(bytes, channels, 2);
    append_number(bytes, rate, 4);
    append_number(bytes, std::int64_t{rate} * channels * width, 4);
    append_number(bytes, channels * width, 2);
    append_number(bytes, 8 * width, 2);
    bytes += "data";
    append_number(bytes, samples.size() * width, 4);
    for (const float x : samples) {
        const long word = floats ? std::bit_cast<std::int32_t>(x) : std::clamp(std::lrint(x * 32768), -32768L, 32767L);
        append_number(bytes, word, width);
    }
    return bytes;
}

Signal interleave(std::span<const float> left, std::span<const float> right) {
    Signal frames(2 * left.size());
    for (std::size_t i = 0; i < left.size(); ++i) {
        frames[2 * i] = left[i];
        frames[2 * i + 1] = right[i];
    }
    return frames;
}

ScratchFolder::ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "mixdown-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << bytes << std::flush)) {
        throw std::runtime_error("cannot write " + file.string());
    }
    return file;
}

std::filesystem::path ScratchFolder::write_wav(const std::filesystem::path& name, std::span<const float> samples,
                                               int channels, int rate, WavSamples kind) const {
    return write(name, wav_bytes(samples, channels, rate, kind));
}

std::string ScratchFolder::read(const std::filesystem::path& name) const {
    const std::ifstream file(path_ / name, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + name.string());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

std::vector<std::string> ScratchFolder::names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
        found.push_back(entry.path().lexically_relative(path_));
    }
    std::sort(found.begin(), found.end());
    return found;
}

}  // namespace mixdown::test
