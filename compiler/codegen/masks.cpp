#include "codegen/masks.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace arrayc::codegen {
namespace {

using namespace llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

/// LLVM's own form of a mask fills this many bits.
constexpr unsigned bitsOfPackedMask = 128;
constexpr unsigned widestLane = 64;

bool isMask(const Value* value) {
    return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

unsigned lanesOf(const Value* value) {
    return llvm::cast<llvm::FixedVectorType>(value->getType())->getNumElements();
}

/// Whether it makes a mask from masks alone, in a way that works on lanes of any width.
bool isLogic(const Value* value) {
    return isMask(value) && (llvm::isa<llvm::PHINode>(value) || match(value, m_BitwiseLogic(m_Value(), m_Value())) ||
                             match(value, m_LogicalAnd()) || match(value, m_LogicalOr()));
}

/// The mask of which the instruction asks whether any lane is set, or whether none is.
Value* testedMask(Instruction& instruction) {
    llvm::ICmpInst::Predicate predicate{};
    Value* mask = nullptr;
    const bool isTest = match(&instruction, m_ICmp(predicate, m_BitCast(m_Value(mask)), m_ZeroInt()));
    return isTest && llvm::ICmpInst::isEquality(predicate) && isMask(mask) && instruction.getType()->isIntegerTy()
               ? mask
               : nullptr;
}

/// The narrowest of the values that the mask compares or selects.
unsigned laneBitsFor(const Instruction* mask) {
    unsigned bits = widestLane;
    const auto narrowTo = [&](const Value* value) {
        const unsigned own = value->getType()->getScalarSizeInBits();
        bits = own >= CHAR_BIT ? std::min(bits, own) : bits;
    };
    if (llvm::isa<llvm::CmpInst>(mask)) {
        narrowTo(mask->getOperand(0));
    }
    for (const Value* user : mask->users()) {
        if (llvm::isa<llvm::SelectInst, llvm::ZExtInst, llvm::SExtInst>(user)) {
            narrowTo(user);
        }
    }
    return bits;
}

class MaskWidener {
public:
    MaskWidener(llvm::Function& function, unsigned registerBits)
        : builder(function.getContext()), registerBits(registerBits) {
        for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
            llvm::append_range(instructions, llvm::make_pointer_range(*block));
        }
    }

    void run() {
        chooseTypes();
        std::vector<llvm::PHINode*> phis;
        for (Instruction* instruction : instructions) {
            builder.SetInsertPoint(instruction);
            if (!replaced.contains(instruction)) {
                rewriteUses(*instruction);
            } else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
                wide[phi] = builder.CreatePHI(types[phi], phi->getNumIncomingValues());
                phis.push_back(phi);
            } else {
                wide[instruction] = widenLogic(*instruction);
            }
        }
        for (llvm::PHINode* phi : phis) {
            auto* copy = llvm::cast<llvm::PHINode>(wide[phi]);
            for (const auto& [block, value] : llvm::zip(phi->blocks(), phi->incoming_values())) {
                copy->addIncoming(widen(value, types[phi]), block);
            }
        }
        for (Instruction* instruction : replaced) {
            instruction->replaceAllUsesWith(llvm::PoisonValue::get(instruction->getType()));
            instruction->eraseFromParent();
        }
    }

private:
    /// Masks that logic joins get one type.
    void chooseTypes() {
        llvm::EquivalenceClasses<Instruction*> groups;
        for (Instruction* instruction : llvm::make_filter_range(instructions, isMask)) {
            groups.insert(instruction);
            for (Value* operand : instruction->operands()) {
                if (isLogic(instruction) && llvm::isa<Instruction>(operand)) {
                    groups.unionSets(instruction, llvm::cast<Instruction>(operand));
                }
            }
        }
        llvm::DenseMap<Instruction*, unsigned> bitsOfGroup;
        for (Instruction* mask : llvm::make_filter_range(instructions, isMask)) {
            unsigned& bits = bitsOfGroup.try_emplace(groups.getLeaderValue(mask), widestLane).first->second;
            bits = std::min(bits, laneBitsFor(mask));
        }
        for (Instruction* mask : llvm::make_filter_range(instructions, isMask)) {
            if (const unsigned bits = bitsOfGroup[groups.getLeaderValue(mask)];
                bits * lanesOf(mask) > bitsOfPackedMask) {
                types[mask] = mask->getType()->getWithNewBitWidth(bits);
                if (isLogic(mask)) {
                    replaced.insert(mask);
                }
            }
        }
    }

