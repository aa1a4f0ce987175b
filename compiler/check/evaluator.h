#pragma once

// Runs through the syntax tree of a function, and of each function that it calls, and appends the IR.

#include "check/builtins.h"
#include "check/join.h"
#include "check/layout.h"
#include "check/selection.h"
#include "check/unit.h"
#include "syntax/queries.h"

#include <set>

namespace arrayc::check {

/// What to write instead of `x.name`.
std::string adviseOnMember(const std::string& name);
/// Its name in quotes, or "this function".
std::string describeFunction(const ast::Function& function);
/// What the function's `@fp` says, if it has one.
std::optional<ir::FloatMode> floatModeOf(const ast::File& file, const ast::Function& function);

class Evaluator {
public:
    Evaluator(Context& context, std::set<const ast::Function*>& visited);

    // entry.cpp

    /// Fills the context's function with an export: the checks of its arguments, its body, and the copies of its
    /// results. `choices` has a type for each type parameter.
    void defineExport(const Callee& callee, std::span<const Element> choices);
    /// The same for a function of the prelude, which takes and yields scalars.
    void defineScalarFunction(const Callee& callee);
    /// The same for an expression in a schedule. The function takes the sizes in `exported`, and yields a `bool` if
    /// it is a condition, and else an `i64`.
    void defineOnSizes(const Unit& unit, const ir::Signature& exported, ast::ExprId expression, bool isCondition);
    /// Reports the errors of a constant.
    void checkConstant(const Unit& unit, const ast::Constant& constant);

private:
    /// The cells that `break` and `continue` set, where the loop has such statements.
    struct LoopExit {
        bool parallel = false;
        ValueId broken;
        ValueId continued;
    };
    /// One call, or the evaluation of one constant.
    struct Frame {
        const Unit* unit = nullptr;
        const ast::Function* function = nullptr;
        std::shared_ptr<const std::vector<Binding>> captures;
        std::vector<Binding> bindings;
        std::vector<LoopExit> loops;
        std::vector<TypeValue> results;
        ValueId returned;
        std::vector<Arm> returns;
        /// Whether a `return` had an error.
        bool poisoned = false;
        /// Whether the statements so far have left their block for certain, as far as constants tell.
        bool hasLeft = false;
    };
    /// A call that is being specialised.
    struct Call {
        const ast::Function* function = nullptr;
        /// What tells it from another call of that function that is no recursion: its captures, and the functions that
        /// it is given.
        std::vector<const void*> functions;
        /// What its untyped parameters know at compile time. A recursion can only end if that changes.
        Values constants;

        bool operator==(const Call&) const = default;
    };

    /// The bounds of a range.
    struct Progression {
        ValueId low;
        ValueId step;
        ValueId count;
    };
    /// For each range of a list, its bounds; or nothing if it uses the variable of an earlier one.
    using FixedRanges = std::vector<std::optional<Progression>>;

    /// Removes, at the end of its scope, the names that were bound in it.
    class Scope {
    public:
        explicit Scope(Frame& frame) : frame(frame), size(frame.bindings.size()) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { frame.bindings.resize(size); }

    private:
        Frame& frame;
        size_t size;
    };

    [[nodiscard]] const ast::File& file() const { return *frame->unit->file; }

    // names.cpp

    void bind(const ast::Identifier& name, Value value, std::string_view role);
    [[nodiscard]] const Binding* findBinding(std::string_view name) const;
    Value lookUp(const std::string& name);
    Value constantValue(const Unit& unit, const ast::Constant& constant);
    [[noreturn]] void failUnknown(const std::string& name, std::string_view what);
    Element resolveElement(ast::ExprId expression);
    ValueId evaluateExtent(ast::ExprId expression);
    TypeValue resolveType(const ast::Type& type);

    // expressions.cpp

    /// The value of an expression, as it is now.
    Value evaluate(ast::ExprId expression);
    /// The same, but a variable, or a part of one, is not read.
    Value locate(ast::ExprId expression);
    /// The same, but what arrays of indices choose is.
    Value locateWindow(ast::ExprId expression);
    Tensor evaluateTensor(ast::ExprId expression, std::string_view role);
    ValueId evaluateCondition(ast::ExprId expression);
    Value evaluateUnary(const ast::Unary& node);
    Value evaluateBinary(const ast::Binary& node);
    Tensor compareFrom(const ast::Comparison& node, size_t link, const Tensor& left, Span leftSpan);
    ValueId shortCircuit(ValueId left, bool decisive, llvm::function_ref<ValueId()> right);
    Value evaluateConditional(const ast::Conditional& node);
    Value evaluateIndex(const ast::Index& node);
    Subscript evaluateSubscript(ast::ExprId item);
    Value evaluateMember(const ast::Member& node);
    Value evaluateLambda(ast::ExprId expression, const ast::Lambda& node);

    // ranges.cpp

    Progression evaluateRange(const ast::Range& range);
    void bindRange(const ast::Range& range, const Progression& progression, ValueId index);
    FixedRanges evaluateFixedRanges(const std::vector<ast::Range>& ranges);
    Value evaluateComprehension(const ast::Comprehension& node);
    Generated generate(const ast::Generator& node, const FixedRanges& fixed, Nest& nest);

