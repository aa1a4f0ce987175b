#pragma once

#include "run/call.h"

namespace arrayc::run {

/// A shared library with one export and its caller, loaded into this process for good. Its methods throw a `Failure`.
class Library {
public:
    explicit Library(const std::string& path);

    void invoke(const Call& call) const;

    int (*getThreads)() = nullptr;
    void (*setThreads)(int) = nullptr;

private:
    int (*caller)(const uint64_t*) = nullptr;
    const char* (*lastError)() = nullptr;
};

} // namespace arrayc::run
