#include "runtime/gpu/vendor_library.h"

#include "runtime/lock.h"

#include <unistd.h>

namespace arrayc::runtime {

int VendorLibrary::load() {
    const Lock lock(mutex);
    if (process != 0) {
        return process == getpid() ? ARRAYC_OK
                                   : fail(ARRAYC_ERROR_DEVICE, "%s cannot be used in a child of fork", description);
    }
    handle = handle != nullptr ? handle : dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) {
        return fail(ARRAYC_ERROR_DEVICE, "%s is not installed: %s", description, dlerror());
    }
    const int status = start(*this);
    process = status == ARRAYC_OK ? getpid() : 0;
    return status;
}

int VendorLibrary::checkFunctions() const {
    return missing == nullptr
               ? ARRAYC_OK
               : fail(ARRAYC_ERROR_DEVICE, "%s is too old: %s has no function %s", description, file, missing);
}

} // namespace arrayc::runtime
