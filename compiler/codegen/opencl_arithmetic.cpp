#include "codegen/opencl_arithmetic.h"

#include "ir/fold.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace arrayc::codegen::opencl {

using ir::Element;
using enum ir::Opcode;

namespace {

// In these patterns {a}, {b} and {c} are the operands, {T} their type, and {U} the unsigned type that C computes in.

std::string_view commonPattern(ir::Opcode code) {
    switch (code) {
    case Less:
        return "{a} < {b}";
    case LessEqual:
        return "{a} <= {b}";
    case Equal:
        return "{a} == {b}";
    case NotEqual:
        return "{a} != {b}";
    case Select:
        return "{a} ? {b} : {c}";
    case Size:
    case Opaque:
        return "{a}";
    default:
        throw std::logic_error(fmt::format("a kernel has the operation '{}'", infoOf(code).name));
    }
}

std::string_view floatPattern(ir::Opcode code) {
    switch (code) {
    case Add:
        return "{a} + {b}";
    case Subtract:
        return "{a} - {b}";
    case Multiply:
        return "{a} * {b}";
    case Divide:
        return "{a} / {b}";
    case Min:
        return "{b} < {a} || isnan({b}) ? {b} : {a}";
    case Max:
        return "{b} > {a} || isnan({b}) ? {b} : {a}";
    case Copysign:
        return "copysign({a}, {b})";
    case Negate:
        return "-{a}";
    case Abs:
        return "fabs({a})";
    case Sqrt:
        return "sqrt({a})";
    case RsqrtEstimate:
        return "rsqrt({a})";
    case Floor:
        return "floor({a})";
    case Ceil:
        return "ceil({a})";
    case Round:
        return "rint({a})";
    case Trunc:
        return "trunc({a})";
    case MultiplyAdd:
    case Fma:
        return "fma({a}, {b}, {c})";
    default:
        return commonPattern(code);
    }
}

std::string_view integerPattern(const ir::Op& op, bool isSigned) {
    const bool mayBeNegative = isSigned && !op.exact;
    switch (op.code) {
    case Add:
        return "({U}){a} + ({U}){b}";
    case Subtract:
        return "({U}){a} - ({U}){b}";
    case Multiply:
        return "({U}){a} * ({U}){b}";
    case FloorDivide:
        return mayBeNegative ? "floor_divide({a}, {b})" : "({U}){a} / ({U})({b} == 0 ? 1 : {b})";
    case Modulo:
        return mayBeNegative ? "floor_modulo({a}, {b})" : "({U}){a} % ({U})({b} == 0 ? 1 : {b})";
    case Min:
        return "{b} < {a} ? {b} : {a}";
    case Max:
        return "{b} > {a} ? {b} : {a}";
    case And:
        return "{a} & {b}";
    case Or:
        return "{a} | {b}";
    case Xor:
        return "{a} ^ {b}";
    case ShiftLeft:
        return "({U}){b} < 8 * sizeof({T}) ? ({U}){a} << {b} : 0";
    case ShiftRight:
        return "({U}){b} < 8 * sizeof({T}) ? {a} >> {b} : {a} < 0 ? -1 : 0";
    case Negate:
        return "-({U}){a}";
    case Not:
        return "~{a}";
    case Abs:
        return "abs({a})";
    case Popcount:
        return "popcount({a})";
    case SaturatingMultiply:
        return "saturating_multiply({a}, {b})";
    case RangeCount:
        return "range_count({a}, {b}, {c})";
    case InRange:
        return "(ulong){a} < (ulong){b}";
    default:
        return commonPattern(op.code);
    }
}

std::string floatOf(Element element, double number) {
    return constantOf(element, element == Element::F32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                                       : std::bit_cast<uint64_t>(number));
}

std::string conversionOf(const std::string& operand, Element from, Element to) {
    if (to == Element::Bool) {
        return operand + " != 0";
    }
    if (!isFloat(from) || isFloat(to)) {
        return fmt::format("({}){}", typeOf(to), operand);
    }
    const double beyond = std::ldexp(1, 8 * bytesOf(to) - (isSigned(to) ? 1 : 0));
    return fmt::format("{0} != {0} ? 0 : {0} <= {1} ? {2} : {0} >= {3} ? {4} : ({5}){0}", operand,
                       floatOf(from, static_cast<double>(ir::lowestOf(to))), constantOf(to, ir::lowestOf(to)),
                       floatOf(from, beyond), constantOf(to, ir::highestOf(to)), typeOf(to));
}

} // namespace

