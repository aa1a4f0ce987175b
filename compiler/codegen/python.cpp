#include "codegen/python.h"

#include "codegen/emitter.h"
#include "codegen/records.h"
#include "codegen/runtime_calls.h"
#include "runtime/python/abi.h"

namespace arrayc::codegen {
namespace {

static_assert(ir::Ufunc::mostOperands <= runtime::python::mostOperands);

/// The fields of an `arrayc_rt_python_function`.
std::vector<llvm::Constant*> describe(llvm::Module& module, const PythonFunction& function) {
    std::vector<llvm::Constant*> parameters;
    for (const std::string& name : function.parameters) {
        parameters.push_back(addText(module, name));
    }
    std::vector<llvm::Constant*> instances;
    for (const std::vector<std::string>& instance : function.instances) {
        for (const std::string& name : instance) {
            instances.push_back(orNull(module, module.getFunction(name)));
        }
    }
    std::vector<llvm::Constant*> dimensions;
    for (const int64_t dimension : function.coreDimensions) {
        dimensions.push_back(wordFor(module, dimension));
    }
    return {addText(module, function.name),
            addText(module, function.documentation),
            wordFor(module, parameters.size()),
            addRecords(module, parameters),
            wordFor(module, function.resultCount),
            wordFor(module, function.takesOut ? 1 : 0),
            wordFor(module, function.instances.size()),
            addRecords(module, instances),
            addText(module, function.cores),
            addRecords(module, dimensions),
            addText(module, function.identity)};
}

} // namespace

void emitPythonModule(const Output& output, const PythonModule& python) {
    llvm::Module& module = output.module;
    std::vector<llvm::Constant*> functions;
    for (const PythonFunction& function : python.functions) {
        llvm::append_range(functions, describe(module, function));
    }
    llvm::Constant* described =
        addRecords(module, {addText(module, python.name), wordFor(module, python.functions.size()),
                            addRecords(module, functions)});
    llvm::Function* start =
        addFunction(output, llvm::FunctionType::get(described->getType(), false), "PyInit_" + python.name);
    start->setLinkage(llvm::GlobalValue::ExternalLinkage);
    llvm::IRBuilder<> builder(&start->getEntryBlock());
    builder.CreateRet(callRuntime(builder, "python_start", described->getType(), {described}));
}

} // namespace arrayc::codegen
