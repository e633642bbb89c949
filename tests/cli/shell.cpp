#include "cli/shell.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace mixdown::test {

Shell::Shell() {
    write_wav("dc.wav", Signal(4 * kRate, 0.5F));
    write_wav("click.wav", Signal{0.5F});
    write_wav("noise.wav", noise);
    write("scene.json",
          R"({"events": [{"music": "dc.wav"}, {"at": 2.5, "play": "noise.wav", "bus": "dialog", "id": "line"}]})");
}

Ran Shell::run(const std::string& script) const {
    const std::string whole = R"(cd "$1" && PATH="$3:$PATH" && exec </dev/null >"$2/out" 2>"$2/err"; )" + script;
    const pid_t child = fork();
    if (child == 0) {
        // A test runner may have been started with these ignored, which children inherit.
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, SIG_DFL);
        execlp("bash", "bash", "-o", "pipefail", "-c", whole.c_str(), "bash", path().c_str(), captures_.path().c_str(),
               MIXDOWN_PROGRAM_FOLDER, nullptr);
        _exit(127);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), captures_.read("out"),
            captures_.read("err")};
}

std::string Shell::ok(const std::string& script) const {
    const Ran ran = run(script);
    INFO(script << "\n" << ran.err);
    REQUIRE(ran.status == 0);
    return ran.out;
}

void Shell::fails(const std::string& script, int status, const std::string& cause) const {
    const std::string before = contents();
    const Ran ran = run(script);
    INFO(script);
    CHECK(ran.status == status);
    CHECK_THAT(ran.err, mentions(cause));
    CHECK(ran.out.empty());
    CHECK(contents() == before);
}

std::string Shell::contents() const {
    std::string listing;
    for (const std::string& name : names()) {
        const bool small = std::filesystem::is_regular_file(*this / name) && file_size(*this / name) < (1U << 20);
        listing += name + " " + (small ? std::to_string(std::hash<std::string>{}(read(name))) : "") + "\n";
    }
    return listing;
}

nlohmann::json Shell::json(const std::string& name) const { return nlohmann::json::parse(read(name)); }

Signal Shell::samples(const std::string& script) const {
    const std::string bytes = ok(script);
    Signal signal(bytes.size() / sizeof(float));
    if (!signal.empty()) std::memcpy(signal.data(), bytes.data(), signal.size() * sizeof(float));
    return signal;
}

Signal Shell::decoded(const std::string& name) const { return samples("ffmpeg -v error -i " + name + " -f f32le -"); }

std::string numbered(const std::string& item, int count) {
    std::string text;
    for (int number = 1; number <= count; ++number) {
        if (number > 1) text += ',';
        for (const char letter : item) {
            if (letter == '@' || letter == '^') {
                text += std::to_string(letter == '@' ? number : number - 1);
            } else {
                text += letter;
            }
        }
    }
    return text;
}

}  // namespace mixdown::test
