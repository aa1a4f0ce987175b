#include "explain/explain.h"

#include "explain/devices.h"
#include "explain/formulas.h"
#include "explain/report.h"
#include "schedule/legality.h"
#include "schedule/schedule.h"
#include "schedule/stages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace arrayc::explain {
namespace {

using namespace ir;

/// Visits each operation with the loops around it, outermost first.
void walkNests(const Function& function, RegionId region, std::vector<const Op*>& around,
               llvm::function_ref<void(OpId, const std::vector<const Op*>&)> visit) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        visit(id, around);
        around.resize(around.size() + (isLoop(op.code) ? 1 : 0), &op);
        for (const RegionId nested : op.regions) {
            walkNests(function, nested, around, visit);
        }
        around.resize(around.size() - (isLoop(op.code) ? 1 : 0));
    }
}

/// What stays the same about a loop or an array through the last passes.
std::string identityOf(const Op& op) {
    return (isLoop(op.code) ? op.plan.name() : op.text) + " " + op.plan.purpose;
}

std::string howOften(const std::vector<const Op*>& around) {
    return around.empty() ? "once" : "in each iteration of " + around.back()->plan.name();
}

/// The message of a check, without its position and with a blank for each number.
std::string wordingOf(const Op& check) {
    std::string text = llvm::Regex("^.*:[0-9]+:[0-9]+: ").sub("", check.text);
    for (size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
        text.replace(at, 2, text.substr(at, 2) == "%%" ? "%" : "_");
    }
    return text;
}

class Explainer {
public:
    Explainer(const History& history, const Sources& sources)
        : history(history), function(history.marked), report(sources), formulas(function),
          scatters(analysis::findScatters(function)) {
        walk(history.scheduled, Function::body, [&](OpId id) {
            const Op& op = history.scheduled[id];
            if (isLoop(op.code) || op.code == Opcode::Allocate) {
                remaining.insert(identityOf(op));
            }
            if (op.plan.parallel) {
                threaded.insert(op.plan.name());
            }
            if (op.plan.vectorized && op.plan.purpose.empty()) {
                vectorized.insert(op.plan.name());
            }
            for (const Label& label : op.plan.labels) {
                hosts.emplace(label.text(), op.plan.name());
            }
        });
    }

    std::string run() {
        report.add(function.signature.span,
                   fmt::format("{} checks its arguments, and copies an input only if a result would overwrite it",
                               function.signature.name));
        addArrayRemarks();
        addFusions();
        std::vector<const Op*> around;
        walkNests(function, Function::body, around,
                  [&](OpId id, const std::vector<const Op*>& loops) { addOperation(id, loops); });
        history.isForDevice ? addKernels(history.scheduled, report) : addHelpers();
        return report.text(function.signature.span);
    }

private:
    void addArrayRemarks() {
        for (const Remark& remark : history.scheduled.remarks) {
            const auto& [kind, span, subject, detail] = remark;
            if (kind == Remark::Kind::Inlined) {
                report.add(span, detail.empty()
                                     ? "the steps of this expression are fused, with no array between them"
                                     : fmt::format("{} is inlined: each element is computed where it is used", detail));
            } else if (kind == Remark::Kind::Stored) {
                report.add(span, fmt::format("{} is not inlined, because {}", subject, detail));
            } else if (kind == Remark::Kind::Placed) {
                report.add(span, fmt::format("{} is stored in place, in the memory of {}", subject, detail));
            } else if (kind == Remark::Kind::Promoted) {
                report.add(span, fmt::format("{} needs no array: what is needed of it stays in registers", subject));
            } else if (kind == Remark::Kind::Hoisted) {
                report.add(span, fmt::format("{} is hoisted out of {}", detail, subject));
            } else if (kind == Remark::Kind::Guarded) {
                report.add(span, fmt::format("{} is the version for {}", subject, detail));
            } else if (kind == Remark::Kind::Unrolled) {
                report.add(span, fmt::format("{} is unrolled: its {} iterations are written out", subject, detail));
            }
        }
    }

