#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/loops.h"
#include "passes/algebra.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;

namespace {

/// Up to this cost, computing both arms of a branch is cheaper than one misprediction in ten.
constexpr double largestSpeculatedCost = 4;

class Simplifier {
public:
    explicit Simplifier(Function& function) : function(function), builder(function, Function::body) {}

    void simplifyRegion(RegionId region) {
        const size_t known = scope.size();
        builder.within(region, [&] { addAll(std::exchange(function[region].ops, {})); });
        function[region].yields = mapping(function[region].yields);
        for (; scope.size() > known; scope.pop_back()) {
            available.erase(scope.back());
        }
    }

private:
    /// What an operation computes. That of a load has the version of its array.
    struct Key {
        Opcode code{};
        Values operands;
        Element element{};
        uint16_t lanes = 0;
        int number = 0;
        std::string text;

        auto operator<=>(const Key&) const = default;
    };

    void addAll(const std::vector<OpId>& ops) {
        for (const OpId op : ops) {
            add(op);
        }
    }

    /// Adds what `make` appends, and lets the values that it gives stand for `results`.
    void replace(const Op& op, llvm::function_ref<Values(Builder&)> make) {
        Builder scratch(function, function.addRegion(), op.span);
        const Values values = make(scratch);
        addAll(function[scratch.region].ops);
        mapping.set(op.results, mapping(values));
    }

    void keep(OpId op) { function[builder.region].ops.push_back(op); }

    /// Gives the earlier value with this key, or records this one.
    ValueId share(Key key, ValueId value) {
        const auto [entry, isNew] = available.try_emplace(std::move(key), value);
        if (isNew) {
            scope.push_back(entry);
        }
        return isNew ? ValueId{} : entry->second;
    }

    Key keyOfLoad(const Op& access) {
        const ValueId array = access.operands[0];
        Values operands = function.indicesOf(access);
        operands.push_back(array);
        return {.code = Opcode::Load, .operands = std::move(operands), .number = versions[array]};
    }

    void add(OpId id) {
        Op& op = function[id];
        op.operands = mapping(op.operands);
        if (isPure(op.code) || op.code == Opcode::Load || op.code == Opcode::Address) {
            addValue(id);
        } else if (op.code == Opcode::If) {
            addBranch(id);
        } else if (op.code == Opcode::Check) {
            const bool passes = op.operands[0] == builder.truth(false) || op.operands[1] == builder.truth(true);
            if (!passes && !share({.code = op.code, .operands = {op.operands[0], op.operands[1]}}, op.operands[1])) {
                keep(id);
            }
        } else if (!isLoop(op.code) || !removeTrivialLoop(op)) {
            addOther(id);
        }
    }

    void addValue(OpId id) {
        Op& op = function[id];
        const auto rank = [&](ValueId value) { return std::pair(function.isConstant(value), value); };
        if (commutes(op.code) && rank(op.operands[1]) < rank(op.operands[0])) {
            std::swap(op.operands[0], op.operands[1]);
        }
        Builder scratch(function, spare, op.span);
        ValueId simpler = op.code == Opcode::Address ? ValueId{} : applyAlgebra(scratch, op);
        addAll(std::exchange(function[spare].ops, {}));
        if (!simpler) {
            const Type type = function.typeOf(op.result());
            simpler = share(op.code == Opcode::Load ? keyOfLoad(op)
                                                    : Key{op.code, op.operands, type.element, type.lanes,
                                                          op.exact || op.strict ? -1 : op.number, op.text},
                            op.result());
        }
        if (simpler) {
            mapping.set(op.result(), mapping(simpler));
        } else {
            keep(id);
        }
    }

    void addOther(OpId id) {
        const Op& op = function[id];
        for (const ValueId array : analysis::effectsOf(function, id).writes) {
            ++versions[mapping(array)];
        }
        if (op.code == Opcode::Store) {
            share(keyOfLoad(op), op.operands.back());
        }
        for (const RegionId region : op.regions) {
            simplifyRegion(region);
        }
        keep(id);
        if (isLoop(op.code)) {
            simplifyLoopResults(id);
        }
    }

