/* Runs the exports of a compiled library for another process, which may be on another architecture.
 *
 *   serve_library LIBRARY ARENA
 *
 * The protocol is that of interpret.cpp, except that the number after an export's name is the count of threads. The
 * arena is made of slots of 256 MiB, whose last 4 KiB cannot be touched. */

#include "../runtime/api.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { slotBytes = 1 << 28, guardBytes = 4096 };

static char* mapArena(const char* path) {
    const int file = open(path, O_RDWR);
    const off_t size = lseek(file, 0, SEEK_END);
    char* arena = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    for (off_t end = slotBytes; arena != MAP_FAILED && end <= size; end += slotBytes) {
        mprotect(arena + end - guardBytes, guardBytes, PROT_NONE);
    }
    return arena == MAP_FAILED ? NULL : arena;
}

static int call(const arrayc_signature* signature, char* arena) {
    arrayc_value values[signature->count + 1];
    for (int64_t position = 0; position < signature->count; ++position) {
        if (scanf("%" SCNu64, &values[position].as_u64) != 1) {
            exit(1);
        }
        if (signature->arguments[position].role > ARRAYC_SCALAR) {
            values[position].as_pointer = arena + values[position].as_u64;
        }
    }
    return signature->call(values);
}

int main(int count, char** words) {
    void* library = count == 3 ? dlopen(words[1], RTLD_NOW) : NULL;
    char* arena = library != NULL ? mapArena(words[2]) : NULL;
    if (arena == NULL) {
        fprintf(stderr, "usage: serve_library LIBRARY ARENA\n%s\n", count == 3 && library == NULL ? dlerror() : "");
        return 2;
    }
    const arrayc_signature* (*signatureAt)(int64_t) = dlsym(library, "arrayc_signature_at");
    void (*setThreads)(int) = dlsym(library, "arrayc_set_threads");
    const char* (*lastError)(void) = dlsym(library, "arrayc_last_error");
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("ready");
    char name[256];
    for (int threads = 0; scanf("%255s %d", name, &threads) == 2;) {
        int64_t index = 0;
        while (signatureAt(index) != NULL && strcmp(signatureAt(index)->name, name) != 0) {
            ++index;
        }
        if (signatureAt(index) == NULL) {
            fprintf(stderr, "there is no export '%s'\n", name);
            return 1;
        }
        setThreads(threads);
        const int status = call(signatureAt(index), arena);
        printf("%d %.*s\n", status, status == ARRAYC_OK ? 0 : (int)strcspn(lastError(), "\n"), lastError());
    }
    return 0;
}
