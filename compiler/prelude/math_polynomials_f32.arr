# Written by tools/math/derive.py. Change that script, not this file.
# Each error is that of the whole formula in exact arithmetic, and relative unless stated.

# exp(x) = 1 + x + x^2 P(x). Error 2^-26.1 for x in [-0.3466, 0.3466].
fn exp_tail_f32(x: f32) -> f32 {
    var p = mad(x, 0.00138630962, 0.00836653356)
    p = mad(p, x, 0.0416675173)
    p = mad(p, x, 0.166665435)
    p = mad(p, x, 0.49999997)
    return p
}

# 2^x = 1 + x P(x). Error 2^-28.3 for x in [-0.5, 0.5].
fn exp2_tail_f32(x: f32) -> f32 {
    var p = mad(x, 0.000153313915, 0.001339123)
    p = mad(p, x, 0.00961849652)
    p = mad(p, x, 0.0555035919)
    p = mad(p, x, 0.240226477)
    p = mad(p, x, 0.693147182)
    return p
}

# log((1 + s) / (1 - s)) = 2 s + s x P(x), where x = s^2. Error 2^-30.2 for x in [0, 0.02944].
fn log_tail_f32(x: f32) -> f32 {
    var p = mad(x, 0.298704654, 0.399775922)
    p = mad(p, x, 0.666667759)
    return p
}

# sin(r) = r + r x P(x), where x = r^2. Error 2^-27.8 for x in [0, 0.6295].
fn sin_tail_f32(x: f32) -> f32 {
    var p = mad(x, -0.000195080633, 0.00833210722)
    p = mad(p, x, -0.166666538)
    return p
}

# cos(r) = 1 + x P(x), where x = r^2. Error 2^-32.8 for x in [0, 0.6295].
fn cos_tail_f32(x: f32) -> f32 {
    var p = mad(x, 2.44300845e-05, -0.00138872978)
    p = mad(p, x, 0.0416666456)
    p = mad(p, x, -0.5)
    return p
}

# sin(r) = r + r (x WIDE_SIN_LEAD + x^2 P(x)), where x = r^2. Error 2^-27.2 for x in [0, 2.493].
fn wide_sin_tail_f32(x: f32) -> f32 {
    var p = mad(x, 2.60543538e-06, -0.000198095484)
    p = mad(p, x, 0.00833306741)
    return p
}

# tan(r) = r + r x P(x), where x = r^2. Error 2^-25.5 for x in [0, 0.6295].
fn tan_tail_f32(x: f32) -> f32 {
    var p = mad(x, 0.00959457271, 0.00276868721)
    p = mad(p, x, 0.0246477462)
    p = mad(p, x, 0.0533506609)
    p = mad(p, x, 0.133395284)
    p = mad(p, x, 0.333331287)
    return p
}

# asin(r) = r + r x P(x), where x = r^2. Error 2^-27.6 for x in [0, 0.25].
fn asin_tail_f32(x: f32) -> f32 {
    var p = mad(x, 0.0421602055, 0.0241837297)
    p = mad(p, x, 0.0454693213)
    p = mad(p, x, 0.0749530867)
    p = mad(p, x, 0.166667521)
    return p
}

# atan(r) = r + r x P(x), where x = r^2. Error 2^-27.5 for x in [0, 0.25].
fn atan_tail_f32(x: f32) -> f32 {
    var p = mad(x, -0.0513650067, 0.101625204)
    p = mad(p, x, -0.14175579)
    p = mad(p, x, 0.199942797)
    p = mad(p, x, -0.33333236)
    return p
}

# sinh(r) = r + r x P(x), where x = r^2. Error 2^-31.6 for x in [0, 1].
fn sinh_tail_f32(x: f32) -> f32 {
    var p = mad(x, 2.78221273e-06, 0.000198428956)
    p = mad(p, x, 0.00833331048)
    p = mad(p, x, 0.166666672)
    return p
}

# tanh(r) = r + r x P(x), where x = r^2. Error 2^-27.7 for x in [0, 0.3906].
fn tanh_tail_f32(x: f32) -> f32 {
    var p = mad(x, -0.0057109436, 0.0206452068)
    p = mad(p, x, -0.0537419468)
    p = mad(p, x, 0.133314759)
    p = mad(p, x, -0.333332837)
    return p
}

# erf(r) = r + r P(x), where x = r^2 - ERF_CENTRE. Error 2^-25.3 for x in [-0.875, 0.6875].
fn erf_tail_f32(x: f32) -> f32 {
    var p = mad(x, 6.19600905e-05, -0.000416958937)
    p = mad(p, x, 0.00257348176)
    p = mad(p, x, -0.0137745235)
    p = mad(p, x, 0.0615035035)
    p = mad(p, x, -0.228546396)
    p = mad(p, x, -0.129665628)
    return p
}

# erfc(ERF_SPLIT + x) = P(x)^8, to an absolute error. Error 2^-26.6 for x in [0, 2.75].
fn erfc_root_f32(x: f32) -> f32 {
    var p = mad(x, 0.000188229242, -0.00148232118)
    p = mad(p, x, 0.00116886757)
    p = mad(p, x, 0.0204358213)
    p = mad(p, x, -0.0256304331)
    p = mad(p, x, -0.278361768)
    p = mad(p, x, 0.72590822)
    return p
}

# erfc(r) = exp(-r^2) / (sqrt(pi) (r + P(x) / Q(x))), where x = r - ERFC_SPLIT. Error 2^-26.9 for x in [0, 9.375].
fn erfc_shift_f32(x: f32) -> f32 {
    var p = mad(x, 0.0136291254, 0.0985696614)
    p = mad(p, x, 0.290294021)
    p = mad(p, x, 0.362936825)
    var q = mad(x, 0.0272600166, 0.217516005)
    q = mad(q, x, 0.756723881)
    q = mad(q, x, 1.32927239)
    q = mad(q, x, 1.0)
    return p / q
}

# cbrt(x) is near P(x). Error 2^-10.6 for x in [0.7071, 1.414].
fn cbrt_guess_f32(x: f32) -> f32 {
    var p = mad(x, -0.107455261, 0.553616822)
    p = mad(p, x, 0.553727865)
    return p
}
