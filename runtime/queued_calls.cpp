#include "runtime/abi.h"
#include "runtime/context.h"
#include "runtime/process.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <span>

using namespace arrayc::runtime;

namespace {

/// Its arguments follow it, and then what they point to on the host.
struct QueuedCall : Task {
    const arrayc_rt_export* function;

    uint64_t* words() { return reinterpret_cast<uint64_t*>(this + 1); }
};

int runCall(Task& task, arrayc_context& context, int status) {
    auto& call = static_cast<QueuedCall&>(task);
    const arrayc_rt_export& function = *call.function;
    if (status == ARRAYC_OK) {
        const WorkerGroup before = process().useWorkers(context.workers);
        status = function.module == nullptr ? function.call(call.words())
                                            : function.module->runner->run(*context.backend, function, call.words());
        process().useWorkers(before);
    }
    free(&call);
    return status;
}

} // namespace

int arrayc_rt_queue(arrayc_context* context, const arrayc_rt_export* function, const uint64_t* words) {
    if (const int status = checkContext(context)) {
        return status;
    }
    const int kind = function->module == nullptr ? ARRAYC_DEVICE_CPU : function->module->runner->kind;
    if (kind != context->kind) {
        return fail(ARRAYC_ERROR_DEVICE, "%s was compiled with --device=%s, and the context is for %s", function->name,
                    nameOfKind(kind), nameOfKind(context->kind));
    }
    const std::span hostBytes(function->hostBytes, function->wordCount);
    void* memory = malloc(
        std::accumulate(hostBytes.begin(), hostBytes.end(), sizeof(QueuedCall) + hostBytes.size() * sizeof(uint64_t)));
    if (memory == nullptr) {
        return failForMemory();
    }
    auto* call = ::new (memory) QueuedCall{{runCall}, function};
    auto* copy = reinterpret_cast<std::byte*>(call->words() + hostBytes.size());
    for (size_t slot = 0; slot < hostBytes.size(); ++slot) {
        call->words()[slot] = words[slot];
        if (hostBytes[slot] > 0 && words[slot] != 0) {
            call->words()[slot] =
                reinterpret_cast<uint64_t>(memcpy(copy, reinterpret_cast<const void*>(words[slot]), hostBytes[slot]));
            copy += hostBytes[slot];
        }
    }
    context->submit(*call);
    return ARRAYC_OK;
}
