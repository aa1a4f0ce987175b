#include "ir/walk.h"

#include <algorithm>

namespace arrayc::ir {
namespace {

/// Copies operations from `source`, which may be the function that is being built.
class Copier {
public:
    Copier(Builder& builder, const Function& source, Mapping& mapping)
        : builder(builder), source(source), mapping(mapping) {}

    Values body(RegionId region) {
        for (const OpId op : source[region].ops) {
            operation(op);
        }
        return translate(source[region].yields);
    }

    void operation(OpId id) {
        Op copy = source[id];
        copy.operands = translate(copy.operands);
        const Values results = std::exchange(copy.results, {});
        if (isPure(copy.code)) {
            mapping.set(results[0], builder.produce(std::move(copy), source.typeOf(results[0])));
            return;
        }
        for (RegionId& region : copy.regions) {
            region = wholeRegion(region);
        }
        const OpId added = builder.append(std::move(copy));
        for (const ValueId result : results) {
            mapping.set(result, builder.function.addResult(added, source.typeOf(result)));
        }
    }

private:
    RegionId wholeRegion(RegionId region) {
        Function& target = builder.function;
        const RegionId copy = target.addRegion();
        for (const ValueId parameter : source[region].parameters) {
            mapping.set(parameter, target.addParameter(copy, source.typeOf(parameter)));
        }
        builder.within(copy, [&] { target[copy].yields = body(region); });
        return copy;
    }

    Values translate(Values values) { return ir::translate(builder.function, source, std::move(values), mapping); }

