#include "check/check.h"

#include "check/evaluator.h"
#include "check/schedules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace arrayc::check {

namespace {

/// The C functions that one generic export may have.
constexpr size_t maximumInstances = 1024;

class ModuleChecker {
public:
    ModuleChecker(const Program& program, Sources& sources, Diagnostics& diagnostics)
        : program(program), sources(sources), diagnostics(diagnostics), prelude(sources, diagnostics),
          names(program.files.size()) {}

    ir::Module run() {
        try {
            checkFiles();
        } catch (const GiveUp&) {
            return {};
        }
        return std::move(module);
    }

private:
    void checkFiles() {
        declareUnits();
        for (size_t position = 0; position < program.files.size(); ++position) {
            const Program::File& file = program.files[position];
            checkScheduleNames(file.tree);
            for (const ast::Function& function : file.tree.functions) {
                if (file.isInput && function.linkage == ast::Linkage::Export) {
                    addExport({&units[position], &function});
                }
            }
            for (const ir::Function& function : file.compiled) {
                checkCalls(function);
                if (file.isInput && function[ir::Function::body].yields.empty()) {
                    module.exports.emplace_back(function).traces = program.traces;
                    module.exports.back().signature.sourceName = function.signature.name;
                }
            }
        }
        std::ranges::for_each(units, [&](const Unit& unit) { checkUnused(unit); });
        if (!diagnostics.any()) {
            addMathFunctions();
        }
    }

    /// The first units are those of the files, in order.
    void declareUnits() {
        for (size_t position = 0; position < names.size(); ++position) {
            declareNames(units.emplace_back(Unit{&program.files[position].tree, &names[position], false,
                                                 program.files[position].compiled}),
                         diagnostics);
        }
        for (const ast::File& override : program.overrides) {
            const ast::Constant& constant = override.constants.front();
            for (Unit::Names& each : names) {
                if (each.constants.contains(constant.name.text)) {
                    each.constants[constant.name.text] = {&units.emplace_back(Unit{&override, &each}), &constant};
                }
            }
        }
        const std::vector<Unit::Names> declared = names;
        for (size_t position = 0; position < names.size(); ++position) {
            std::vector<const Unit::Names*> imports;
            for (const size_t imported : program.files[position].imports) {
                imports.push_back(&declared[imported]);
            }
            importNames(names[position], imports);
        }
    }

    ir::Function translate(const ast::Function& declaration, llvm::function_ref<void(Evaluator&)> define,
                           std::set<std::string> scheduled = {}) {
        ir::Function function;
        function.signature = {
            declaration.name.text, declaration.name.span, declaration.comment, {}, declaration.name.text};
        function.floatMode = program.floatMode;
        function.traces = program.traces && declaration.linkage == ast::Linkage::Export;
        Context context(function, prelude, sources, diagnostics);
        context.isForGpu = program.isForGpu;
        context.stages.scheduled = std::move(scheduled);
        Evaluator evaluator(context, visited);
        try {
            define(evaluator);
        } catch (const Abandon&) {
            visited.insert(&declaration);
        }
        return function;
    }

    /// Each way to choose the function's types. A choice that is no type is reported with the rest of the declaration.
    std::vector<std::vector<Element>> instancesOf(const ast::Function& function) {
        std::vector<std::vector<Element>> instances = {{}};
        for (const ast::TypeParameter& parameter : function.typeParameters) {
            if (instances.size() * parameter.choices.size() > maximumInstances) {
                diagnostics.error(parameter.name.span, fmt::format("'{}' has more than {} choices of types",
                                                                   function.name.text, maximumInstances));
                return {};
            }
            for (const std::vector<Element>& earlier : std::exchange(instances, {})) {
                for (const ast::Identifier& choice : parameter.choices) {
                    instances.emplace_back(earlier).push_back(ir::elementNamed(choice.text).value_or(Element::I64));
                }
            }
        }
        return instances;
    }

    /// A schedule may name a generic export, or one of its C functions.
    static bool schedules(const ast::Schedule& block, const ast::Function& function, std::span<const Element> choices) {
        std::string instance = function.name.text;
        for (const Element choice : choices) {
            instance += fmt::format("_{}", ir::nameOf(choice));
        }
        return function.linkage == ast::Linkage::Export &&
               (block.function.text == function.name.text || block.function.text == instance);
    }

    void checkScheduleNames(const ast::File& file) {
        for (const ast::Schedule& block : file.schedules) {
            std::vector<std::string_view> exports;
            bool isKnown = false;
            for (const ast::Function& function : file.functions) {
                if (function.linkage == ast::Linkage::Export) {
                    exports.push_back(function.name.text);
                    isKnown =
                        isKnown || std::ranges::any_of(instancesOf(function), [&](const std::vector<Element>& choices) {
                            return schedules(block, function, choices);
                        });
                }
            }
            if (!isKnown) {
                diagnostics
                    .error(block.function.span,
                           fmt::format("this file has no export '{}' to schedule", block.function.text))
                    .note(exports.empty() ? "it exports nothing"
                                          : fmt::format("it exports {}", fmt::join(exports, ", ")));
            }
        }
    }

