/* Workers run wherever the process may, leave signals alone, and sleep while there is no work. */

#include "host.h"
#include "kernels.h"

#include <sched.h>
#include <signal.h>

static cpu_set_t allowed;
static unsigned long long switches;

static void* workPinned(void* unused) {
    cpu_set_t single;
    CPU_ZERO(&single);
    CPU_SET(sched_getcpu(), &single);
    assert(sched_setaffinity(0, sizeof single, &single) == 0);
    work(doubled);
    return unused;
}

static void checkWorker(const char* thread) {
    cpu_set_t own;
    assert(sched_getaffinity(atoi(thread), sizeof own, &own) == 0 && CPU_EQUAL(&own, &allowed));
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGCHLD, SIGPIPE, SIGUSR1, SIGRTMIN};
    for (size_t position = 0; position < sizeof signals / sizeof *signals; ++position) {
        assert(statusField(thread, "SigBlk:", 16) >> (signals[position] - 1) & 1);
    }
}

/* A thread that spins or polls is switched out now and then, and one that sleeps never is. */
static void addSwitches(const char* thread) {
    char path[64];
    char state = 0;
    snprintf(path, sizeof path, "/proc/%s/stat", thread);
    FILE* file = fopen(path, "r");
    assert(file != NULL && fscanf(file, "%*d %*s %c", &state) == 1 && fclose(file) == 0);
    switches += state == 'S' ? statusField(thread, "voluntary_ctxt_switches:", 10) : (unsigned long long)rand();
}

static bool workersRest(void) {
    switches = 0;
    forOtherThreads(addSwitches);
    const unsigned long long before = switches;
    usleep(300000);
    switches = 0;
    forOtherThreads(addSwitches);
    return switches == before;
}

int main(void) {
    assert(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    pthread_t thread;
    assert(pthread_create(&thread, NULL, workPinned, NULL) == 0 && pthread_join(thread, NULL) == 0);
    while (countThreads() > 3) {
        usleep(1000);
    }
    assert(countThreads() == 3);
    forOtherThreads(checkWorker);
    for (int attempt = 0; !workersRest(); ++attempt) {
        assert(attempt < 20);
    }
    return 0;
}
