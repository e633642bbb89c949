// A temporary folder for a test's files.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/signals.h"

namespace mixdown::test {

enum class WavSamples { f32, s16 };

/// The bytes of a plain WAV file, from interleaved samples. 16-bit samples are x * 32768, rounded and clamped.
std::string wav_bytes(std::span<const float> samples, int channels = 1, int rate = kRate,
                      WavSamples kind = WavSamples::f32);

Signal interleave(std::span<const float> left, std::span<const float> right);

/// Removed, with all that is in it, when the object goes.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Makes any folders in `name`, and returns the file's full path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
    std::filesystem::path write_wav(const std::filesystem::path& name, std::span<const float> samples, int channels = 1,
                                    int rate = kRate, WavSamples kind = WavSamples::f32) const;
    [[nodiscard]] std::string read(const std::filesystem::path& name) const;
    /// Every file and folder inside, hidden ones too, as sorted relative paths.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::filesystem::path path_;
};

}  // namespace mixdown::test
