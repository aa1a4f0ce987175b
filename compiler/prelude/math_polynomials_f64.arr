# Written by tools/math/derive.py. Change that script, not this file.
# Each error is that of the whole formula in exact arithmetic, and relative unless stated.

# exp(x) = 1 + x + x^2 P(x). Error 2^-55.5 for x in [-0.3466, 0.3466].
fn exp_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, 2.5061895161328862e-08, 2.755738231976076e-06)
    odd = mad(odd, square, 0.0001984126974658118)
    odd = mad(odd, square, 0.008333333333377256)
    odd = mad(odd, square, 0.16666666666666607)
    var even = mad(square, 2.7626275685521407e-07, 2.4801504572162198e-05)
    even = mad(even, square, 0.00138888889322814)
    even = mad(even, square, 0.04166666666657385)
    return mad(mad(even, x, odd), x, 0.5000000000000006)
}

# 2^x = 1 + x P(x). Error 2^-57.4 for x in [-0.5, 0.5].
fn exp2_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, 7.073770416137206e-09, 1.321543537034372e-06)
    odd = mad(odd, square, 0.00015403530456895752)
    odd = mad(odd, square, 0.009618129107594343)
    odd = mad(odd, square, 0.2402265069591013)
    var even = mad(square, 4.4519730760011307e-10, 1.0178072909754638e-07)
    even = mad(even, square, 1.5252733839608652e-05)
    even = mad(even, square, 0.001333355814634556)
    even = mad(even, square, 0.05550410866482239)
    return mad(mad(even, x, odd), x, 0.6931471805599453)
}

# log((1 + s) / (1 - s)) = 2 s + s x P(x), where x = s^2. Error 2^-59.5 for x in [0, 0.02944].
fn log_tail_f64(x: f64) -> f64 {
    var p = mad(x, 0.14795494758142472, 0.1531409861277425)
    p = mad(p, x, 0.18183562324158722)
    p = mad(p, x, 0.2222219861468987)
    p = mad(p, x, 0.2857142874194504)
    p = mad(p, x, 0.3999999999941691)
    p = mad(p, x, 0.6666666666666734)
    return p
}

# sin(r) = r + r x P(x), where x = r^2. Error 2^-57.9 for x in [0, 0.6169].
fn sin_tail_f64(x: f64) -> f64 {
    var p = mad(x, 1.5896685585843234e-10, -2.50507564624917e-08)
    p = mad(p, x, 2.7557313684163137e-06)
    p = mad(p, x, -0.000198412698298001)
    p = mad(p, x, 0.00833333333332244)
    p = mad(p, x, -0.16666666666666632)
    return p
}

# cos(r) = 1 + x P(x), where x = r^2. Error 2^-63.9 for x in [0, 0.6169].
fn cos_tail_f64(x: f64) -> f64 {
    var p = mad(x, -1.1358782824363628e-11, 2.0875706018641498e-09)
    p = mad(p, x, -2.75573142212582e-07)
    p = mad(p, x, 2.4801587289014405e-05)
    p = mad(p, x, -0.0013888888888873355)
    p = mad(p, x, 0.041666666666666595)
    p = mad(p, x, -0.5)
    return p
}

# tan(r) = r + r x P(x), where x = r^2. Error 2^-56.2 for x in [0, 0.6169].
fn tan_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, 2.084926624785853e-05, 8.934306822467306e-05)
    odd = mad(odd, square, 0.00013643932229780108)
    odd = mad(odd, square, 0.0005950500048336423)
    odd = mad(odd, square, 0.0035922884686592077)
    odd = mad(odd, square, 0.02186948960381592)
    odd = mad(odd, square, 0.1333333333341411)
    var even = mad(square, -4.481801890859406e-05, -2.6266128079883514e-05)
    even = mad(even, square, 0.0002224223516406703)
    even = mad(even, square, 0.0014547615630755655)
    even = mad(even, square, 0.008863219234290228)
    even = mad(even, square, 0.05396825392689609)
    return mad(mad(even, x, odd), x, 0.3333333333333278)
}

