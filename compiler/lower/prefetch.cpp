#include "lower/prefetch.h"

#include "lower/lower.h"
#include "lower/streaming.h"

namespace arrayc::lower {

using namespace ir;
using analysis::Variation;

namespace {

/// Asking for the lines this far ahead takes a quarter off softmax and layer norm, and a tenth off a scan. It slows a
/// single vector loop by 5%.
constexpr int64_t distance = 4096;
/// A scalar loop that moves by fewer bytes would ask for each line too often.
constexpr int64_t leastStepBytes = 16;

/// The first read that suits, of each array of the caller.
std::vector<OpId> firstReads(const Function& function, const Op& loop, llvm::function_ref<bool(const Op&)> suits) {
    ValueSet arrays;
    std::vector<OpId> reads;
    for (const OpId id : function[loop.body()].ops) {
        const Op& op = function[id];
        if (op.code == Opcode::Read && function.definedBy(op.operands[0], Opcode::View) != nullptr && suits(op) &&
            arrays.insert(op.operands[0]).second) {
            reads.push_back(id);
        }
    }
    return reads;
}

void prefetchAhead(Builder& builder, ValueId array, ValueId offset, int64_t elements) {
    const int64_t bytes = bytesOf(builder.function.elementOf(array));
    for (int64_t ahead = distance; ahead < distance + elements * bytes; ahead += cacheLine) {
        builder.append(
            {.code = Opcode::Prefetch, .operands = {array, builder.add(offset, builder.index(ahead / bytes))}});
    }
}

bool isChain(const Function& function, const Op& op) {
    return op.code == Opcode::Loop && !op.results.empty() && !function.isConstant(op.operands[0]) &&
           std::ranges::all_of(function[op.body()].ops, [&](OpId inner) { return function[inner].regions.empty(); });
}

void prefetchForChain(Function& function, OpId id) {
    const Op& loop = function[id];
    const Variation variation(function, id);
    const auto suits = [&](const Op& read) {
        const int64_t bytes = bytesOf(function.elementOf(read.result()));
        const int64_t stride = variation.strideOf(read.operands[1]).value_or(0);
        return stride >= leastStepBytes / bytes && stride <= cacheLine / bytes;
    };
    Builder builder(function, loop.body(), loop.span);
    for (const OpId read : firstReads(function, loop, suits)) {
        prefetchAhead(builder, function[read].operands[0], function[read].operands[1], 1);
    }
}

void visit(Function& function, RegionId region) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        if (op.plan.vectorized) {
            continue;
        }
        if (isChain(function, op)) {
            prefetchForChain(function, id);
        }
        for (const RegionId nested : op.regions) {
            visit(function, nested);
        }
    }
}

} // namespace

void prefetchForStep(Builder& builder, const Op& loop, const Variation& variation, ValueId first, int lanes) {
    const Function& function = builder.function;
    const auto suits = [&](const Op& read) { return isContiguous(function, loop, variation, read); };
    for (const OpId read : firstReads(function, loop, suits)) {
        const ValueId offset = builder.add(firstOffsetOf(builder, loop, function[read]), first);
        prefetchAhead(builder, function[read].operands[0], offset, lanes);
    }
}

void prefetchForChains(Function& function) {
    visit(function, Function::body);
}

} // namespace arrayc::lower
