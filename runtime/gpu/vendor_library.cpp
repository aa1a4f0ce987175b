#include "runtime/gpu/vendor_library.h"

#include "runtime/lock.h"

#include <unistd.h>

namespace arrayc::runtime {

// The test for a child comes before the lock, which a thread of the parent may have held.
int VendorLibrary::load() {
    const pid_t self = getpid();
    if (pid_t other = 0; !starter.compare_exchange_strong(other, self) && other != self) {
        return fail(ARRAYC_ERROR_DEVICE, "%s cannot be used in a child of fork", description);
    }
    const Lock lock(mutex);
    if (hasStarted) {
        return ARRAYC_OK;
    }
    starter = self;
    handle = handle != nullptr ? handle : dlopen(file, RTLD_NOW | RTLD_LOCAL);
    const int status =
        handle != nullptr ? start(*this) : fail(ARRAYC_ERROR_DEVICE, "%s is not installed: %s", description, dlerror());
    hasStarted = status == ARRAYC_OK;
    starter = hasStarted ? self : 0;
    return status;
}

int VendorLibrary::checkFunctions() const {
    return missing == nullptr
               ? ARRAYC_OK
               : fail(ARRAYC_ERROR_DEVICE, "%s is too old: %s has no function %s", description, file, missing);
}

} // namespace arrayc::runtime
