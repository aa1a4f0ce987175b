#pragma once

// ELF notes that lead to things in a program or library. Unlike symbols, they are there in a program that exports
// nothing, and neither `RTLD_LOCAL` nor a version script hides them.

#include <array>
#include <cstdint>
#include <cstring>
#include <link.h>
#include <span>

namespace arrayc::runtime {

/// The type of a note. A change to the layout of what it leads to needs a new number.
enum class NoteType : uint32_t { Process = 1, Signature = 2 };

struct Note {
    uint32_t nameBytes = 7;
    uint32_t contentBytes = 4;
    NoteType type;
    std::array<char, 8> name = {"arrayc"};
    /// From this field.
    int32_t distance = 0;
};

/// What the note of this type and `index` in the object leads to. Null if there are not so many.
inline const void* followNote(const dl_phdr_info& object, NoteType type, int64_t index = 0) {
    const Note wanted = {.type = type};
    for (const auto& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
        const auto* next = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
        const char* end = next + (segment.p_type == PT_NOTE ? segment.p_memsz : 0);
        while (const auto* note =
                   static_cast<const Note*>(memmem(next, end - next, &wanted, offsetof(Note, distance)))) {
            if (index-- == 0) {
                return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(&note->distance) + note->distance);
            }
            next = reinterpret_cast<const char*>(note + 1);
        }
    }
    return nullptr;
}

/// Calls `visit` with the program and with each library.
template <typename Visit>
void forEachObject(Visit visit) {
    const auto call = [](dl_phdr_info* object, size_t, void* given) -> int {
        (*static_cast<Visit*>(given))(*object);
        return 0;
    };
    dl_iterate_phdr(call, &visit);
}

/// The program or library that holds this copy of the runtime.
const dl_phdr_info& ownObject();

} // namespace arrayc::runtime
