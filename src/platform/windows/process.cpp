#include "platform/process.h"

#include <array>

#include "base/errors.h"
#include "platform/windows/system.h"

namespace mixdown::platform {
namespace {

constexpr DWORD kPipeBytes = 256 << 10;

/// Only on the PATH: Windows itself would look in the working folder first. Empty if it is not there.
std::wstring find_program(const std::string& name) {
    const std::wstring folders = environment_variable(L"PATH");
    std::wstring found(32'768, L'\0');
    found.resize(folders.empty() ? 0
                                 : SearchPathW(folders.c_str(), wide(name).c_str(), L".exe",
                                               static_cast<DWORD>(found.size()), found.data(), nullptr));
    return found;
}

/// The child's C library splits this again. Backslashes count double before a quote, and only there.
std::wstring command_line(const std::vector<std::string>& arguments) {
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char letter : argument) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line);
}

/// The end to read from, then the end to write to.
std::array<File, 2> new_pipe() {
    std::array<HANDLE, 2> ends{};
    CreatePipe(ends.data(), &ends[1], nullptr, kPipeBytes);
    return {noted_file(ends[0]), noted_file(ends[1])};
}

/// It exists only while the caller holds the lock under which children start, so no other child gets it.
File inheritable(const File& file) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), handle(file), GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return noted_file(copy);
}

/// Its processes end when it is closed, even if this program is killed outright.
File new_job() {
    File job = noted_file(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(handle(job), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

File start(const std::wstring& program, std::wstring line, const std::array<File, 3>& standard, const File& job) {
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    startup.dwFlags = STARTF_USESTDHANDLES;
    startup.hStdInput = handle(standard[0]);
    startup.hStdOutput = handle(standard[1]);
    startup.hStdError = handle(standard[2]);
    PROCESS_INFORMATION started{};
    if (!noted(CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW | CREATE_SUSPENDED,
                              nullptr, nullptr, &startup, &started) != 0)) {
        return {};
    }
    AssignProcessToJobObject(handle(job), started.hProcess);
    ResumeThread(handle(noted_file(started.hThread)));
    return noted_file(started.hProcess);
}

}  // namespace

std::optional<Path> path_for_child(const File& file) {
    // A scratch file has a name, but a program that does not expect it to be deleted cannot open it.
    // Staged files are those whose names start with a dot.
    std::wstring name(32'768, L'\0');
    name.resize(GetFinalPathNameByHandleW(handle(file), name.data(), static_cast<DWORD>(name.size()), 0));
    if (!Path(name).filename().native().starts_with(L'.')) return std::nullopt;
    // Without the prefix for long names, which allows no forward slash.
    return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7) : name.substr(4);
}

struct ChildProcess::Running {
    Running(File its_job, File its_process, File to, File from)
        : job(std::move(its_job)),
          process(std::move(its_process)),
          input(std::move(to)),
          output(std::move(from)),
          cleanup(Path(), process.native()) {}

    File job;
    File process;
    File input;
    File output;
    SignalCleanup cleanup;
};

ChildProcess::ChildProcess(const Invocation& invocation, const File& errors) : stand_ins_(invocation.stand_ins) {
    const std::wstring program = find_program(invocation.arguments[0]);
    if (program.empty()) return;
    const SignalGuard until_registered;
    auto [childs_input, input] = new_pipe();
    auto [output, childs_output] = new_pipe();
    File job = new_job();
    File process = input && output
                       ? start(program, command_line(invocation.arguments),
                               {inheritable(childs_input), inheritable(childs_output), inheritable(errors)}, job)
                       : File();
    if (!process) throw OutputError("cannot run " + invocation.arguments[0] + ": " + last_error());
    running_ = std::make_unique<Running>(std::move(job), std::move(process), std::move(input), std::move(output));
}

ChildProcess::~ChildProcess() {
    if (!running_) return;
    TerminateProcess(handle(running_->process), 1);
    wait_for_exit();
}

bool ChildProcess::write(std::span<const std::byte> bytes) { return running_ && running_->input.write(bytes); }

void ChildProcess::close_input() {
    if (running_) running_->input.close();
}

std::optional<std::size_t> ChildProcess::read(std::span<std::byte> to) {
    return running_ ? running_->output.read(to) : 0;
}

ExitStatus ChildProcess::wait_for_exit() {
    if (!running_) return {ExitStatus::Kind::not_found};
    DWORD status = 1;
    WaitForSingleObject(handle(running_->process), INFINITE);
    GetExitCodeProcess(handle(running_->process), &status);
    running_.reset();
    return {ExitStatus::Kind::exited, static_cast<int>(status)};
}

}  // namespace mixdown::platform
