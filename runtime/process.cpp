// The copies of the runtime find each other through an ELF note, which leads to their `arrayc_rt_process`. A symbol
// would not do: programs export none, `RTLD_LOCAL` hides those of libraries, and so do version scripts.

#include "runtime/process.h"

#include "runtime/mappings.h"

#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <span>

// Weak, so that a static program, which unloads nothing, links without a warning.
#pragma weak dlopen

// The sizes of the name and of the content; the version; the name; and the distance to the variable.
asm(R"(
    .pushsection .note.arrayc, "a", %note
    .balign 4
    .long 7, 4, 1
    .asciz "arrayc"
    .balign 4
    .long arrayc_rt_process - .
    .popsection
)");

namespace arrayc::runtime {

[[gnu::used]] constinit std::atomic<Process*> arrayc_rt_process = nullptr;

namespace {

constinit Process ownProcess;

struct Note {
    ElfW(Nhdr) header = { 7, 4, 1 };
    std::array<char, 8> name = {"arrayc"};
    int32_t distance = 0;
};

/// Its `arrayc_rt_process`, or null if the program or library holds no runtime of this version.
const std::atomic<Process*>* findVariable(const dl_phdr_info& object) {
    const Note wanted;
    for (const ElfW(Phdr) & segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
        const auto* start = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
        const void* found =
            segment.p_type == PT_NOTE ? memmem(start, segment.p_memsz, &wanted, offsetof(Note, distance)) : nullptr;
        if (const auto* note = static_cast<const Note*>(found)) {
            return reinterpret_cast<const std::atomic<Process*>*>(reinterpret_cast<uintptr_t>(&note->distance) +
                                                                  note->distance);
        }
    }
    return nullptr;
}

/// Calls `visit` with the name and the variable of each copy of the runtime, until it gives true.
template <typename Visit>
void forEachCopy(Visit visit) {
    const auto visitObject = [](dl_phdr_info* object, size_t, void* given) -> int {
        const std::atomic<Process*>* variable = findVariable(*object);
        return variable != nullptr && (*static_cast<Visit*>(given))(object->dlpi_name, *variable);
    };
    dl_iterate_phdr(visitObject, &visit);
}

/// A child of `fork` has none of the other threads, which may have held the mutexes.
void resumeInChild() {
    unlockMappings();
    own::forgetWorkers();
    pthread_mutex_init(&ownProcess.mutex, nullptr);
    pthread_mutex_init(&ownProcess.merging, nullptr);
}

/// At once, so that a library which is closed before the others are used takes no setting with it.
[[gnu::constructor(101)]] void joinWhenLoaded() {
    process();
}

} // namespace

Process& joinProcess() {
    Process* shared = nullptr;
    forEachCopy([&](const char*, const std::atomic<Process*>& variable) { return (shared = variable) != nullptr; });
    Process* chosen = shared != nullptr ? shared : &ownProcess;
    if (Process* earlier = nullptr; !arrayc_rt_process.compare_exchange_strong(earlier, chosen)) {
        return *earlier;
    }
    if (shared == nullptr) {
        keepLoaded();
        pthread_atfork(lockMappings, unlockMappings, resumeInChild);
    }
    return *chosen;
}

void keepLoaded() {
    static constinit std::atomic<bool> isKept = false;
    if (isKept.load(std::memory_order_relaxed) || isKept.exchange(true)) {
        return;
    }
    // The program itself has no name.
    const char* ownName = "";
    forEachCopy([&](const char* name, const std::atomic<Process*>& variable) {
        ownName = &variable == &arrayc_rt_process ? name : ownName;
        return &variable == &arrayc_rt_process;
    });
    if (*ownName != '\0' && dlopen != nullptr) {
        dlopen(ownName, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

} // namespace arrayc::runtime