    Value* widen(Value* mask, llvm::Type* type) {
        auto* instruction = llvm::dyn_cast<Instruction>(mask);
        if (instruction == nullptr) {
            return builder.CreateSExt(mask, type);
        }
        Value*& known = wide[mask];
        if (known == nullptr) {
            llvm::IRBuilder<> after(instruction->getNextNode());
            Value* scalar = llvm::getSplatValue(mask);
            known = scalar != nullptr
                        ? after.CreateVectorSplat(lanesOf(mask), after.CreateSExt(scalar, type->getScalarType()))
                        : after.CreateSExt(mask, type);
        }
        return known;
    }

    Value* widenLogic(Instruction& logic) {
        const auto wideOperand = [&](unsigned position) { return widen(logic.getOperand(position), types[&logic]); };
        Value* left = wideOperand(0);
        if (const auto* bitwise = llvm::dyn_cast<llvm::BinaryOperator>(&logic)) {
            return builder.CreateBinOp(bitwise->getOpcode(), left, wideOperand(1));
        }
        // A select hides poison in the lanes that its condition decides.
        return match(&logic, m_LogicalAnd()) ? builder.CreateAnd(left, builder.CreateFreeze(wideOperand(1)))
                                             : builder.CreateOr(left, builder.CreateFreeze(wideOperand(2)));
    }

    void rewriteUses(Instruction& user) {
        if (Value* mask = testedMask(user); mask != nullptr && types.contains(mask)) {
            Value* set = builder.CreateIsNeg(joinIntoRegister(widen(mask, types[mask])));
            user.setOperand(0, builder.CreateBitCast(set, builder.getIntNTy(lanesOf(set))));
            user.setOperand(1, builder.getIntN(lanesOf(set), 0));
            return;
        }
        for (llvm::Use& operand : user.operands()) {
            if (replaced.contains(llvm::dyn_cast<Instruction>(operand))) {
                operand.set(builder.CreateIsNeg(wide[operand]));
            }
        }
    }

    Value* joinIntoRegister(Value* mask) {
        while (mask->getType()->getPrimitiveSizeInBits() > registerBits && lanesOf(mask) % 2 == 0) {
            const unsigned half = lanesOf(mask) / 2;
            Value* low = builder.CreateShuffleVector(mask, llvm::createSequentialMask(0, half, 0));
            mask = builder.CreateOr(low, builder.CreateShuffleVector(mask, llvm::createSequentialMask(half, half, 0)));
        }
        return mask;
    }

    llvm::IRBuilder<> builder;
    unsigned registerBits;
    /// Each comes after its operands, unless it is a phi.
    std::vector<Instruction*> instructions;
    llvm::DenseMap<Value*, llvm::Type*> types;
    llvm::DenseMap<Value*, Value*> wide;
    llvm::SetVector<Instruction*> replaced;
};

} // namespace

void widenMasks(llvm::Function& function, const llvm::TargetMachine& machine) {
    const llvm::TargetTransformInfo target = machine.getTargetTransformInfo(function);
    if (!function.isDeclaration() && !function.hasOptNone() &&
        !target.isTypeLegal(llvm::FixedVectorType::get(llvm::Type::getInt1Ty(function.getContext()), CHAR_BIT))) {
        MaskWidener(function, target.getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector)).run();
    }
}

} // namespace arrayc::codegen
