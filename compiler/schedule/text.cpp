#include "schedule/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace arrayc::schedule {

using namespace ir;
using Kind = Directive::Kind;

namespace {

/// A line that has grown this long gets no further directive.
constexpr size_t longestLine = 60;

std::string textOf(const Directive& directive) {
    std::vector<std::string> arguments(directive.names.size());
    std::ranges::transform(directive.names, arguments.begin(), &Directive::Name::text);
    if (directive.automatic || directive.factor) {
        arguments.push_back(directive.factor ? std::to_string(*directive.factor) : "auto");
    }
    return fmt::format(".{}({})", formOf(directive.kind).name, fmt::join(arguments, ", "));
}

std::string describeLoops(const Function& function, const std::string& stage, const LoopIndex::mapped_type& loops) {
    std::vector<std::string> items;
    for (const auto& [loop, name] : loops) {
        const Plan& plan = function[loop].plan;
        items.push_back(plan.stage() == stage ? name : fmt::format("{} (fused into {})", name, plan.name()));
    }
    return fmt::format("{} {}", items.size() == 1 ? "loop" : "loops", fmt::join(items, ", "));
}

/// A line for each run of directives on one stage and version.
std::string linesOf(const Schedule& schedule, std::span<const Directive> directives) {
    std::string text;
    const Directive* last = nullptr;
    for (const Directive& directive : directives) {
        if (last == nullptr || text.size() - text.rfind('\n') > longestLine ||
            last->stage.text != directive.stage.text || last->guard != directive.guard) {
            text += "\n    " + directive.stage.text;
            text += directive.guard ? ".when(" + schedule.guards[*directive.guard].text + ")" : "";
        }
        text += textOf(directive);
        last = &directive;
    }
    return text;
}

} // namespace

Placement findPlacement(const Function& function, const Schedule& given, const std::vector<Stage>& stages) {
    LoopIndex index = indexLoops(function);
    std::set<std::string> inlined;
    for (const Remark& remark : function.remarks) {
        inlined.insert(remark.kind == Remark::Kind::Inlined ? remark.detail : "");
    }
    std::set<std::string> placed;
    std::set<std::string> changed;
    for (const Directive& directive : given.directives) {
        placed.insert(directive.placesStage() ? directive.stage.text : "");
        changed.insert(directive.kind == Kind::Split || directive.kind == Kind::Collapse ? directive.stage.text : "");
    }
    Placement placement;
    for (const Stage& stage : stages) {
        if (!index[stage.name].empty() && !changed.contains(stage.name)) {
            placement.comments[stage.name] = describeLoops(function, stage.name, index[stage.name]);
        }
        if (placed.contains(stage.name) || stage.axes.empty()) {
            continue;
        }
        if (inlined.contains(stage.name) && isInlined(stage, index)) {
            placement.directives.push_back({.kind = Kind::Inline, .stage = {stage.name}});
        } else if (standsAlone(function, stage, index)) {
            placement.directives.push_back({.kind = Kind::ComputeRoot, .stage = {stage.name}});
        }
    }
    return placement;
}

std::string printSchedule(std::string_view name, const Schedule& schedule, size_t given,
                          const std::vector<Stage>& stages, const Placement& placement,
                          const std::vector<Directive>& marks) {
    std::map<std::string, std::string> chosen;
    for (const std::vector<Directive>* directives : {&placement.directives, &marks}) {
        for (const Directive& directive : *directives) {
            chosen[directive.stage.text] += textOf(directive);
        }
    }
    const std::span all = schedule.directives;
    std::string lines = linesOf(schedule, all.subspan(std::min(given, all.size())));
    for (const Stage& stage : stages) {
        const std::string comment = placement.comments.contains(stage.name) ? placement.comments.at(stage.name) : "";
        if (chosen.contains(stage.name)) {
            lines += fmt::format("\n    {}{}{}{}", stage.name, chosen.at(stage.name), comment.empty() ? "" : "  # ",
                                 comment);
        } else if (!comment.empty()) {
            lines += fmt::format("\n    # {}: {}", stage.name, comment);
        }
    }
    const bool hasBoth = given > 0 && !lines.empty();
    return fmt::format("schedule {} {{{}{}{}\n}}\n", name, linesOf(schedule, all.first(std::min(given, all.size()))),
                       hasBoth ? "\n    # Chosen automatically:" : "", lines);
}

} // namespace arrayc::schedule
