#pragma once

// Ways to visit, copy and rewrite regions.

#include "ir/builder.h"

#include <unordered_map>
#include <unordered_set>

namespace arrayc::ir {

using ValueSet = std::unordered_set<ValueId>;

/// Values, and what stands for each of them now.
class Mapping {
public:
    void set(ValueId from, ValueId to) { targets[from] = to; }
    void set(std::span<const ValueId> from, std::span<const ValueId> to);
    [[nodiscard]] bool empty() const { return targets.empty(); }
    [[nodiscard]] bool contains(ValueId value) const { return targets.contains(value); }
    /// A value that was not set stands for itself.
    ValueId operator()(ValueId value) const;
    Values operator()(const Values& values) const;

private:
    std::unordered_map<ValueId, ValueId> targets;
};

/// Visits each operation before those nested in it.
void walk(const Function& function, RegionId region, llvm::function_ref<void(OpId)> visit);
void walk(const Function& function, OpId op, llvm::function_ref<void(OpId)> visit);
/// Whether `op` or an operation nested in it passes the test.
bool contains(const Function& function, OpId op, llvm::function_ref<bool(const Op&)> test);
bool contains(const Function& function, OpId op, Opcode code);

/// Whether a schedule needs any loop or array in there as it is.
bool isHeld(const Function& function, OpId op);

/// How many operations it is, with those nested in it.
size_t sizeOf(const Function& function, OpId op);
/// Visits each operand of `op`, and each operand and yield nested in it.
void forEachUse(const Function& function, OpId op, llvm::function_ref<void(ValueId)> visit);
/// The parameters and results of everything nested in `op`.
ValueSet definedInside(const Function& function, OpId op);
/// What `op` uses and does not define, constants aside, in the order of first use.
Values freeValues(const Function& function, OpId op);
/// How often each value is used in the function, by its index.
std::vector<int> countUses(const Function& function);

/// Replaces uses throughout a region.
void substitute(Function& function, RegionId region, const Mapping& mapping);

/// Sets `strict` on all float arithmetic in a region.
void makeStrict(Function& function, RegionId region);

/// Appends a copy of `op`, and adds what it defines to the mapping.
void clone(Builder& builder, OpId op, Mapping& mapping);
/// The same for an operation of another function.
void clone(Builder& builder, const Function& source, OpId op, Mapping& mapping);
/// What stands in `target` for values of `source`.
Values translate(Function& target, const Function& source, Values values, const Mapping& mapping);
/// Appends a copy of the computation of `value`, as far as that lies `inside`. Gives none, and may have appended a
/// part, if it needs a parameter from there or an operation that is not `repeatable`.
ValueId recompute(Builder& builder, ValueId value, const ValueSet& inside,
                  llvm::function_ref<bool(const Op&)> repeatable, Mapping& copies);
/// Appends a copy of a region's operations, and gives its yields. The caller maps the parameters.
Values cloneBody(Builder& builder, RegionId region, Mapping& mapping);
/// The same function, without the operations and values that passes have left behind.
Function compacted(const Function& function);
/// Appends the body of another function, and gives its result.
ValueId inlineCall(Builder& builder, const Function& callee, const Values& arguments);

/// Gives the values that replace the operation's results, after appending whatever computes them; or nothing, to keep
/// the operation after what was appended.
using Rewrite = llvm::function_ref<std::optional<Values>(Builder&, OpId)>;

/// Offers each operation to `rule`, the innermost first. What the rule appends is not offered.
void rewrite(Function& function, RegionId region, Rewrite rule);
/// Offers each operation to `rule`, the outermost first, and goes into those that are kept.
void rewriteOutermost(Function& function, RegionId region, Rewrite rule);

} // namespace arrayc::ir
