#include "check/schedules.h"

#include "ir/walk.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace arrayc::check {
namespace {

using ir::Directive;
using Kind = Directive::Kind;
using Last = ir::DirectiveForm::Last;

constexpr int64_t largestSplit = int64_t{1} << 24;
/// Of `vectorize` and `unroll`, whose code grows with it.
constexpr int64_t largestGroup = 256;
/// Each `when` is another copy of a nest.
constexpr size_t mostGuards = 16;

struct Mistake {
    Span span;
    std::string text;
    std::string help;
};

class ScheduleChecker {
public:
    ScheduleChecker(const ast::File& file, const Sources& sources, SizeTranslator translate)
        : file(file), sources(sources), translate(translate) {}

    ir::Schedule schedule;

    void addLine(const ast::Schedule::Line& line) {
        std::optional<size_t> guard;
        for (const ast::Schedule::Directive& written : line.directives) {
            if (written.name.text == "when" && &written == &line.directives.front()) {
                guard = addGuard(written);
                continue;
            }
            Directive directive = {kindOf(written.name), {line.stage.text, line.stage.span}, written.name.span};
            directive.guard = guard;
            addArguments(directive, written.arguments);
            checkPlacement(directive);
            schedule.directives.push_back(std::move(directive));
        }
    }

private:
    static Kind kindOf(const ast::Identifier& name) {
        const auto* form = std::ranges::find(ir::directiveForms, name.text, &ir::DirectiveForm::name);
        if (name.text == "when") {
            throw Mistake{name.span, "'when' must come first in its line",
                          "write it as in out.when(n < 8).unroll(i, 4)"};
        }
        if (form == ir::directiveForms.end()) {
            std::vector<std::string_view> names(ir::directiveForms.size());
            std::ranges::transform(ir::directiveForms, names.begin(), &ir::DirectiveForm::name);
            throw Mistake{name.span, fmt::format("unknown directive '{}'", name.text),
                          fmt::format("the directives are {}, when", fmt::join(names, ", "))};
        }
        return static_cast<Kind>(form - ir::directiveForms.begin());
    }

    size_t addGuard(const ast::Schedule::Directive& written) {
        if (written.arguments.size() != 1) {
            throw Mistake{written.name.span, "'when' takes one condition", "write it as in when(n < 8)"};
        }
        const Span span = file[written.arguments[0]].span;
        const auto isSame = [&](const ir::Guard& guard) {
            return withoutSpaces(guard.text) == withoutSpaces(sources.text(span));
        };
        const size_t position = std::ranges::find_if(schedule.guards, isSame) - schedule.guards.begin();
        if (position == mostGuards) {
            throw Mistake{span, fmt::format("a schedule can have at most {} different conditions", mostGuards)};
        }
        if (position == schedule.guards.size()) {
            ir::Function holds = translate(written.arguments[0], true);
            walk(holds, ir::Function::body, [&](ir::OpId id) {
                if ((!isPure(holds[id].code) && holds[id].code != ir::Opcode::If) ||
                    holds[id].code == ir::Opcode::Call) {
                    throw Mistake{span, "the condition of 'when' must be plain arithmetic on sizes and constants"};
                }
            });
            schedule.guards.push_back({std::string(sources.text(span)), std::move(holds)});
        }
        return position;
    }

    [[nodiscard]] const ast::Name* nameIn(ast::ExprId argument) const {
        return std::get_if<ast::Name>(&file[argument].node);
    }

    void addArguments(Directive& directive, std::span<const ast::ExprId> arguments) {
        const ir::DirectiveForm& form = formOf(directive.kind);
        const std::string example = fmt::format("write it as in {}", form.example);
        const size_t least = form.leastNames + (form.last == Last::Factor ? 1 : 0);
        const size_t most = form.last == Last::Nothing ? form.mostNames : form.mostNames + 1;
        if (arguments.size() < least || arguments.size() > most) {
            throw Mistake{
                directive.span,
                fmt::format("'{}' has too {} arguments", form.name, arguments.size() < least ? "few" : "many"),
                example};
        }
        for (const ast::ExprId argument : arguments.first(std::min(arguments.size(), form.mostNames))) {
            if (nameIn(argument) == nullptr) {
                throw Mistake{file[argument].span, fmt::format("this argument of '{}' must be a name", form.name),
                              example};
            }
            directive.names.push_back({nameIn(argument)->text, file[argument].span});
        }
        if (arguments.size() > form.mostNames) {
            addLast(directive, arguments.back());
        }
    }

    void addLast(Directive& directive, ast::ExprId argument) {
        const ir::DirectiveForm& form = formOf(directive.kind);
        directive.automatic =
            form.last >= Last::OptionalFactorOrAuto && nameIn(argument) != nullptr && nameIn(argument)->text == "auto";
        if (directive.automatic) {
            return;
        }
        if (form.last == Last::OptionalAuto) {
            throw Mistake{file[argument].span, "'stream' takes nothing, or the word auto"};
        }
        const ir::Function value = translate(argument, false);
        const ir::Values& yields = value[ir::Function::body].yields;
        const int64_t factor = yields.empty() ? 1 : value.integerOf(yields.front()).value_or(1);
        const int64_t largest = directive.kind == Kind::Split ? largestSplit : largestGroup;
        if (factor < 1 || factor > largest) {
            throw Mistake{file[argument].span,
                          fmt::format("the factor of '{}' must be from 1 to {}, not {}", form.name, largest, factor)};
        }
        directive.factor = factor;
    }

    void checkPlacement(const Directive& directive) const {
        if (!directive.placesStage()) {
            return;
        }
        const std::string_view name = formOf(directive.kind).name;
        if (directive.guard) {
            throw Mistake{directive.span, fmt::format("'{}' holds for all sizes, so it cannot follow 'when'", name)};
        }
        for (const Directive& other : schedule.directives) {
            if (other.stage.text == directive.stage.text && other.placesStage() &&
                (other.kind == Kind::StoreAt) == (directive.kind == Kind::StoreAt)) {
                throw Mistake{
                    directive.span,
                    fmt::format("'{}' has been placed already, by '{}'", directive.stage.text, formOf(other.kind).name),
                    "keep one of the two"};
            }
        }
    }

    const ast::File& file;
    const Sources& sources;
    SizeTranslator translate;
};

} // namespace

ir::Schedule checkSchedule(const ast::File& file, const ast::Schedule& block, const Sources& sources,
                           SizeTranslator translate, Diagnostics& diagnostics) {
    ScheduleChecker checker(file, sources, translate);
    for (const ast::Schedule::Line& line : block.lines) {
        try {
            checker.addLine(line);
        } catch (const Mistake& mistake) {
            diagnostics.error(mistake.span, mistake.text).help(mistake.help);
        }
    }
    return std::move(checker.schedule);
}

std::set<std::string> stagesNamedIn(const ast::File& file, const ast::Schedule& block) {
    std::set<std::string> names;
    for (const ast::Schedule::Line& line : block.lines) {
        names.insert(line.stage.text);
        for (const auto& [name, arguments] : line.directives) {
            const auto* first = arguments.empty() ? nullptr : std::get_if<ast::Name>(&file[arguments[0]].node);
            if (first != nullptr && (name.text == "stage" || name.text.ends_with("_at"))) {
                names.insert(first->text);
            }
        }
    }
    return names;
}

} // namespace arrayc::check
