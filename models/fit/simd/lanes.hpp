// Like the kernels beside it, this is included once for each instruction set, inside that set's namespace.

namespace hn = hwy::HWY_NAMESPACE;

template <class V>
using Scalar = hn::TFromV<V>;
template <class V>
using Mask = hn::Mask<hn::DFromV<V>>;
template <class V>
inline constexpr std::size_t lane_count = sizeof(V) / sizeof(Scalar<V>);

// Probes go through the steps six at a time: enough to hide latencies, and few enough to stay in registers.
inline constexpr std::size_t chunk = 6;

template <class V, class Number>
HWY_INLINE V all(Number value) {
  return hn::Set(hn::DFromV<V>(), static_cast<Scalar<V>>(value));
}

template <class V>
inline constexpr bool is_single = sizeof(Scalar<V>) == sizeof(float);

// The first coefficient, plus x times the series of the rest.
template <class V, class... Rest>
HWY_INLINE V series(V x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return all<V>(first);
  } else {
    return hn::MulAdd(series(x, rest...), x, all<V>(first));
  }
}

// Reads and writes the exponents of floating-point numbers.
template <class V>
struct Binary {
  using Bits = hn::RebindToUnsigned<hn::DFromV<V>>;
  static constexpr int fraction_bits = std::numeric_limits<Scalar<V>>::digits - 1;
  static constexpr double bias = std::numeric_limits<Scalar<V>>::max_exponent - 1;
  static constexpr double least_whole = std::uint64_t{1} << fraction_bits;  // from here on, the last bit is worth 1

  static HWY_INLINE auto bits(V x) { return hn::BitCast(Bits(), x); }
  static HWY_INLINE V number(hn::Vec<Bits> x) { return hn::BitCast(hn::DFromV<V>(), x); }

  // The whole number nearest to a product, kept in the last bits, where `raised` can add it to an exponent.
  static HWY_INLINE V rounded(V times, double by) { return hn::MulAdd(times, all<V>(by), all<V>(1.5 * least_whole)); }
  static HWY_INLINE V whole(V rounded) { return rounded - all<V>(1.5 * least_whole); }
  static HWY_INLINE V raised(V x, V rounded) { return number(bits(x) + hn::ShiftLeft<fraction_bits>(bits(rounded))); }

  // A positive number is `fraction` times 2 to the `power`, with the fraction within a factor of root 2 of 1.
  struct Parts {
    V fraction;
    V power;
  };
  static HWY_INLINE Parts split(V x) {
    const auto one = bits(all<V>(1));
    const auto biased = hn::ShiftRight<fraction_bits>(bits(x) + (one - bits(all<V>(std::numbers::sqrt2 / 2))));
    return {number(bits(x) + one - hn::ShiftLeft<fraction_bits>(biased)),
            number(hn::Or(biased, bits(all<V>(least_whole)))) - all<V>(least_whole + bias)};
  }
};

// In single precision this stops at about 1e-38, and is only for an x below 88. Its series, and those of the
// logarithms, are minimax fits with errors of 1e-7 or less.
template <class V>
HWY_INLINE V exp_of(V x) {
  if constexpr (is_single<V>) {
    x = hn::Max(x, all<V>(-86.5));
    const V power = Binary<V>::rounded(x, std::numbers::log2e);
    const V rest = hn::NegMulAdd(Binary<V>::whole(power), all<V>(std::numbers::ln2), x);
    return Binary<V>::raised(series(rest, 1, 0.999999707, 0.499991495, 0.166676362, 0.0418979297, 0.00829031397),
                             power);
  } else {
    return hn::Exp(hn::DFromV<V>(), x);
  }
}

using Doubles = hn::Vec<hn::ScalableTag<double>>;

// e to the power of -x, for an x of 0 or more. It is right to eleven digits, takes half the time of exp_of, and stops
// at about 1e-304.
HWY_INLINE Doubles decay_of(Doubles x) {
  x = hn::Min(x, all<Doubles>(700));
  const Doubles power = Binary<Doubles>::rounded(x, -std::numbers::log2e);
  const Doubles rest = hn::NegMulSub(Binary<Doubles>::whole(power), all<Doubles>(std::numbers::ln2), x);
  // The series is summed in pairs of terms, which need not wait for each other.
  const auto pair = [rest](double factorial, double next)
                        HWY_ATTR { return hn::MulAdd(rest, all<Doubles>(1 / next), all<Doubles>(1 / factorial)); };
  const Doubles square = rest * rest;
  const Doubles fourth = square * square;
  const Doubles tail = hn::MulAdd(fourth, pair(40320, 362880), hn::MulAdd(square, pair(720, 5040), pair(24, 120)));
  return Binary<Doubles>::raised(hn::MulAdd(fourth, tail, hn::MulAdd(square, pair(2, 6), pair(1, 1))), power);
}

