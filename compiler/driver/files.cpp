#include "driver/files.h"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <deque>
#include <filesystem>

namespace arrayc {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream& stream, std::string_view content) {
    stream << content;
    stream.flush();
    const std::error_code error = stream.error();
    stream.clear_error();
    return error;
}

/// An output that is not yet in its place. It disappears unless it is committed, even if a signal ends the compiler.
class PendingFile {
public:
    explicit PendingFile(const OutputFile& file) : file(file), target(resolved(file.path)) {}
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        if (temporary) {
            llvm::consumeError(temporary->discard());
        }
    }

    std::error_code write() {
        if (fs::is_directory(target)) {
            return std::make_error_code(std::errc::is_a_directory);
        }
        if (fs::exists(target) && !fs::can_write(target)) {
            return std::make_error_code(std::errc::permission_denied);
        }
        const bool isSpecial = fs::exists(file.path) && !fs::is_regular_file(file.path);
        return isSpecial ? writeInPlace() : writeTemporary();
    }

    std::error_code commit() { return temporary ? llvm::errorToErrorCode(temporary->keep(target)) : std::error_code(); }

private:
    /// A device or a pipe must not be replaced by a file.
    [[nodiscard]] std::error_code writeInPlace() const {
        std::error_code error;
        llvm::raw_fd_ostream stream(file.path, error);
        return error ? error : writeAll(stream, file.content);
    }

    std::error_code writeTemporary() {
        const unsigned mode = file.isExecutable ? fs::all_all : fs::all_read | fs::all_write;
        auto created = fs::TempFile::create(llvm::sys::path::parent_path(target) + "/.arrayc-%%%%%%%%", mode);
        if (!created) {
            return llvm::errorToErrorCode(created.takeError());
        }
        llvm::raw_fd_ostream stream(temporary.emplace(std::move(*created)).FD, /*shouldClose=*/false);
        return writeAll(stream, file.content);
    }

    const OutputFile& file;
    std::string target;
    std::optional<fs::TempFile> temporary;
};

bool wasWritten(std::error_code error, const std::string& path, Diagnostics& diagnostics) {
    if (error) {
        diagnostics.error({}, fmt::format("cannot write '{}': {}", path, error.message()));
    }
    return !error;
}

} // namespace

std::optional<std::string> readFile(const std::string& path, Diagnostics& diagnostics) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    // Positions in a source are 32 bits.
    if (buffer && (*buffer)->getBufferSize() < UINT32_MAX) {
        return (*buffer)->getBuffer().str();
    }
    const std::error_code error = buffer ? std::make_error_code(std::errc::file_too_large) : buffer.getError();
    diagnostics.error({}, fmt::format("cannot read '{}': {}", path, error.message()));
    return std::nullopt;
}

bool writeFiles(const std::vector<OutputFile>& files, Diagnostics& diagnostics) {
    std::deque<PendingFile> pending;
    for (const OutputFile& file : files) {
        if (!wasWritten(pending.emplace_back(file).write(), file.path, diagnostics)) {
            return false;
        }
    }
    for (size_t index = 0; index < files.size(); ++index) {
        if (!wasWritten(pending[index].commit(), files[index].path, diagnostics)) {
            return false;
        }
    }
    return true;
}

bool writeStandardOutput(std::string_view text, Diagnostics& diagnostics) {
    const std::error_code error = writeAll(llvm::outs(), text);
    if (error) {
        diagnostics.error({}, "cannot write to standard output: " + error.message());
    }
    return !error;
}

std::string resolved(const std::string& path) {
    std::error_code error;
    const std::filesystem::path result =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : result.string();
}

bool isSameFile(const std::string& first, const std::string& second) {
    return resolved(first) == resolved(second);
}

} // namespace arrayc
