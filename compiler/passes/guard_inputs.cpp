#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "ir/memory.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Facts;

namespace {

/// Whether, were the two arrays one, no element of the input would be read after it has been written.
bool readsComeFirst(const Function& function, RegionId region, ValueId input, ValueId output,
                    analysis::Symbolic& symbolic, const Facts& facts) {
    bool written = false;
    bool readOutsideLoops = false;
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        const analysis::Effects effects = analysis::effectsOf(function, id);
        const bool reads = effects.reads.contains(input);
        const bool writes = effects.writes.contains(output);
        // When threads share an inner loop, each runs again what comes before it in the outer one.
        const bool readsAgain = readOutsideLoops && writes && isLoop(op.code) && region != Function::body;
        if ((reads && written) || readsAgain) {
            return false;
        }
        readOutsideLoops = readOutsideLoops || (reads && !isLoop(op.code));
        if (reads && writes) {
            if (isLoop(op.code)) {
                const analysis::Footprint footprint(symbolic, facts, id);
                if (footprint.conflict(input, footprint, output)) {
                    return false;
                }
            }
            if (!std::ranges::all_of(op.regions, [&](RegionId nested) {
                    return readsComeFirst(function, nested, input, output, symbolic, facts.inside(op, nested));
                })) {
                return false;
            }
        }
        written = written || writes;
    }
    return true;
}

/// Whether the two arrays are the very same elements at run time.
ValueId coincide(Builder& builder, ValueId first, ValueId second) {
    const Values firstShape = builder.function.shapeOf(first);
    const Values secondShape = builder.function.shapeOf(second);
    const ValueId address = addressOfArray(builder, first);
    ValueId same = builder.equal(address, addressOfArray(builder, second));
    for (size_t axis = 1; axis < firstShape.size(); ++axis) {
        same = builder.both(same, builder.equal(firstShape[axis], secondShape[axis]));
    }
    const Values strides = builder.function.stridesOf(first);
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        same = builder.both(same, builder.equal(strides[axis], builder.function.stridesOf(second)[axis]));
        // Strides may give two indices one element. Those of the written array do not, but only within its extents.
        same = builder.both(same, builder.equal(firstShape[axis], secondShape[axis]));
    }
    return same;
}

} // namespace

void guardInputs(Function& function) {
    std::vector<OpId>& ops = function[Function::body].ops;
    Values inputs;
    Values outputs;
    size_t entryEnd = 0;
    for (size_t position = 0; position < ops.size(); ++position) {
        const Op& op = function[ops[position]];
        if (op.code == Opcode::View && op.role != Role::Adopted) {
            (op.role == Role::Input ? inputs : outputs).push_back(op.result());
        }
        entryEnd = op.code == Opcode::Enter ? position + 1 : entryEnd;
    }
    ValueSet used;
    for (const OpId op : std::span(ops).subspan(entryEnd)) {
        forEachUse(function, op, [&](ValueId value) { used.insert(value); });
    }
    std::erase_if(inputs, [&](ValueId input) { return !used.contains(input); });
    Builder builder(function, function.addRegion(), function.signature.span);
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Ideal);
    Mapping guarded;
    for (const ValueId input : inputs) {
        const Type type = function.typeOf(input);
        ValueId endangered = builder.truth(false);
        for (const ValueId output : outputs) {
            ValueId overlaps = arraysOverlap(builder, input, output);
            const bool alike = function.typeOf(output).rank == type.rank &&
                               function.stridesOf(output).size() == function.stridesOf(input).size() &&
                               bytesOf(function.elementOf(output)) == bytesOf(type.element);
            if (alike && readsComeFirst(function, Function::body, input, output, symbolic, Facts(symbolic))) {
                overlaps = builder.both(overlaps, builder.invert(coincide(builder, input, output)));
            }
            endangered = builder.either(endangered, overlaps);
        }
        Op view = *function.definitionOf(input);
        view.results.clear();
        view.operands.back() =
            builder.produce({.code = Opcode::Snapshot,
                             .operands = {endangered, view.operands.back(), bytesOfArray(builder, input),
                                          bytesBelowArray(builder, input)}},
                            Type::scalar(Element::Pointer));
        guarded.set(input, builder.produce(std::move(view), type));
    }
    const RegionId rest = function.addRegion();
    function[rest].ops.assign(ops.begin() + static_cast<ptrdiff_t>(entryEnd), ops.end());
    substitute(function, rest, guarded);
    const RegionId guards = std::exchange(builder.region, Function::body);
    builder.insertAt(entryEnd, [&] { builder.splice(guards); });
}

} // namespace arrayc::passes