    void addBranch(OpId id) {
        Op& op = function[id];
        if (const std::optional<int64_t> constant = function.integerOf(op.operands[0])) {
            const Region& taken = function[op.regions[*constant != 0 ? 0 : 1]];
            addAll(taken.ops);
            mapping.set(op.results, mapping(taken.yields));
            return;
        }
        double cost = 0;
        bool pure = true;
        for (const RegionId arm : op.regions) {
            simplifyRegion(arm);
            pure = pure &&
                   std::ranges::all_of(function[arm].ops, [&](OpId nested) { return isPure(function[nested].code); });
            cost += pure ? analysis::costOf(function, arm) : 0;
        }
        const Region& yes = function[op.regions[0]];
        const Region& no = function[op.regions[1]];
        const bool speculates = pure && cost <= largestSpeculatedCost;
        if (speculates) {
            addAll(yes.ops);
            addAll(no.ops);
        } else {
            keep(id);
        }
        for (size_t slot = 0; slot < op.results.size(); ++slot) {
            const ValueId first = yes.yields[slot];
            const ValueId second = no.yields[slot];
            const bool isFlag = function.isConstant(first) && function.isConstant(second);
            if (speculates || ((isFlag || first == second) && !keepsChecksAlive(id))) {
                replace({.span = op.span, .results = {op.results[slot]}},
                        [&](Builder& scratch) { return Values{scratch.select(op.operands[0], first, second)}; });
            }
        }
    }

    /// An element may be the same at every index, and its index must still be checked. With no use of the results, the
    /// operation would be dead, and its checks with it.
    [[nodiscard]] bool keepsChecksAlive(OpId id) const { return contains(function, id, Opcode::Check); }

    bool removeTrivialLoop(const Op& op) {
        const int64_t count = function.integerOf(op.operands[0]).value_or(-1);
        if ((count != 0 && count != 1) || op.plan.staysApart()) {
            return false;
        }
        const Values initial = initialValuesOf(op);
        const Region& body = function[op.body()];
        if (count == 0) {
            mapping.set(op.results, initial);
            return true;
        }
        mapping.set(body.parameters, op.operands);
        mapping.set(body.parameters[0], builder.index(0));
        addAll(body.ops);
        replace(op, [&](Builder& scratch) { return scratch.combine(op.reducers, initial, mapping(body.yields)); });
        return true;
    }

    /// Replaces the results that need no loop, or that repeat another.
    void simplifyLoopResults(OpId id) {
        Op& op = function[id];
        Region& body = function[op.body()];
        const ValueSet inside = op.results.empty() ? ValueSet{} : definedInside(function, id);
        Mapping unchanged;
        std::map<std::tuple<Reducer, ValueId, ValueId>, ValueId> reductions;
        for (size_t slot = 0; slot < op.results.size(); ++slot) {
            const ValueId initial = op.operands[slot + 1];
            const ValueId yielded = body.yields[slot];
            const Reducer reducer = op.reducers[slot];
            if (reducer == Reducer::Carried) {
                if (yielded == initial || yielded == body.parameters[slot + 1]) {
                    unchanged.set(body.parameters[slot + 1], initial);
                    mapping.set(op.results[slot], initial);
                }
            } else if (reducer == Reducer::Add && isInteger(function.elementOf(initial)) && !inside.contains(yielded) &&
                       !keepsChecksAlive(id)) {
                replace({.span = op.span, .results = {op.results[slot]}}, [&](Builder& scratch) {
                    const ValueId count = scratch.convert(op.operands[0], function.elementOf(initial));
                    return Values{scratch.add(initial, scratch.multiply(count, yielded))};
                });
            } else if (reducer < Reducer::ArgMin) {
                mapping.set(op.results[slot],
                            reductions.try_emplace({reducer, initial, yielded}, op.results[slot]).first->second);
            }
        }
        if (!unchanged.empty()) {
            substitute(function, op.body(), unchanged);
        }
        if (op.code == Opcode::While && body.yields.back() == builder.truth(true) &&
            op.operands[0] != builder.index(INT64_MAX)) {
            op.code = Opcode::Loop;
            body.yields.pop_back();
        }
    }

    Function& function;
    Builder builder;
    RegionId spare = function.addRegion();
    Mapping mapping;
    std::map<Key, ValueId> available;
    std::vector<std::map<Key, ValueId>::iterator> scope;
    /// Goes up with each write to an array.
    std::unordered_map<ValueId, int> versions;
};

} // namespace

void simplify(Function& function) {
    Simplifier(function).simplifyRegion(Function::body);
    removeDeadCode(function);
}

void simplifyKeepingStores(Function& function) {
    Simplifier(function).simplifyRegion(Function::body);
    removeDeadCode(function, true);
}

} // namespace arrayc::passes
