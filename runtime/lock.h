#pragma once

#include <pthread.h>

namespace arrayc::runtime {

/// Holds a mutex until the end of the scope. `std::mutex` would need the C++ library at run time.
class Lock {
public:
    explicit Lock(pthread_mutex_t& mutex) : mutex(mutex) { pthread_mutex_lock(&mutex); }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { pthread_mutex_unlock(&mutex); }

    template <typename Condition>
    void waitUntil(pthread_cond_t& changed, Condition holds) {
        while (!holds()) {
            pthread_cond_wait(&changed, &mutex);
        }
    }

private:
    pthread_mutex_t& mutex;
};

} // namespace arrayc::runtime