    void addExport(const Callee& callee) {
        const ast::File& file = *callee.unit->file;
        const size_t first = module.exports.size();
        for (const std::vector<Element>& choices : instancesOf(*callee.function)) {
            const ast::Schedule* last = nullptr;
            for (const ast::Schedule& block : file.schedules) {
                last = schedules(block, *callee.function, choices) ? &block : last;
            }
            const auto define = [&](Evaluator& evaluator) { evaluator.defineExport(callee, choices); };
            module.exports.push_back(translate(*callee.function, define,
                                               last != nullptr ? stagesNamedIn(file, *last) : std::set<std::string>{}));
            const auto onSizes = [&](ast::ExprId expression, bool isCondition) {
                return translate({.name = callee.function->name}, [&](Evaluator& evaluator) {
                    evaluator.defineOnSizes(*callee.unit, module.exports.back().signature, expression, isCondition);
                });
            };
            if (last != nullptr) {
                module.schedules[module.exports.size() - 1] = checkSchedule(file, *last, sources, onSizes, diagnostics);
            }
        }
        checkIdentitiesAgree(std::span(module.exports).subspan(first));
    }

    void checkIdentitiesAgree(std::span<const ir::Function> instances) {
        for (const ir::Function& instance : instances) {
            const std::optional<ir::Ufunc>& first = instances[0].signature.ufunc;
            const std::optional<ir::Ufunc>& own = instance.signature.ufunc;
            if (first && own && first->identity != own->identity) {
                diagnostics.error(instance.signature.span,
                                  fmt::format("a ufunc has one identity for all its types, but this has {} and {}",
                                              first->identity, own->identity));
                return;
            }
        }
    }

    /// In IR text, a `Call` may name anything.
    void checkCalls(const ir::Function& function) {
        walk(function, ir::Function::body, [&](ir::OpId id) {
            const ir::Op& op = function[id];
            if (op.code != ir::Opcode::Call) {
                return;
            }
            const auto [unit, callee] = prelude.find(op.text);
            const auto hasType = [&](const ast::Type& type) {
                return type.dimensions.empty() && sources.text(type.span) == ir::nameOf(function.typeOf(op.result()));
            };
            if (callee == nullptr || callee->parameters.size() != op.operands.size() || callee->results.size() != 1 ||
                !hasType(callee->results[0].type) ||
                !std::ranges::all_of(callee->parameters,
                                     [&](const ast::Parameter& each) { return each.type && hasType(*each.type); })) {
                diagnostics.error(op.span, fmt::format("there is no math function '{}' for these operands", op.text));
            }
        });
    }

    /// A function with an untyped parameter can only be checked where it is called.
    void checkUnused(const Unit& unit) {
        for (const ast::Function& function : unit.file->functions) {
            const bool typed = std::ranges::all_of(
                function.parameters, [](const ast::Parameter& parameter) { return parameter.type.has_value(); });
            const bool isExtern = function.linkage == ast::Linkage::Extern;
            if ((!typed && !isExtern) || function.linkage == ast::Linkage::Lambda || !unit.compiled.empty() ||
                visited.contains(&function)) {
                continue;
            }
            for (const std::vector<Element>& choices : instancesOf(function)) {
                translate(function, [&](Evaluator& evaluator) { evaluator.defineExport({&unit, &function}, choices); });
            }
        }
        translate({.name = {"const"}}, [&](Evaluator& evaluator) {
            for (const ast::Constant& constant : unit.file->constants) {
                evaluator.checkConstant(unit, constant);
            }
        });
    }

    void addMathFunctions() {
        std::set<std::string> wanted;
        const auto addCalls = [&](const ir::Function& function) {
            walk(function, ir::Function::body, [&](ir::OpId op) {
                if (function[op].code == ir::Opcode::Call && !module.math.contains(function[op].text)) {
                    wanted.insert(function[op].text);
                }
            });
        };
        std::ranges::for_each(module.exports, addCalls);
        while (!wanted.empty()) {
            const std::string name = wanted.extract(wanted.begin()).value();
            const Unit::Declared<ast::Function> declared = prelude.find(name);
            module.math[name] = translate(*declared.node, [&](Evaluator& evaluator) {
                evaluator.defineScalarFunction({declared.unit, declared.node});
            });
            addCalls(module.math[name]);
        }
    }

    const Program& program;
    Sources& sources;
    Diagnostics& diagnostics;
    Prelude prelude;
    /// One for each file.
    std::vector<Unit::Names> names;
    std::deque<Unit> units;
    std::set<const ast::Function*> visited;
    ir::Module module;
};

} // namespace

ir::Module check(const Program& program, Sources& sources, Diagnostics& diagnostics) {
    return ModuleChecker(program, sources, diagnostics).run();
}

} // namespace arrayc::check
