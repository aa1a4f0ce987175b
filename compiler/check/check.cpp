#include "check/check.h"

#include "check/evaluator.h"
#include "prelude/prelude.h"
#include "syntax/parser.h"

namespace arrayc::check {
namespace {

class ModuleChecker {
public:
    ModuleChecker(Sources& sources, Diagnostics& diagnostics) : sources(sources), diagnostics(diagnostics) {}

    ir::Module run(const ast::File& file) {
        refuseUnsupported(file);
        Unit::Names names;
        const Unit unit = {&file, &names};
        declareNames(unit, diagnostics);
        for (const ast::Function& function : file.functions) {
            if (function.linkage == ast::Linkage::Export) {
                module.exports.push_back(
                    translate(function, [&](Evaluator& evaluator) { evaluator.defineExport({&unit, &function}); }));
            }
        }
        checkUnused(unit);
        if (!diagnostics.any()) {
            addMathFunctions();
        }
        return std::move(module);
    }

private:
    void refuseUnsupported(const ast::File& file) {
        for (const ast::Import& import : file.imports) {
            diagnostics.error(import.span, "this version of arrayc does not support 'import'");
        }
        for (const ast::Schedule& schedule : file.schedules) {
            diagnostics.error(schedule.function.span, "this version of arrayc does not support schedules");
        }
    }

    ir::Function translate(const ast::Function& declaration, llvm::function_ref<void(Evaluator&)> define) {
        ir::Function function;
        function.signature = {declaration.name.text, declaration.name.span, declaration.comment};
        Context context(function, sources, diagnostics);
        Evaluator evaluator(context, visited);
        try {
            define(evaluator);
        } catch (const Abandon&) {
            visited.insert(&declaration);
        }
        return function;
    }

    /// A function with an untyped parameter can only be checked where it is called.
    void checkUnused(const Unit& unit) {
        for (const ast::Function& function : unit.file->functions) {
            const bool typed = std::ranges::all_of(
                function.parameters, [](const ast::Parameter& parameter) { return parameter.type.has_value(); });
            if (typed && function.linkage != ast::Linkage::Lambda && !visited.contains(&function)) {
                translate(function, [&](Evaluator& evaluator) { evaluator.defineExport({&unit, &function}); });
            }
        }
        translate({}, [&](Evaluator& evaluator) {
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
        if (wanted.empty()) {
            return;
        }
        Unit::Names names;
        std::deque<ast::File> files;
        std::deque<Unit> units;
        for (const auto& [name, text] : prelude::files()) {
            files.push_back(syntax::parse(sources, sources.add(std::string(name), std::string(text)), diagnostics));
            declareNames(units.emplace_back(Unit{&files.back(), &names, true}), diagnostics);
        }
        while (!wanted.empty()) {
            const std::string name = wanted.extract(wanted.begin()).value();
            const Unit::Declared<ast::Function> declared = names.functions.at(name);
            module.math[name] = translate(*declared.node, [&](Evaluator& evaluator) {
                evaluator.defineScalarFunction({declared.unit, declared.node});
            });
            addCalls(module.math[name]);
        }
    }

    Sources& sources;
    Diagnostics& diagnostics;
    std::set<const ast::Function*> visited;
    ir::Module module;
};

} // namespace

ir::Module check(const ast::File& file, Sources& sources, Diagnostics& diagnostics) {
    return ModuleChecker(sources, diagnostics).run(file);
}

} // namespace arrayc::check
