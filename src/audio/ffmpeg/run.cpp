#include "audio/ffmpeg/run.h"

#include <fmt/core.h>

#include <vector>

#include "audio/output/output_file.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

/// Without the "[mov @ 0x55d0c0] " in front, which differs from run to run.
std::string first_complaint(const platform::File& errors) {
    std::string text(400, '\0');
    text.resize(errors.read(std::as_writable_bytes(std::span(text)), 0).value_or(0));
    text = text.substr(0, text.find_first_of("\r\n"));
    while (text.starts_with('[') && text.find("] ") != std::string::npos) text.erase(0, text.find("] ") + 2);
    return text;
}

}  // namespace

FfmpegCall::FfmpegCall(const char* program) { add({program, "-hide_banner", "-v", "error"}); }

void FfmpegCall::add_local_input(const std::string& path) {
    add({"-protocol_whitelist", "file", "-i", "file:" + path});
}

FfmpegResult FfmpegProcess::finish(FunctionRef<void(std::span<const std::byte>)> take) {
    process_.close_input();
    std::vector<std::byte> piece(std::size_t{64} << 10);
    for (std::size_t count = piece.size(); count == piece.size();) {
        const std::optional<std::size_t> got = process_.read(piece);
        if (!got) throw OutputError("cannot read from ffmpeg: " + platform::last_error());
        count = *got;
        take(std::span(piece).first(count));
    }

    using enum platform::ExitStatus::Kind;
    const auto [kind, number] = process_.wait();
    FfmpegResult result{true, false, first_complaint(errors_.file())};
    // POSIX lets a spawn that fails say so by this status alone, and under an emulator it does.
    if (kind == not_found || (kind == exited && number == 127 && result.complaint.empty())) return {};
    result.succeeded = kind == unknown ? result.complaint.empty() : kind == exited && number == 0;
    if (!result.succeeded && result.complaint.empty()) {
        result.complaint = fmt::format("{} {}", kind == killed ? "ended by signal" : "exit status", number);
    }
    return result;
}

FfmpegResult FfmpegProcess::finish(std::string& output) {
    return finish([&](std::span<const std::byte> bytes) {
        output.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    });
}

void FfmpegProcess::finish_writing(const platform::File& file, const OutputFile& destination) {
    const FfmpegResult result = finish([](std::span<const std::byte> /*nothing*/) {});
    if (!result.found) destination.fail("it needs ffmpeg on the PATH");
    if (!result.succeeded) fail_writing(file, destination, "ffmpeg: " + result.complaint);
}

void fail_writing(const platform::File& file, const OutputFile& destination, const std::string& symptom) {
    const std::vector<std::byte> more(std::size_t{1} << 20);
    if (file.write(more, file.status().value_or(platform::FileStatus{}).size)) destination.fail(symptom);
    const std::string cause = platform::last_error();
    destination.fail(&file == &destination.file() ? cause : cause + " in the temporary folder; TMPDIR names another");
}

}  // namespace mixdown::audio