std::string_view preamble() {
    return R"(#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

long floor_divide(long a, long b) {
    if (b == 0 || b == -1) return b == 0 ? a : (long)-(ulong)a;
    const long quotient = a / b;
    const long rest = a - quotient * b;
    return rest != 0 && (rest ^ b) < 0 ? quotient - 1 : quotient;
}

long floor_modulo(long a, long b) {
    return b == 0 ? 0 : (long)((ulong)a - (ulong)b * (ulong)floor_divide(a, b));
}

long saturating_multiply(long a, long b) {
    const long product = (long)((ulong)a * (ulong)b);
    return mul_hi(a, b) == product >> 63 ? product : LONG_MAX;
}

long range_count(long first, long end, long stride) {
    const long low = stride < 0 ? end : first;
    const long high = stride < 0 ? first : end;
    const ulong size = stride == 0 ? 1 : stride < 0 ? -(ulong)stride : (ulong)stride;
    const ulong count = ((ulong)high - (ulong)low - 1) / size + 1;
    return low >= high ? 0 : count > LONG_MAX ? LONG_MAX : (long)count;
}

void fail(global long *report, ulong launch, ulong failure, long first, long second) {
    if (atomic_cmpxchg((volatile global uint *)report, 0u, (uint)launch) == 0) {
        report[1] = (long)failure;
        report[2] = first;
        report[3] = second;
    }
}
)";
}

std::string_view typeOf(Element element) {
    constexpr std::array<std::string_view, 11> names = {"uchar",  "char", "short", "int",   "long",  "uchar",
                                                        "ushort", "uint", "ulong", "float", "double"};
    return names.at(static_cast<size_t>(element));
}

std::string constantOf(Element element, uint64_t bits) {
    if (isFloat(element)) {
        const double number =
            element == Element::F32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
        return std::isfinite(number)     ? fmt::format("({:a}{})", number, element == Element::F32 ? "f" : "")
               : element == Element::F32 ? fmt::format("as_float({:#x}u)", static_cast<uint32_t>(bits))
                                         : fmt::format("as_double({:#x}ul)", bits);
    }
    const auto number = static_cast<int64_t>(bits);
    if (element == Element::I64 && number != INT64_MIN) {
        return fmt::format(fmt::runtime(number < 0 ? "({}l)" : "{}l"), number);
    }
    return fmt::format("(({}){:#x}ul)", typeOf(element), bits);
}

std::string expressionOf(const ir::Function& function, const ir::Op& op, const std::vector<std::string>& operands) {
    const Element element = function.elementOf(op.operands[0]);
    const Element result = function.elementOf(op.result());
    if (op.code == Convert) {
        return conversionOf(operands[0], element, result);
    }
    if (op.code == Bitcast) {
        return fmt::format("as_{}({})", typeOf(result), operands[0]);
    }
    const std::string expression =
        fmt::format(fmt::runtime(isFloat(element) ? floatPattern(op.code) : integerPattern(op, isSigned(element))),
                    fmt::arg("a", operands.front()), fmt::arg("b", operands[operands.size() > 1 ? 1 : 0]),
                    fmt::arg("c", operands.back()), fmt::arg("T", typeOf(element)),
                    fmt::arg("U", bytesOf(element) == 8 ? "ulong" : "uint"));
    const bool mayLeaveRange =
        element == Element::Bool && (isPolynomial(op.code) || op.code == Negate || op.code == Not);
    return mayLeaveRange ? "(" + expression + ") & 1" : expression;
}

} // namespace arrayc::codegen::opencl
