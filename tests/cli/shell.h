// Runs the built program from a shell, in a scratch folder.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {

struct Ran {
    int status = 0;  ///< As a shell gives it: 128 plus the signal, if one ended it.
    std::string out;
    std::string err;
};

/// The folder starts with dc.wav (4 s of 0.5), click.wav (one frame of 0.5), noise.wav (1 s) and scene.json, which
/// plays dc.wav on music and, from 2.5 s, noise.wav on dialog.
class Shell : public ScratchFolder {
public:
    Shell();

    /// In bash with pipefail, with `mixdown` on the PATH and nothing on standard input.
    [[nodiscard]] Ran run(const std::string& script) const;
    /// Its standard output. The test fails unless the status is 0.
    std::string ok(const std::string& script) const;  // NOLINT(modernize-use-nodiscard)
    /// The test fails unless it ends with `status`, says `cause`, prints no result and leaves every file as it was.
    void fails(const std::string& script, int status, const std::string& cause) const;

    [[nodiscard]] nlohmann::json json(const std::string& name) const;
    /// Little-endian floats, as a script prints them.
    [[nodiscard]] Signal samples(const std::string& script) const;
    /// Through ffmpeg, interleaved.
    [[nodiscard]] Signal decoded(const std::string& name) const;

    const Signal noise = test::noise(kRate);

private:
    [[nodiscard]] std::string contents() const;

    ScratchFolder captures_;
};

/// `count` copies of `item` with commas between them; "@" stands for the copy's number, and "^" for the one before.
std::string numbered(const std::string& item, int count);

}  // namespace mixdown::test
