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
HWY_INLINE V exp_of(V x) {
  return hn::Exp(hn::DFromV<V>(), x);
}

using Doubles = hn::Vec<hn::ScalableTag<double>>;

// e to the power of -x, for an x of 0 or more. It is right to eleven digits, takes half the time of exp_of, and stops
// at about 1e-304.
HWY_INLINE Doubles decay_of(Doubles x) {
  constexpr double rounder = 0x1.8p52;  // adding this leaves a whole number in the lowest bits
  x = hn::Min(x, all<Doubles>(700));
  const Doubles shifted = hn::MulAdd(x, all<Doubles>(-std::numbers::log2e), all<Doubles>(rounder));
  const Doubles rest = hn::NegMulSub(shifted - all<Doubles>(rounder), all<Doubles>(std::numbers::ln2), x);
  // The series is summed in pairs of terms, which need not wait for each other.
  const auto pair = [rest](double factorial, double next)
                        HWY_ATTR { return hn::MulAdd(rest, all<Doubles>(1 / next), all<Doubles>(1 / factorial)); };
  const Doubles square = rest * rest;
  const Doubles fourth = square * square;
  const Doubles tail = hn::MulAdd(fourth, pair(40320, 362880), hn::MulAdd(square, pair(720, 5040), pair(24, 120)));
  const Doubles series = hn::MulAdd(fourth, tail, hn::MulAdd(square, pair(2, 6), pair(1, 1)));
  const hn::ScalableTag<std::int64_t> bits;
  return hn::BitCast(hn::DFromV<Doubles>(), hn::BitCast(bits, series) + hn::ShiftLeft<52>(hn::BitCast(bits, shifted)));
}

// Only for positive numbers: Highway gives finite nonsense for the rest.
template <class V>
HWY_INLINE V log_of(V x) {
  return hn::Log(hn::DFromV<V>(), x);
}

// Stands in for a similarity of exactly 0. Its inverse, squared, is still in range.
template <class V>
HWY_INLINE V next_to_nothing() {
  return all<V>(sizeof(Scalar<V>) == sizeof(float) ? 1e-18 : least_similarity);
}

// The log of a probability that may be 0.
template <class V>
HWY_INLINE V log_or_never(V x) {
  return hn::IfThenElse(x > all<V>(0), log_of(x), all<V>(-1e30));
}

// A ratio, from its log, held where its square is in range.
template <class V>
HWY_INLINE V capped_ratio(V log_ratio) {
  return exp_of(hn::Min(hn::Max(log_ratio, all<V>(-1000)), all<V>(sizeof(Scalar<V>) == sizeof(float) ? 30 : 300)));
}

template <class V>
HWY_INLINE V log_of_sum(V one, V other) {
  return hn::Max(one, other) + log_of(all<V>(1) + capped_ratio(hn::Neg(hn::Abs(one - other))));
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
