#include "analysis/effects.h"
#include "gpu/gpu.h"
#include "gpu/words.h"

namespace arrayc::gpu {

using namespace ir;

namespace {

/// OpenCL promises 128 words of arguments. An array takes two, and the report of a failure four.
constexpr int64_t mostWords = 120;

class Outliner {
public:
    Outliner(Builder& host, OpId id)
        : host(host), source(host.function), launch(source[id]), effects(analysis::effectsOf(source, id)),
          builder(kernel.function, Function::body, launch.span), arguments(launch.operands) {
        kernel.function.signature = {launch.text, launch.span};
        for (const ValueId own : source[launch.body()].parameters) {
            mapping.set(own, kernel.function.addParameter(Function::body, Type::scalar(Element::I64)));
        }
        for (const ValueId value : freeValues(source, id)) {
            (source.typeOf(value).isArray ? arrays : scalars).push_back(value);
        }
    }

    Kernel run(int number) {
        for (const ValueId array : arrays) {
            mapping.set(array, passArray(array, effects.writes.contains(array)));
        }
        if (2 * std::ssize(arrays) + std::ssize(scalars) > mostWords) {
            passScalarsInArray();
        } else {
            for (const ValueId scalar : scalars) {
                arguments.push_back(toWord(host, scalar));
                kernel.parameters += 's';
                const ValueId word = kernel.function.addParameter(Function::body, Type::scalar(Element::I64));
                mapping.set(scalar, fromWord(builder, word, source.elementOf(scalar)));
            }
        }
        for (const OpId op : source[launch.body()].ops) {
            clone(builder, source, op, mapping);
        }
        host.append({.code = Opcode::Launch, .operands = arguments, .number = number, .text = launch.text});
        // So that the host knows what it must not run ahead of.
        host.last().status = effects.asserts ? Status::Assert : Status::Ok;
        return std::move(kernel);
    }

private:
    /// Accesses are flat, so the view needs no true shape.
    ValueId passArray(ValueId array, bool isWritten) {
        arguments.push_back(array);
        kernel.parameters += isWritten ? 'w' : 'r';
        const ValueId pointer = kernel.function.addParameter(Function::body, Type::scalar(Element::Pointer));
        return builder.produce({.code = Opcode::View,
                                .operands = {builder.index(0), pointer},
                                .role = isWritten ? Role::Inout : Role::Input},
                               Type::array(source.elementOf(array), 1));
    }

    void passScalarsInArray() {
        const ValueId words = host.allocate(Element::I64, {host.index(std::ssize(scalars))});
        const ValueId inKernel = passArray(words, false);
        for (int64_t position = 0; const ValueId scalar : scalars) {
            host.store(words, {host.index(position)}, toWord(host, scalar));
            mapping.set(scalar, fromWord(builder, builder.load(inKernel, {builder.index(position++)}),
                                         source.elementOf(scalar)));
        }
    }

    Builder& host;
    const Function& source;
    const Op& launch;
    analysis::Effects effects;
    Kernel kernel;
    Builder builder;
    Values arguments;
    Values arrays;
    Values scalars;
    Mapping mapping;
};

} // namespace

void outlineKernels(Function& function, std::vector<Kernel>& kernels) {
    rewriteOutermost(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (function[id].code != Opcode::Launch) {
            return std::nullopt;
        }
        kernels.push_back(Outliner(builder, id).run(static_cast<int>(kernels.size())));
        return Values{};
    });
}

} // namespace arrayc::gpu