    // calls.cpp

    Value evaluateCall(const ast::Call& node);
    Arguments evaluateArguments(std::string callee, const ast::Call& node);
    /// Calls a builtin or a type.
    Value callBuiltin(const Value& callee, const Arguments& arguments);
    /// The same for any function, on values.
    Value apply(const Value& callee, const Tuple& values);
    void checkArgumentCount(const ast::Function& function, size_t count);
    std::vector<Arguments::Item> passArguments(const ast::Function& function, const ast::Call& node);
    void checkInoutOverlap(const ast::Function& function, const std::vector<Arguments::Item>& arguments);
    Value callFunction(const Callee& callee, const std::vector<Arguments::Item>& arguments);
    Value callExtern(const ast::Function& function);
    /// Runs the body of the frame's function, whose parameters are bound.
    Value runBody();

    // recursion.cpp

    [[nodiscard]] Call identifyCall(const Callee& callee, const std::vector<Arguments::Item>& arguments) const;
    /// Fails if the call, inside those of the stack, would never end or is too deep.
    void checkNesting(const Call& call);
    /// Checks code that a constant rules out, into an empty region. If a function would call itself there, the code is
    /// dropped.
    void checkRuledOut(ir::RegionId region, llvm::function_ref<void()> check);

    // parameters.cpp

    void checkDeclaration(const ast::Function& function);
    void checkExtern(const ast::Function& function);
    /// The names in the dimensions of the parameters that are sizes, in order.
    std::vector<ast::Identifier> sizesOf(const ast::Function& function);
    void bindTypes(const ast::Function& function, const std::vector<Arguments::Item>& arguments);
    void bindSizes(const ast::Function& function, const std::vector<Arguments::Item>& arguments);
    void bindParameters(const ast::Function& function, const std::vector<Arguments::Item>& arguments);
    void hideConstants();

    // entry.cpp

    TypeValue resolveExportType(const ast::Type& type);
    ValueId addSlot(ir::Slot::Role role, const std::string& name, Element element, const ast::Type* type);
    Layout addLayout(const ast::Parameter& parameter);
    Values bindExportParameters(const ast::Function& function);
    void finishFunction();

    // ufuncs.cpp

    /// Where the sizes are bound. Gives nothing without `@ufunc`.
    std::optional<ir::Ufunc> describeUfunc(const ast::Function& function);
    std::vector<std::string> coreOf(const ast::Type& type, const ast::Function& function);
    std::string identityOf(const ast::Attribute& attribute, const ir::Ufunc& ufunc, const ast::Function& function);

    // statements.cpp

    /// Gives whether the block is left early for certain.
    bool runBlock(std::span<const ast::StmtId> block);
    void runStatement(ast::StmtId statement);
    ValueId newFlag();
    ValueId isClear(std::initializer_list<ValueId> flags);
    void runIf(const ast::If& node);
    void runLoopBody(const ast::Block& body);
    void runFor(const ast::For& node);
    void runWhile(const ast::While& node);
    void runJump(bool breaks);
    void runReturn(const ast::Return& node);
    Value conformResult(const Value& value);

    // assignments.cpp

    void runDeclare(const ast::Declare& node);
    Value makeVariable(const Value& value, const std::string& name);
    std::vector<Value> unpack(const Value& value, size_t count);
    Value locateTarget(ast::ExprId target);
    void assign(const Value& target, const Value& value, std::string_view name);
    void runAssign(const ast::Assign& node);
    void runUpdate(const ast::Assign& node, ast::BinaryOperator op);
    void updateSelection(const ast::Assign& node, ast::BinaryOperator op, const Selection& place);
    bool runExtremeUpdate(const ast::Assign& node);
    [[nodiscard]] ir::ValueSet writtenSince(size_t position) const;
    /// The name that an expression such as `a[i].T` starts from, or null.
    [[nodiscard]] const std::string* rootName(ast::ExprId expression) const;

    // stages.cpp

    [[nodiscard]] bool isInExport() const { return callStack.size() == 1; }
    [[nodiscard]] StageNames::Wish wishFor(const std::string& name, bool declared) const;
    void reserveStageNames();
    /// Gives the value, or a copy of it if a schedule names what is only a window. `start` is as in the next.
    Value nameDeclared(const Value& value, const std::string& name, size_t start);
    /// The statement's operations are those of the region from `start` on.
    void nameStatement(ast::StmtId statement, ir::RegionId region, size_t start);
    void nameResults(const Value& value);

    // trace.cpp

    /// For `--trace`: prints the source text at `target`, the symbol, and the value if it is a scalar.
    void trace(Span target, std::string_view symbol, const Value& value);
    /// Prints what the place now holds. In a `parfor`, where reading it could be a race, prints what was given.
    void traceAssignment(ast::ExprId target, const Value& place, std::string_view symbol, const Value& given);

    Context& context;
    std::set<const ast::Function*>& visited;
    Frame* frame = nullptr;
    std::vector<Call> callStack;
    /// Nothing stands for a constant that is being computed.
    std::map<const ast::Constant*, std::optional<Value>> constants;
};

} // namespace arrayc::check
