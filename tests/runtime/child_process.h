#pragma once

#include <sys/wait.h>
#include <unistd.h>

/// Whether `check` gives true in a child of `fork`. A child that hangs is ended, and fails.
template <typename Check>
bool holdsInChild(Check check) {
    const pid_t child = fork();
    if (child == 0) {
        constexpr unsigned patienceSeconds = 60;
        alarm(patienceSeconds);
        _exit(check() ? 0 : 1);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