# asin(r) = r + r x P(x), where x = r^2. Error 2^-55.9 for x in [0, 0.25].
fn asin_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, 0.03191044049168906, 0.01952638861798121)
    odd = mad(odd, square, 0.012169033010111626)
    odd = mad(odd, square, 0.01735970155447781)
    odd = mad(odd, square, 0.030381959126012183)
    odd = mad(odd, square, 0.07500000000336572)
    var even = mad(square, -0.016221455343442076, 0.006528700804019409)
    even = mad(even, square, 0.013885264673889017)
    even = mad(even, square, 0.022371758284624847)
    even = mad(even, square, 0.044642856828634205)
    return mad(mad(even, x, odd), x, 0.1666666666666541)
}

# atan(r) = r + r x P(x), where x = r^2. Error 2^-57.8 for x in [0, 0.25].
fn atan_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, 0.010116860914048932, 0.041865058947501754)
    odd = mad(odd, square, 0.05858299090476998)
    odd = mad(odd, square, 0.07692073916062617)
    odd = mad(odd, square, 0.1111111065964812)
    odd = mad(odd, square, 0.19999999999903112)
    var even = mad(square, -0.027434971431345514, -0.05122006450150146)
    even = mad(even, square, -0.06663810647387317)
    even = mad(even, square, -0.09090896244997851)
    even = mad(even, square, -0.14285714276386158)
    return mad(mad(even, x, odd), x, -0.3333333333333298)
}

# sinh(r) = r + r x P(x), where x = r^2. Error 2^-61.9 for x in [0, 1].
fn sinh_tail_f64(x: f64) -> f64 {
    var p = mad(x, 7.743350689925001e-13, 1.6057804268599587e-10)
    p = mad(p, x, 2.5052115575390744e-08)
    p = mad(p, x, 2.75573192090242e-06)
    p = mad(p, x, 0.0001984126984124994)
    p = mad(p, x, 0.008333333333333444)
    p = mad(p, x, 0.16666666666666666)
    return p
}

# tanh(r) = r + r x P(x), where x = r^2. Error 2^-56.4 for x in [0, 0.3906].
fn tanh_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, 7.71398753373949e-05, 0.0005863143928776619)
    odd = mad(odd, square, 0.0035919890318328526)
    odd = mad(odd, square, 0.021869487574588873)
    odd = mad(odd, square, 0.13333333333261935)
    var even = mad(square, -1.6070466421868264e-05, -0.0002285600756673552)
    even = mad(even, square, -0.0014549581875607687)
    even = mad(even, square, -0.008863220984005915)
    even = mad(even, square, -0.05396825393119821)
    return mad(mad(even, x, odd), x, -0.33333333333332854)
}

# erf(r) = r + r P(x), where x = r^2 - ERF_CENTRE. Error 2^-54.5 for x in [-0.75, 0.8125].
fn erf_tail_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, -6.237101532063861e-10, -8.320715936029545e-08)
    odd = mad(odd, square, -7.725335653209628e-06)
    odd = mad(odd, square, -0.0004554912386594414)
    odd = mad(odd, square, -0.015131144700124647)
    odd = mad(odd, square, -0.24458841374655765)
    var even = mad(square, 4.595028543701683e-11, 7.481900520623917e-09)
    even = mad(even, square, 8.436935390828154e-07)
    even = mad(even, square, 6.318505419575316e-05)
    even = mad(even, square, 0.002847208334904586)
    even = mad(even, square, 0.06691888796466605)
    return mad(mad(even, x, odd), x, -0.10010880203447825)
}

