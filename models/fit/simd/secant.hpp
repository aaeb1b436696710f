// Fisher information leaves out the bending of the log-odds, which matters where they fit poorly or have creases. The
// change of gradient along a step shows the true curvature in that direction, and this damped BFGS update puts it in.
// `change` and `scratch` are overwritten.
template <class V>
void correct_curvature(Mask<V> lanes, std::size_t size, const V* step, V* change, V* scratch, V* curvature) {
  constexpr double least_ratio = 0.3;  // of the curvature seen to that expected; it keeps the matrix positive
  constexpr double most_ratio = 1e4;
  V* const expected_change = scratch;
  for (std::size_t i = 0; i < size; ++i) {
    const V* const row = curvature + triangle(i);
    V sum = row[i] * step[i];
    for (std::size_t k = 0; k < i; ++k) {
      sum = hn::MulAdd(row[k], step[k], sum);
      expected_change[k] = hn::MulAdd(row[k], step[i], expected_change[k]);
    }
    expected_change[i] = sum;
  }
  V expected = all<V>(0);
  V seen = all<V>(0);
  for (std::size_t i = 0; i < size; ++i) {
    expected = hn::MulAdd(expected_change[i], step[i], expected);
    seen = hn::MulAdd(change[i], step[i], seen);
  }
  lanes = hn::And(lanes, hn::And(expected > all<V>(1e-12), seen < expected * all<V>(most_ratio)));
  const V least = expected * all<V>(least_ratio);
  const V trust = hn::IfThenElse(seen < least, (expected - least) / (expected - seen), all<V>(1));
  const V put_in = hn::Sqrt(all<V>(1) / hn::Max(seen, least));
  const V taken_out = hn::Sqrt(all<V>(0.999) / expected);
  for (std::size_t i = 0; i < size; ++i) {
    change[i] =
        hn::IfThenElseZero(lanes, hn::MulAdd(trust, change[i] - expected_change[i], expected_change[i]) * put_in);
    expected_change[i] = hn::IfThenElseZero(lanes, expected_change[i] * taken_out);
    for (std::size_t k = 0; k <= i; ++k, ++curvature)
      *curvature = hn::MulAdd(change[i], change[k], hn::NegMulAdd(expected_change[i], expected_change[k], *curvature));
  }
}
