#include "codegen/instructions.h"
#include "ir/fold.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>
#include <numeric>

namespace arrayc::codegen {

using ir::Element;
using ir::Opcode;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

namespace {

class Arithmetic {
public:
    Arithmetic(llvm::IRBuilder<>& builder, lower::Target target, Element element, llvm::ArrayRef<Value*> operands)
        : builder(builder), target(target), element(element), a(operands.front()),
          b(operands[operands.size() > 1 ? 1 : 0]), c(operands.back()), type(a->getType()) {}

    Value* onFloats(Opcode code) {
        switch (code) {
        case Opcode::Add:
            return builder.CreateFAdd(a, b);
        case Opcode::Subtract:
            return builder.CreateFSub(a, b);
        case Opcode::Multiply:
            return builder.CreateFMul(a, b);
        case Opcode::Divide:
            return builder.CreateFDiv(a, b);
        case Opcode::Min:
        case Opcode::Max:
            return floatExtreme(code);
        case Opcode::Copysign:
            return builder.CreateCopySign(a, b);
        case Opcode::Negate:
            return builder.CreateFNeg(a);
        case Opcode::Abs:
            return builder.CreateUnaryIntrinsic(Intrinsic::fabs, a);
        case Opcode::Sqrt:
            return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, a);
        case Opcode::RsqrtEstimate:
            return estimateRsqrt();
        case Opcode::MultiplyAdd:
        case Opcode::Fma:
            return code == Opcode::Fma || target.hasFma() ? builder.CreateIntrinsic(Intrinsic::fma, {type}, {a, b, c})
                                                          : builder.CreateFAdd(builder.CreateFMul(a, b), c);
        case Opcode::Less:
            return builder.CreateFCmpOLT(a, b);
        case Opcode::LessEqual:
            return builder.CreateFCmpOLE(a, b);
        case Opcode::Equal:
            return builder.CreateFCmpOEQ(a, b);
        case Opcode::NotEqual:
            return builder.CreateFCmpUNE(a, b);
        default:
            return round(code, a);
        }
    }

    Value* onIntegers(const ir::Op& op) {
        const bool isSigned = ir::isSigned(element);
        switch (op.code) {
        case Opcode::Add:
            return builder.CreateAdd(a, b);
        case Opcode::Subtract:
            return builder.CreateSub(a, b);
        case Opcode::Multiply:
            return builder.CreateMul(a, b);
        case Opcode::FloorDivide:
        case Opcode::Modulo:
            return divide(op.code == Opcode::Modulo, isSigned && !op.exact);
        case Opcode::Min:
            return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, a, b);
        case Opcode::Max:
            return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::smax : Intrinsic::umax, a, b);
        case Opcode::And:
            return builder.CreateAnd(a, b);
        case Opcode::Or:
            return builder.CreateOr(a, b);
        case Opcode::Xor:
            return builder.CreateXor(a, b);
        case Opcode::ShiftLeft:
        case Opcode::ShiftRight:
            return shift(op.code);
        case Opcode::Negate:
            return builder.CreateNeg(a);
        case Opcode::Not:
            return builder.CreateNot(a);
        case Opcode::Abs:
            return builder.CreateBinaryIntrinsic(Intrinsic::abs, a, builder.getFalse());
        case Opcode::Popcount:
            return builder.CreateUnaryIntrinsic(Intrinsic::ctpop, a);
        case Opcode::SaturatingMultiply:
            return emitSaturatingMultiply(builder, a, b);
        case Opcode::RangeCount:
            return rangeCount();
        case Opcode::Less:
            return isSigned ? builder.CreateICmpSLT(a, b) : builder.CreateICmpULT(a, b);
        case Opcode::LessEqual:
            return isSigned ? builder.CreateICmpSLE(a, b) : builder.CreateICmpULE(a, b);
        case Opcode::Equal:
            return builder.CreateICmpEQ(a, b);
        case Opcode::NotEqual:
            return builder.CreateICmpNE(a, b);
        case Opcode::InRange:
            return builder.CreateICmpULT(a, b);
        default:
            return a;
        }
    }

    Value* convert(Element to, llvm::Type* result, bool fits) {
        if (to == Element::Bool) {
            return ir::isFloat(element) ? builder.CreateFCmpUNE(a, real(0)) : builder.CreateIsNotNull(a);
        }
        if (ir::isFloat(element)) {
            return ir::isFloat(to) ? builder.CreateFPCast(a, result) : saturate(to, result, fits);
        }
        if (!ir::isFloat(to)) {
            return builder.CreateIntCast(a, result, ir::isSigned(element) && !fits);
        }
        return ir::isSigned(element) ? builder.CreateSIToFP(a, result) : builder.CreateUIToFP(a, result);
    }

