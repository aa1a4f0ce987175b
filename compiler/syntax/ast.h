#pragma once

// The syntax tree of one file. Nodes live in the tables of `File`, and refer to each other by id.

#include "support/source.h"

#include <llvm/ADT/APInt.h>

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace arrayc::ast {

using ExprId = Id<struct ExprTag>;
using StmtId = Id<struct StmtTag>;
using FunctionId = Id<struct FunctionTag>;

struct Identifier {
    std::string text;
    Span span;
};

enum class UnaryOperator : uint8_t { Negate, Plus, Invert, Not };

enum class BinaryOperator : uint8_t {
    Add,
    Subtract,
    Multiply,
    MatrixMultiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
};

std::string_view spelling(UnaryOperator op);
std::string_view spelling(BinaryOperator op);

/// `variable in low..high step step`; `step` may be absent.
struct Range {
    Identifier variable;
    ExprId low;
    ExprId high;
    ExprId step;
};

/// `name` is empty for a positional argument.
struct Argument {
    Identifier name;
    ExprId value;
};

/// `@name` or `@name(arguments)`.
struct Attribute {
    Identifier name;
    std::vector<ExprId> arguments;
};

/// `extent`, or `length <= extent` in a result, in which case `length` is not empty.
struct Dimension {
    Identifier length;
    ExprId extent;
};

/// `element` is a `Name`, or a `Member` such as `x.dtype`. A scalar has no dimensions.
struct Type {
    ExprId element;
    std::vector<Dimension> dimensions;
    Span span;
};

// Expressions. A type in an expression, as in `zeros(f32[n])`, is an `Index` of a `Name`. Parentheses leave no node.

/// Never negative, and wide enough that its sign bit is clear.
struct IntegerLiteral {
    llvm::APInt value;
};
struct FloatLiteral {
    double value = 0;
    bool imaginary = false;
};
struct BoolLiteral {
    bool value = false;
};
/// With its escapes decoded.
struct StringLiteral {
    std::string value;
};
struct None {};
/// `...`, only as an item of an `Index`.
struct Ellipsis {};
/// Only as an item of an `Index`. Each part may be absent.
struct Slice {
    ExprId start;
    ExprId stop;
    ExprId step;
};
struct Name {
    std::string text;
};
struct Unary {
    UnaryOperator op{};
    ExprId operand;
};
/// Every binary operator but the comparisons.
struct Binary {
    BinaryOperator op{};
    Span operatorSpan;
    ExprId left;
    ExprId right;
};
/// `first < a <= b`: one link or more.
struct Comparison {
    struct Link {
        BinaryOperator op{};
        Span operatorSpan;
        ExprId right;
    };
    ExprId first;
    std::vector<Link> links;
};
struct Conditional {
    ExprId condition;
    ExprId whenTrue;
    ExprId whenFalse;
};
struct Call {
    ExprId callee;
    std::vector<Argument> arguments;
};
struct Index {
    ExprId base;
    std::vector<ExprId> items;
};
struct Member {
    ExprId base;
    Identifier name;
};
/// `(a, b)`, and the bare lists after `return`, `=>` and `=`.
struct Tuple {
    std::vector<ExprId> items;
};
struct ArrayLiteral {
    std::vector<ExprId> items;
};
struct Comprehension {
    ExprId element;
    std::vector<Range> ranges;
};
/// Only as an argument of a `Call`; only named arguments may follow it. `filter` may be absent.
struct Generator {
    ExprId element;
    std::vector<Range> ranges;
    ExprId filter;
};
struct Lambda {
    FunctionId function;
};

struct Expr {
    Span span;
    std::variant<IntegerLiteral, FloatLiteral, BoolLiteral, StringLiteral, None, Ellipsis, Slice, Name, Unary, Binary,
                 Comparison, Conditional, Call, Index, Member, Tuple, ArrayLiteral, Comprehension, Generator, Lambda>
        node;
};

// Statements.

using Block = std::vector<StmtId>;

/// `let` or `var`. Several names take a tuple apart.
struct Declare {
    struct Target {
        Identifier name;
        std::optional<Type> type;
    };
    bool isVariable = false;
    std::vector<Target> targets;
    ExprId value;
};
/// `a, b[i] = value`, or with `op` and exactly one target, `a += value`.
struct Assign {
    std::vector<ExprId> targets;
    std::optional<BinaryOperator> op;
    Span operatorSpan;
    ExprId value;
};
/// `else if` is an `otherwise` that holds one `If`.
struct If {
    ExprId condition;
    Block then;
    Block otherwise;
};
struct For {
    bool parallel = false;
    bool unchecked = false;
    std::vector<Range> ranges;
    Block body;
};
struct While {
    ExprId condition;
    Block body;
};
struct Break {};
struct Continue {};
/// `value` may be absent.
struct Return {
    ExprId value;
};
struct Assert {
    ExprId condition;
    std::string message;
};
/// A `Call` that stands alone; `print` is one.
struct CallStatement {
    ExprId call;
};

struct Stmt {
    /// Of a statement with a block, only the part before the block.
    Span span;
    std::variant<Declare, Assign, If, For, While, Break, Continue, Return, Assert, CallStatement> node;
};

// Declarations.

struct Parameter {
    std::vector<Attribute> attributes;
    bool inout = false;
    Identifier name;
    std::optional<Type> type;
};
/// `name` may be empty.
struct Result {
    Identifier name;
    Type type;
};
/// `T: f32 | f64`
struct TypeParameter {
    Identifier name;
    std::vector<Identifier> choices;
};

enum class Linkage : uint8_t { Internal, Export, Extern, Lambda };

struct Function {
    Linkage linkage = Linkage::Internal;
    Identifier name;
    /// The comment lines directly above the declaration, without their `# `, joined by newlines.
    std::string comment;
    std::vector<Attribute> attributes;
    std::vector<TypeParameter> typeParameters;
    std::vector<Parameter> parameters;
    /// Empty without `->`.
    std::vector<Result> results;
    /// `=> value` is a block of one `Return`.
    Block body;
};

struct Constant {
    Identifier name;
    ExprId value;
};
struct Import {
    std::string path;
    Span span;
};
struct Schedule {
    struct Directive {
        Identifier name;
        std::vector<ExprId> arguments;
    };
    /// `stage.directive(...).directive(...)`
    struct Line {
        Identifier stage;
        std::vector<Directive> directives;
    };
    Identifier function;
    std::vector<Line> lines;
};

struct File {
    std::vector<Import> imports;
    std::vector<Constant> constants;
    /// In source order, lambdas too.
    std::vector<Function> functions;
    std::vector<Schedule> schedules;
    std::vector<Expr> expressions;
    std::vector<Stmt> statements;

    const Expr& operator[](ExprId id) const { return expressions[id.index]; }
    const Stmt& operator[](StmtId id) const { return statements[id.index]; }
    const Function& operator[](FunctionId id) const { return functions[id.index]; }
};

} // namespace arrayc::ast
