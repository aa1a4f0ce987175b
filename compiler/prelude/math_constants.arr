# Written by tools/math/derive.py. Change that script, not this file.

const LOG2_E = 1.4426950408889634
const SQRT_HALF = 0.7071067811865476
const CBRT_TWO = 1.2599210498948732
const TWO_OVER_PI = 0.6366197723675814
const TANH_SPLIT = 0.625
const ERF_SPLIT = 1.25
const ERF_CENTRE = 0.875
const ERFC_SPLIT = 0.75
const WIDE_SIN_LEAD_F32 = -0.16666659712791443
const WIDE_SIN_LEAD_F64 = -0.16666666666666666
const ERF_END_F32 = 4.0
const ERF_END_F64 = 6.0
const ERFC_END_F32 = 10.125
const ERFC_END_F64 = 27.25

# Numbers with more bits than a float holds, as sums of positive pieces.

# The first piece times an exponent is exact.
const LN2_1_F32 = 0.693145752
const LN2_2_F32 = 1.42860677e-06
const LN2_1_F64 = 0.6931471805598903
const LN2_2_F64 = 5.497923018708371e-14

# Likewise.
const LOG10_2_1_F32 = 0.301025391
const LOG10_2_2_F32 = 4.60503907e-06
const LOG10_2_1_F64 = 0.30102999566395283
const LOG10_2_2_F64 = 2.8363394551044964e-14

# The first piece times half a significand is exact.
const LOG2_E_1_F32 = 1.44238281
const LOG2_E_2_F32 = 0.000312228396
const LOG2_E_1_F64 = 1.4426950216293335
const LOG2_E_2_F64 = 1.9259629911266175e-08

# Likewise.
const LOG10_E_1_F32 = 0.434204102
const LOG10_E_2_F32 = 9.03803375e-05
const LOG10_E_1_F64 = 0.4342944771051407
const LOG10_E_2_F64 = 4.798111141615973e-09

# The first piece times 0 to 4 is exact.
const QUARTER_PI_1_F32 = 0.785398006
const QUARTER_PI_2_F32 = 1.56958237e-07
const QUARTER_PI_1_F64 = 0.7853981633974483
const QUARTER_PI_2_F64 = 3.061616997868383e-17

# For a reduction with fused multiply-adds.
const HALF_PI_1_F32 = 1.57079625
const HALF_PI_2_F32 = 7.54978942e-08
const HALF_PI_3_F32 = 5.39030295e-15
const HALF_PI_1_F64 = 1.5707963267948966
const HALF_PI_2_F64 = 6.123233995736765e-17
const HALF_PI_3_F64 = 1.082856673921914e-32

# For one without: each piece but the last, times 20 bits, is exact.
const SHORT_HALF_PI_1_F64 = 1.5707963267341256
const SHORT_HALF_PI_2_F64 = 6.077100506303966e-11
const SHORT_HALF_PI_3_F64 = 2.0222662487111665e-21
const SHORT_HALF_PI_4_F64 = 8.4784276603689e-32

# The first piece adds exactly to erfc's square.
const LOG_SQRT_PI_1_F32 = 0.572357178
const LOG_SQRT_PI_2_F32 = 7.76519028e-06
const LOG_SQRT_PI_1_F64 = 0.5723649429246507
const LOG_SQRT_PI_2_F64 = 4.941005757140082e-14

# For pow's logarithm.
const TWO_THIRDS_1_F64 = 0.6666666666666666
const TWO_THIRDS_2_F64 = 3.700743415417188e-17

# 2 / pi in fixed point. The first word is the integer part.
const TWO_OVER_PI_WORDS = u64([
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
])
