#pragma once

#include "run/call.h"

struct arrayc_signature;

namespace arrayc::run {

/// A shared library with one export, loaded into this process for good. Its methods throw a `Failure`.
class Library {
public:
    explicit Library(const std::string& path);

    void invoke(const Call& call) const;

    int (*getThreads)() = nullptr;
    void (*setThreads)(int) = nullptr;

private:
    const arrayc_signature* signature = nullptr;
    const char* (*lastError)() = nullptr;
};

} // namespace arrayc::run
