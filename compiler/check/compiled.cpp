// Functions that come as IR text.

#include "check/compiled.h"

#include "check/conversion.h"
#include "check/program.h"
#include "check/tensor.h"
#include "check/window.h"
#include "ir/entry.h"
#include "ir/reader.h"
#include "syntax/encoding.h"

#include <fmt/format.h>

namespace arrayc::check {
namespace {

using ir::Opcode;
using Role = ir::Slot::Role;

/// One call. Each array of the callee is a copy, which later passes remove.
class Inliner {
public:
    Inliner(Context& context, const ir::Function& callee)
        : context(context), callee(callee), slots(callee.signature.slots), arrays(slots.size()) {}

    Value run(const std::vector<Arguments::Item>& arguments) {
        bindArguments(arguments);
        bindSizes();
        context.limitGrowth(callee.opCount());
        const ir::RegionId holder = context.function.addRegion();
        const ir::Region& body = callee[ir::Function::body];
        context.builder.within(holder, [&] {
            const size_t start = cloneEntry(
                context.builder, callee, mapping,
                [&](size_t slot, const ir::Op& view, const Values& extents) { return makeArray(slot, view, extents); });
            for (const ir::OpId op : std::span(body.ops).subspan(start)) {
                requireKnown(op);
                clone(context.builder, callee, op, mapping);
            }
        });
        adopt(holder);
        return results();
    }

private:
    [[nodiscard]] ValueId parameter(size_t slot) const { return callee[ir::Function::body].parameters[slot]; }
    [[nodiscard]] std::string roleOf(size_t slot) const { return fmt::format("the parameter '{}'", slots[slot].name); }

    [[noreturn]] void failUnusable() const {
        context.fail(
            fmt::format("'{}' uses an argument in a way that only a C caller can provide", callee.signature.name));
    }

    void requireKnown(ir::OpId op) const {
        if (!std::ranges::all_of(freeValues(callee, op), [&](ValueId value) { return mapping.contains(value); })) {
            failUnusable();
        }
    }

    void bindArguments(const std::vector<Arguments::Item>& arguments) {
        auto next = arguments.begin();
        for (size_t slot = 0; slot < slots.size(); ++slot) {
            if (!slots[slot].isParameter()) {
                continue;
            }
            const auto& [value, span] = *next++;
            const At at(context, span);
            const Tensor& tensor = expectTensor(context, value, "this argument");
            const ir::Slot& declared = slots[slot];
            if (tensor.rank() != declared.dimensions.size() ||
                (declared.role == Role::Inout && tensor.element() != declared.element)) {
                context.fail(fmt::format("{} is declared as {}, but the value is {}", roleOf(slot), declared.typeText(),
                                         context.describe(tensor)));
            }
            given[slot] = convertImplicitly(context, tensor, declared.element, roleOf(slot));
            if (declared.role == Role::Scalar) {
                mapping.set(parameter(slot), given[slot].value);
            }
        }
    }

    void bindSizes() {
        ir::Builder& builder = context.builder;
        for (size_t slot = 0; slot < slots.size(); ++slot) {
            if (slots[slot].role != Role::Size) {
                continue;
            }
            const std::optional<ir::SizeSource> source =
                sourceOfSize(callee.signature, slot, [&](size_t argument) { return given.contains(argument); });
            if (!source) {
                failUnusable();
            }
            const ValueId extent = given[source->slot].axes[source->axis].extent;
            const ValueId size = context.extentFrom(builder.subtract(extent, builder.index(source->offset)));
            mapping.set(parameter(slot), size);
        }
        // The caller's own sizes stay what they are, so that it can tell that shapes agree.
        for (const ir::OpId id : callee[ir::Function::body].ops) {
            if (callee[id].code == Opcode::Size && mapping.contains(callee[id].operands[0])) {
                mapping.set(callee[id].result(), mapping(callee[id].operands[0]));
            }
        }
    }

    ValueId makeArray(size_t slot, const ir::Op& view, const Values& extents) {
        const Element element = callee.elementOf(view.result());
        const bool isFlat = extents.size() != slots[slot].dimensions.size();
        if (element != slots[slot].element || (isFlat && (extents.size() != 1 || view.role != ir::Role::Input))) {
            failUnusable();
        }
        const Tensor array = whole(context, context.builder.allocate(element, extents, view.text));
        const bool reverses = slots[slot].isColumnMajor();
        if (given.contains(slot)) {
            const Tensor stored = reverses ? reverseAxes(given[slot]) : given[slot];
            // The view of the whole array, whose shape is checked, comes after the flat one.
            const Tensor source = isFlat ? flattened(context, stored) : stored;
            write(context, array, conform(context, source, {element, extents}, roleOf(slot)));
        }
        arrays[slot] = isFlat ? arrays[slot] : reverses ? reverseAxes(array) : array;
        return array.value;
    }

    /// The loops become those of the calling statement.
    void adopt(ir::RegionId holder) {
        ir::Function& function = context.function;
        walk(function, holder, [&](ir::OpId id) {
            for (ir::Label& label : function[id].plan.labels) {
                label.stage.clear();
            }
        });
        if (callee.floatMode == ir::FloatMode::Strict) {
            context.keepStrict(holder);
        }
        context.builder.splice(holder);
    }

    Value results() {
        std::vector<Tensor> all;
        for (size_t slot = 0; slot < slots.size(); ++slot) {
            const Role role = slots[slot].role;
            const bool isWritten = role == Role::Inout || role == Role::Output || role == Role::Length;
            if (isWritten && (!arrays[slot].value || (role == Role::Length && (all.empty() || arrays[slot].rank() > 0 ||
                                                                               all.back().rank() == 0)))) {
                failUnusable();
            }
            if (role == Role::Inout) {
                write(context, given[slot], arrays[slot]);
            } else if (role == Role::Output) {
                all.push_back(read(context, arrays[slot]));
            } else if (role == Role::Length) {
                ValueId& rows = all.back().axes[0].extent;
                rows = context.builder.min(context.extentFrom(read(context, arrays[slot]).value), rows);
            }
        }
        for (const ValueId yielded : translate(context.function, callee, callee[ir::Function::body].yields, mapping)) {
            all.push_back(scalar(context, yielded));
        }
        return all.empty()       ? Value(Nothing{})
               : all.size() == 1 ? Value(all.front())
                                 : Value(Tuple(all.begin(), all.end()));
    }

    Context& context;
    const ir::Function& callee;
    const std::vector<ir::Slot>& slots;
    std::map<size_t, Tensor> given;
    std::vector<Tensor> arrays;
    ir::Mapping mapping;
};

} // namespace

Program::File readCompiled(const Sources& sources, FileId file, Diagnostics& diagnostics) {
    Program::File result;
    if (syntax::checkEncoding(sources, file, diagnostics)) {
        result.compiled = ir::read(sources, file, diagnostics);
    }
    for (const ir::Function& function : result.compiled) {
        ast::Function& declared = result.tree.functions.emplace_back();
        declared.name = {function.signature.name, function.signature.span};
        for (const ir::Slot& slot : function.signature.slots) {
            if (slot.isParameter()) {
                declared.parameters.push_back({.inout = slot.role == Role::Inout, .name = {slot.name}});
            }
        }
    }
    return result;
}

Value callCompiled(Context& context, const ir::Function& callee, const std::vector<Arguments::Item>& arguments) {
    return Inliner(context, callee).run(arguments);
}

} // namespace arrayc::check
