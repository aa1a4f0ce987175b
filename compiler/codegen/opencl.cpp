#include "codegen/kernels.h"
#include "codegen/opencl_arithmetic.h"
#include "ir/loops.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>

namespace arrayc::codegen {

using namespace ir;

namespace {

/// Clang, which most drivers use, refuses braces that are more than 256 deep.
constexpr size_t deepestBraces = 64;

/// By its declaration, without the name, the number of each table.
using Tables = std::map<std::pair<std::string_view, std::string>, size_t>;

class KernelWriter {
public:
    KernelWriter(const gpu::Kernel& kernel, DeviceCode& code, Tables& tables)
        : kernel(kernel), function(kernel.function), code(code), tables(tables) {}

    // A kernel that needs an extension is left out where that is missing, and the others still run.
    std::string run() {
        const Values& given = function[Function::body].parameters;
        std::string parameters = "global char *report_buffer, ulong report_offset, ulong launch, ulong failures";
        line("global long *report = (global long *)(report_buffer + report_offset);");
        line("const uint failed = *(global uint *)report;");
        line("if (failed != 0 && failed != (uint)launch) return;");
        define(given[0], "get_group_id(0)");
        define(given[1], "get_local_id(0)");
        for (const ValueId parameter : std::span(given).subspan(2)) {
            const bool isArray = function.elementOf(parameter) == Element::Pointer;
            parameters +=
                fmt::format(fmt::runtime(isArray ? ",\n    global char *{0}, ulong {0}_offset" : ",\n    long {0}"),
                            nameOf(parameter));
        }
        writeRegion(Function::body);
        const std::string text =
            fmt::format("kernel __attribute__((reqd_work_group_size({}, 1, 1)))\nvoid {}(\n    {}) {{\n{}{}}}\n",
                        gpu::threadsInBlock, symbolOf(kernel), parameters, arrays, body);
        return extensions.empty()
                   ? text
                   : fmt::format("#if defined({})\n{}#endif\n", fmt::join(extensions, ") && defined("), text);
    }

private:
    template <typename... Arguments>
    void line(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
        body += std::string(4 * std::min(depth, deepestBraces), ' ') +
                fmt::format(text, std::forward<Arguments>(arguments)...) + "\n";
    }

    std::string_view typeOf(ValueId value) {
        if (function.elementOf(value) == Element::F64) {
            extensions.insert("cl_khr_fp64");
        }
        return opencl::typeOf(function.elementOf(value));
    }

    std::string nameOf(ValueId value) {
        if (const std::optional<uint64_t> bits = function[value].bits) {
            typeOf(value);
            return opencl::constantOf(function.elementOf(value), *bits);
        }
        return fmt::format("v{}", value.index);
    }

    void define(ValueId value, const std::string& expression) {
        line("const {} {} = {};", typeOf(value), nameOf(value), expression);
    }

    void assign(const Values& variables, const Values& values) {
        for (size_t slot = 0; slot < variables.size(); ++slot) {
            line("{} = {};", nameOf(variables[slot]), nameOf(values[slot]));
        }
    }

    void writeRegion(RegionId region) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            std::vector<std::string> operands;
            for (const ValueId operand : op.operands) {
                operands.push_back(nameOf(operand));
            }
            for (const ValueId result : op.regions.empty() ? Values{} : op.results) {
                line("{} {};", typeOf(result), nameOf(result));
            }
            if (op.code == Opcode::If) {
                writeBranch(id);
            } else if (isLoop(op.code)) {
                writeLoop(op);
            } else {
                writeSimple(op, operands);
            }
        }
    }

    void writeBranch(OpId id) {
        const Op& op = function[id];
        const bool catches = op.catches && contains(function, id, Opcode::Check);
        const std::string label = fmt::format("otherwise{}", id.index);
        const auto writeArm = [&](RegionId arm, std::string onFailure) {
            const llvm::SaveAndRestore inner(depth, depth + 1);
            const llvm::SaveAndRestore outer(leave, std::move(onFailure));
            writeRegion(arm);
            assign(op.results, function[arm].yields);
        };
        if (depth > deepestBraces) {
            line("if (!{}) goto {};", nameOf(op.operands[0]), label);
            writeArm(op.regions[0], catches ? "goto " + label : leave);
            line("goto done{}; {}:;", id.index, label);
            writeArm(op.regions[1], leave);
            line("done{}:;", id.index);
            return;
        }
        line("if ({}) {{", nameOf(op.operands[0]));
        writeArm(op.regions[0], catches ? "goto " + label : leave);
        if (catches || !op.results.empty() || !function[op.regions[1]].ops.empty()) {
            line("}} else {{{}", catches ? " " + label + ":;" : "");
            writeArm(op.regions[1], leave);
        }
        line("}}");
    }

