#include "front_end.h"

#include "check/check.h"
#include "ir/printer.h"
#include "ir/reader.h"
#include "ir/verifier.h"
#include "passes/passes.h"
#include "syntax/parser.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace arrayc::fuzz {
namespace {

constexpr int maximumFiles = 4;

[[noreturn]] void fail(std::string_view reason) {
    fmt::print(stderr, "fault: {}\n", reason);
    std::abort();
}

check::Program load(std::string_view text, Sources& sources, Diagnostics& diagnostics) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(text).split(parts, '\f', maximumFiles - 1);
    check::Program program;
    for (const llvm::StringRef part : parts) {
        const FileId id = sources.add(std::to_string(program.files.size()), part.str());
        check::Program::File& file = program.files.emplace_back();
        file = part.starts_with("fn.") ? check::readCompiled(sources, id, diagnostics)
                                       : check::Program::File{syntax::parse(sources, id, diagnostics)};
        for (const ast::Import& import : file.tree.imports) {
            size_t position = 0;
            if (!llvm::StringRef(import.path).getAsInteger(10, position) && position < parts.size()) {
                file.imports.push_back(position);
            } else {
                diagnostics.error(import.span, "there is no such file");
            }
        }
    }
    program.files.front().isInput = true;
    return program;
}

/// The text of a function reads back, and prints the same again.
void checkText(const ir::Function& function) {
    Sources sources;
    Diagnostics diagnostics;
    const std::string text = ir::print(function);
    const std::vector<ir::Function> read = ir::read(sources, sources.add("printed", text), diagnostics);
    if (read.size() != 1 || ir::print(read.front()) != text) {
        fail("printed IR does not read back: " + diagnostics.render(sources));
    }
}

void checkFunction(ir::Function& function, Diagnostics& diagnostics) {
    if (const std::optional<ir::Problem> problem = ir::verify(function)) {
        fail("the checker made broken IR: " + problem->text);
    }
    passes::checkParfors(function, diagnostics);
    if (const std::optional<ir::Problem> problem = ir::verify(function)) {
        fail("checking the parfors broke the IR: " + problem->text);
    }
}

} // namespace

size_t checkProgram(std::string_view text) {
    Sources sources;
    Diagnostics diagnostics;
    const check::Program program = load(text, sources, diagnostics);
    ir::Module module = diagnostics.any() ? ir::Module{} : check::check(program, sources, diagnostics);
    if (!diagnostics.any()) {
        for (ir::Function& function : module.exports) {
            checkText(function);
            checkFunction(function, diagnostics);
        }
        for (auto& [name, function] : module.math) {
            checkFunction(function, diagnostics);
        }
    }
    if (diagnostics.render(sources).empty() == diagnostics.any()) {
        fail("the messages do not tell whether there was an error");
    }
    return diagnostics.count();
}

} // namespace arrayc::fuzz