private:
    [[nodiscard]] Value* integer(int64_t number) const { return llvm::ConstantInt::getSigned(type, number); }
    [[nodiscard]] Value* real(double number) const { return llvm::ConstantFP::get(type, number); }

    // The instruction gives its second operand if either is NaN, so only the first needs a test. In a reduction the
    // total is `a`, and the test stays off its chain.
    Value* floatExtreme(Opcode code) {
        const bool bounded = llvm::PatternMatch::match(b, llvm::PatternMatch::m_NonNaN());
        Value* chosen =
            builder.CreateSelect(code == Opcode::Min ? builder.CreateFCmpOLT(b, a) : builder.CreateFCmpOGT(b, a), b, a);
        if (bounded) {
            return chosen;
        }
        llvm::Type* bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
        Value* allOnesIfNan = builder.CreateSExt(builder.CreateFCmpUNO(b, b), bits);
        return builder.CreateBitCast(builder.CreateOr(builder.CreateBitCast(chosen, bits), allOnesIfNan), type);
    }

    // AVX-512 has a finer estimate of its own, but then scalars would differ from vectors.
    Value* estimateRsqrt() {
        if (target.isGpu) {
            return builder.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_f, {}, {a});
        }
        // NEON's estimate has only 8 bits, and both it and VSX's take subnormals.
        if (!target.isX86()) {
            return builder.CreateFDiv(real(1), builder.CreateUnaryIntrinsic(Intrinsic::sqrt, a));
        }
        const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
        const unsigned lanes = vector != nullptr ? vector->getNumElements() : 1;
        const unsigned width = lanes >= 8 && target.vectorBytes() >= 32 ? 8 : 4;
        const Intrinsic::ID id = width == 8 ? Intrinsic::x86_avx_rsqrt_ps_256 : Intrinsic::x86_sse_rsqrt_ps;
        Value* all = vector != nullptr ? a : builder.CreateVectorSplat(1, a);
        llvm::SmallVector<Value*> parts;
        for (unsigned first = 0; first < lanes; first += width) {
            const unsigned taken = std::min(width, lanes);
            Value* part = builder.CreateShuffleVector(all, llvm::createSequentialMask(first, taken, width - taken));
            parts.push_back(builder.CreateShuffleVector(builder.CreateIntrinsic(id, {}, {part}),
                                                        llvm::createSequentialMask(0, taken, 0)));
        }
        Value* joined = parts.size() == 1 ? parts[0] : llvm::concatenateVectors(builder, parts);
        return vector != nullptr ? joined : builder.CreateExtractElement(joined, uint64_t{0});
    }

    Value* round(Opcode code, Value* x) {
        // For POWER, LLVM 19 rounds to even with a library call for each lane.
        if (target.hasRounding() && (code != Opcode::Round || target.architecture != Architecture::Power)) {
            const Intrinsic::ID id = code == Opcode::Floor   ? Intrinsic::floor
                                     : code == Opcode::Ceil  ? Intrinsic::ceil
                                     : code == Opcode::Trunc ? Intrinsic::trunc
                                                             : Intrinsic::roundeven;
            return builder.CreateUnaryIntrinsic(id, x);
        }
        // From this size on every float is whole, so adding it rounds.
        Value* whole = real(element == Element::F32 ? 0x1p23 : 0x1p52);
        Value* size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
        Value* nearest = builder.CreateSelect(builder.CreateFCmpOLT(size, whole),
                                              builder.CreateFSub(builder.CreateFAdd(size, whole), whole), size);
        if (code == Opcode::Trunc) {
            nearest = builder.CreateFSub(nearest,
                                         builder.CreateSelect(builder.CreateFCmpOGT(nearest, size), real(1), real(0)));
        } else if (code != Opcode::Round) {
            nearest = builder.CreateCopySign(nearest, x);
            Value* beyond =
                code == Opcode::Floor ? builder.CreateFCmpOGT(nearest, x) : builder.CreateFCmpOLT(nearest, x);
            nearest = builder.CreateFAdd(nearest,
                                         builder.CreateSelect(beyond, real(code == Opcode::Floor ? -1 : 1), real(0)));
        }
        return builder.CreateCopySign(nearest, x);
    }

    // LLVM's saturating conversion goes lane by lane. A select passes on no poison from the arm that it drops.
    Value* saturate(Element to, llvm::Type* result, bool fits) {
        const bool viaInt32 = ir::bytesOf(to) < 4;
        llvm::Type* wide = viaInt32 ? result->getWithNewBitWidth(32) : result;
        Value* converted = viaInt32 || ir::isSigned(to) ? builder.CreateFPToSI(a, wide) : builder.CreateFPToUI(a, wide);
        if (!fits) {
            const int64_t lowest = ir::lowestOf(to);
            const double beyond = std::ldexp(1, 8 * ir::bytesOf(to) - (ir::isSigned(to) ? 1 : 0));
            converted = builder.CreateSelect(builder.CreateFCmpOGT(a, real(static_cast<double>(lowest))), converted,
                                             llvm::ConstantInt::getSigned(wide, lowest));
            converted = builder.CreateSelect(builder.CreateFCmpOGE(a, real(beyond)),
                                             llvm::ConstantInt::get(wide, ir::highestOf(to)), converted);
        }
        converted = builder.CreateSelect(builder.CreateFCmpUNO(a, a), llvm::Constant::getNullValue(wide), converted);
        return builder.CreateTrunc(converted, result);
    }

    // LLVM 19's strength reduction builds each address anew, and leaves inside the loop whatever holds a division by a
    // variable. An empty instruction hides the division from it.
    Value* quotientOf(Value* dividend, Value* divisor) {
        Value* quotient = builder.CreateUDiv(dividend, divisor);
        if (target.isGpu || llvm::isa<llvm::Constant>(divisor) || !quotient->getType()->isIntegerTy(64)) {
            return quotient;
        }
        llvm::FunctionType* type = llvm::FunctionType::get(quotient->getType(), {quotient->getType()}, false);
        llvm::CallInst* hidden = builder.CreateCall(llvm::InlineAsm::get(type, "", "=r,0", false), {quotient});
        hidden->setDoesNotAccessMemory();
        hidden->setDoesNotThrow();
        hidden->addFnAttr(llvm::Attribute::WillReturn);
        return hidden;
    }

    // The instruction traps on 0, and on the lowest value over -1, in lanes that are masked off too.
    Value* divide(bool remainder, bool isSigned) {
        const llvm::APInt* power = nullptr;
        if (isSigned && llvm::PatternMatch::match(b, llvm::PatternMatch::m_Power2(power)) && !power->isNegative()) {
            return remainder ? builder.CreateAnd(a, builder.CreateSub(b, integer(1)))
                             : builder.CreateAShr(a, power->logBase2());
        }
        Value* negates = builder.CreateICmpEQ(b, integer(isSigned ? -1 : 0));
        Value* divisor = builder.CreateSelect(builder.CreateOr(negates, builder.CreateIsNull(b)), integer(1), b);
        if (!isSigned) {
            return remainder ? builder.CreateURem(a, divisor) : quotientOf(a, divisor);
        }
        Value* quotient = builder.CreateSDiv(a, divisor);
        Value* rest = builder.CreateSub(a, builder.CreateMul(quotient, divisor));
        Value* roundedUp =
            builder.CreateAnd(builder.CreateIsNotNull(rest), builder.CreateIsNeg(builder.CreateXor(rest, b)));
        if (remainder) {
            return builder.CreateAdd(rest, builder.CreateSelect(roundedUp, b, integer(0)));
        }
        return builder.CreateSelect(negates, builder.CreateNeg(a),
                                    builder.CreateAdd(quotient, builder.CreateSExt(roundedUp, type)));
    }

    Value* shift(Opcode code) {
        Value* longest = integer(type->getScalarSizeInBits() - 1);
        if (code == Opcode::ShiftRight && ir::isSigned(element)) {
            return builder.CreateAShr(a, builder.CreateBinaryIntrinsic(Intrinsic::umin, b, longest));
        }
        Value* shifted = code == Opcode::ShiftLeft ? builder.CreateShl(a, b) : builder.CreateLShr(a, b);
        return builder.CreateSelect(builder.CreateICmpULE(b, longest), shifted, integer(0));
    }

    Value* rangeCount() {
        Value* downwards = builder.CreateIsNeg(c);
        Value* low = builder.CreateSelect(downwards, b, a);
        Value* high = builder.CreateSelect(downwards, a, b);
        Value* step = builder.CreateSelect(builder.CreateIsNull(c), integer(1),
                                           builder.CreateSelect(downwards, builder.CreateNeg(c), c));
        Value* further = quotientOf(builder.CreateSub(builder.CreateSub(high, low), integer(1)), step);
        Value* count =
            builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAdd(further, integer(1)), integer(INT64_MAX));
        return builder.CreateSelect(builder.CreateICmpSLT(low, high), count, integer(0));
    }

    llvm::IRBuilder<>& builder;
    lower::Target target;
    Element element;
    Value* a;
    Value* b;
    Value* c;
    llvm::Type* type;
};

} // namespace

