#include <corecrt_startup.h>

#include <csignal>
#include <cstdlib>
#include <tuple>

#include "base/files/path.h"
#include "base/process/os.h"
#include "base/windows/win32.h"

namespace drawcost::inline base {
namespace {

/// It has a thread of its own. The system's handler comes next, and ends the process with the code for Ctrl-C.
BOOL WINAPI on_interrupt(DWORD /*event*/) {
    interrupts().lock();
    restore_console();
    return FALSE;
}

}  // namespace

std::shared_mutex& interrupts() {
    static std::shared_mutex mutex;
    return mutex;
}

void forbid_dialogs() {
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    // Neither abort nor a crash may go to Windows Error Reporting, or to a debugger that is set to start on one.
    std::ignore = std::signal(SIGABRT, [](int) { ::TerminateProcess(::GetCurrentProcess(), 3); });
    ::SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* fault) -> LONG {
        ::TerminateProcess(::GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
        return EXCEPTION_EXECUTE_HANDLER;
    });
}

void take_charge_of_process() {
    forbid_dialogs();
    // The project under check may hold a DLL by the name of one that a library looks for.
    ::SetDllDirectoryW(L"");
    ::SetConsoleCtrlHandler(on_interrupt, TRUE);
    std::ignore = std::atexit(restore_console);
}

void keep_freed_memory() {}
void prefer_large_pages(void* /*start*/, std::size_t /*bytes*/) {}

// main's own are in the local code page, which lacks most letters.
std::vector<std::string> program_arguments(int /*count*/, char** /*words*/) {
    ::_configure_wide_argv(_crt_argv_unexpanded_arguments);
    std::vector<std::string> words;
    for (int i = 1; i < __argc; ++i) words.push_back(to_utf8(__wargv[i]));
    return words;
}

std::string environment_variable(const char* name) {
    return text_from([wide = to_wide(name)](wchar_t* text, DWORD size) {
        return ::GetEnvironmentVariableW(wide.c_str(), text, size);
    });
}

std::string user_caches_folder() { return normal_path(environment_variable("LOCALAPPDATA")); }

}  // namespace drawcost::inline base
