#include "driver/command_line.h"
#include "driver/driver.h"

#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>

int main(int count, const char** arguments) {
    using namespace arrayc;
    const llvm::InitLLVM stackTraceOnCrash(count, arguments);
    llvm::setBugReportMsg("arrayc has crashed. This is a bug in the compiler; please report it with your input.\n");

    const auto parsed = parseCommandLine({arguments, static_cast<size_t>(count)});
    if (const auto* options = std::get_if<Options>(&parsed)) {
        return static_cast<int>(execute(*options) ? ExitStatus::Success : ExitStatus::Failure);
    }
    return static_cast<int>(*std::get_if<ExitStatus>(&parsed));
}
