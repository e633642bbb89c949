// Windows tells of Ctrl-C, and of a console that closes, on a thread of its own.
#include "platform/signals.h"

#include <atomic>
#include <mutex>

#include "platform/windows/system.h"

// After windows.h, which it needs.
#include <shellapi.h>

#include "base/owned.h"

namespace mixdown::platform {
namespace {

enum class Interrupt : std::uint8_t { ends_the_program, is_awaited, came };

std::recursive_mutex cleanups_mutex;
std::atomic<Interrupt> first_interrupt = Interrupt::ends_the_program;

BOOL WINAPI on_console_event(DWORD event) {
    Interrupt awaited = Interrupt::is_awaited;
    if (event == CTRL_C_EVENT && first_interrupt.compare_exchange_strong(awaited, Interrupt::came)) return TRUE;
    // It keeps the lock, so that no other thread can make a file before the program ends.
    cleanups_mutex.lock();
    SignalCleanup::run_all();
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

}  // namespace

std::vector<std::string> program_arguments(int /*count*/, char** /*arguments*/) {
    // main() is given them in the system's code page, which lacks most letters.
    int count = 0;
    const Owned<LPWSTR, LocalFree> arguments(CommandLineToArgvW(GetCommandLineW(), &count));
    std::vector<std::string> texts;
    for (int i = 1; i < count; ++i) texts.push_back(narrow(arguments.get()[i]));
    return texts;
}

void prepare_program() { SetConsoleCtrlHandler(on_console_event, TRUE); }

SignalGuard::SignalGuard() { cleanups_mutex.lock(); }

SignalGuard::~SignalGuard() { cleanups_mutex.unlock(); }

void SignalCleanup::run_all() noexcept {
    constexpr DWORD kPatienceMs = 2000;
    // An open file can keep its name until it is closed, so it has to leave a folder that is to go as well.
    const auto moved_out = [](const SignalCleanup& file) {
        Path folder = file.path_.parent_path();
        for (const SignalCleanup* older = file.older_; older != nullptr; older = older->older_) {
            std::error_code ignored;
            if (std::filesystem::equivalent(older->path_, folder, ignored)) folder = older->path_.parent_path();
        }
        const std::wstring from = system_name(file.path_);
        const std::wstring to = system_name(folder / file.path_.filename());
        return MoveFileW(from.c_str(), to.c_str()) != 0 ? to : from;
    };
    for (const SignalCleanup* cleanup = newest; cleanup != nullptr; cleanup = cleanup->older_) {
        if (cleanup->process_ != 0) {
            // Its files cannot be removed until it has gone.
            const auto process = reinterpret_cast<HANDLE>(cleanup->process_);  // NOLINT(performance-no-int-to-ptr)
            TerminateProcess(process, 1);
            WaitForSingleObject(process, kPatienceMs);
        } else if (std::error_code ignored; std::filesystem::is_directory(cleanup->path_, ignored)) {
            RemoveDirectoryW(system_name(cleanup->path_).c_str());
        } else {
            DeleteFileW(moved_out(*cleanup).c_str());
        }
    }
}

FirstInterrupt::FirstInterrupt() { first_interrupt = Interrupt::is_awaited; }

FirstInterrupt::~FirstInterrupt() { first_interrupt = Interrupt::ends_the_program; }

bool FirstInterrupt::came() const { return first_interrupt == Interrupt::came; }

}  // namespace mixdown::platform
