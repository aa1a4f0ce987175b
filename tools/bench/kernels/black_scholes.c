#include <math.h>
#include <stdint.h>

static inline double cdf(double x) {
    return 0.5 + 0.5 * erf(x * M_SQRT1_2);
}

void black_scholes(int64_t n, const double* restrict spot, const double* restrict strike, const double* restrict years,
                   double rate, double volatility, double* restrict call, double* restrict put) {
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++) {
        double spread = volatility * sqrt(years[i]);
        double d1 = (log(spot[i] / strike[i]) + (rate + 0.5 * volatility * volatility) * years[i]) / spread;
        double discounted = strike[i] * exp(-rate * years[i]);
        call[i] = spot[i] * cdf(d1) - discounted * cdf(d1 - spread);
        put[i] = call[i] - spot[i] + discounted;
    }
}
