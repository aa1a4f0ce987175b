#include "schedule/stages.h"

#include "ir/walk.h"

#include <fmt/format.h>

namespace arrayc::schedule {

using namespace ir;

namespace {

/// No name in the source has it.
constexpr std::string_view versionMark = "/when";

constexpr std::string_view copyMark = "_copy";

void addStages(const Function& function, RegionId region, std::vector<Stage>& stages) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        for (const RegionId nested : op.regions) {
            addStages(function, nested, stages);
        }
        if (op.plan.labels.empty()) {
            continue;
        }
        Stage& stage = stages.emplace_back(op.plan.stage(), op.span);

        for (size_t axis = 0; op.code == Opcode::Build && axis < op.plan.labels.size(); ++axis) {
            stage.axes.push_back(op.plan.labels[axis].loop);
        }
    }
}

ptrdiff_t countAxisLoops(const Stage& stage, const LoopIndex& index) {
    const auto isAxis = [&](const auto& loop) {
        return std::ranges::count(stage.axes, loop.second.substr(0, loop.second.find(copyMark))) > 0;
    };
    return index.contains(stage.name) ? std::ranges::count_if(index.at(stage.name), isAxis) : 0;
}

} // namespace

std::vector<Stage> listStages(const Function& function) {
    std::vector<Stage> all;
    addStages(function, Function::body, all);
    std::map<std::string, size_t> last;
    for (size_t position = 0; position < all.size(); ++position) {
        last[all[position].name] = position;
    }
    std::vector<Stage> stages;
    for (size_t position = 0; position < all.size(); ++position) {
        if (last.at(all[position].name) == position) {
            stages.push_back(all[position]);
        }
    }
    return stages;
}

bool hold(Function& function, const std::string& stage, Hold hold) {
    bool changed = false;
    walk(function, Function::body, [&](OpId id) {
        if (Plan& plan = function[id].plan; plan.stage() == stage) {
            const Hold wanted = hold == Hold::Inlined && function[id].code != Opcode::Build ? Hold::Apart : hold;
            const bool tightens = plan.hold == Hold::Free || (plan.hold == Hold::Apart && wanted == Hold::Untouched);
            plan.hold = tightens ? wanted : plan.hold;
            changed = changed || tightens;
        }
    });
    return changed;
}

void release(Function& function) {
    walk(function, Function::body, [&](OpId id) { function[id].plan.hold = Hold::Free; });
}

void numberCopies(Function& function) {
    std::map<Label, std::vector<Label*>> copies;
    walk(function, Function::body, [&](OpId id) {
        for (Label& label : function[id].plan.labels) {
            copies[label].push_back(&label);
        }
    });
    for (const auto& [label, all] : copies) {
        for (size_t position = 0; all.size() > 1 && position < all.size(); ++position) {
            all[position]->loop += fmt::format("{}{}", copyMark, position + 1);
        }
    }
}

LoopIndex indexLoops(const Function& function) {
    LoopIndex index;
    walk(function, Function::body, [&](OpId id) {
        for (const Label& label : function[id].plan.labels) {
            index[label.stage].emplace_back(id, label.loop);
        }
    });
    return index;
}

bool isInlined(const Stage& stage, const LoopIndex& index) {
    return !stage.axes.empty() && countAxisLoops(stage, index) == 0;
}

bool standsAlone(const Function& function, const Stage& stage, const LoopIndex& index) {
    const auto isOwn = [&](const auto& loop) { return function[loop.first].plan.labels.size() == 1; };
    return index.contains(stage.name) && std::ranges::all_of(index.at(stage.name), isOwn) &&
           countAxisLoops(stage, index) >= std::ssize(stage.axes);
}

std::set<std::string> partnersOf(const Function& function, const Stage& stage, const LoopIndex& index) {
    std::set<std::string> partners;
    if (!stage.axes.empty() && countAxisLoops(stage, index) == std::ssize(stage.axes)) {
        walk(function, index.at(stage.name).front().first, [&](OpId id) {
            for (const Label& label : function[id].plan.labels) {
                partners.insert(label.stage);
            }
        });
    }
    partners.erase(stage.name);
    return partners;
}

std::string versionName(const std::string& stage, std::optional<size_t> guard) {
    return guard ? fmt::format("{}{}{}", stage, versionMark, *guard + 1) : stage;
}

bool isVersion(const std::string& stage) {
    return stage.find(versionMark) != std::string::npos;
}

} // namespace arrayc::schedule