    void writeLoop(const Op& op) {
        const Region& region = function[op.body()];
        assign(op.results, initialValuesOf(op));
        line("for (long {0} = 0; {0} < {1}; ++{0}) {{", nameOf(region.parameters[0]), nameOf(op.operands[0]));
        ++depth;
        for (size_t slot = 0; slot < op.results.size(); ++slot) {
            define(region.parameters[slot + 1], nameOf(op.results[slot]));
        }
        writeRegion(op.body());
        assign(op.results, region.yields);
        if (op.code == Opcode::While) {
            line("if (!{}) break;", nameOf(region.yields.back()));
        }
        --depth;
        line("}}");
    }

    void writeSimple(const Op& op, const std::vector<std::string>& operands) {
        switch (op.code) {
        case Opcode::Read:
            return define(op.result(), fmt::format("{}[{}]{}", operands[0], operands[1],
                                                   function.elementOf(op.result()) == Element::Bool ? " != 0" : ""));
        case Opcode::Write:
            return line("{}[{}] = {};", operands[0], operands[1], operands.back());
        case Opcode::AtomicAdd:
            return line("{};", atomic("add", op, operands[2]));
        case Opcode::CompareExchange:
            return define(op.result(), atomic("cmpxchg", op, operands[2] + ", " + operands[3]));
        case Opcode::Barrier:
            return line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
        case Opcode::Allocate:
            return writeAllocate(op);
        case Opcode::Table:
            return writeTable(op, operands);
        case Opcode::View:
            return line("global {0} *{1} = (global {0} *)({2} + {2}_offset);", typeOf(op.result()), nameOf(op.result()),
                        operands.back());
        case Opcode::Address:
            return define(op.result(), "(size_t)" + operands[0]);
        case Opcode::Check:
            return line("if ({} && !{}) {{ fail(report, launch, failures + {}, {}, {}); {}; }}", operands[0],
                        operands[1], code.addFailure(op), operands.size() > 2 ? operands[2] : "0",
                        operands.size() > 3 ? operands[3] : "0", leave);
        default:
            return define(op.result(), opencl::expressionOf(function, op, operands));
        }
    }

    std::string atomic(std::string_view name, const Op& op, const std::string& arguments) {
        const ValueId array = op.operands[0];
        const int bytes = bytesOf(function.elementOf(array));
        if (bytes == 8) {
            extensions.insert("cl_khr_int64_base_atomics");
        }
        const std::string_view space = function.definitionOf(array)->shared ? "local" : "global";
        const std::string element = fmt::format("({} + {})", nameOf(array), nameOf(op.operands[1]));
        return fmt::format(
            "{}_{}((volatile {} {} *){}, {})", bytes == 8 ? "atom" : "atomic", name, space, typeOf(op.operands.back()),
            bytes < 4 ? fmt::format("(({0} char *){1} - ((size_t){1} & 3))", space, element) : element, arguments);
    }

    // Shared arrays must be declared in the outermost scope. They are whole words, since an exchange takes one.
    void writeAllocate(const Op& op) {
        const int64_t size = std::max<int64_t>(function.constantSizeOf(op.operands).value_or(0), 1);
        arrays += fmt::format("    {}{} {}[{}] __attribute__((aligned(8)));\n", op.shared ? "local " : "",
                              typeOf(op.result()), nameOf(op.result()), op.shared ? llvm::alignTo(size, 4) : size);
    }

    void writeTable(const Op& op, const std::vector<std::string>& operands) {
        const std::string elements =
            fmt::format("{}", fmt::join(std::span(operands).subspan(function.typeOf(op.result()).rank), ", "));
        const size_t number = tables.try_emplace({typeOf(op.result()), elements}, tables.size()).first->second;
        line("constant {} *{} = table{};", typeOf(op.result()), nameOf(op.result()), number);
    }

    const gpu::Kernel& kernel;
    const Function& function;
    DeviceCode& code;
    Tables& tables;
    std::string arrays;
    std::string body;
    size_t depth = 1;
    /// The statement that follows a check that has failed.
    std::string leave = "return";
    std::set<std::string_view> extensions;
};

} // namespace

std::string writeOpenCl(const std::vector<gpu::Kernel>& kernels, DeviceCode& code) {
    Tables tables;
    std::string functions;
    for (const gpu::Kernel& kernel : kernels) {
        functions += "\n" + KernelWriter(kernel, code, tables).run();
    }
    std::string text(opencl::preamble());
    for (const auto& [table, number] : tables) {
        const std::string declaration =
            fmt::format("constant {} table{}[] = {{{}}};\n", table.first, number, table.second);
        text += table.first == "double" ? "\n#ifdef cl_khr_fp64\n" + declaration + "#endif\n" : "\n" + declaration;
    }
    return text + functions;
}

} // namespace arrayc::codegen