Value* emitSaturatingMultiply(llvm::IRBuilder<>& builder, Value* left, Value* right) {
    Value* both = builder.CreateBinaryIntrinsic(Intrinsic::smul_with_overflow, left, right);
    Value* largest = llvm::ConstantInt::get(left->getType(), INT64_MAX);
    return builder.CreateSelect(builder.CreateExtractValue(both, 1), largest, builder.CreateExtractValue(both, 0));
}

Value* emitArithmetic(llvm::IRBuilder<>& builder, lower::Target target, const ir::Function& function, const ir::Op& op,
                      llvm::ArrayRef<Value*> operands) {
    const ir::Type type = function.typeOf(op.result());
    llvm::Type* result = typeFor(builder.getContext(), type);
    switch (op.code) {
    case Opcode::Select:
        return builder.CreateSelect(operands[0], operands[1], operands[2]);
    case Opcode::Bitcast:
        return builder.CreateBitCast(
            builder.CreateZExtOrBitCast(operands[0],
                                        storedTypeFor(builder.getContext(), function.typeOf(op.operands[0]))),
            result);
    case Opcode::Broadcast:
        return builder.CreateVectorSplat(type.lanes, operands[0]);
    case Opcode::LaneNumbers:
        return builder.CreateStepVector(result);
    case Opcode::AnyLane:
        return builder.CreateOrReduce(operands[0]);
    case Opcode::Lanes: {
        llvm::SmallVector<int> chosen(type.lanes);
        std::iota(chosen.begin(), chosen.end(), op.number);
        return type.lanes == 1 ? builder.CreateExtractElement(operands[0], op.number)
                               : builder.CreateShuffleVector(operands[0], chosen);
    }
    default:
        break;
    }
    const Element element = function.elementOf(op.operands[0]);
    Arithmetic arithmetic(builder, target, element, operands);
    if (op.code == Opcode::Convert) {
        return arithmetic.convert(type.element, result, op.exact);
    }
    return ir::isFloat(element) ? arithmetic.onFloats(op.code) : arithmetic.onIntegers(op);
}

} // namespace arrayc::codegen
