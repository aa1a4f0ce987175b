/* What the hosts have in common. Each ends with status 0 if all is well. */

#pragma once

#undef NDEBUG

#include <assert.h>
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { length = 1 << 19 };

typedef int Doubling(int64_t n, const float* x, float* result);

/* Makes a call that is worth sharing among threads, and checks it. */
static inline void work(Doubling* doubling) {
    float* x = malloc(length * sizeof(float));
    for (int index = 0; index < length; ++index) {
        x[index] = (float)index;
    }
    assert(doubling(length, x, x) == 0);
    for (int index = 0; index < length; ++index) {
        assert(x[index] == (float)(2 * index));
    }
    free(x);
}

/* A field of /proc/THREAD/status, or of that of the process. */
static inline unsigned long long statusField(const char* thread, const char* name, int base) {
    char line[512];
    snprintf(line, sizeof line, "/proc/%s/status", thread);
    FILE* file = fopen(line, "r");
    assert(file != NULL);
    while (strncmp(line, name, strlen(name)) != 0) {
        assert(fgets(line, sizeof line, file) != NULL);
    }
    fclose(file);
    return strtoull(line + strlen(name), NULL, base);
}

static inline int countThreads(void) {
    return (int)statusField("self", "Threads:", 10);
}

/* Calls `visit` with the number of each thread but this one. */
static inline void forOtherThreads(void (*visit)(const char* thread)) {
    DIR* threads = opendir("/proc/self/task");
    for (const struct dirent* entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
        if (entry->d_name[0] != '.' && atoi(entry->d_name) != gettid()) {
            visit(entry->d_name);
        }
    }
    closedir(threads);
}

static inline void* load(const char* path) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    assert(library != NULL);
    return library;
}

static inline void expectSuccess(pid_t child) {
    int status = -1;
    assert(waitpid(child, &status, 0) == child && status == 0);
}
