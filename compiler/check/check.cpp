#include "check/check.h"

#include "check/evaluator.h"

#include <fmt/format.h>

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
            const auto& [file, imports, isInput] = program.files[position];
            for (const ast::Schedule& schedule : file.schedules) {
                diagnostics.error(schedule.function.span, "this version of arrayc does not support schedules");
            }
            for (const ast::Function& function : file.functions) {
                if (isInput && function.linkage == ast::Linkage::Export) {
                    std::ranges::move(translateInstances({&units[position], &function}),
                                      std::back_inserter(module.exports));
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
            declareNames(units.emplace_back(Unit{&program.files[position].tree, &names[position]}), diagnostics);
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

    ir::Function translate(const ast::Function& declaration, llvm::function_ref<void(Evaluator&)> define) {
        ir::Function function;
        function.signature = {declaration.name.text, declaration.name.span, declaration.comment};
        function.floatMode = program.floatMode;
        Context context(function, prelude, sources, diagnostics);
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

    std::vector<ir::Function> translateInstances(const Callee& callee) {
        std::vector<ir::Function> functions;
        for (const std::vector<Element>& choices : instancesOf(*callee.function)) {
            functions.push_back(
                translate(*callee.function, [&](Evaluator& evaluator) { evaluator.defineExport(callee, choices); }));
        }
        return functions;
    }

    /// A function with an untyped parameter can only be checked where it is called.
    void checkUnused(const Unit& unit) {
        for (const ast::Function& function : unit.file->functions) {
            const bool typed = std::ranges::all_of(
                function.parameters, [](const ast::Parameter& parameter) { return parameter.type.has_value(); });
            const bool isExtern = function.linkage == ast::Linkage::Extern;
            if ((typed || isExtern) && function.linkage != ast::Linkage::Lambda && !visited.contains(&function)) {
                translateInstances({&unit, &function});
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
