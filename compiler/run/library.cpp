#include "run/library.h"

#include "runtime/public.h"

#include <llvm/Support/DynamicLibrary.h>

namespace arrayc::run {

Library::Library(const std::string& path) {
    std::string reason;
    llvm::sys::DynamicLibrary library = llvm::sys::DynamicLibrary::getPermanentLibrary(path.c_str(), &reason);
    if (!library.isValid()) {
        throw Failure{"cannot load the compiled code: " + reason,
                      "a library of extern functions is found through LD_LIBRARY_PATH, and the code is in TMPDIR"};
    }
    const auto find = [&]<typename Pointer>(Pointer& function, const char* name) {
        function = reinterpret_cast<Pointer>(library.getAddressOfSymbol(name));
    };
    decltype(&arrayc_signature_at) signatureAt = nullptr;
    find(signatureAt, "arrayc_signature_at");
    signature = signatureAt(0);
    find(lastError, "arrayc_last_error");
    find(getThreads, "arrayc_get_threads");
    find(setThreads, "arrayc_set_threads");
}

void Library::invoke(const Call& call) const {
    if (signature->call(reinterpret_cast<const arrayc_value*>(call.words.data())) != 0) {
        throw Failure{lastError()};
    }
}

} // namespace arrayc::run