    void addFusions() {
        std::map<std::string, const Remark*> apart;
        for (const Remark& remark : history.optimized.remarks) {
            apart[remark.kind == Remark::Kind::Apart ? remark.subject : ""] = &remark;
        }
        walk(history.optimized, Function::body, [&](OpId id) {
            const Op& loop = history.optimized[id];
            std::vector<std::string> names(loop.plan.labels.size());
            std::ranges::transform(loop.plan.labels, names.begin(), &Label::text);
            if (names.size() > 1) {
                report.add(loop.span, fmt::format("{} is fused with {}", names.front(),
                                                  fmt::join(std::span(names).subspan(1), ", ")));
            }
            // What later loops join is the earliest of those that were fused.
            const Remark* remark = !names.empty() && apart.contains(names.back()) ? apart.at(names.back()) : nullptr;
            if (remark != nullptr) {
                report.add(remark->span, fmt::format("{} is not fused with {}", remark->subject, remark->detail));
            }
        });
    }

    void addOperation(OpId id, const std::vector<const Op*>& around) {
        const Op& op = function[id];
        if (op.code == Opcode::Check && op.status != Status::Argument) {
            report.add(op.span, fmt::format("a check remains, {}: \"{}\"", howOften(around), wordingOf(op)));
        } else if (sorts(op.code)) {
            report.add(op.span, history.isForDevice ? "the host sorts a copy"
                                                    : "the runtime sorts a copy, on all threads if it is large");
        } else if (op.code == Opcode::Allocate && (history.isForDevice || remaining.contains(identityOf(op)))) {
            addArray(op, formulas.ofArray(op.result()),
                     around.empty() ? "" : ", for one iteration of " + around.back()->plan.name());
        } else if (isLoop(op.code)) {
            addLoop(id, around);
        }
    }

    void addLoop(OpId id, const std::vector<const Op*>& around) {
        const Op& op = function[id];
        const std::string name = op.plan.name();
        const bool isEndless = function.integerOf(op.operands[0]) == INT64_MAX;
        const std::string loop =
            fmt::format("loop {}{}", name, isEndless ? "" : " over " + formulas.of(op.operands[0]));
        if (history.isForDevice) {
            report.add(op.span, fmt::format("{} {}", loop, whereLoopRuns(forQuestions, id, around)));
        } else if (remaining.contains(identityOf(op))) {
            report.add(op.span, fmt::format("{}{}\n      {}\n      {}", loop,
                                            op.plan.purpose.empty() ? "" : " " + op.plan.purpose, onThreads(id, around),
                                            inLanes(id, around)));
            explained.insert(identityOf(op));
        } else if (hosts.contains(name) && hosts.at(name) != name) {
            report.add(op.span, fmt::format("{} is joined with {}, since the rows follow each other in memory", loop,
                                            hosts.at(name)));
        }
    }

    void addArray(const Op& op, const std::string& type, const std::string& lifetime) {
        report.add(op.span, fmt::format("allocates {}: {}{}{}", op.text.empty() ? "a temporary" : op.text, type,
                                        lifetime, op.plan.purpose.empty() ? "" : "; it " + op.plan.purpose));
        explained.insert(identityOf(op));
    }

    /// The reason that holds alike for threads and vectors, if there is one.
    [[nodiscard]] std::string whyPlain(OpId loop, const std::vector<const Op*>& around) const {
        const auto inVectors = std::ranges::find_if(around, [](const Op* outer) { return outer->plan.vectorized; });
        return history.optimization < 2     ? "that takes -O2"
               : inVectors != around.end()  ? "it runs in the lanes of " + (*inVectors)->plan.name()
               : function[loop].plan.serial ? "the schedule says so"
                                            : schedule::whyNotIndependent(function, loop);
    }

