// An access whose lanes lie apart takes an instruction for each lane. Where several such accesses use neighbouring
// elements, one instruction takes a lane's whole run of them, and shuffles sort those into vectors.

#include "analysis/effects.h"
#include "analysis/symbolic.h"
#include "lower/lower.h"

#include <bit>
#include <ranges>

namespace arrayc::lower {

using namespace ir;
using analysis::Polynomial;
using analysis::Wide;

namespace {

bool isSpread(const Function& function, const Op& op) {
    if (op.code != Opcode::Read && op.code != Opcode::Write) {
        return false;
    }
    const ValueId mask = op.operands[3];
    return function.typeOf(mask).lanes > 1 && function.typeOf(op.operands[1]).lanes == 1 &&
           function[mask].bits.value_or(0) != 0 && function.stridesOf(op.operands[0]).empty() &&
           function.integerOf(op.operands[2]).value_or(INT64_MAX) > 1;
}

/// How many of some neighbouring elements to take together. Short rows are taken whole or not at all, and of long ones
/// a power of two that fits a register.
int64_t lengthOfRun(int64_t neighbours, int64_t stride, int64_t longest) {
    if (stride <= longestDenseRun) {
        return neighbours >= stride ? stride : 1;
    }
    return static_cast<int64_t>(std::bit_floor<uint64_t>(std::min(neighbours, longest)));
}

class Joiner {
public:
    Joiner(Function& function, Target target)
        : function(function), target(target), symbolic(function, analysis::Arithmetic::Wrapping) {}

    void run(RegionId region) {
        const std::vector<OpId>& ops = function[region].ops;
        for (size_t position = 0; position < ops.size(); ++position) {
            add(ops[position], position);
        }
        closeGroups([](const Key&) { return true; });
        Builder builder(function, region);
        for (const OpId id : std::exchange(function[region].ops, {})) {
            if (const auto found = runs.find(id); found == runs.end()) {
                function[region].ops.push_back(id);
            } else if (!found->second.empty()) {
                appendRun(builder, id, found->second);
            }
        }
    }

private:
    /// Accesses with equal keys differ only by a constant in their offsets.
    struct Key {
        ValueId array;
        Opcode code;
        ValueId stride;
        int lanes;
        Polynomial base;

        auto operator<=>(const Key&) const = default;
    };

    struct Member {
        OpId access;
        size_t position;
    };

    void add(OpId id, size_t position) {
        const Op& op = function[id];
        const Polynomial offset = isSpread(function, op) ? symbolic.ofIndex(op.operands[1]) : Polynomial();
        std::optional<Key> own;
        const Wide constant = offset.terms().contains({}) ? offset.terms().at({}) : 0;
        if (isSpread(function, op) && offset.isValid()) {
            own = {op.operands[0], op.code, op.operands[2], function.typeOf(op.operands[3]).lanes, offset - constant};
        }
        const analysis::Effects effects = open.empty() ? analysis::Effects{} : analysis::effectsOf(function, id);
        closeGroups([&](const Key& key) {
            if (key == own) {
                return key.code == Opcode::Write && open.at(key).contains(constant);
            }
            // A later read may be in range only if a check passes, and so cannot move above one.
            return effects.writes.contains(key.array) ||
                   (key.code == Opcode::Write ? effects.reads.contains(key.array) : effects.checks || effects.asserts);
        });
        if (own) {
            open[*own].try_emplace(constant, id, position);
        }
    }

    void closeGroups(llvm::function_ref<bool(const Key&)> ends) {
        std::erase_if(open, [&](const auto& group) {
            const bool isEnding = ends(group.first);
            if (isEnding) {
                cutIntoRuns(group.first, group.second);
            }
            return isEnding;
        });
    }

    void cutIntoRuns(const Key& key, const std::map<Wide, Member>& members) {
        const int64_t stride = function.integerOf(key.stride).value_or(INT64_MAX);
        const int longest = std::min(key.lanes, target.vectorBytes() / bytesOf(function.elementOf(key.array)));
        for (auto first = members.begin(); first != members.end();) {
            int64_t length = 1;
            while (members.contains(first->first + length)) {
                ++length;
            }
            const int64_t taken = lengthOfRun(length, stride, longest);
            const auto run = std::ranges::subrange(first, std::next(first, taken)) | std::views::values;
            std::advance(first, taken);
            if (taken == 1) {
                continue;
            }
            // Reads move up to the first of them, and writes down to the last.
            const auto [earliest, latest] = std::ranges::minmax(run, {}, &Member::position);
            for (const Member& member : run) {
                runs.try_emplace(member.access);
                runs[(key.code == Opcode::Read ? earliest : latest).access].push_back(member.access);
            }
        }
    }

    void appendRun(Builder& builder, OpId site, const std::vector<OpId>& accesses) {
        const Op& op = function[site];
        builder.span = op.span;
        const ValueId offset =
            builder.subtract(op.operands[1], builder.index(std::ranges::find(accesses, site) - accesses.begin()));
        Op run = {.code = op.code == Opcode::Read ? Opcode::ReadRun : Opcode::WriteRun,
                  .operands = {op.operands[0], offset, op.operands[2]}};
        for (const OpId access : accesses) {
            if (op.code == Opcode::Read) {
                run.results.push_back(function[access].result());
            } else {
                run.operands.push_back(function[access].operands.back());
            }
        }
        builder.append(std::move(run));
    }

    Function& function;
    Target target;
    analysis::Symbolic symbolic;
    /// The groups that later accesses may still join, by the constants of their offsets.
    std::map<Key, std::map<Wide, Member>> open;
    /// For each access that is part of a run: the run, if that takes its place, and else nothing.
    std::unordered_map<OpId, std::vector<OpId>> runs;
};

} // namespace

void joinRuns(Function& function, Target target) {
    std::vector<RegionId> regions;
    walk(function, Function::body, [&](OpId id) {
        std::ranges::copy_if(function[id].regions, std::back_inserter(regions), [&](RegionId region) {
            return std::ranges::count_if(function[region].ops,
                                         [&](OpId op) { return isSpread(function, function[op]); }) > 1;
        });
    });
    if (regions.empty()) {
        return;
    }
    Joiner joiner(function, target);
    for (const RegionId region : regions) {
        joiner.run(region);
    }
}

} // namespace arrayc::lower
