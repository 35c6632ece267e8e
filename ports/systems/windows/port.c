// The port for Windows 10 and later, with MinGW: the stack, the terminal, the clocks and entropy.
#include <kiln/port.h>

#include <windows.h>

#include <ntsecapi.h>

enum { NS_PER_SECOND = 1000000000, LARGEST_STACK = 4 << 20 };

// The system counts in ticks of 100 ns, from 1601.
#define TICKS_BEFORE_1970 INT64_C(116444736000000000)

const char kiln_port_name[] = "win32";

// Half is left for the host's frames above the VM, and for libraries that it calls below.
size_t kiln_port_stack_size(void) {
    ULONG_PTR lowest, highest;
    GetCurrentThreadStackLimits(&lowest, &highest);
    size_t half = ((uintptr_t)__builtin_frame_address(0) - lowest) / 2;
    return half < LARGEST_STACK ? half : LARGEST_STACK;
}

// A console understands colours once it has been asked to.
bool kiln_port_is_terminal(KilnStream stream) {
    HANDLE console = GetStdHandle(stream == KILN_STDERR ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint64_t kiln_port_monotonic_ns(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(count.QuadPart / rate.QuadPart) * NS_PER_SECOND +
           (uint64_t)(count.QuadPart % rate.QuadPart) * NS_PER_SECOND / (uint64_t)rate.QuadPart;
}

bool kiln_port_calendar_ns(int64_t *now) {
    FILETIME time;
    GetSystemTimePreciseAsFileTime(&time);
    *now = (((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) - TICKS_BEFORE_1970) * 100;
    return true;
}

bool kiln_port_entropy(void *data, size_t size, bool for_keys) {
    return RtlGenRandom(data, (ULONG)size);
}