// The log of x times 2 to the `power`. Only for a positive x: the rest give finite nonsense.
template <class V>
HWY_INLINE V log_of(V x, V power) {
  const auto parts = Binary<V>::split(x);
  const V whole = (parts.power + power) * all<V>(std::numbers::ln2);
  const V f = parts.fraction - all<V>(1);
  if constexpr (is_single<V>) {
    return hn::MulAdd(f,
                      series(f, 0.999999814, -0.500006674, 0.333361819, -0.249593435, 0.198730486, -0.173334715,
                             0.164199755, -0.101022004),
                      whole);
  } else {
    const V s = f / (f + all<V>(2));  // the log is twice the inverse hyperbolic tangent of this
    return hn::MulAdd(s, series(s * s, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19),
                      whole);
  }
}

template <class V>
HWY_INLINE V log_of(V x) {
  return log_of(x, all<V>(-0.0));
}

// For an x from 0 to 1.
template <class V>
HWY_INLINE V log_of_one_plus(V x) {
  if constexpr (is_single<V>) {
    return x * series(x, 0.999996423, -0.499874043, 0.331798235, -0.240730682, 0.167647697, -0.0953223043, 0.0360844043,
                      -0.00645258355);
  } else {
    return log_of(all<V>(1) + x);
  }
}

// Stands in for a similarity of exactly 0. Its inverse, squared, is still in range.
template <class V>
HWY_INLINE V next_to_nothing() {
  return all<V>(is_single<V> ? 1e-18 : least_similarity);
}

// The log of a probability that may be 0.
template <class V>
HWY_INLINE V log_or_never(V x) {
  return hn::IfThenElse(x > all<V>(0), log_of(x), all<V>(-1e30));
}

// A ratio, from its log, held where its square is in range.
template <class V>
HWY_INLINE V capped_ratio(V log_ratio) {
  return exp_of(hn::Min(hn::Max(log_ratio, all<V>(-1000)), all<V>(is_single<V> ? 30 : 300)));
}

template <class V>
HWY_INLINE V log_of_sum(V one, V other) {
  return hn::Max(one, other) + log_of_one_plus(capped_ratio(hn::Neg(hn::Abs(one - other))));
}

template <class V>
HWY_INLINE bool any(Mask<V> mask) {
  return !hn::AllFalse(hn::DFromV<V>(), mask);
}

// An array of vectors, zeroed, whose single lanes can be reached too.
template <class V>
class Vectors {
 public:
  explicit Vectors(std::size_t size)
      : values_(hwy::AllocateAligned<Scalar<V>>((size + 1) * lane_count<V>)), size_(size) {
    if (!values_) throw std::bad_alloc();
    clear();
  }

  V* data() const { return reinterpret_cast<V*>(values_.get()); }
  V& operator[](std::size_t index) const { return data()[index]; }
  Scalar<V>& at(std::size_t index, std::size_t lane) const { return values_[index * lane_count<V> + lane]; }
  void clear() { std::memset(values_.get(), 0, size_ * sizeof(V)); }

 private:
  hwy::AlignedFreeUniquePtr<Scalar<V>[]> values_;
  std::size_t size_;
};

// Symmetric matrices keep their lower triangle, row by row.
constexpr std::size_t triangle(std::size_t row, std::size_t column = 0) { return row * (row + 1) / 2 + column; }

// What passes between the steps for one chunk of probes: each row's values, then their derivatives by each input.
template <class V>
struct Rows {
  V* data;
  std::size_t inputs;
  bool with_slopes = true;  // if not, a stage may leave anything in their place

  [[nodiscard]] std::size_t stride() const { return (inputs + 1) * chunk; }
  V* value(std::size_t row) const { return data + row * stride(); }
  V* slope(std::size_t row, std::size_t input) const { return value(row) + (input + 1) * chunk; }
};

// The SIMD form of a formula's step.
template <class V>
class Stage {
 public:
  virtual ~Stage() = default;
  // Once for each evaluation, before any chunk.
  virtual void prepare(const V* /*inputs*/) {}
  virtual void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) = 0;
};

// The last chunk is filled up with copies of the last probe, which have no responses.
inline std::size_t padded(std::size_t probes) { return (probes + chunk - 1) / chunk * chunk; }
inline const Probe& padded_probe(const Design& design, std::size_t index) {
  return design.probes[std::min(index, design.probes.size() - 1)];
}

// Numbers too small to matter slow some processors a hundredfold, so they count as zero while this lives.
class FlushTinyNumbers {
#if HWY_ARCH_X86_64
 public:
  FlushTinyNumbers() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON); }
  ~FlushTinyNumbers() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};
