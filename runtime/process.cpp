#include "runtime/process.h"

// The dynamic linker makes one object of all that have a unique symbol, even in libraries that are loaded privately.
// Clang has no attribute for that. With glibc, a mutex of zeros is unlocked.
asm(R"(
    .pushsection .bss.arrayc_process_v1, "aw", @nobits
    .balign 64
    .globl arrayc_process_v1
    .type arrayc_process_v1, @gnu_unique_object
    .size arrayc_process_v1, 256
arrayc_process_v1:
    .zero 256
    .popsection
)");
static_assert(sizeof(arrayc::runtime::Process) <= 256);
