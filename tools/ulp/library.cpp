#include "library.h"

#include <fmt/format.h>

#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ulp {

void* symbolOf(const std::string& library, const std::string& name) {
    void* handle = dlopen(library.c_str(), RTLD_NOW);
    void* symbol = handle != nullptr ? dlsym(handle, name.c_str()) : nullptr;
    if (symbol == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return symbol;
}

template <typename Float>
Export<Float>::Export(const std::string& library, std::string_view function)
    : name(fmt::format("{}_of_f{}", function, 8 * sizeof(Float))),
      entry(reinterpret_cast<Entry>(symbolOf(library, name))) {}

template <typename Float>
void Export<Float>::operator()(std::span<const Float> x, std::span<const Float> y, std::span<Float> results) const {
    if (const int status = entry(std::ssize(x), x.data(), y.data(), results.data()); status != 0) {
        throw std::runtime_error(fmt::format("{} failed with status {}", name, status));
    }
}

template <typename Float>
std::vector<Float> Export<Float>::atLevel(const char* level, std::span<const Float> x, std::span<const Float> y) const {
    void* memory = mmap(nullptr, x.size_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw std::runtime_error("no memory for the results");
    }
    auto* shared = static_cast<Float*>(memory);
    const pid_t child = fork();
    if (child == 0) {
        setenv("ARRAYC_CPU", level, 1);
        _exit(entry(std::ssize(x), x.data(), y.data(), shared));
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        throw std::runtime_error(fmt::format("{} failed on {}", name, level));
    }
    std::vector<Float> results(shared, shared + x.size());
    munmap(memory, x.size_bytes());
    return results;
}

template class Export<float>;
template class Export<double>;

} // namespace ulp