    Builder& builder;
    const Function& source;
    Mapping& mapping;
};

void rewriteRegion(Function& function, RegionId region, Rewrite rule, bool innermostFirst, Mapping& mapping) {
    const auto descend = [&](const Op& op) {
        for (const RegionId nested : op.regions) {
            rewriteRegion(function, nested, rule, innermostFirst, mapping);
        }
    };
    for (const OpId id : std::exchange(function[region].ops, {})) {
        Op& op = function[id];
        op.operands = mapping(op.operands);
        if (innermostFirst) {
            descend(op);
        } else if (!mapping.empty()) {
            for (const RegionId nested : op.regions) {
                substitute(function, nested, mapping);
            }
        }
        Builder builder(function, region, op.span);
        const Values results = op.results;
        if (const std::optional<Values> replacements = rule(builder, id)) {
            mapping.set(results, *replacements);
            continue;
        }
        function[region].ops.push_back(id);
        if (!innermostFirst) {
            descend(op);
        }
    }
    function[region].yields = mapping(function[region].yields);
}

} // namespace

void Mapping::set(std::span<const ValueId> from, std::span<const ValueId> to) {
    for (size_t position = 0; position < from.size(); ++position) {
        set(from[position], to[position]);
    }
}

ValueId Mapping::operator()(ValueId value) const {
    const auto found = targets.find(value);
    return found == targets.end() ? value : found->second;
}

Values Mapping::operator()(const Values& values) const {
    Values mapped = values;
    for (ValueId& value : mapped) {
        value = (*this)(value);
    }
    return mapped;
}

void walk(const Function& function, RegionId region, llvm::function_ref<void(OpId)> visit) {
    for (const OpId op : function[region].ops) {
        walk(function, op, visit);
    }
}

void walk(const Function& function, OpId op, llvm::function_ref<void(OpId)> visit) {
    visit(op);
    for (const RegionId region : function[op].regions) {
        walk(function, region, visit);
    }
}

bool contains(const Function& function, OpId op, llvm::function_ref<bool(const Op&)> test) {
    return test(function[op]) || std::ranges::any_of(function[op].regions, [&](RegionId region) {
               return std::ranges::any_of(function[region].ops,
                                          [&](OpId nested) { return contains(function, nested, test); });
           });
}

bool contains(const Function& function, OpId op, Opcode code) {
    return contains(function, op, [&](const Op& nested) { return nested.code == code; });
}

bool isHeld(const Function& function, OpId op) {
    return contains(function, op, [](const Op& nested) { return nested.plan.hold != Hold::Free; });
}

size_t sizeOf(const Function& function, OpId op) {
    size_t size = 0;
    walk(function, op, [&](OpId) { ++size; });
    return size;
}

void forEachUse(const Function& function, OpId op, llvm::function_ref<void(ValueId)> visit) {
    walk(function, op, [&](OpId nested) {
        std::ranges::for_each(function[nested].operands, visit);
        for (const RegionId region : function[nested].regions) {
            std::ranges::for_each(function[region].yields, visit);
        }
    });
}

ValueSet definedInside(const Function& function, OpId op) {
    ValueSet defined;
    walk(function, op, [&](OpId nested) {
        if (nested != op) {
            defined.insert(function[nested].results.begin(), function[nested].results.end());
        }
        for (const RegionId region : function[nested].regions) {
            defined.insert(function[region].parameters.begin(), function[region].parameters.end());
        }
    });
    return defined;
}

Values freeValues(const Function& function, OpId op) {
    ValueSet known = definedInside(function, op);
    Values free;
    forEachUse(function, op, [&](ValueId value) {
        if (!function.isConstant(value) && known.insert(value).second) {
            free.push_back(value);
        }
    });
    return free;
}

std::vector<int> countUses(const Function& function) {
    std::vector<int> uses(function.valueCount());
    const auto count = [&](ValueId value) { ++uses[value.index]; };
    for (const OpId op : function[Function::body].ops) {
        forEachUse(function, op, count);
    }
    std::ranges::for_each(function[Function::body].yields, count);
    return uses;
}

void substitute(Function& function, RegionId region, const Mapping& mapping) {
    for (const OpId id : function[region].ops) {
        Op& op = function[id];
        for (ValueId& operand : op.operands) {
            operand = mapping(operand);
        }
        for (const RegionId nested : op.regions) {
            substitute(function, nested, mapping);
        }
    }
    function[region].yields = mapping(function[region].yields);
}

void makeStrict(Function& function, RegionId region) {
    walk(function, region, [&](OpId id) {
        Op& op = function[id];
        op.strict =
            (op.code == Opcode::Multiply || op.code == Opcode::Divide) && !isInteger(function.elementOf(op.result()));
    });
}

void clone(Builder& builder, OpId op, Mapping& mapping) {
    Copier(builder, builder.function, mapping).operation(op);
}

void clone(Builder& builder, const Function& source, OpId op, Mapping& mapping) {
    Copier(builder, source, mapping).operation(op);
}

Values translate(Function& target, const Function& source, Values values, const Mapping& mapping) {
    for (ValueId& value : values) {
        const Value& original = source[value];
        value = original.bits ? target.constant(original.type, *original.bits) : mapping(value);
    }
    return values;
}

ValueId recompute(Builder& builder, ValueId value, const ValueSet& inside,
                  llvm::function_ref<bool(const Op&)> repeatable, Mapping& copies) {
    if (!inside.contains(value) || copies.contains(value)) {
        return copies(value);
    }
    const Op* op = builder.function.definitionOf(value);
    const auto available = [&](ValueId operand) {
        return static_cast<bool>(recompute(builder, operand, inside, repeatable, copies));
    };
    if (op != nullptr && repeatable(*op) && std::ranges::all_of(op->operands, available)) {
        clone(builder, builder.function[value].definition, copies);
    } else {
        copies.set(value, {});
    }
    return copies(value);
}

Values cloneBody(Builder& builder, RegionId region, Mapping& mapping) {
    return Copier(builder, builder.function, mapping).body(region);
}

Function compacted(const Function& function) {
    Function copy;
    copy.signature = function.signature;
    copy.floatMode = function.floatMode;
    copy.traces = function.traces;
    copy.remarks = function.remarks;
    Mapping mapping;
    for (const ValueId parameter : function[Function::body].parameters) {
        mapping.set(parameter, copy.addParameter(Function::body, function.typeOf(parameter)));
    }
    Builder builder(copy, Function::body);
    copy[Function::body].yields = Copier(builder, function, mapping).body(Function::body);
    return copy;
}

ValueId inlineCall(Builder& builder, const Function& callee, const Values& arguments) {
    Mapping mapping;
    mapping.set(callee[Function::body].parameters, arguments);
    return Copier(builder, callee, mapping).body(Function::body).front();
}

void rewrite(Function& function, RegionId region, Rewrite rule) {
    Mapping mapping;
    rewriteRegion(function, region, rule, true, mapping);
}

void rewriteOutermost(Function& function, RegionId region, Rewrite rule) {
    Mapping mapping;
    rewriteRegion(function, region, rule, false, mapping);
}

} // namespace arrayc::ir