# erfc(ERF_SPLIT + x) = P(x)^8, to an absolute error. Error 2^-54.1 for x in [0, 4.75].
fn erfc_root_f64(x: f64) -> f64 {
    let square = x * x
    var odd = mad(square, -5.205370932470824e-12, -5.689641375389559e-11)
    odd = mad(odd, square, 4.945917516482134e-08)
    odd = mad(odd, square, -2.58410304546483e-07)
    odd = mad(odd, square, 4.151428042635045e-05)
    odd = mad(odd, square, -0.0012688208076718458)
    odd = mad(odd, square, 0.020511987744209696)
    odd = mad(odd, square, -0.2783607485507761)
    var even = mad(square, 7.848530836646093e-11, -6.461712954275873e-09)
    even = mad(even, square, -6.880226528898179e-08)
    even = mad(even, square, -4.938421053399174e-06)
    even = mad(even, square, 5.5620528193371344e-05)
    even = mad(even, square, 0.0009893858609574405)
    even = mad(even, square, -0.025645159890347602)
    return mad(mad(even, x, odd), x, 0.7259082077621887)
}

# erfc(r) = exp(-r^2) / (sqrt(pi) (r + P(x) / Q(x))), where x = r - ERFC_SPLIT. Error 2^-55.9 for x in [0, 26.5].
fn erfc_shift_f64(x: f64) -> f64 {
    var p = mad(x, 1.2580082767615046e-05, 0.00027983574685779016)
    p = mad(p, x, 0.00294862106109909)
    p = mad(p, x, 0.01909028184265043)
    p = mad(p, x, 0.082801653253975)
    p = mad(p, x, 0.2463441579875848)
    p = mad(p, x, 0.4924333898837008)
    p = mad(p, x, 0.6091914963806965)
    p = mad(p, x, 0.36293683399034304)
    var q = mad(x, 2.5160165533026305e-05, 0.000578541618141641)
    q = mad(q, x, 0.006342155892604026)
    q = mad(q, x, 0.04314429716849898)
    q = mad(q, x, 0.1996926180554297)
    q = mad(q, x, 0.6501982412814562)
    q = mad(q, x, 1.4874850396692243)
    q = mad(q, x, 2.307107220552673)
    q = mad(q, x, 2.2079322885222323)
    q = mad(q, x, 1.0)
    return p / q
}

# cbrt(x) is near P(x). Error 2^-16.7 for x in [0.7071, 1.414].
fn cbrt_guess_f64(x: f64) -> f64 {
    var p = mad(x, -0.03778621509437963, 0.21692941181529174)
    p = mad(p, x, -0.5356181981277318)
    p = mad(p, x, 0.9048102740499938)
    p = mad(p, x, 0.4516689801248829)
    return p
}

# log((1 + s) / (1 - s)) = 2 s + 2/3 s^3 + s^5 P(x), where x = s^2. Error 2^-66.3 for x in [0, 0.02944].
fn log_long_tail_f64(x: f64) -> f64 {
    var p = mad(x, 0.13196285997049645, 0.1325682157928835)
    p = mad(p, x, 0.1538675719917572)
    p = mad(p, x, 0.18181784369329435)
    p = mad(p, x, 0.22222222519903964)
    p = mad(p, x, 0.28571428570099655)
    p = mad(p, x, 0.40000000000002256)
    return p
}

# log((1 + s) / (1 - s)) = 2 s + s x P(x), where x = s^2. Error 2^-37.6 for x in [0, 0.02944].
fn log_short_tail_f64(x: f64) -> f64 {
    var p = mad(x, 0.23581927661928861, 0.2853732144961173)
    p = mad(p, x, 0.4000033497604691)
    p = mad(p, x, 0.6666666564607653)
    return p
}

# 2^x = 1 + x P(x). Error 2^-34.3 for x in [-0.5, 0.5].
fn exp2_short_tail_f64(x: f64) -> f64 {
    var p = mad(x, 1.519673669522099e-05, 0.00015466749844265717)
    p = mad(p, x, 0.0013333932652258176)
    p = mad(p, x, 0.009618038154393029)
    p = mad(p, x, 0.05550410368737264)
    p = mad(p, x, 0.24022651066367207)
    p = mad(p, x, 0.6931471807037225)
    return p
}