    [[nodiscard]] std::string onThreads(OpId loop, const std::vector<const Op*>& around) const {
        const Op& op = function[loop];
        if (op.plan.parallel && threaded.contains(op.plan.name())) {
            const bool inChunks = !op.results.empty() || scatters.contains(loop);
            return fmt::format("threaded if there is enough work{}", inChunks ? ", in chunks that the sizes fix" : "");
        }
        const auto shared = std::ranges::find_if(around, [](const Op* outer) { return outer->plan.parallel; });
        std::string reason =
            shared != around.end() ? "the threads share " + (*shared)->plan.name() : whyPlain(loop, around);
        if (reason.empty()) {
            reason = schedule::isSmallForCertain(function, loop) ? "it has too little work"
                                                                 : "the threads share a loop inside it";
        }
        return "not threaded, because " + reason;
    }

    [[nodiscard]] std::string inLanes(OpId loop, const std::vector<const Op*>& around) const {
        const Op& op = function[loop];
        if (op.plan.vectorized || (scatters.contains(loop) && vectorized.contains(op.plan.name()))) {
            return widthsOf(op);
        }
        std::string reason = whyPlain(loop, around);
        reason = reason.empty() ? schedule::whyNotInLanes(function, loop, scatters) : reason;
        walk(function, loop, [&](OpId inner) {
            if (const Plan& plan = function[inner].plan; reason.empty() && plan.vectorized) {
                reason = "the loop " + plan.name() + " inside it is";
            }
        });
        if (reason.empty() && op.plan.unroll > 1) {
            return fmt::format("not vectorised, but unrolled {} times", op.plan.unroll);
        }
        return "not vectorised, because " +
               (reason.empty() ? "that would be slower: it is short, or its accesses are not contiguous" : reason);
    }

    [[nodiscard]] std::string widthsOf(const Op& loop) const {
        std::vector<std::string> widths;
        bool streams = false;
        for (const auto& [target, remarks] : history.lowered) {
            const auto isOwn = [&](Remark::Kind kind) {
                return [&loop, kind](const Remark& remark) {
                    return remark.kind == kind && remark.subject == loop.plan.name();
                };
            };
            if (const auto found = std::ranges::find_if(remarks, isOwn(Remark::Kind::Lanes)); found != remarks.end()) {
                widths.push_back(fmt::format("{} on {}", found->detail, target));
            }
            streams = streams || std::ranges::any_of(remarks, isOwn(Remark::Kind::Streamed));
        }
        const auto asks = [&](Streaming streaming) {
            return std::ranges::any_of(function[loop.body()].ops,
                                       [&](OpId op) { return function[op].streaming == streaming; });
        };
        const std::string_view stores =
            asks(Streaming::Always) ? (streams ? "; its stores go past the caches"
                                               : "; not streamed, because it reduces or its stores are not contiguous")
            : streams               ? "; the stores of a large result go past the caches"
                                    : "";
        return fmt::format("vectorised, with lanes in a step: {}{}", fmt::join(widths, ", "), stores);
    }

    /// What threads, blocks and tiles have added.
    void addHelpers() {
        Formulas later(history.scheduled);
        walk(history.scheduled, Function::body, [&](OpId id) {
            const Op& op = history.scheduled[id];
            if (op.code == Opcode::Allocate && !explained.contains(identityOf(op))) {
                // The one extent that is not made of sizes is the number of chunks.
                addArray(op, llvm::Regex("\\[\\?").sub("[chunks", later.ofArray(op.result())), "");
            } else if (isLoop(op.code) && !explained.contains(identityOf(op))) {
                report.add(op.span, fmt::format("a further loop {} {}", op.plan.name(), op.plan.purpose));
            }
        });
    }

    const History& history;
    const Function& function;
    /// Some questions about a device add operations, though to no region.
    Function forQuestions = history.isForDevice ? function : Function{};
    Report report;
    Formulas formulas;
    analysis::Scatters scatters;
    /// The identities of the loops and arrays of the scheduled IR, and of those that have their sentence.
    std::set<std::string> remaining;
    std::set<std::string> explained;
    std::set<std::string> threaded;
    std::set<std::string> vectorized;
    /// For each label, the name of a loop of the scheduled IR that bears it.
    std::map<std::string, std::string> hosts;
};

} // namespace

std::string explain(const History& history, const Sources& sources) {
    return Explainer(history, sources).run();
}

} // namespace arrayc::explain
